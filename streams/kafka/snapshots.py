"""A worker's snapshot of the lexicon. It saves time, and is the last copy if the log is lost."""

import logging
from contextlib import aclosing, suppress
from pathlib import Path
from urllib.parse import quote

from nvcore.errors import StorageError
from nvcore.lexicon.snapshot import read_snapshot, write_snapshot
from nvcore.lexicon.state import Lexicon
from streams.kafka.ledger import Reader, record_of

logger = logging.getLogger(__name__)


class Snapshots:
    def __init__(self, folder: Path, topic: str) -> None:
        self.path = self._of_any_cluster = folder / f"{topic}.snapshot"  # as releases 1 and 2 named it
        self._topic = topic
        self._saved = 0  # the log position that the file holds

    def belong_to(self, cluster_id: str) -> None:
        """Another cluster may have a topic of the same name."""
        self.path = self.path.with_name(f"{self._topic}.{quote(cluster_id, safe='')}.snapshot")

    def load(self) -> tuple[Lexicon, int] | None:
        try:
            if not self.path.exists():
                return None
            lexicon, self._saved = read_snapshot(self.path)
        except (StorageError, OSError) as error:
            logger.warning("Rebuilding the lexicon from its log, because the snapshot is unusable: %s", error)
            return None
        return lexicon, self._saved

    def supersede(self, own: Lexicon, logged: Lexicon) -> None:
        """The snapshot, which holds `own`, did not fit the log. What it alone holds must not be overwritten."""
        self._saved = 0
        if not own.version or (own.log_id == logged.log_id and own.version <= logged.version):
            return
        if not logged.version:
            raise self.outlived(own, "is empty")
        kept = self.path.with_name(f"{self._topic}.{own.log_id}-{own.version}.snapshot")
        try:
            self.path.replace(kept)
        except FileNotFoundError:  # a worker that shares the folder was quicker
            return
        logger.warning(
            "The snapshot holds what %s does not, so it is kept as %s. To go back to it, stop the workers and run "
            "`nvstream restore --replace %s`",
            *(self._topic, kept, kept),
        )

    def outlived(self, own: Lexicon, what: str) -> StorageError:
        return StorageError(
            f"{self._topic} {what}, but this worker's snapshot holds {len(own):,} terms at version {own.version:,}; "
            f"run `nvstream restore {self.path}` with the same --broker, or delete that file and pass --new-lexicon"
        )

    def save(self, lexicon: Lexicon, position: int) -> None:
        if position == self._saved:
            return
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            write_snapshot(self.path, lexicon, position)
            self._saved = position
        except OSError as error:
            logger.warning("Cannot write a snapshot, so the next start will be slower: %s", error)
            return
        with suppress(StorageError, OSError):  # it holds terms that the migration has dropped
            if self._of_any_cluster != self.path:
                older = read_snapshot(self._of_any_cluster)[0]
                if older.log_id == lexicon.log_id and older.version < lexicon.version:
                    self._of_any_cluster.unlink()


async def ends_at(lexicon: Lexicon, position: int, read: Reader, span: range) -> bool:
    """Whether the log's record before `position` can be the one that gave this lexicon."""
    if position - 1 not in span:
        return False
    last = [record async for entry in read(position - 1, position) if (record := record_of(entry))]
    return bool(last) and lexicon.ends_with(last[0])


async def fits(lexicon: Lexicon, position: int, read: Reader, span: range) -> bool:
    """Whether this is the log's own lexicon, as it stood at `position`."""
    if not lexicon.log_id or not await ends_at(lexicon, position, read, span):
        return False
    async with aclosing(read(span.start, span.stop)) as entries:
        async for entry in entries:  # the log's first record holds its id, and so does each checkpoint
            if lexicon.log_id.encode() in (entry.value or b""):
                return True
    return False
