"""The workers: their agents, their life cycle and their probes."""
