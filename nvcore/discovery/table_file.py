"""A state folder's table, kept so that the next run need not work its rows out again. It can always be deleted."""

import zlib
from pathlib import Path

import msgspec

from nvcore.lexicon.snapshot import replace_file
from nvcore.lookup.table import Rows

_CHECKSUM_BYTES = 4


class TableFile:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "table"
        self.stamp = ""  # of the rows that were read

    def read(self, stamp: str) -> Rows | None:
        """The stamp names all that the rows follow from, besides the lexicon's answers."""
        try:
            data = memoryview(self._path.read_bytes())
            saved, rows = msgspec.msgpack.decode(data[_CHECKSUM_BYTES:], type=tuple[str, msgspec.Raw])
        except (OSError, msgspec.DecodeError, UnicodeDecodeError):
            return None
        self.stamp = stamp if saved == stamp and data[:_CHECKSUM_BYTES] == _checksum(data) else ""
        return msgspec.msgpack.decode(rows, type=Rows) if self.stamp else None

    def write(self, stamp: str, rows: Rows) -> None:
        msgspec.msgpack.Encoder().encode_into((stamp, rows), data := bytearray(_CHECKSUM_BYTES), _CHECKSUM_BYTES)
        data[:_CHECKSUM_BYTES] = _checksum(memoryview(data))
        replace_file(self._path, data)


def _checksum(data: memoryview) -> bytes:
    return zlib.crc32(data[_CHECKSUM_BYTES:]).to_bytes(_CHECKSUM_BYTES)
