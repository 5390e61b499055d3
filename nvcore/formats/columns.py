"""A CSV or TSV table that passes through with columns added.

A row goes out as the text that came in, with the new cells after it, so that no other cell or quote can change.
"""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from nvcore.errors import InputError
from nvcore.formats.cells import DELIMITERS, Bad, Record, as_result_cell, read_records, without_end
from nvcore.formats.headers import added_columns, find_header, named, no_column, place_of
from nvcore.formats.limits import MAX_RECORD_BYTES
from nvcore.formats.lines import BYTE_ORDER_MARK, Line, read_whole_lines

_LINES_ABOVE_THE_HEADER = 50


class Row(NamedTuple):
    line: int
    source: str  # as wide as the header, and without its line end
    end: str
    texts: list[str]  # of the named columns; none in a blank row


class Table:
    """Reads up to the header, which is the first row that has all the `columns`. Titles may stand above it."""

    def __init__(
        self,
        stream: io.BufferedIOBase,
        encoding: str,
        columns: Sequence[str],
        is_tsv: bool = False,
        suffixes: Sequence[str] = ("_normalized",),
    ) -> None:
        csv.field_size_limit(MAX_RECORD_BYTES)
        lines = read_whole_lines(stream, encoding)
        top = list(islice(lines, _LINES_ABOVE_THE_HEADER))
        has_mark = bool(top) and str(top[0][1]).startswith(BYTE_ORDER_MARK)
        if has_mark:
            top[0] = 1, str(top[0][1])[1:]
        header, self._delimiter = _header_and_delimiter(top, columns, "\t" if is_tsv else ",")
        self._places = [place_of(name, header.cells) for name in columns]
        self._width, self._suffixes = len(header.cells), suffixes
        self._lines = chain(top[header.last_line :], lines)
        source, end = without_end(header.source)
        self._end = end or "\n"
        titles = "".join(str(line) for _, line in top[: header.line - 1])
        names = self._cells(added_columns(columns, suffixes, header.cells))
        # Excel takes a file for UTF-8 only if it has the mark, and a file in another encoding is likely Excel's.
        needs_mark = has_mark or "あ".encode(encoding, "replace") != "あ".encode()
        self.head = f"{BYTE_ORDER_MARK * needs_mark}{titles}{source}{names}{self._end}"

    def rows(self, refuse: Callable[[int, InputError], None]) -> Iterator[Row]:
        for record in read_records(self._lines, self._delimiter, self._width):
            if isinstance(record, Bad):
                refuse(*record)
                continue
            source, end = without_end(record.source)
            cells, missing = record.cells, self._width - len(record.cells)
            if not source:
                yield Row(record.line, source, end, [])
            elif missing >= 0:
                cells += [""] * missing
                yield Row(record.line, source + self._delimiter * missing, end, [cells[at] for at in self._places])
            elif source.endswith(self._delimiter * -missing):
                yield Row(record.line, source[:missing], end, [cells[at] for at in self._places])
            else:
                cause = (
                    f"{len(cells)} cells under a header of {self._width}; quote a cell that holds {self._delimiter!r}"
                )
                refuse(record.line, InputError(cause))

    def line(self, row: Row, results: Sequence[str]) -> str:
        """The row with a result for each of its texts and each suffix."""
        texts = [text for text in row.texts for _ in self._suffixes]
        return f"{row.source}{self._cells(map(as_result_cell, texts, results))}{row.end or self._end}"

    def _cells(self, values: Iterable[str]) -> str:
        """Readers of TSV often know no quoting, so there a quote inside a cell is left bare."""
        special = '^"|[\t\r\n]' if self._delimiter == "\t" else f'["\r\n{self._delimiter}]'
        quoted = ('"{}"'.format(value.replace('"', '""')) if re.search(special, value) else value for value in values)
        return "".join(self._delimiter + cell for cell in quoted)


def _header_and_delimiter(top: list[Line], columns: Sequence[str], usual: str) -> tuple[Record, str]:
    """Each delimiter is tried, and the one that shows the columns is the table's."""
    rows = [
        (record, delimiter)
        for delimiter in dict.fromkeys(usual + DELIMITERS)
        for record in read_records(top, delimiter)
        if isinstance(record, Record) and any(map(str.strip, record.cells))
    ]
    rows.sort(key=lambda row: (row[0].line, -len(row[0].cells)))
    header = find_header((record.cells for record, _ in rows), list(map(named, columns)))
    for number, line in top[: rows[header.row][0].line if header else None]:
        if isinstance(line, InputError):
            raise InputError(f"line {number}: {line}")
    if header:
        return rows[header.row]
    if not rows:
        raise InputError("the table is empty; it needs a header")
    names = next((record for record, _ in rows if len(record.cells) > 1), rows[0][0]).cells
    raise no_column(next(name for name in columns if not any(map(named(name), names))), names)
