"""Decodes a record into the tokens to normalize, and encodes it again with the result.

The output is the input's own bytes with our fields spliced in before the last brace. That is fast, and no
number, escape or order of the user's fields can change.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

import msgspec

from nvcore.errors import InputError
from nvcore.formats import fields, limits
from nvcore.formats.emitting import EMITTED_FIELDS, Emitter
from nvcore.normalized import Normalized, Phrase
from nvcore.text.terms import MAX_TOKENS

Tokenize = Callable[[str], tuple[list[str], Sequence[Sequence[int]]]]

# Stands between two tokens that overlap or have a gap between them, so that no phrase joins them.
_SEPARATOR = "。"
_BETWEEN_FIELDS = "\n"  # as between the documents of a batch, so that no field is the context of another
_RESULT_FIELDS = ("normalized", "phrases", "lexicon_version")
_RESULT_OF_SEVERAL = ("normalized_fields", "lexicon_version")
_ABSENT = msgspec.Raw()
_NOT_A_NUMBER = re.compile(rb"[:,\[] ?(NaN|-?Infinity)[,}\]]")  # as Python's json module writes them
_WHOLE_ESCAPES = re.compile(rb"(?i)\\\\|\\ud[89ab]..\\ud[c-f]..")
_LONE_SURROGATE = re.compile(rb"(?i)\\ud[89a-f][0-9a-f]{2}")
_JSON_SPACE = b" \t\r\n"


class Document(msgspec.Struct, gc=False):
    """A decoded record. `tokens` is what the engine is to be given."""

    source: bytes  # a JSON object on one line, with none of the result's fields
    tokens: list[str]
    separators: Sequence[int] = ()  # the indexes in `tokens` that are not the user's
    is_text: bool = False
    parts: "dict[str, Document] | None" = None  # by path, if several fields were named; `tokens` holds them all


class _Tokenized(msgspec.Struct, gc=False):
    """The common case, which one pass over the bytes decodes."""

    tokens: list[str]
    normalized: msgspec.Raw = _ABSENT
    phrases: msgspec.Raw = _ABSENT
    lexicon_version: msgspec.Raw = _ABSENT


class _TokenObject(msgspec.Struct, gc=False):
    """A token of Elasticsearch's `_analyze`, which has its text, or of spaCy, which has only its span."""

    token: str | None = None
    start_offset: int | None = None
    end_offset: int | None = None
    start: int | None = None
    end: int | None = None


_decode_tokenized = msgspec.json.Decoder(_Tokenized).decode
_decode_members = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode
_encode = msgspec.json.Encoder().encode


