"""A state folder's table, kept so that the next run need not work its rows out again. It can always be deleted."""

import zlib
from pathlib import Path

import msgspec

from nvcore.lexicon.snapshot import replace_file
from nvcore.lookup.table import Rows

_FEWEST_ROWS = 2000  # fewer are quicker to work out than to read


class _Saved(msgspec.Struct, array_like=True):
    stamp: str  # names all that the rows follow from, besides the lexicon's answers
    checksum: int
    rows: msgspec.Raw


class TableFile:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "table"
        self.stamp = ""  # of the rows that were read

    def read(self, stamp: str) -> Rows | None:
        try:
            saved = msgspec.msgpack.decode(self._path.read_bytes(), type=_Saved)
            is_current = saved.stamp == stamp and zlib.crc32(saved.rows) == saved.checksum
            rows = msgspec.msgpack.decode(saved.rows, type=Rows) if is_current else None
        except (OSError, msgspec.DecodeError):
            return None
        self.stamp = stamp if rows else ""
        return rows

    def write(self, stamp: str, rows: Rows) -> None:
        if len(rows.terms) < _FEWEST_ROWS:
            self._path.unlink(missing_ok=True)
        else:
            data = msgspec.msgpack.encode(rows)
            replace_file(self._path, msgspec.msgpack.encode(_Saved(stamp, zlib.crc32(data), msgspec.Raw(data))))
