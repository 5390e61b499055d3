"""The built-in words, each with its standard spelling."""
