"""The rows of a Sudachi user dictionary that gives each variant our canonical form as its normalized form."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from nvcore.errors import InputError
from nvcore.text.sudachi import Morpheme, core_analyzer

_HEADER = (
    *("IndexForm", "LeftId", "RightId", "Cost", "Headword", "POS1", "POS2", "POS3", "POS4", "POS5", "POS6"),
    *("ReadingForm", "NormalizedForm", "DictionaryForm", "SplitA", "SplitB", "WordStructure"),
)
_AUTOMATIC_COST = -32768  # Sudachi makes it just enough to beat the analysis that the word had before
_LOSING_COST = 30_000  # where Sudachi's own entry gives the same answer, and knows its context better
_COST_A_PART = -1500
_COMMON_NOUN = ("名詞", "普通名詞", "一般", "*", "*", "*")
# The connection ids that Sudachi's own unk.def gives to nouns, the most specific first.
_CONNECTIONS = {
    ("名詞", "固有名詞", "人名"): 4787,
    ("名詞", "固有名詞", "地名"): 4791,
    ("名詞", "固有名詞"): 4785,
    ("名詞", "普通名詞", "サ変可能"): 5129,
    (): 5139,
}
_TOO_SHORT = re.compile(r".|[a-zぁ-ゖ]{2,3}")
_FIELD_SYNTAX = re.compile(r'[\\,/"]')

Row = tuple[str | int, ...]


def user_dictionary_rows(groups: Iterable[tuple[str, list[str]]], leave_out: Callable[[str], None]) -> Iterator[Row]:
    """The header, then a row for each noun. Sudachi follows no chains, so a canonical form may need a row too."""
    analyzer = core_analyzer()
    claims: dict[str, dict[str, list[str]]] = defaultdict(dict)  # index form -> canonical form -> spellings
    for canonical, variants in groups:
        for spelling in (canonical, *variants):
            claims[analyzer.index_form(spelling)].setdefault(canonical, []).append(spelling)

    rows = []
    for index, claimed in claims.items():
        canonical, spellings = next(iter(claimed.items()))
        headword = spellings[0]
        found, wanted = analyzer.analyze(headword), analyzer.analyze(canonical)
        is_right_already = [morpheme.normalized for morpheme in found] == [canonical]
        if is_right_already and spellings == [canonical]:
            continue
        if len(claimed) == 1 and _is_safe(index, canonical, found, wanted):
            rows.append(_row(index, headword, canonical, wanted, _LOSING_COST if is_right_already else _cost(found)))
        elif len(claimed) > 1 or "".join(morpheme.normalized for morpheme in found) != canonical:
            for variant in (spelling for form, others in claimed.items() for spelling in others if spelling != form):
                leave_out(variant)
    if not rows:
        raise InputError("the lexicon has no variant of a noun yet, and Sudachi cannot build an empty dictionary")
    yield _HEADER
    yield from rows


def _is_safe(index: str, canonical: str, found: list[Morpheme], wanted: list[Morpheme]) -> bool:
    """Whether the entry can take nothing but this word: Sudachi matches it anywhere, and in either letter case."""
    if not (index[:1].isalnum() and index.isprintable() and canonical.isprintable()):
        return False
    if _TOO_SHORT.fullmatch(index):
        return False  # mW would take MW, 嶋 the end of 鹿嶋, and つて that of かつて
    if index[0].isdigit() or index[-1].isdigit() or "数詞" in (found[0].pos[1], found[-1].pos[1], wanted[0].pos[1]):
        return False  # 一丁目 would take the end of 十一丁目, and 1人 that of 31人
    return wanted[-1].pos[0] in ("名詞", "形状詞") or (len(wanted) > 1 and wanted[-1].pos[1] == "名詞的")


def _cost(found: list[Morpheme]) -> int:
    """The automatic cost beats one word, but often loses to a compound's parts, whose connections are cheap."""
    if len(found) == 1 or sum(len(morpheme.surface) for morpheme in found) < 4:
        return _AUTOMATIC_COST
    return max(_COST_A_PART * len(found), -30_000)


def _row(index: str, headword: str, canonical: str, wanted: list[Morpheme], cost: int) -> Row:
    last = wanted[-1].pos
    pos = last if last[0] == "名詞" and (len(wanted) == 1 or last[1] == "普通名詞") else _COMMON_NOUN
    connection = next(number for prefix, number in _CONNECTIONS.items() if pos[: len(prefix)] == prefix)
    reading = "".join(morpheme.reading or morpheme.surface for morpheme in wanted)
    index, headword, reading, canonical = map(_escaped, (index, headword, reading, canonical))
    return index, connection, connection, cost, headword, *pos, reading, canonical, "", "", "", ""


def _escaped(text: str) -> str:
    """Inside a field, Sudachi reads commas and slashes as a reference to another entry."""
    return _FIELD_SYNTAX.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
