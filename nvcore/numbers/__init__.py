"""Reading and writing quantities."""
