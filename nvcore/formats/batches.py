"""Decodes and encodes a batch of ordinary documents in a few calls. Any other batch goes one document at a time."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise, repeat
from operator import attrgetter, itemgetter
from typing import Annotated, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from nvcore.errors import InputError
from nvcore.formats import limits
from nvcore.formats.documents import Document, DocumentDecoder, encode_documents
from nvcore.formats.emitting import Emitter
from nvcore.lookup.encoded import EncodedDocuments
from nvcore.normalized import Rewritten
from nvcore.rewriting import Documents

_LONGEST_ORDINARY = 100_000  # bytes; so short a record is within the limits on size and tokens
_Absent = Annotated[str, msgspec.Meta(min_length=1, max_length=0)]  # no value fits


class _Ordinary(msgspec.Struct, gc=False, kw_only=True):
    normalized: _Absent = ""
    phrases: _Absent = ""
    lexicon_version: _Absent = ""


class _Tokenized(_Ordinary):
    tokens: msgspec.Raw


class _Text(_Ordinary):
    text: str
    tokens: _Absent = ""
    offsets: _Absent = ""


_decode_tokenized = msgspec.json.Decoder(_Tokenized).decode_lines
_decode_text = msgspec.json.Decoder(_Text).decode_lines
_encode, _encode_lines = msgspec.json.encode, msgspec.json.Encoder().encode_lines
_without_last_brace = itemgetter(slice(-1))


class Decoded(NamedTuple):
    tokens: Documents  # of each record that is a document
    errors: dict[int, InputError]  # by the place of each record that is none
    documents: Sequence[Document] = ()  # an ordinary batch has its records instead
    records: Sequence[bytes] = ()
    arrays: Sequence[bytes] = ()  # and if they hold text, its tokens as JSON


class BatchCodec:
    def __init__(self, emitter: Emitter, paths: Sequence[str] = ()) -> None:
        self._emitter = emitter
        self._decoder = DocumentDecoder(emitter.tokenize, paths, emitter.names)
        self.paths = self._decoder.paths

    def decode(self, records: Sequence[bytes], are_utf8: bool = False) -> Decoded:
        if not (self.paths or self._emitter.names) and (ordinary := self._decode_ordinary(records, are_utf8)):
            return ordinary
        documents, errors = [], {}
        for place, record in enumerate(records):
            try:
                documents.append(self._decoder.decode(record))
            except InputError as error:
                errors[place] = error
        return Decoded([document.tokens for document in documents], errors, documents)

    def encode(self, decoded: Decoded, rewritten: Rewritten) -> list[bytes]:
        if not decoded.records:
            return encode_documents(decoded.documents, rewritten.documents(), self._emitter)
        columns: list[Iterable[bytes]] = [map(_without_last_brace, decoded.records)]
        if decoded.arrays:
            columns += repeat(b',"tokens":'), decoded.arrays, repeat(b',"offsets":'), _offsets(rewritten)
        layout = b',"phrases":%b,"lexicon_version":%d}'
        endings = [layout % (b"[]", rewritten.version)] * len(decoded.records)
        for number, phrases in rewritten.phrases.items():
            endings[number] = layout % (_encode(phrases), rewritten.version)
        columns += repeat(b',"normalized":'), _arrays(rewritten.written, rewritten.starts), endings
        return list(map(b"".join, zip(*columns, strict=False)))

    def _decode_ordinary(self, records: Sequence[bytes], are_utf8: bool) -> Decoded | None:
        """None unless all have `tokens` or all have `text`, and none has a field that the result takes."""
        lines, split = b"\n".join([b"", *records, b""]), self._emitter.engine.judge.speller.analyzer.split_to_json
        try:
            if not _are_ordinary(records, lines):
                return None
            if not are_utf8:
                lines.decode()  # the JSON decoder does not look inside the fields that it skips
            if b'"tokens"' in records[0]:
                tokens, arrays = EncodedDocuments(list(map(attrgetter("tokens"), _decode_tokenized(lines)))), []
            else:
                tokens = EncodedDocuments(arrays := split([record.text for record in _decode_text(lines)]))
        except (msgspec.DecodeError, ValueError, RecursionError, InputError):
            return None
        return Decoded(tokens, {}, (), records, arrays) if len(tokens) == len(records) else None


def _are_ordinary(records: Sequence[bytes], lines: bytes) -> bool:
    """Whether each is one object on one line, and well within the limits."""
    codes = np.frombuffer(lines, np.uint8)
    breaks = (codes == ord("\n")).nonzero()[0]
    if len(breaks) != len(records) + 1 or b"\r" in lines or np.diff(breaks).max() > _LONGEST_ORDINARY:
        return False
    # No JSON value holds a closing brace and then an opening one, so no value spans two records.
    if (codes[breaks[:-1] + 1] != ord("{")).any() or (codes[breaks[1:] - 1] != ord("}")).any():
        return False
    brackets = (codes | 0x20 == ord("{")).nonzero()[0]  # and "[", which differs from it in that bit
    for number in (np.diff(brackets.searchsorted(breaks)) > limits.MAX_NESTING).nonzero()[0].tolist():
        limits.check_nesting(records[number])
    return True


def _offsets(rewritten: Rewritten) -> list[bytes]:
    """Each document's pairs of start and end as JSON."""
    tokens, starts = rewritten.tokens, np.array(rewritten.starts)
    ends = np.fromiter(map(len, tokens), np.intp, len(tokens)).cumsum()
    ends[2:] -= ends[starts[:-1] - 1].repeat(np.diff(starts))
    joints = _arrays(_joints(int(ends.max()).bit_length()).take(ends).tolist(), rewritten.starts)
    return [b"[[0,%b]" % each[1 : each.rfind(b",")] if each != b"[]" else each for each in joints]


@cache
def _joints(bits: int) -> NDArray[np.object_]:
    """For each offset, the end of one token's pair and the start of the next one's."""
    joints = (msgspec.Raw(b"%d],[%d" % (offset, offset)) for offset in range(1 << bits))
    return np.fromiter(joints, object)


def _arrays(batch: Sequence[object], starts: list[int]) -> list[bytes]:
    """Each document's part of a batch, as a JSON array."""
    return _encode_lines([batch[start : end - 2] for start, end in pairwise(starts)]).split(b"\n")[:-1]