class DocumentDecoder:
    """Reads documents whose `tokens` or `text` stand at the top, or whose content is at one or more paths."""

    def __init__(
        self, tokenize: Tokenize, paths: str | Sequence[str] | None = None, emit: Collection[str] = ()
    ) -> None:
        self._emitted = [EMITTED_FIELDS[name] for name in emit]
        self._own_names = [b'"%b"' % name.encode() for name in self._emitted]
        self._tokenize = tokenize
        self.paths = list(map(fields.check_path, [paths] if isinstance(paths, str) else dict.fromkeys(paths or ())))

    def decode(self, data: bytes | str) -> Document:
        """Raises InputError, naming the cause, for a record that is malformed or past a limit."""
        source = _as_utf8(data)
        try:
            document = self._decode(source)
        except msgspec.DecodeError as error:
            if lone := _LONE_SURROGATE.search(_WHOLE_ESCAPES.sub(b"", source)):
                raise InputError(f"invalid Unicode: {lone[0].decode()} is half of a surrogate pair") from None
            hint = "; JSON has no NaN or Infinity, so write null" if _NOT_A_NUMBER.search(source) else ""
            raise InputError(f"invalid JSON: {str(error).removeprefix('JSON is malformed: ')}{hint}") from None
        except RecursionError:
            raise limits.too_deep() from None
        limits.check_nesting(source)
        limits.check_token_count(len(document.tokens) - len(document.separators))
        limits.check_variety(document.tokens)
        if self._emitted:
            self._check_emitting("".join(document.tokens))
        if b"\n" in document.source or b"\r" in document.source:  # valid JSON has them only between values
            document.source = document.source.translate(None, b"\r\n")
        return document

    def _check_emitting(self, text: str) -> None:
        limits.check_length(text, self._emitted)
        if len(text) > MAX_TOKENS and not limits.MAX_CHARACTERS_TO_EMIT.keys().isdisjoint(self._emitted):
            self._tokenize(text)  # it refuses too many tokens now, and not when the fields are written

    def _decode(self, source: bytes) -> Document:
        if not self.paths:
            try:
                found = _decode_tokenized(source)
            except msgspec.ValidationError:
                return self._decode_any_shape(source)
            if not (found.normalized or found.phrases or found.lexicon_version or self._has_own_names(source)):
                return Document(source, found.tokens)
        elif source == fields.NULL:  # a tombstone, as Kafka's console consumer writes it to a file
            return Document(source, [])
        return self._decode_any_shape(source)

    def _has_own_names(self, source: bytes) -> bool:
        return bool(self._own_names) and any(name in source for name in self._own_names)

    def _decode_any_shape(self, source: bytes) -> Document:
        try:
            members = _decode_members(source)
        except msgspec.ValidationError:
            msgspec.json.decode(source, type=msgspec.Raw)  # "12 monkeys" is no JSON at all
            raise InputError('wrong shape: a document is a JSON object, such as {"text": "..."}') from None
        if len(self.paths) > 1:
            return self._decode_parts(source, members)
        document, added = self._read(_content_at(source, self.paths[0]) if self.paths else _content(members))
        document.source = _with_fields(source, members, added, _RESULT_FIELDS, self._emitted)
        return document

    def _decode_parts(self, source: bytes, members: dict[str, msgspec.Raw]) -> Document:
        parts: dict[str, Document] = {}
        tokens: list[str] = []
        for path, content in [(path, _content_at(source, path)) for path in self.paths]:
            part, added = self._read(content)
            part.source = _encode(added)
            parts[path] = part
            tokens += *part.tokens, _BETWEEN_FIELDS
        return Document(_with_fields(source, members, {}, _RESULT_OF_SEVERAL, []), tokens[:-1], parts=parts)

    def _read(self, content: "_Content") -> tuple[Document, dict[str, Any]]:
        """A document that lacks its source, and the fields that tokenizing adds to it."""
        if not isinstance(content, str):
            return Document(b"", *content), {}
        limits.check_length(content, self._emitted)
        tokens, offsets = self._tokenize(content)
        return Document(b"", tokens, is_text=True), {"tokens": tokens, "offsets": offsets}


def encode_documents(documents: Sequence[Document], results: Sequence[Normalized], emitter: Emitter) -> list[bytes]:
    """The output documents, with the fields that the emitter adds."""
    if not (emitter.names or any(document.parts for document in documents)):
        return list(map(encode_document, documents, results))
    fields_of = [
        list(_split(document.parts, result)) if document.parts else [(document, result)]
        for document, result in zip(documents, results, strict=True)
    ]
    if emitter.names:
        emitter.add([(each.tokens, each.separators, each.is_text, own) for pairs in fields_of for each, own in pairs])
    encoded = []
    for document, result, pairs in zip(documents, results, fields_of, strict=True):
        if document.parts:
            members = dict(zip(document.parts, (msgspec.Raw(encode_document(*pair)) for pair in pairs), strict=True))
            added = {"normalized_fields": members, "lexicon_version": result.lexicon_version}
            encoded.append(_extended(document.source, added))
        else:
            encoded.append(encode_document(document, result))
    return encoded


def _split(parts: dict[str, Document], result: Normalized) -> Iterator[tuple[Document, Normalized]]:
    start = 0
    for part in parts.values():
        end = start + len(part.tokens)
        phrases = [
            Phrase(p.start - start, p.end - start, p.canonical) for p in result.phrases if start <= p.start < end
        ]
        yield part, Normalized(result.normalized[start:end], phrases, result.lexicon_version)
        start = end + 1


def _extended(source: bytes, members: object) -> bytes:
    return _encode(members) if source == b"{}" else b"%b,%b" % (source[:-1], _encode(members)[1:])


def encode_document(document: Document, result: Normalized) -> bytes:
    """The output document, as one line of JSON without a line end."""
    if document.separators:
        _, result = align(document, result)
    if document.source == fields.NULL:
        return document.source
    return _extended(document.source, result)


