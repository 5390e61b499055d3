"""Decodes and encodes a batch of ordinary documents in a few calls. Any other batch goes one document at a time."""

from collections.abc import Sequence
from operator import attrgetter, itemgetter
from typing import Annotated

import msgspec

from nvcore.errors import InputError
from nvcore.formats import limits
from nvcore.formats.documents import Document, DocumentDecoder, Tokenize, encode_documents
from nvcore.formats.emitting import Emitter
from nvcore.normalized import Normalized

_LONGEST_ORDINARY = 100_000  # bytes; so short a record is within the limits on size and tokens
_Absent = Annotated[str, msgspec.Meta(min_length=1, max_length=0)]  # no value fits


class _Ordinary(msgspec.Struct, gc=False, kw_only=True):
    normalized: _Absent = ""
    phrases: _Absent = ""
    lexicon_version: _Absent = ""


class _Tokenized(_Ordinary):
    tokens: list[str]


class _Text(_Ordinary):
    text: str
    tokens: _Absent = ""
    offsets: _Absent = ""


class _Cut(msgspec.Struct, gc=False):
    tokens: list[str]
    offsets: Sequence[Sequence[int]]


_decode_tokenized = msgspec.json.Decoder(_Tokenized).decode_lines
_decode_text = msgspec.json.Decoder(_Text).decode_lines
_encode, _encode_lines = msgspec.json.encode, msgspec.json.Encoder().encode_lines
_without_last_brace = itemgetter(slice(-1))


class BatchCodec:
    def __init__(self, emitter: Emitter, paths: Sequence[str] = ()) -> None:
        self._emitter = emitter
        self._decoder = DocumentDecoder(emitter.tokenize, paths, emitter.names)
        self.paths = self._decoder.paths

    def decode(self, records: Sequence[bytes]) -> Sequence[Document | InputError]:
        """For each record its document, or the error that names what is wrong with it."""
        is_plain = not (self.paths or self._emitter.names)
        return (is_plain and _decode_ordinary(records, self._emitter.tokenize)) or list(map(self._decode_one, records))

    def encode(self, documents: Sequence[Document], results: Sequence[Normalized]) -> list[bytes]:
        sources = list(map(attrgetter("source"), documents))
        if self.paths or self._emitter.names or b"{}" in sources or any(map(attrgetter("separators"), documents)):
            return encode_documents(documents, results, self._emitter)
        return _extended(sources, results)

    def _decode_one(self, record: bytes) -> Document | InputError:
        try:
            return self._decoder.decode(record)
        except InputError as error:
            return error


def _decode_ordinary(records: Sequence[bytes], tokenize: Tokenize) -> list[Document] | None:
    """None unless each is one object on one line, well within the limits, and all have `tokens` or all `text`."""
    lines, count = b"\n".join(records), len(records)
    # No JSON value holds a closing brace and then an opening one, so no value spans two records.
    is_one_each = lines.count(b"\n") == lines.count(b"}\n{") == count - 1 and lines[:1] + lines[-1:] == b"{}"
    if not is_one_each or b"\r" in lines or max(map(len, records)) > _LONGEST_ORDINARY:
        return None
    try:
        lines.decode()  # the JSON decoder does not look inside the fields that it skips
        # If the batch has few brackets besides those that each record needs, none is nested deeply.
        has_lists = b'"tokens"' in records[0]
        if lines.count(b"[") + lines.count(b"{") - count * (1 + has_lists) > limits.MAX_NESTING // 2:
            for record in records:
                limits.check_nesting(record)
        if has_lists:
            tokens = list(map(attrgetter("tokens"), _decode_tokenized(lines)))
            return list(map(Document, records, tokens)) if len(tokens) == count else None
        texts = _decode_text(lines)
    except (msgspec.DecodeError, UnicodeError, RecursionError, InputError):
        return None
    if len(texts) != count:
        return None
    return [_cut(record, each.text, tokenize) for record, each in zip(records, texts, strict=True)]


def _cut(record: bytes, text: str, tokenize: Tokenize) -> Document:
    """Encoded at once, since a batch's worth of offsets would keep the collector busy."""
    cut = _Cut(*tokenize(text))
    return Document(b"%b,%b" % (record[:-1], _encode(cut)[1:]), cut.tokens, (), True)


def _extended(sources: Sequence[bytes], members: Sequence[Normalized]) -> list[bytes]:
    """Each JSON object with the members of its struct added."""
    added = _encode_lines(members)[1:-1].split(b"\n{")
    return list(map(b",".join, zip(map(_without_last_brace, sources), added, strict=False)))
