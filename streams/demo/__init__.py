"""`nvstream demo`: a real worker on an embedded broker."""
