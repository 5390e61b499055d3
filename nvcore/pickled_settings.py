"""Settings that carry their files with them, for a process on another machine."""

import dataclasses
import hashlib
import tempfile
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self

from nvcore.lexicon.snapshot import replace_file
from nvcore.settings import Settings

_FILES = ("model", "context_model", "user_dictionary")


class PickledSettings(NamedTuple):
    settings: Settings
    files: dict[str, bytes]  # by the name of their setting

    @classmethod
    def of(cls, settings: Settings) -> Self:
        paths = {name: getattr(settings, name) for name in _FILES}
        return cls(settings, {name: path.read_bytes() for name, path in paths.items() if path})

    def here(self) -> Settings:
        """The settings, naming copies of the files that last as long as this process."""
        copies: dict[str, Any] = {name: _copy(self.files.get(name)) for name in _FILES}
        return dataclasses.replace(self.settings, **copies)


def _copy(content: bytes | None) -> Path | None:
    """On disk, because Sudachi loads a dictionary only from a path."""
    if content is None:
        return None
    path = Path(_folder().name, hashlib.sha256(content).hexdigest())
    if not path.exists():
        replace_file(path, content)
    return path


@cache
def _folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="nvstream-", ignore_cleanup_errors=True)
