"""Measures nvstream beside its peers. Run `python -m benchmarks --help`."""
