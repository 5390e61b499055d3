"""Makes the built-in vocabulary from the dictionaries."""
