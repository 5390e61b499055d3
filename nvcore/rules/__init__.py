"""The rules that users make, and what they reach."""
