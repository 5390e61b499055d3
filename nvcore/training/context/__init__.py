"""Makes the context model from plain text and labelled rows."""
