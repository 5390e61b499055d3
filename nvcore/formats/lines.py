"""Numbered lines of a byte stream, in batches that are large from a file and prompt from a pipe."""

import codecs
import contextlib
import io
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from heapq import merge
from pathlib import Path
from typing import Self, cast

from nvcore.errors import InputError
from nvcore.formats.limits import MAX_RECORD_BYTES, too_large

Line = tuple[int, str | InputError]

BYTE_ORDER_MARK = "\ufeff"

_CHUNK_BYTES = 256 * 1024
# Bad bytes decode to a lone surrogate, which no valid text holds, so that they spoil only their own line.
_UNDECODABLE = "\udcff"
_MARK_UNDECODABLE = "nvstream.mark"
codecs.register_error(_MARK_UNDECODABLE, lambda error: (_UNDECODABLE, cast(UnicodeDecodeError, error).end))


@dataclass
class Lines:
    """A batch of them. The numbers stand apart, since a pair for each line would cost more than reading it."""

    numbers: Sequence[int]
    texts: list[str]
    errors: list[tuple[int, InputError]] = field(default_factory=list)  # the lines that could not be read

    @classmethod
    def of(cls, lines: Sequence[Line]) -> Self:
        read = [(number, line) for number, line in lines if isinstance(line, str)]
        errors = [(number, line) for number, line in lines if not isinstance(line, str)]
        return cls([number for number, _ in read], [line for _, line in read], errors)

    def __iter__(self) -> Iterator[Line]:
        return merge(zip(self.numbers, self.texts, strict=True), self.errors, key=lambda line: line[0])


def source_name(path: Path | str) -> str:
    """What messages call this input."""
    return "<stdin>" if str(path) == "-" else str(path)


def open_input(path: Path | str) -> contextlib.AbstractContextManager[io.BufferedIOBase]:
    """The file's bytes, or those of standard input for `-`."""
    if str(path) == "-":
        return contextlib.nullcontext(cast(io.BufferedIOBase, sys.stdin.buffer))
    return Path(path).open("rb")


def read_lines(stream: io.BufferedIOBase, encoding: str = "utf-8") -> Iterator[Lines]:
    """Yield the complete lines that have arrived, without line ends and byte-order marks.

    A line that is too long or not in the encoding comes as the error that says so.
    """
    first = 1
    unfinished = ""
    for text in _decoded(stream, encoding):
        text = unfinished + text
        *lines, unfinished = text.split("\n")
        unfinished = unfinished[: MAX_RECORD_BYTES + 1]  # enough to refuse it by
        if len(text) > MAX_RECORD_BYTES or _UNDECODABLE in text or "\0" in text or BYTE_ORDER_MARK in text:
            batch = Lines.of([(number, _checked(line, encoding)) for number, line in enumerate(lines, first)])
        else:
            batch = Lines(range(first, first + len(lines)), lines)
        if lines:
            yield batch
        first += len(lines)
    if unfinished.lstrip(BYTE_ORDER_MARK):
        yield Lines.of([(first, _checked(unfinished, encoding))])


def read_whole_lines(stream: io.BufferedIOBase, encoding: str = "utf-8") -> Iterator[Line]:
    """The lines exactly as they are, with their ends and marks; or the error, as in `read_lines`."""
    number, unfinished = 0, ""
    for text in _decoded(stream, encoding, translate=False):
        lines = io.StringIO(unfinished + text, newline="").readlines()
        unfinished = lines.pop()[: MAX_RECORD_BYTES + 1] if lines and lines[-1][-1] not in "\r\n" else ""
        for line in lines:
            yield (number := number + 1), _fault(line, encoding) or line
    if unfinished:
        yield number + 1, _fault(unfinished, encoding) or unfinished


def _decoded(stream: io.BufferedIOBase, encoding: str, translate: bool = True) -> Iterator[str]:
    characters = codecs.getincrementaldecoder(encoding)(_MARK_UNDECODABLE)
    decoder = io.IncrementalNewlineDecoder(characters, translate)
    try:
        while chunk := stream.read1(_CHUNK_BYTES):
            yield decoder.decode(chunk)
        yield decoder.decode(b"", final=True)
    except UnicodeError as error:  # UTF-16 without its byte-order mark
        raise InputError(f"the input is not {encoding} ({error}); name its encoding with --encoding") from error


def _checked(line: str, encoding: str) -> str | InputError:
    return _fault(line, encoding) or line.lstrip(BYTE_ORDER_MARK)  # files joined with `cat` have one at each seam


def _fault(line: str, encoding: str) -> InputError | None:
    if len(line) > MAX_RECORD_BYTES:
        return too_large()
    if _UNDECODABLE in line:
        return InputError(
            f"not valid {encoding.upper()}; name the file's encoding with --encoding "
            "(cp932 for Shift_JIS, euc-jp, utf-16, utf-8)"
        )
    if "\0" in line:
        return InputError("a NUL character, so this is not text; for UTF-16 pass --encoding utf-16")
    return None
