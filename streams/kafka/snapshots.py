"""A worker's snapshot of the lexicon. It only saves time, so no fault of it stops the worker."""

import logging
from pathlib import Path

from nvcore.errors import StorageError
from nvcore.lexicon.snapshot import read_snapshot, write_snapshot
from nvcore.lexicon.state import Lexicon

logger = logging.getLogger(__name__)


class Snapshots:
    def __init__(self, folder: Path, topic: str) -> None:
        self.path = folder / f"{topic}.snapshot"
        self._saved = 0  # the log position that the file holds

    def load(self) -> tuple[Lexicon, int] | None:
        try:
            if not self.path.exists():
                return None
            lexicon, self._saved = read_snapshot(self.path)
        except (StorageError, OSError) as error:
            self.reject(str(error))
            return None
        return lexicon, self._saved

    def reject(self, why: str) -> None:
        self._saved = 0
        logger.warning("Rebuilding the lexicon from its log, because the snapshot %s is unusable: %s", self.path, why)

    def save(self, lexicon: Lexicon, position: int) -> None:
        if position == self._saved:
            return
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            write_snapshot(self.path, lexicon, position)
            self._saved = position
        except OSError as error:
            logger.warning("Cannot write a snapshot, so the next start will be slower: %s", error)
