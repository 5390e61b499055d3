"""A checkpoint is a snapshot in the lexicon's log: a mark, and later the parts of the lexicon as it stood at the mark.

A reader that cannot follow the log goes on from the next one, so the log need not begin at version 0. Each piece is a
line of JSON that has the form of a record decided on no version, which a release without checkpoints ignores.
"""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Protocol

import msgspec

from nvcore.errors import StorageError
from nvcore.lexicon.snapshot import encode_snapshot
from nvcore.lexicon.state import Lexicon

PART_BYTES = 600_000  # 800,000 in Base64, which any lexicon topic takes

_OPENING = b'{"format":1,"id":"checkpoint","base":-1,'


class Entry(Protocol):
    """A record of the log, on Kafka or in a backup."""

    @property
    def offset(self) -> int: ...

    @property
    def value(self) -> bytes | None: ...


class _Piece(msgspec.Struct, tag_field="piece", tag=str.lower):
    name: str

    def encode(self) -> bytes:
        return _OPENING + msgspec.json.encode(self)[1:]


class Mark(_Piece):
    restores: bool = False  # what came before it no longer counts


class Part(_Piece):
    log_id: str | None
    version: int
    number: int
    count: int
    data: bytes


_decoder = msgspec.json.Decoder(Mark | Part)


def new_mark(restores: bool = False) -> Mark:
    return Mark(secrets.token_hex(8), restores)


def parts_of(mark: Mark, lexicon: Lexicon) -> Iterator[bytes]:
    """The lexicon is read at the call, so it may change while the parts are written."""
    data, log_id, version = encode_snapshot(lexicon, 0), lexicon.log_id, lexicon.version
    starts = range(0, len(data), PART_BYTES)
    return (
        Part(mark.name, log_id, version, number, len(starts), data[start : start + PART_BYTES]).encode()
        for number, start in enumerate(starts)
    )


def piece_of(value: bytes | None) -> Mark | Part | None:
    if not value or not value.startswith(_OPENING):
        return None
    try:
        piece: Mark | Part = _decoder.decode(value)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise StorageError(f"a checkpoint is damaged ({error})") from error
    return piece


@dataclass
class Checkpoint:
    offset: int  # of its mark
    version: int = 0
    parts: dict[int, bytes] = field(default_factory=dict)

    @property
    def snapshot(self) -> bytes:
        return b"".join(self.parts[number] for number in sorted(self.parts))


class Collector:
    """Puts checkpoints together from a log's records. A writer that died leaves one that is never whole."""

    def __init__(self) -> None:
        self._open: dict[str, Checkpoint] = {}

    def note(self, entry: Entry) -> Checkpoint | None:
        """The checkpoint that this record completes."""
        try:
            piece = piece_of(entry.value)
        except StorageError:
            return None
        if isinstance(piece, Mark):
            self._open.setdefault(piece.name, Checkpoint(entry.offset))
        elif piece and (checkpoint := self._open.get(piece.name)):
            checkpoint.version, checkpoint.parts[piece.number] = piece.version, piece.data
            if len(checkpoint.parts) == piece.count:
                self._open = {name: other for name, other in self._open.items() if other.offset > checkpoint.offset}
                return checkpoint
        return None
