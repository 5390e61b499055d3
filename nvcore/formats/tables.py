"""Tables of word pairs, terms and rules, as people save them."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice, takewhile
from pathlib import Path
from typing import NamedTuple, TypeVar, cast, get_args

from nvcore.errors import InputError
from nvcore.formats.cells import find_delimiter, from_text_cell, split_rows
from nvcore.formats.headers import Header, find_header, known
from nvcore.formats.lines import open_input, read_lines, source_name
from nvcore.lexicon.records import Rule, RuleKind

Report = Callable[[str], None]
T = TypeVar("T")

_SAMPLE_LINES = 200
_MAX_TITLE_ROWS = 8
_NUMBER = re.compile(r"[-+]?[0-9][0-9,. ]*(e[-+]?[0-9]+)?", re.IGNORECASE)
_COUNT = re.compile(r"([0-9]{1,18}|[0-9]{1,3}(?:[,. '][0-9]{3}){1,5})(?:[.,]0{1,2})?")
_EXPONENT = re.compile(r"[0-9](\.[0-9]+)?e\+?[01]?[0-9]")  # how Excel shows a large count
# What people write where a count belongs: about 1200, 約300件, 1.2k, n/a.
_LOOSE_COUNT = re.compile(
    r"(about|approx\.?|around|over|ca\.?|約|およそ|[~〜<>≈+-])? ?[0-9][0-9,. ]*"
    r"([km+?万千件回]|以上|以下|程度|くらい|[-~〜][0-9,]+)*"
    r"|#?n/?a|nan|null|none|unknown|不明|[-?―]"
)
_MARKED = re.compile(".[\u0300-\u036f\u3099\u309a]+")
_LABELS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False, "?": None}
_RULE_KINDS: tuple[str, ...] = get_args(RuleKind)

_WORD = "word|term|token|spelling|surface|単語|語|用語|語句|表記|見出し語?|キーワード"
_FIRST_WORD = f"({_WORD})[a1]?|a|left|first|from|source|variant|異表記|表記[ゆ揺]れ|変換前|修正前"
_SECOND_WORD = f"({_WORD})[b2]|b|right|second|to|target|canonical|normalized|正規形|代表表記|正表記|変換後|修正後"


class PairRow(NamedTuple):
    line: int
    word_a: str
    word_b: str
    label: bool | None
    similarity: float | None


@dataclass(frozen=True)
class _Layout:
    """The columns of one kind of table, in their order without a header, and what headers call them."""

    headings: Mapping[str, str]
    required: int
    unheaded: int  # how many columns are read where no header names them


_PAIRS = _Layout(
    {"word_a": _FIRST_WORD, "word_b": _SECOND_WORD, "label": "label|ラベル|正解", "similarity": "(context)?similarity"},
    2,
    3,
)
_TERMS = _Layout({"term": f"({_WORD})s?|vocabulary", "count": "count|freq(uency)?|頻度|件数|出現回?数|回数"}, 1, 2)
_RULES = _Layout(
    {"kind": "kind|rule|action|type|種類|種別|ルール", "word_a": _FIRST_WORD, "word_b": _SECOND_WORD}, 2, 3
)


def stop(message: str) -> None:
    """The default `report`: the first bad row ends the reading."""
    raise InputError(message)


def composed(word: str) -> str:
    """The word as it was typed, where macOS stored its marks apart. Plain NFC would also replace some kanji."""
    return _MARKED.sub(lambda match: unicodedata.normalize("NFC", match[0]), word)


def read_pairs(
    path: Path | str, encoding: str = "utf-8", report: Report = stop, labelled: bool = False
) -> Iterator[PairRow]:
    """Rows of two words, then a label that only a `labelled` table must have."""

    def parse(line: int, cells: Sequence[str]) -> PairRow:
        word_a, word_b, label, cell = cells
        if not (word_a and word_b):
            raise InputError("expected two words, with a tab or a comma between them")
        plain = _plain(label).removesuffix(".0")
        if labelled and plain not in _LABELS:
            raise InputError(f"the label is {label!r}; write 1 (one word), 0 (two words) or ? in the third column")
        return PairRow(line, from_text_cell(word_a), from_text_cell(word_b), _LABELS.get(plain), _similarity(cell))

    return _read(path, encoding, report, _PAIRS, parse)


def read_terms(path: Path | str, encoding: str = "utf-8", report: Report = stop) -> Iterator[tuple[str, int | None]]:
    """Each row's term, and its count where the next column is one. There a cell that is no count is refused."""

    def parse(_line: int, cells: Sequence[str]) -> tuple[str, int | None]:
        term, count = cells
        if not term:
            raise InputError("the term's cell is empty")
        if (number := _count(count) if count else None) is None and count:
            raise InputError(f"the count is {count!r}; write a whole number, or nothing")
        return from_text_cell(term), number

    return _read(path, encoding, report, _TERMS, parse)


