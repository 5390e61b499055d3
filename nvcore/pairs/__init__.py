"""Whether two spellings are one word: features, vetoes and the classifier."""
