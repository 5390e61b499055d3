"""Decides what the lexicon should record next. Nothing here writes."""
