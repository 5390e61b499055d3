"""The built-in vocabulary: which dictionary spellings are safe to rewrite, and to what."""
