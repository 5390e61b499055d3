"""Finds the terms one edit away from a word."""