def read_rules(path: Path | str, encoding: str = "utf-8", report: Report = stop) -> Iterator[tuple[int, Rule]]:
    """Rows of a kind and its one or two words, each with its line number."""

    def parse(line: int, cells: Sequence[str]) -> tuple[int, Rule]:
        kind, words = _plain(cells[0]), tuple(from_text_cell(word) for word in cells[1:] if word)
        if kind not in _RULE_KINDS:
            raise InputError(f"{cells[0]!r} is not a kind of rule; start the row with {', '.join(_RULE_KINDS)}")
        if len(words) != (2 if kind in ("merge", "apart") else 1):
            raise InputError(f"{kind} takes {'two words' if kind in ('merge', 'apart') else 'one word'}")
        if len(set(map(composed, words))) == len(words):  # else the rule is about that very difference
            words = tuple(map(composed, words))
        return line, Rule(cast(RuleKind, kind), words)

    return _read(path, encoding, report, _RULES, parse)


def _read(
    path: Path | str, encoding: str, report: Report, layout: _Layout, parse: Callable[[int, Sequence[str]], T]
) -> Iterator[T]:
    with open_input(path) as stream:
        lines = chain.from_iterable(read_lines(stream, encoding))
        sample = list(islice(lines, _SAMPLE_LINES))
        delimiter = find_delimiter(
            [line for _, line in sample if isinstance(line, str)],
            is_csv=Path(path).suffix.lower() == ".csv",
            may_be_one_column=layout.required == 1,
        )
        rows = split_rows(chain(sample, lines), delimiter)
        head = list(islice(rows, _SAMPLE_LINES))
        first_line, header, columns = _find_start([(n, cells) for n, cells in head if isinstance(cells, list)], layout)
        if -1 in columns[: layout.required]:
            missing = list(layout.headings)[columns.index(-1)]
            raise InputError(f"{source_name(path)}:{first_line - 1}: the header has no column `{missing}`; add it")
        if layout is _TERMS and not any(map(known(layout.headings["count"]), header or ())):
            data = [cells for line, cells in head if line >= first_line and isinstance(cells, list)]
            columns[1] = columns[1] if _holds_counts(data, columns[1]) else -1
        comment = "#" if layout is _RULES else "# "  # `#タグ` is a word, except where the first cell is no word
        for line, cells in chain(head, rows):
            try:
                if isinstance(cells, InputError):
                    raise cells
                if line >= first_line and cells != header and not cells[0].startswith(comment):
                    width = len(cells)
                    yield parse(line, [cells[column] if 0 <= column < width else "" for column in columns])
            except InputError as error:
                report(f"{source_name(path)}:{line}: {error}")


