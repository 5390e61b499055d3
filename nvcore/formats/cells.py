"""The cells of CSV and TSV files: splitting lines into them, and writing them so that they stay text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import msgspec

from nvcore.errors import InputError
from nvcore.formats.lines import Line

Row = tuple[int, list[str] | InputError]

DELIMITERS = "\t,;"
_PADDING = " \t\u00a0\u3000"
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
_QUOTED_CELL = re.compile(r' *"((?:[^"]|"")*+)" *(?=\t|\Z)')
_OPEN_CELL = re.compile(r'"(?:[^"]|"")++')
_THOUSANDS = re.compile(r"[^,]*[0-9](,[0-9]{3})+([^,0-9][^,]*)?")
# A spreadsheet runs a cell that starts with one of these, also in full width.
_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠\t\r\n]")
# It also turns these into numbers, dates and truth values, so that 1,000 and １０００ would look alike.
_VALUE = re.compile(r"(?:[(¥￥$.]?\d[\d\s,，.．/／:：%％)e+\-－年月日時分秒]*|true|false)", re.IGNORECASE)


class Record(msgspec.Struct, gc=False):
    line: int
    last_line: int
    source: str
    cells: list[str]


class Bad(NamedTuple):
    line: int
    error: InputError


def as_text_cell(value: str) -> str:
    """The value with the apostrophe that keeps a spreadsheet from running it."""
    return f"'{value}" if _FORMULA.match(value) else value


def as_excel_cell(value: str) -> str:
    """Like `as_text_cell`, and also keeps numbers and dates as they are spelled."""
    return f"'{value}" if _VALUE.fullmatch(value) else as_text_cell(value)


def as_result_cell(original: str, result: str) -> str:
    """A cell's new text, with an apostrophe if the change made it a formula, or another formula: ＝A1, =ＳＵＭ()."""
    if result == original or result.startswith("'") or not _FORMULA.match(result):
        return result
    is_same_formula = original[0] == result[0] and original.encode("ascii", "ignore") == result.encode(
        "ascii", "ignore"
    )
    return result if is_same_formula else f"'{result}"


