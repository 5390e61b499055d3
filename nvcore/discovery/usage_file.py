"""Usage in a state folder. Each process adds what it saw to the file, so several may share the folder."""

import logging
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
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
        self._known: int | None = None  # the checksum of the file, for as long as the process knows all of it

    def load(self, usage: Usage) -> None:
        usage.add(self._decoded(data := self._bytes()))
        usage.start_sharing()
        self._known = zlib.crc32(data)

    def add(self, usage: Usage) -> None:
        unshared = usage.take_unshared()
        if not (unshared.counts or unshared.examples):
            return
        with FileLock(self._path.with_name("lock")):
            if zlib.crc32(data := self._bytes()) == self._known:  # a second copy of all the counts is large
                self._known = zlib.crc32(self.write(usage.whole()))
                return
            stored = self._decoded(data)
            stored.add(unshared)
            stored.examples = stored.examples if usage.keeps_examples else {}
            self.write(stored)
            self._known = None

    def forget(self, holds_it: Callable[[str], object]) -> None:
        with self._changed() as stored:
            stored.forget(holds_it)

    def migrate(self) -> None:
        """If release 2 wrote the file, write it anew without the numbers, addresses and sentences."""
        if is_of_release_2(self._bytes()):
            with self._changed() as stored:
                stored.examples = {}

    @contextmanager
    def _changed(self) -> Iterator[Tally]:
        with FileLock(self._path.with_name("lock")):
            yield (stored := self._decoded(self._bytes()))
            self.write(stored)

    def write(self, tally: Tally) -> bytes:
        replace_file(self._path, data := encode_tally(tally))
        return data

    def _bytes(self) -> bytes:
        return self._path.read_bytes() if self._path.exists() else b""

    def _decoded(self, data: bytes) -> Tally:
        """No answer depends on it, so a bad file costs only its counts."""
        try:
            if data:
                return decode_tally(data)
        except StorageError as error:
            logger.warning("Counting afresh, because %s is unusable: %s", self._path, error)
        return Tally(USAGE_FORMAT)