def align(document: Document, result: Normalized) -> tuple[list[str], Normalized]:
    """The user's own tokens, and the result with one entry for each of them."""
    separators = set(document.separators)

    def without_separators(tokens: list[str]) -> list[str]:
        return [token for index, token in enumerate(tokens) if index not in separators]

    def shifted(index: int) -> int:
        return index - bisect_left(document.separators, index)

    phrases = [Phrase(shifted(phrase.start), shifted(phrase.end), phrase.canonical) for phrase in result.phrases]
    aligned = msgspec.structs.replace(result, normalized=without_separators(result.normalized), phrases=phrases)
    return without_separators(document.tokens), aligned


def _as_utf8(data: bytes | str) -> bytes:
    if data[:1] == b"\0":
        raise InputError("not JSON: it starts with a zero byte; for Schema Registry's framing pass --schema-registry")
    if len(data) > limits.MAX_RECORD_BYTES:
        raise limits.too_large()
    try:
        if isinstance(data, str):
            data = data.encode()
        else:
            data.decode()  # the JSON decoder does not look inside the fields that it skips
    except UnicodeError as error:
        raise InputError(f"invalid UTF-8: {error}") from None
    if len(data) > limits.MAX_RECORD_BYTES:
        raise limits.too_large()
    return data.removeprefix(b"\xef\xbb\xbf").strip(_JSON_SPACE)


_Content = str | tuple[list[str], list[int]]  # text to tokenize, or tokens and the separators among them


def _content(members: dict[str, msgspec.Raw]) -> _Content:
    tokens, text = (bytes(members.get(name, fields.NULL)) for name in ("tokens", "text"))
    if tokens != fields.NULL:
        return _tokens(tokens, text, "tokens")
    if text.startswith(b'"'):
        return msgspec.json.decode(text, type=str)
    if "text" in members:
        raise InputError("wrong shape: `text` must be a string")
    raise InputError("wrong shape: a document needs `tokens` or `text`; if they have another name, pass --field")


def _content_at(source: bytes, path: str) -> _Content:
    value = fields.find(source, path)
    if value == fields.NULL:
        return [], []
    if value.startswith(b'"'):
        return msgspec.json.decode(value, type=str)
    if value.startswith(b"["):
        return _tokens(value, fields.NULL, path)
    if value.startswith(b"{"):
        return _content(_decode_members(value))
    raise InputError(f"wrong shape: `{path}` must hold text or a list of tokens")


def _tokens(value: bytes, text: bytes, name: str) -> tuple[list[str], list[int]]:
    try:
        if not value.lstrip(b"[" + _JSON_SPACE).startswith(b"{"):
            return msgspec.json.decode(value, type=list[str]), []
        objects = msgspec.json.decode(value, type=list[_TokenObject])
    except msgspec.ValidationError as error:
        raise InputError(f"wrong shape: `{name}` must be a list of strings ({error})") from None
    # Spans may overlap, so a small record could name far more text than it holds.
    room = min(limits.MAX_RECORD_BYTES, limits.MAX_OVERLAP * (len(value) + len(text)))
    return _surfaces(objects, msgspec.json.decode(text, type=str) if text.startswith(b'"') else "", room)


def _surfaces(objects: list[_TokenObject], text: str, room: int) -> tuple[list[str], list[int]]:
    tokens: list[str] = []
    separators: list[int] = []
    previous_end = None
    for index, item in enumerate(objects):
        if item.token is not None:
            surface, start, end = item.token, item.start_offset, item.end_offset
        elif item.start is not None and item.end is not None and 0 <= item.start <= item.end <= len(text):
            surface, start, end = text[item.start : item.end], item.start, item.end
        else:
            raise InputError(f"wrong shape: token {index} needs `token`, or a `start` and `end` that lie in `text`")
        if (room := room - len(surface)) < 0:
            raise InputError("the record is too large: its tokens' spans overlap, and name far more text than it holds")
        if tokens and start != previous_end:
            separators.append(len(tokens))
            tokens.append(_SEPARATOR)
        tokens.append(surface)
        previous_end = end
    return tokens, separators


def _with_fields(
    source: bytes, members: dict[str, msgspec.Raw], added: dict[str, Any], results: Sequence[str], emitted: list[str]
) -> bytes:
    """The record with `added`, and with the names of the result's fields free."""
    taken = [name for name in (*added, *results, *emitted) if name in members]
    if not taken:
        return _extended(source, added) if added else source
    is_our_output = all(name in members for name in results)
    for name in taken:
        value = members.pop(name)
        if not is_our_output and bytes(value) != fields.NULL:
            free_name = f"original_{name}"
            while free_name in members:
                free_name = f"original_{free_name}"
            members[free_name] = value
    return _encode(members | added)
