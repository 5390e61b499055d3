"""The failures that a user can mend. Each message names the bad value and the remedy."""


class NvstreamError(Exception):
    """The base of every error that nvstream raises on purpose."""


class InputError(NvstreamError, ValueError):
    """A document, table, rule or setting is malformed or past a limit."""


class StorageError(NvstreamError):
    """A log, snapshot or model is damaged, incomplete or of a newer format."""


class RuleConflict(InputError):
    """A rule contradicts one that is in force."""
