"""A lexicon kept in a folder: a log that is the truth, and a snapshot for a quick start.

Several processes may use one folder. Each holds the lock only while it reads the log's tail or appends to it, and
an append is the same compare-and-set as on Kafka.
"""

import logging
import os
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Self

from filelock import FileLock

from nvcore.errors import StorageError
from nvcore.lexicon.records import Record, decode_record, encode_record
from nvcore.lexicon.snapshot import read_snapshot, write_snapshot
from nvcore.lexicon.state import Lexicon

logger = logging.getLogger(__name__)

# A snapshot is rewritten once this share of the log lies after it, so all snapshots together take linear time.
_STALE_SHARE = 0.1


class StateFolder:
    """Opens the lexicon in `path`. `on_record` hears of each record that is accepted from then on, whoever wrote it."""

    def __init__(self, path: Path, create: bool = True, on_record: Callable[[Record], None] | None = None) -> None:
        self.lexicon = Lexicon()
        self._folder = path
        self._create = create
        self._on_record = on_record
        self._log_path = path / "lexicon.log"
        self._snapshot_path = path / "lexicon.snapshot"
        self._lock = FileLock(path / "lock")
        self._position = 0  # bytes of the log that the lexicon holds
        self._snapshot_position = 0

    def __enter__(self) -> Self:
        if not (self._create or self._log_path.exists()):
            raise StorageError(f"{self._folder} holds no lexicon; check the path given to --state")
        self._folder.mkdir(parents=True, exist_ok=True)
        with self._lock:
            if not self._log_path.exists() and self._snapshot_path.exists():
                raise self._lost("is missing")
            self._log_path.touch()
            self._start_from_snapshot()
            self._read_tail(None)
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        # After an error the lexicon may be part of the way through a record.
        if error_type is None and self._position - self._snapshot_position > _STALE_SHARE * self._position:
            with self._lock:
                write_snapshot(self._snapshot_path, self.lexicon, self._position)

    def refresh(self) -> None:
        """Take in what other processes have committed."""
        if self._log_path.stat().st_size != self._position:
            with self._lock:
                self._read_tail(self._on_record)

    def commit(self, record: Record) -> bool:
        """Store and apply the record. False means that another came first: decide again on the lexicon as it now is."""
        payload = encode_record(record)
        line = b"%08x %b\n" % (zlib.crc32(payload), payload)
        with self._lock:
            self._read_tail(self._on_record)
            if record.base != self.lexicon.version:
                return False
            with self._log_path.open("r+b") as log:
                log.truncate(self._position)  # drops the unfinished line of a writer that was killed
                log.seek(self._position)
                log.write(line)
                log.flush()
                os.fsync(log.fileno())
            self._position += len(line)
        return self._apply(record, self._on_record)

    def _start_from_snapshot(self) -> None:
        if not self._snapshot_path.exists():
            return
        try:
            lexicon, position = read_snapshot(self._snapshot_path)
        except StorageError as error:
            logger.warning("Rebuilding the lexicon from its log, because its snapshot is unusable: %s", error)
            return
        with self._log_path.open("rb") as log:
            head = log.readline()
            if not head.endswith(b"\n"):
                raise self._lost("is empty")
            first = self._parse(head, 0)
            if first.base != 0:
                raise self._lost("has lost its first records")
            if first.id != lexicon.log_id:
                logger.warning("Rebuilding the lexicon from its log, because its snapshot is of another log")
                return
            log.seek(position - 1)
            if log.read(1) != b"\n":
                raise self._lost("has lost records")
        self.lexicon = lexicon
        self._position = self._snapshot_position = position

    def _read_tail(self, listener: Callable[[Record], None] | None) -> None:
        with self._log_path.open("rb") as log:
            if log.seek(0, os.SEEK_END) < self._position:
                raise self._lost("has lost records")
            log.seek(self._position)
            for line in log:
                if not line.endswith(b"\n"):
                    break  # its writer was killed before anything relied on it
                record = self._parse(line, self._position)
                if record.base > self.lexicon.version:
                    raise self._lost("has lost records" if self._position else "has lost its first records")
                self._apply(record, listener)
                self._position += len(line)

    def _apply(self, record: Record, listener: Callable[[Record], None] | None) -> bool:
        accepted = self.lexicon.apply(record)
        if accepted and listener:
            listener(record)
        return accepted

    def _parse(self, line: bytes, position: int) -> Record:
        checksum, _, payload = line.rstrip(b"\r\n").partition(b" ")
        if checksum != b"%08x" % zlib.crc32(payload):
            raise StorageError(f"{self._log_path} is damaged at byte {position}; restore it from a backup")
        return decode_record(payload)

    def _lost(self, what: str) -> StorageError:
        return StorageError(
            f"{self._log_path} {what}; restore the whole folder from a backup, or name a new folder to start afresh"
        )
