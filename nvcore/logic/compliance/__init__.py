"""Checks a contract against a log of events."""
