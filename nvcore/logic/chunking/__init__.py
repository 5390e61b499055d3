"""Cuts a long sentence into phrases, so that the grammar has only its skeleton to parse."""
