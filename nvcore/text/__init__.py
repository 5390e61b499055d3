"""Characters and words: folding, scripts, numerals and the Sudachi adapter."""
