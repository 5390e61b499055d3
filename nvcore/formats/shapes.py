"""Turns the shapes in which text arrives into JSON documents, one line each."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

import msgspec

from nvcore.errors import InputError
from nvcore.formats.limits import MAX_RECORD_BYTES, too_large
from nvcore.formats.lines import Line, Lines

Batches = Iterable[Lines]

_GLUED = "SpaceAfter=No"
_encode_lines = msgspec.json.Encoder().encode_lines


def _json(**members: object) -> str:
    return msgspec.json.encode(members).decode()


def _numbers_apart(tokens: list[str]) -> list[str]:
    """MeCab prints no spaces. It cuts a number nowhere or after each full-width digit, so other cuts were spaces."""
    spaced = tokens[:1]
    for before, token in pairwise(tokens):
        if (
            before[-1:].isdecimal()
            and token[:1].isdecimal()
            and (len(before + token) > 2 or (before + token).isascii())
        ):
            spaced.append(" ")
        spaced.append(token)
    return spaced


def _each_line(convert: Callable[[str], object]) -> Callable[[Batches], Batches]:
    """A blank line stays, as an empty document, so that the output lines up with the input."""

    def as_json(batch: Lines) -> Lines:
        texts = _encode_lines(list(map(convert, batch.texts))).decode().split("\n")[:-1]
        return Lines(batch.numbers, texts, batch.errors)

    return lambda batches: map(as_json, batches)


def _json_lines(batches: Batches) -> Batches:
    for batch in batches:
        if not all(batch.texts) or any(map(str.isspace, batch.texts)):
            batch = Lines.of([(number, line) for number, line in batch if str(line).strip()])
        yield batch


class _Blocks(ABC):
    """A shape whose documents span lines. A bad line refuses its whole document, and no other."""

    def __init__(self) -> None:
        self._finished: list[Line] = []
        self._reset()

    def _reset(self) -> None:
        self._parts: list[str] = []
        self._size = 0
        self._first_line = 0
        self._refused = False

    @classmethod
    def read(cls, batches: Batches) -> Iterator[Lines]:
        reader = cls()
        for batch in batches:
            for number, line in batch:
                if isinstance(line, str):
                    reader._feed(number, line)
                else:
                    reader._refuse(number, line)
            yield Lines.of(reader._finished)
            reader._finished = []
        if reader._parts:
            reader._finish()
        yield Lines.of(reader._finished)

    @abstractmethod
    def _feed(self, number: int, line: str) -> None: ...

    def _document(self) -> str:
        return _json(tokens=self._parts)

    def _add(self, number: int, part: str) -> None:
        self._first_line = self._first_line or number
        self._size += len(part) + 1
        if self._size > MAX_RECORD_BYTES:
            self._refuse(self._first_line, too_large())
        if not self._refused:
            self._parts.append(part)

    def _refuse(self, number: int, error: InputError) -> None:
        if not self._refused:
            self._finished.append((number, error))
        self._refused = True

    def _finish(self) -> None:
        if not self._refused:
            self._finished.append((self._first_line, self._document()))
        self._reset()


class _SudachiBlocks(_Blocks):
    """`surface TAB features` lines, then `EOS`. A surface may be a space or a tab.

    Sudachi expands ‼ and ⑴ to several morphemes, and prints all but the first with an empty surface.
    """

    _EMPTY_SURFACE = re.compile("\t[^\t]+\t")

    def _feed(self, number: int, line: str) -> None:
        if self._EMPTY_SURFACE.match(line):
            return
        if (tab := line.find("\t", 1)) > 0 and line.rstrip() != "EOS":
            self._add(number, line[:tab])
        elif line.rstrip() == "EOS":
            self._first_line = self._first_line or number
            self._finish()
        elif line.strip():
            self._refuse(number, InputError("expected `surface TAB features` or `EOS`; for -Owakati use wakati"))


class _MecabBlocks(_SudachiBlocks):
    def _document(self) -> str:
        return _json(tokens=_numbers_apart(self._parts))


class _ConlluBlocks(_Blocks):
    """Ten columns a word and a blank line after each sentence. `sent_id` and `text` comments become fields."""

    _ID = re.compile(r"[0-9]+([-.][1-9][0-9]*)?")
    _COMMENT = re.compile(r"#\s*(sent_id|text)\s*=\s?(.*)")

    def _reset(self) -> None:
        super()._reset()
        self._comments: dict[str, str] = {}
        self._glued: set[int] = set()  # the words that no space follows, counted from 1
        self._tells_spaces = False

    def _feed(self, number: int, line: str) -> None:
        columns = line.rstrip("\t ").split("\t")
        if not line.strip():
            if self._parts or self._refused:
                self._finish()
        elif line.startswith("#"):
            if comment := self._COMMENT.match(line):
                self._comments[comment[1]] = comment[2].strip() if comment[1] == "sent_id" else comment[2]
        elif len(columns) != 10 or not (word_id := self._ID.fullmatch(columns[0])):
            self._refuse(number, InputError("expected CoNLL-U: an id and nine more columns, with tabs between them"))
        elif word_id[1] and word_id[1][0] == "-" and len(columns[0]) < 9:
            first, last = map(int, columns[0].split("-"))
            self._glued.update(range(first, min(last + (_GLUED in columns[9]), first + 99)))
        elif not word_id[1]:  # a range such as 1-2 repeats its words, and 1.1 is not in the text
            if columns[0] != (due := str(len(self._parts) + 1)):
                cause = f"expected word {due} and found {columns[0][:30]}; a word or a blank line is missing or stray"
                self._refuse(number, InputError(cause))
            self._add(number, columns[1])
            if _GLUED in columns[9]:
                self._glued.add(len(self._parts))
                self._tells_spaces = True

    def _document(self) -> str:
        if not self._tells_spaces:  # many tools leave the column empty
            return _json(**self._comments, tokens=_numbers_apart(self._parts))
        tokens = self._parts[:1]
        for number, word in enumerate(self._parts[1:], 1):
            tokens += [word] if number in self._glued else [" ", word]
        return _json(**self._comments, tokens=tokens)


class _JsonBlocks(_Blocks):
    """JSON objects laid out in any way: indented, one after another, or as the items of an array."""

    _LEXEME = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[{}]')
    _BETWEEN = " \t,[]"

    def _reset(self) -> None:
        super()._reset()
        self._depth = 0

    def _feed(self, number: int, line: str) -> None:
        if self._depth and line.startswith('{"'):  # an unindented document: the one before it was cut short
            self._finish()
        start = 0
        for lexeme in self._LEXEME.finditer(line):
            if lexeme[0] == "{":
                if not self._depth:
                    self._skip(number, line[start : lexeme.start()])
                    start = lexeme.start()
                self._depth += 1
            elif lexeme[0] == "}" and self._depth:
                self._depth -= 1
                if not self._depth:
                    self._add(number, line[start : lexeme.end()].lstrip(" \t"))
                    self._finish()
                    start = lexeme.end()
        if self._depth:
            self._add(number, line[start:].lstrip(" \t"))
        else:
            self._skip(number, line[start:])

    def _refuse(self, number: int, error: InputError) -> None:
        super()._refuse(number, error)
        if not self._depth:
            self._reset()

    def _skip(self, number: int, text: str) -> None:
        if stray := text.strip(self._BETWEEN):
            self._refuse(number, InputError(f"invalid JSON: expected an object and found {stray[:30]!r}"))

    def _document(self) -> str:
        return " ".join(self._parts)


SHAPES: dict[str, Callable[[Batches], Batches]] = {
    "text": _each_line(lambda line: {"text": line}),
    "jsonl": _json_lines,
    "json": _JsonBlocks.read,
    "wakati": _each_line(lambda line: {"tokens": _numbers_apart([token for token in line.split(" ") if token])}),
    "mecab": _MecabBlocks.read,
    "sudachi": _SudachiBlocks.read,
    "conllu": _ConlluBlocks.read,
    "elasticsearch": _JsonBlocks.read,
    "spacy": _JsonBlocks.read,
}
JSON_SHAPES = ("jsonl", "json", "elasticsearch", "spacy")
