"""Usage in a state folder. Each process adds what it saw to the file, so several may share the folder."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from nvcore.discovery.tally import USAGE_FORMAT, Tally, decode_tally, encode_tally, is_of_release_2
from nvcore.discovery.usage import Usage
from nvcore.errors import StorageError
from nvcore.lexicon.snapshot import replace_file

logger = logging.getLogger(__name__)


class UsageFile:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "usage"

    def load(self, usage: Usage) -> None:
        usage.add(self._read())
        usage.start_sharing()

    def add(self, usage: Usage) -> None:
        unshared = usage.take_unshared()
        if unshared.counts or unshared.examples:
            with self._changed() as stored:
                stored.add(unshared)
                stored.examples = stored.examples if usage.keeps_examples else {}

    def forget(self, holds_it: Callable[[str], object]) -> None:
        with self._changed() as stored:
            stored.forget(holds_it)

    def migrate(self) -> None:
        """If release 2 wrote the file, write it anew without the numbers, addresses and sentences."""
        with suppress(FileNotFoundError):
            if is_of_release_2(self._path.read_bytes()):
                with self._changed() as stored:
                    stored.examples = {}

    @contextmanager
    def _changed(self) -> Iterator[Tally]:
        with FileLock(self._path.with_name("lock")):
            yield (stored := self._read())
            self.write(stored)

    def write(self, tally: Tally) -> None:
        replace_file(self._path, encode_tally(tally))

    def _read(self) -> Tally:
        """No answer depends on it, so a bad file costs only its counts."""
        try:
            if self._path.exists():
                return decode_tally(self._path.read_bytes())
        except StorageError as error:
            logger.warning("Counting afresh, because %s is unusable: %s", self._path, error)
        return Tally(USAGE_FORMAT)
