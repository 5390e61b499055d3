"""A lexicon kept in a folder: a log that is the truth, and a snapshot for a quick start.

Several processes may use one folder. Each holds the lock only while it reads the log's tail or appends to it, and
an append is the same compare-and-set as on Kafka. A log may start with a checkpoint in place of its first records:
a record that says so, and then a line with the whole lexicon.
"""

import logging
import os
import shutil
import uuid
import zlib
from collections.abc import Callable, Collection
from pathlib import Path
from typing import BinaryIO, Self

import msgspec
from filelock import FileLock

from nvcore.errors import StorageError
from nvcore.lexicon.erasure import is_erasure
from nvcore.lexicon.records import LOG_FORMAT, Record, decode_record, encode_record
from nvcore.lexicon.snapshot import OWNER_ONLY, read_snapshot, replace_file, write_snapshot
from nvcore.lexicon.state import Lexicon, LexiconData

logger = logging.getLogger(__name__)

BEFORE_MIGRATION = "before-migration"

# A snapshot is rewritten once this share of the log lies after it, so all snapshots together take linear time.
_STALE_SHARE = 0.1
_HEAD_BYTES = 32  # the checksum of the first record, and its start
_COPY = "copy-"  # starts the id of a checkpoint that holds nothing of its own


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
        self._head = b""  # how the log begins, which tells when another process has cut it
        self._forgotten = 0  # terms since then

    def __enter__(self) -> Self:
        self._check_exists()
        self._folder.mkdir(parents=True, exist_ok=True)
        with self._lock:
            if not self._log_path.exists() and self._snapshot_path.exists():
                raise self._lost("is missing")
            self._log_path.touch(OWNER_ONLY)
            self._read()
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        # After an error the lexicon may be part of the way through a record.
        if error_type is None and self._position - self._snapshot_position > _STALE_SHARE * self._position:
            with self._lock:
                self._read_tail(None)
                write_snapshot(self._snapshot_path, self.lexicon, self._position)

    def refresh(self) -> None:
        """Take in what other processes have committed."""
        if self._log_path.stat().st_size != self._position:
            with self._lock:
                self._read_tail(self._on_record)

    def commit(self, record: Record) -> bool:
        """Store and apply the record. False means that another came first: decide again on the lexicon as it now is."""
        line = _line(encode_record(record))
        with self._lock:
            self._read_tail(self._on_record)
            if record.base != self.lexicon.version:
                return False
            if was_older := self.lexicon.needs_migration:
                self._keep_a_copy()
            with self._log_path.open("r+b") as log:
                log.truncate(self._position)  # drops the unfinished line of a writer that was killed
                log.seek(self._position)
                log.write(line)
                log.flush()
                os.fsync(log.fileno())
            self._position += len(line)
            self._apply(record, None)
            # So the log stays within a few times the lexicon's size, and keeps nothing that was dropped for good.
            if self._forgotten > len(self.lexicon) or (was_older and record.rejudged) or is_erasure(record):
                self._replace(self.lexicon)
        if self._on_record:
            self._on_record(record)
        return True

    def _keep_a_copy(self) -> None:
        """Of what an older release wrote, as a state folder that it can still open."""
        if not (copy := self._folder / BEFORE_MIGRATION).exists():
            partial = copy.with_suffix(".partial")
            partial.mkdir(mode=0o700, exist_ok=True)
            for path in filter(Path.exists, (self._log_path, self._snapshot_path, self._folder / "usage")):
                Path(shutil.copy2(path, partial)).chmod(OWNER_ONLY)
            partial.rename(copy)

    def _replace(self, lexicon: Lexicon, label: str = "") -> None:
        """Make the log one checkpoint. The lock must be held."""
        mark = Record(format=LOG_FORMAT, id=label + uuid.uuid4().hex, base=lexicon.version, checkpoint=True)
        log = _line(encode_record(mark)) + _line(msgspec.json.encode(lexicon.dump()))
        self._snapshot_path.unlink(missing_ok=True)
        replace_file(self._log_path, log)
        self._head, self._forgotten = log[:_HEAD_BYTES], 0
        self._position = self._snapshot_position = len(log)

    def _is_copy(self) -> bool:
        with self._log_path.open("rb") as log:
            first = self._parse(log.readline(), 0)
        return first.id.startswith(_COPY) and first.base == self.lexicon.version

    def _check_exists(self) -> None:
        if not (self._create or self._log_path.exists()):
            raise StorageError(f"{self._folder} holds no lexicon; check the path of the state folder")

    def _read(self) -> None:
        self._start_from_snapshot()
        self._read_tail(None)

    def _start_from_snapshot(self) -> None:
        try:
            lexicon, position = read_snapshot(self._snapshot_path)
        except FileNotFoundError:
            return
        except StorageError as error:
            logger.warning("Rebuilding the lexicon from its log, because its snapshot is unusable: %s", error)
            return
        with self._log_path.open("rb") as log:
            head = log.readline()
            if not head.endswith(b"\n"):
                raise self._lost("is empty")
            first = self._parse(head, 0)
            if first.base != 0 and not first.checkpoint:
                raise self._lost("has lost its first records")
            if first.base > lexicon.version if first.checkpoint else first.id != lexicon.log_id:
                logger.warning("Rebuilding the lexicon from its log, because its snapshot is of another log")
                return
            log.seek(position - 1)
            if log.read(1) != b"\n":
                raise self._lost("has lost records")
        self.lexicon.become(lexicon)
        self._head = head[:_HEAD_BYTES]
        self._position = self._snapshot_position = position

    def _read_tail(self, listener: Callable[[Record], None] | None) -> None:
        with self._log_path.open("rb") as log:
            self._follow_checkpoint(log)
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

    def _follow_checkpoint(self, log: BinaryIO) -> None:
        """Start again from the log's checkpoint, if it is one that this process has not seen."""
        if (head := log.read(_HEAD_BYTES)) == self._head:
            return
        log.seek(0)
        if (line := log.readline()).endswith(b"\n"):
            self._head = head
            if self._parse(line, 0).checkpoint:
                data = msgspec.json.decode(self._payload(log.readline(), len(line)), type=LexiconData)
                self.lexicon.become(Lexicon.load(data))
                self._position = self._snapshot_position = log.tell()
                self._forgotten = 0

    def _apply(self, record: Record, listener: Callable[[Record], None] | None) -> None:
        if self.lexicon.apply(record):
            self._forgotten += len(record.forgotten)
            if listener:
                listener(record)

    def _parse(self, line: bytes, position: int) -> Record:
        return decode_record(self._payload(line, position))

    def _payload(self, line: bytes, position: int) -> bytes:
        checksum, _, payload = line.rstrip(b"\r\n").partition(b" ")
        if checksum != b"%08x" % zlib.crc32(payload):
            raise StorageError(f"{self._log_path} is damaged at byte {position}; restore it from a backup")
        return payload

    def _lost(self, what: str) -> StorageError:
        return StorageError(
            f"{self._log_path} {what}; restore the whole folder from a backup, or name a new folder to start afresh"
        )