def _find_start(rows: Sequence[tuple[int, list[str]]], layout: _Layout) -> tuple[int, list[str] | None, list[int]]:
    """The line where the data starts, the header, and where each of the layout's columns is (-1: nowhere)."""
    margin = min((next(i for i, cell in enumerate(cells) if cell) for _, cells in rows), default=0)
    by_position = [margin + i if i < layout.unheaded else -1 for i in range(len(layout.headings))]
    is_wide = 2 * sum(_filled(cells) > 1 for _, cells in rows) > len(rows) or layout.required > 1

    def is_enough(header: Header) -> bool:
        at, places = header
        is_named = sum(place >= 0 for place in places) >= 2 or -1 not in places[: layout.required]
        if not is_named and layout is not _RULES:  # one known heading is enough above its numbers or labels
            below = [cells for _, cells in rows[at + 1 :]]
            is_named = any(place >= 0 and _all_values(below, place) for place in places[layout.required :])
        # In a plain list 単語 may be a term, so only a title can stand above the header.
        return is_named and not any(map(_is_value, rows[at][1])) and (is_wide or _are_titles(rows[:at]))

    top = takewhile(lambda row: not _is_data(row), rows[:_MAX_TITLE_ROWS])
    if header := find_header((cells for _, cells in top), list(map(known, layout.headings.values())), is_enough):
        (line, cells), places = rows[header.row], header.places
        free = [place if place not in places else -1 for place in by_position]
        return line + 1, cells, [place if place >= 0 else other for place, other in zip(places, free, strict=True)]
    start = next((i for i, (_, cells) in enumerate(rows) if not _is_title(cells, is_wide)), 0)
    start = start if start <= _MAX_TITLE_ROWS else 0
    if start < len(rows) and _heads_values(rows[start][1], [cells for _, cells in rows[start + 1 :]], layout, margin):
        return rows[start][0] + 1, rows[start][1], by_position
    return rows[start][0] if rows else 0, None, by_position


def _is_data(row: tuple[int, list[str]]) -> bool:
    return _filled(row[1]) > 1 and any(map(_is_value, row[1])) and not _are_titles([row])


def _heads_values(first: list[str], rest: list[list[str]], layout: _Layout, margin: int) -> bool:
    """Whether an unknown header shows itself: it has a name above a column of numbers or labels."""
    if layout is _RULES or any(_is_value(cell) or _is_loose_count(cell) for cell in first[margin + layout.required :]):
        return False
    return any(first[column] and _all_values(rest, column) for column in range(margin + layout.required, len(first)))


def _all_values(rows: list[list[str]], column: int) -> bool:
    return bool(rows) and all(column < len(cells) and _is_value(cells[column]) for cells in rows[:20])


def _holds_counts(rows: list[list[str]], column: int) -> bool:
    """The column after the terms may as well hold their readings or kinds."""
    filled = [cells[column] for cells in rows if 0 <= column < len(cells) and cells[column]]
    return 2 * sum(_count(cell) is not None or _is_loose_count(cell) for cell in filled) >= len(filled)


def _is_loose_count(cell: str) -> bool:
    return bool(_LOOSE_COUNT.fullmatch(_plain(cell)))


def _is_title(cells: list[str], is_wide: bool) -> bool:
    return _filled(cells) == 1 and (is_wide or cells[0].startswith("# "))


def _are_titles(rows: Sequence[tuple[int, list[str]]]) -> bool:
    return all(re.search(r"[\s:：]|一覧|リスト|用語集|^sep=", next(filter(None, cells))) for _, cells in rows)


def _filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def _is_value(cell: str) -> bool:
    plain = _plain(cell)
    return plain in _LABELS or plain in _RULE_KINDS[:3] or bool(_NUMBER.fullmatch(plain))


def _plain(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).lower()


def _count(cell: str) -> int | None:
    if len(cell) < 19 and cell.isdecimal():
        return int(cell)
    plain = _plain(cell)
    if _EXPONENT.fullmatch(plain):
        return round(float(plain))
    count = _COUNT.fullmatch(plain)
    return int(re.sub("[^0-9]", "", count[1])) if count else None


def _similarity(cell: str) -> float | None:
    plain = _plain(cell).replace(",", ".").replace("−", "-")  # never over 1, so a comma is a decimal one
    if plain in ("", "-", "na", "n/a", "#n/a", "nan", "null", "none"):
        return None
    try:
        value = float(plain)
    except ValueError:
        value = math.nan
    if not -1 <= round(value, 3) <= 1:
        raise InputError(f"the similarity is {cell!r}; write a number from -1 to 1, or nothing")
    return value
