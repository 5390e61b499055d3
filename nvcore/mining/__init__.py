"""Finds the variant pairs within a large vocabulary, by the patterns of labelled pairs."""