def read_folder(path: Path) -> Lexicon:
    """The lexicon as it is now. It takes no lock and writes nothing, so the folder may be read-only."""
    folder = StateFolder(path, create=False)
    folder._check_exists()
    folder._read()
    return folder.lexicon


def write_folder(path: Path, lexicon: Lexicon, ancestors: Collection[str] = ()) -> None:
    """Make this a state folder that holds the lexicon, unless that would lose what another writer put there.

    `ancestors` are the fingerprints of the states that the lexicon has grown from.
    """
    with StateFolder(path) as folder, folder._lock:
        folder._read_tail(None)
        held = folder.lexicon
        if held.version and held.fingerprint() not in (*ancestors, lexicon.fingerprint()):
            raise _holds_more(path)
        if held.needs_migration:
            folder._keep_a_copy()
        folder._replace(lexicon)


def copy_to_folder(path: Path, lexicon: Lexicon) -> None:
    """Like `write_folder`, for a lexicon that is kept elsewhere. It replaces an earlier copy that nobody changed."""
    with StateFolder(path) as folder, folder._lock:
        folder._read_tail(None)
        held = folder.lexicon
        if held.version and not (
            folder._is_copy() and held.log_id == lexicon.log_id and held.version <= lexicon.version
        ):
            raise _holds_more(path)
        folder._replace(lexicon, _COPY)


def erase_copies(path: Path) -> list[Path]:
    """Delete what the folder holds besides the present lexicon and usage. Returns those that cannot be built again."""
    (path / "table").unlink(missing_ok=True)
    if not (copy := path / BEFORE_MIGRATION).exists():
        return []
    shutil.rmtree(copy)
    return [copy]


def _holds_more(path: Path) -> StorageError:
    return StorageError(f"{path} holds another lexicon, or changes that this one lacks; name a new folder")


def _line(payload: bytes) -> bytes:
    return b"%08x %b\n" % (zlib.crc32(payload), payload)
