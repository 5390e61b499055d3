"""Decides which numerals are quantities, and so may be written another way."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate

from nvcore.numbers import amounts
from nvcore.numbers.counters import is_position
from nvcore.numbers.numerals import is_counted_number
from nvcore.text.scripts import KANJI, KATAKANA
from nvcore.text.sudachi import Analyzer
from nvcore.text.terms import MAX_TERM_LENGTH
from nvcore.dictionary.builtin import Vocabulary
from nvcore.spelling.cutting import Cutter
from nvcore.vocabulary.number_evidence import Doubt, Evidence
from nvcore.vocabulary.number_spans import NUMERAL, Span, SpanFinder

_NATIVE = {"ひとり": "一人", "ふたり": "二人", "ふたつ": "二つ", "みっつ": "三つ", "よっつ": "四つ"}
_may_hold_number = re.compile(f"{NUMERAL}|[数何幾][カヵケヶ箇個]|^(?:{'|'.join(_NATIVE)})").search
_may_be_in_doubt = re.compile("[一二三四五六七八九十]|(?<![0-9])[百千]|^[12]人").search
_VAGUE_COUNTER = re.compile("(?<=[数何幾])[カヵケヶ箇個](?=[月所国年条])")
_CAPITAL_KILO = re.compile("(?<=[0-9])K(?=(?:bps|m|g|Hz|W|Wh|cal)(?![A-Za-z]))")  # kilo has no rival prefix
_OTHER_THAN_KANJI = re.compile(f"[1-9][0-9]?(?=[{KANJI}{KATAKANA}])|{'|'.join(_NATIVE)}")
_INNER_DIGIT = re.compile(f"((?:(?!{NUMERAL})[{KANJI}])+)([1-9])(?=[{KANJI}])")
# Most numbers stand between a particle or a stop and another, where nothing can hold them.
_is_clear_before = re.compile(
    rf"(?<![^、。」)はがをにでもの])(?<!{NUMERAL}、)(?<![かはらやとし]、)(?<![いくた又]は)\Z"
).match
_is_clear_after = re.compile(rf"[。」)はがをにでとものか]|、(?!{NUMERAL})|[及又]|\Z").match
# Adverbs that people also write with a digit, and what shows the adverb. The term stands for the tab.
_ADVERBS = {
    "1番": re.compile(f"(?<![0-9A-Za-z第目号.-])\t(?![0-9{KATAKANA}地号線打館-]|.{{0,3}}[0-9]番)"),
    "2度": re.compile("(?<![0-9A-Za-z.-])\tと(?![0-9な])"),
    "1度": re.compile("もう\t|(?<![0-9A-Za-z.-])\t(?:も|きり|は(?![0-9]))"),
}


class Quantities:
    def __init__(self, vocabulary: Vocabulary, analyzer: Analyzer, folding: int) -> None:
        self._vocabulary, self._analyzer, self._reads_sentences = vocabulary, analyzer, folding > 1
        self._cutter, self._evidence = Cutter(vocabulary, analyzer), Evidence(analyzer)
        self._find = SpanFinder(only_round_myriads=folding == 1)
        self._spans = lru_cache(maxsize=1 << 15)(self._spans_of)
        self._exposed = lru_cache(maxsize=1 << 14)(self._exposed_in)

    def standardize(self, pieces: Sequence[str]) -> str:
        """A term's words, joined, with the numbers in standard form that are quantities in any sentence."""
        text = "".join(pieces)
        if not _may_hold_number(text):
            return text
        if word := self._as_listed_word(pieces) or self._with_listed_head(text):
            return word
        sure = (span for span in self._find(pieces) if self._is_sure(text, span))
        return _CAPITAL_KILO.sub("k", _VAGUE_COUNTER.sub("か", _with_forms(text, sure)))

    def depends_on_sentence(self, term: str) -> bool:
        """Whether a term that `standardize` leaves alone is a quantity in some sentences."""
        return term in _ADVERBS or bool(_may_be_in_doubt(term) and self._spans(term))

    def in_sentence(self, before: str, written: str, standard: str, after: str) -> str:
        """How a folded term that holds a numeral is written between this text. `standard` is its canonical form."""
        if adverb := _ADVERBS.get(written):
            return (
                amounts.in_kanji(int(written[0])) + written[1:]
                if adverb.search(f"{before[-2:]}\t{after[:6]}")
                else written
            )
        if standard != written and self._is_held(before, written, standard, after):
            return written
        if not (_may_be_in_doubt(standard) and (doubtful := self._spans(standard))):
            return standard
        return _with_forms(standard, (span for span in doubtful if self._counts(before, standard, span, after)))

    def _spans_of(self, term: str) -> list[Span]:
        """Those that the term itself does not rule out."""
        if len(term) > MAX_TERM_LENGTH:
            return []
        return [span for span in self._find(self._cutter.pieces(term)) if self._stands_free("", term, span, "")]

    def _is_held(self, before: str, written: str, standard: str, after: str) -> bool:
        is_clear_before = written[0] == "第" or _is_clear_before(before, len(before))
        if is_clear_before and _is_clear_after(after):
            return False
        if written[0] != standard[0] and self._evidence.is_continued(before):  # a listed word too: 1/1人暮らし
            return written[0].isdigit() or bool(_may_hold_number(written[0]))
        return not all(self._stands_free(before, written, span, after) for span in self._exposed(written))

    def _exposed_in(self, term: str) -> list[Span]:
        """The spans that the sentence can hold: those at the term's ends, unless 第 and a counter enclose them."""
        at_ends = (span for span in self._spans(term) if span.start < 2 or span.end > len(term) - 2)
        return [span for span in at_ends if not (span.counter and term.endswith("第", 0, span.start))]

    def _is_sure(self, term: str, span: Span) -> bool:
        if not self._counts("", term, span, ""):
            return False
        doubt = self._evidence.doubt(span)
        if doubt is Doubt.NONE or not self._reads_sentences:
            return True
        left, right = term[: span.start], term[span.end :]
        if doubt is Doubt.FRAGMENT:
            return bool(left or right)
        return self._evidence.shows_counting(left, span, right) or (doubt is not Doubt.WORD and right[:1].isalnum())

    def _counts(self, before: str, term: str, span: Span, after: str) -> bool:
        left, right = before + term[: span.start], term[span.end :] + after
        return self._stands_free(before, term, span, after) and self._evidence.is_quantity(left, span, right)

    def _stands_free(self, before: str, term: str, span: Span, after: str) -> bool:
        left, right, evidence = before + term[: span.start], term[span.end :] + after, self._evidence
        return not (evidence.is_piece(left, span, right) or evidence.is_in_name_or_idiom(left, span, right))

    def _as_listed_word(self, pieces: Sequence[str]) -> str | None:
        """三輪車 for 3輪車, 一人旅 for ひとり旅: the dictionary's word keeps its kanji, so the others go to meet it."""
        term = "".join(pieces)
        if not (start := _OTHER_THAN_KANJI.match(term)) or is_counted_number(term):
            return None
        spelled = _NATIVE.get(start[0]) or amounts.in_kanji(int(start[0]))
        rest = term[start.end() :]
        for end in reversed(list(accumulate(map(len, pieces)))):
            stem = term[start.end() : end]
            is_compound = stem and spelled != "一" and end < len(term)  # 2重構造
            if (len(spelled + stem) > 2 or is_compound) and self._keeps_its_kanji(spelled + stem):
                return spelled + rest if start[0] in _NATIVE or self._counts_in(spelled, rest) else None
        return spelled if not rest and start[0] in _NATIVE else None

    def _with_listed_head(self, term: str) -> str | None:
        """The same for a digit inside the word: 第一子 for 第1子, 週五日制 for 週5日制."""
        if not (self._reads_sentences and (digit := _INNER_DIGIT.match(term))):
            return None
        spelled = digit[1] + amounts.in_kanji(int(digit[2])) + term[digit.end() :]
        head = self._cutter.pieces(spelled)[0]
        is_last = not _may_hold_number(spelled[digit.end() :])
        return spelled if len(head) > digit.end() and is_last and self._keeps_its_kanji(head) else None

    def _counts_in(self, numeral: str, rest: str) -> bool:
        """Whether the dictionary takes the numeral for a unit of the word, as it does not in 八重洲 or 三味線."""
        unit = self._analyzer.parts(self._analyzer.split(numeral + rest)[0])[0]
        is_apart = unit == numeral or is_position(unit.removeprefix(numeral))  # 三/輪/車, 三塁/打
        return is_apart and not any(self._find(self._cutter.pieces(numeral + rest)[:2]))

    def _keeps_its_kanji(self, word: str) -> bool:
        entry = self._vocabulary.entry(word)
        return bool(entry and not entry.is_name and not is_counted_number(word) and entry.canonical[:1] in word[:1])


def _with_forms(term: str, spans: Iterable[Span]) -> str:
    parts: list[str] = []
    position = 0
    for span in spans:
        parts += term[position : span.start], span.form
        position = span.end
    return "".join(parts) + term[position:]
