"""A lexicon in one file, with the place in its log that it has reached, so that a start need not replay the log.

The file is a magic string, the format number, the CRC-32 of the rest, and then MessagePack.
"""

import os
import struct
import zlib
from pathlib import Path

import msgspec
from filelock import FileLock

from nvcore.errors import StorageError
from nvcore.lexicon.state import Lexicon, LexiconData

SNAPSHOT_FORMAT = 3  # the older ones are read too
OWNER_ONLY = 0o600  # for each file that holds terms

_MAGIC = b"nvstream snapshot\n"
_HEADER = struct.Struct(f"<{len(_MAGIC)}sII")


class _Snapshot(msgspec.Struct):
    position: int
    lexicon: LexiconData


def encode_snapshot(lexicon: Lexicon, position: int) -> bytes:
    body = msgspec.msgpack.encode(_Snapshot(position, lexicon.dump()))
    return _HEADER.pack(_MAGIC, SNAPSHOT_FORMAT, _checksum(body, SNAPSHOT_FORMAT)) + body


def decode_snapshot(data: bytes, name: str) -> tuple[Lexicon, int]:
    """The lexicon and its position. A snapshot that is damaged or newer is refused whole, under this `name`."""
    if len(data) < _HEADER.size or not data.startswith(_MAGIC):
        raise StorageError(f"{name} is not a snapshot; delete it, and the lexicon is rebuilt from its log")
    _, found, checksum = _HEADER.unpack_from(data)
    if found > SNAPSHOT_FORMAT:
        raise StorageError(f"{name} has format {found} and this release reads {SNAPSHOT_FORMAT}; upgrade nvstream")
    body = memoryview(data)[_HEADER.size :]
    if found < 1 or _checksum(body, found) != checksum:
        raise _damaged(name, "its checksum does not match")
    try:
        snapshot = msgspec.msgpack.decode(body, type=_Snapshot)
    except msgspec.DecodeError as error:
        raise _damaged(name, str(error)) from error
    return Lexicon.load(snapshot.lexicon), snapshot.position


def write_snapshot(path: Path, lexicon: Lexicon, position: int) -> None:
    replace_file(path, encode_snapshot(lexicon, position))


def replace_file(path: Path, data: bytes | bytearray) -> None:
    """Replace the file at one stroke: after a kill or a full disk it is either the old one or the new."""
    # One name for the unfinished file, so that killed writers leave no heap of them; hence the lock.
    partial = path.with_name(f"{path.name}.partial")
    with FileLock(path.with_name(f"{path.name}.lock")):
        try:
            partial.unlink(missing_ok=True)
            partial.touch(OWNER_ONLY)
            with partial.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


def read_snapshot(path: Path) -> tuple[Lexicon, int]:
    return decode_snapshot(path.read_bytes(), str(path))


def _checksum(body: bytes | memoryview, found: int) -> int:
    """From format 3 on it covers the format number too."""
    return zlib.crc32(body, found if found > 2 else 0)


def _damaged(name: str, cause: str) -> StorageError:
    return StorageError(f"{name} is damaged ({cause}); delete it, and the lexicon is rebuilt from its log")