def from_text_cell(cell: str) -> str:
    """Undo `as_text_cell`. Any other apostrophe belongs to its word, as in '90年代."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def join_rows(rows: Iterable[Iterable[object]], dialect: str = "excel-tab", line_end: str = "\n") -> Iterator[str]:
    """Each row as a line, quoted where it has to be."""
    buffer = io.StringIO()
    writer = csv.writer(buffer, dialect)
    for row in rows:
        buffer.seek(0)
        buffer.truncate()
        writer.writerow(row)
        yield buffer.getvalue().removesuffix("\r\n") + line_end


def find_delimiter(sample: list[str], *, is_csv: bool, may_be_one_column: bool) -> str:
    """The delimiter of a table that starts with these lines."""
    if sample and (declared := re.fullmatch(r"sep=(.)", sample[0])):  # Excel's own way to say it
        return declared[1]
    lines = [_QUOTED.sub("x", line).strip(" ") for line in sample if line.strip(_PADDING) and line[0] != "#"]
    if may_be_one_column and not is_csv:  # in a plain list, 1,000円 is one term
        lines = ["" if _THOUSANDS.fullmatch(line) else line for line in lines]
    counts = Counter(delimiter for line in lines for delimiter in DELIMITERS if delimiter in line)
    if 2 * counts["\t"] >= len(lines):
        return "\t"
    best = ";" if counts[";"] >= max(counts[","], 1) else ","
    if 2 * counts[best] > len(lines) or (counts[best] > counts["\t"] and not may_be_one_column):
        return best
    return "," if is_csv and not counts["\t"] else "\t"


def split_rows(lines: Iterable[Line], delimiter: str) -> Iterator[Row]:
    """For lines without their ends: the rows that are not blank, each with the number of its first line."""
    whole = ((number, line if isinstance(line, InputError) else f"{line}\n") for number, line in lines)
    for record in read_records(whole, delimiter):
        if isinstance(record, Bad):
            yield record
        elif any(cells := [cell.strip(_PADDING) for cell in record.cells]):
            yield record.line, cells


def read_records(lines: Iterable[Line], delimiter: str, width: int | None = None) -> Iterator[Record | Bad]:
    """A quote that does not close as it should spoils only its own line: those after it are read again."""
    source = iter(lines)
    put_back: list[Line] = []  # in reverse order

    def noting(taken: list[Line]) -> Iterator[str]:
        yield str(taken[0][1])
        while line := put_back.pop() if put_back else next(source, None):
            taken.append(line)
            yield line[1] if isinstance(line[1], str) else "\n"

    while first := put_back.pop() if put_back else next(source, None):
        number, text = first
        if isinstance(text, InputError):
            yield Bad(number, text)
            continue
        if '"' not in text:
            yield Record(number, number, text, text.rstrip("\r\n").split(delimiter))
            continue
        taken = [first]
        try:
            cells = next(csv.reader(noting(taken), delimiter=delimiter, strict=True))
        except csv.Error:
            cells = None
        if cells and width is None:  # with no width to check it by, the more careful reading decides
            cells = split_line(without_end("".join(str(line) for _, line in taken))[0], delimiter)
        # In TSV a quote is as likely a character, so it counts only where the row comes out whole.
        if cells and (width in (None, len(cells)) or (len(taken) > 1 and delimiter != "\t")):
            bad = next((Bad(at, line) for at, line in taken if isinstance(line, InputError)), None)
            yield bad or Record(number, taken[-1][0], "".join(str(line) for _, line in taken), cells)
            continue
        put_back += reversed(taken[1:])
        if cells := _loosely(without_end(text)[0], delimiter, width):
            yield Record(number, number, text, cells)
        else:
            yield Bad(number, InputError('a quote is not closed; inside a quoted cell write it twice ("")'))


def _loosely(text: str, delimiter: str, width: int | None) -> list[str] | None:
    """The cells of a line that has spaces around its quotes, or quotes that are only characters."""
    plain = text.split(delimiter)
    if delimiter == "\t":
        return plain if len(plain) == width else split_line(text, delimiter) or plain
    is_plain = len(plain) == width and not any(cell.count('"') % 2 for cell in plain)
    return split_line(text, delimiter) or (plain if is_plain else None)


def without_end(source: str) -> tuple[str, str]:
    text = source.removesuffix("\n").removesuffix("\r")
    return text, source[len(text) :]


def split_line(text: str, delimiter: str) -> list[str] | None:
    """The cells of one row, or None while a quote is open."""
    if delimiter != "\t":
        try:
            padded = re.sub(f'" +(?={re.escape(delimiter)}|$)', '"', text)
            return next(csv.reader([padded], delimiter=delimiter, skipinitialspace=True, strict=True))
        except csv.Error:
            return None
    return _split_tabs(text)


def _split_tabs(text: str) -> list[str] | None:
    """Programs write TSV without quoting and spreadsheets with it, so only a cell quoted as a whole is unquoted."""
    cells = []
    start = 0
    while start <= len(text):
        quoted = _QUOTED_CELL.match(text, start)
        if quoted and _is_one_cell(quoted[1], is_whole_row=quoted[0] == text):
            cells.append(quoted[1].replace('""', '"'))
            start = quoted.end() + 1
            continue
        end = tab if (tab := text.find("\t", start)) >= 0 else len(text)
        cell = text[start:end]
        if "\n" in cell or (end == len(text) and _OPEN_CELL.fullmatch(cell)):
            return None
        cells.append(cell)
        start = end + 1
    return cells


def _is_one_cell(content: str, is_whole_row: bool) -> bool:
    """False where the two quotes are more likely parts of words in different cells or rows."""
    if content != content.strip("\t\n"):
        return False
    return "\n" not in content or not (is_whole_row or "\t" in content)
