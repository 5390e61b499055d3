"""Unify the spellings of Japanese words.

The names here are the public API, which every later release keeps. The modules below are internal, apart from
the names of `nvcore.logic` that docs/logic-reference.md imports.
"""

import importlib
from typing import TYPE_CHECKING

from nvcore.errors import InputError, NvstreamError, StorageError
from nvcore.settings import Settings

if TYPE_CHECKING:
    from nvcore.normalizer import Edit, Event, Normalizer, Phrase, Result, Word

__all__ = [
    "Edit",
    "Event",
    "InputError",
    "Normalizer",
    "NvstreamError",
    "Phrase",
    "Result",
    "Settings",
    "StorageError",
    "Word",
]


def __getattr__(name: str) -> object:
    """Import NumPy and Sudachi on first use, so that `nvstream --help` stays quick."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module("nvcore.normalizer"), name)
