"""The `logic` commands, and what they print and publish."""
