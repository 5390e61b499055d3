"""A user's text files: their prose, and how to respell it without touching another byte."""

import io
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from nvcore.errors import InputError
from nvcore.formats.cells import without_end
from nvcore.formats.lines import BYTE_ORDER_MARK, open_input, read_whole_lines, source_name
from nvcore.style.markdown import prose_of

_MARKDOWN = (".md", ".markdown")
_SUFFIXES = (*_MARKDOWN, ".txt")
_IGNORE = re.compile("nvstream-ignore(-next-line)?")
_FRAGMENT = re.compile(r"#([^\s#)\"'<>]+)")
_HEADING = re.compile(r"[\s>]*#{1,6}\s")
_UNDERLINE = re.compile(r"\s*(=+|-+)\s*")


@dataclass
class TextFile:
    path: Path
    encoding: str
    data: bytes
    lines: list[str]  # with their ends, and without a byte-order mark
    prose: list[str]  # each line's, at its own columns

    def fragments(self) -> list[str]:
        """What follows the # of its links, and so may name a heading."""
        return [unquote(found) for line in self.lines for found in _FRAGMENT.findall(line)]

    def is_heading(self, line: int) -> bool:
        below = "".join(self.lines[line + 1 : line + 2])
        return bool(_HEADING.match(self.lines[line]) or _UNDERLINE.fullmatch(below))

    def respell(self, edits: Iterable[tuple[int, int, int, str]]) -> None:
        """Each edit has a line, a start and an end in it, and their new text. The file is replaced whole or not."""
        lines = list(self.lines)
        for line, start, end, text in sorted(edits, reverse=True):
            lines[line] = lines[line][:start] + text + lines[line][end:]
        try:
            mark = BYTE_ORDER_MARK * self.data.decode(self.encoding).startswith(BYTE_ORDER_MARK)
            before, after = ((mark + "".join(each)).encode(self.encoding) for each in (self.lines, lines))
        except UnicodeError as error:
            raise InputError(f"{self.path} is not fixed: {error}") from None
        if before != self.data:
            raise InputError(f"{self.path} is not fixed: saving it as {self.encoding} would change other bytes")
        path = self.path.resolve()
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".nvstream") as folder:
            (draft := Path(folder) / path.name).write_bytes(after)
            shutil.copymode(path, draft)
            draft.replace(path)


def read_files(paths: Sequence[Path], encoding: str, refuse: Callable[[str], None]) -> list[TextFile]:
    """Each file once. A folder stands for the Markdown and text files under it."""
    found: dict[Path, Path] = {}
    for path in paths:
        files = sorted(_under(path)) if path.is_dir() else [path]
        if not files:
            refuse(f"{path} holds no file that ends in {', '.join(_SUFFIXES)}")
        for file in files:
            found.setdefault(file.resolve(), file)
    return [_read(path, encoding, refuse) for path in found.values()]


def _under(top: Path) -> Iterator[Path]:
    for folder, folders, names in os.walk(top):
        folders[:] = [name for name in folders if not name.startswith(".") and name != "node_modules"]
        paths = (Path(folder, name) for name in names if name.lower().endswith(_SUFFIXES))
        yield from (path for path in paths if path.is_file() and not path.is_symlink())


def _read(path: Path, encoding: str, refuse: Callable[[str], None]) -> TextFile:
    with open_input(path) as stream:
        data = stream.read()
    lines = []
    for number, line in read_whole_lines(io.BytesIO(data), encoding):
        if isinstance(line, InputError):
            refuse(f"{source_name(path)}:{number}: {line}")
        lines.append("\n" if isinstance(line, InputError) else line.removeprefix(BYTE_ORDER_MARK * (number == 1)))
    bare = [without_end(line)[0] for line in lines]
    prose = prose_of(bare) if path.suffix.lower() in _MARKDOWN else list(bare)
    ignored = {at + bool(match[1]) for at, line in enumerate(bare) if (match := _IGNORE.search(line))}
    return TextFile(path, encoding, data, lines, ["" if at in ignored else line for at, line in enumerate(prose)])
