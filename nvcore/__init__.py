"""Unify the spellings of Japanese words."""
