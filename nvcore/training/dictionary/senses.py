"""The dictionary as a table of spellings and the words ("senses") that each can be.

A sense is a lexeme with one reading, so 申込, 申込み and 申し込み share one, and 行く and 行け do not.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from nvcore.dictionary.tables import Usage, differ_in_shade, juman, written, written_key
from nvcore.text.folding import fold
from nvcore.text.keys import reading_key
from nvcore.text.scripts import has_kanji, is_hiragana, is_japanese, is_katakana, kanji_of, without_voicing
from nvcore.text.sudachi import Morpheme

_MODERN_ENDINGS = str.maketrans("ハヒフヘ", "ワイウエ")
_ALSO_VOICED_FROM = str.maketrans("ジズ", "チツ")
_WELL_SEEN = 10
_LONGEST_PLACE = 6  # longer place names are mostly postal addresses


class Sense(NamedTuple):
    lexeme: str
    reading: str  # empty for a loanword, whose spellings are its readings
    is_name: bool


class Use(NamedTuple):
    """One spelling as one sense."""

    lemma: str
    headword: str
    pos: tuple[str, ...]
    key: str  # into the counts in running text

    @property
    def inflects(self) -> bool:
        return self.pos[4] != "*"


@dataclass
class SenseTable:
    usage: Usage
    uses: dict[str, dict[Sense, list[Use]]] = field(default_factory=dict)
    spellings: dict[Sense, list[str]] = field(default_factory=lambda: defaultdict(list))
    latin: dict[str, list[Use]] = field(default_factory=lambda: defaultdict(list))

    def juman_words(self, spelling: str, sense: Sense) -> set[str]:
        return {word for use in self.uses[spelling][sense] for word in juman().get(use.lemma, ())}

    def sightings(self, spelling: str, sense: Sense) -> float:
        """How often running text spells the word so."""
        keys = sorted({use.key for use in self.uses[spelling].get(sense, ())})
        return sum(sum(written().get(key, ())) for key in keys)

    def add(self, spelling: str, sense: Sense, uses: list[Use]) -> None:
        senses = self.uses.setdefault(spelling, {})
        if sense not in senses:
            self.spellings[sense].append(spelling)
        senses[sense] = list(dict.fromkeys([*senses.get(sense, ()), *uses]))

    def remove(self, spelling: str, sense: Sense) -> list[Use]:
        self.spellings[sense].remove(spelling)
        return self.uses[spelling].pop(sense)


def sense_of(entry: Morpheme) -> Sense:
    is_name = entry.is_name
    if is_katakana(entry.normalized) and entry.pos[0] in ("名詞", "形状詞"):
        return Sense(entry.normalized, "", is_name)
    # Without its kana the lexeme of a verb is that of its noun: 申し込む, 申し込み.
    return Sense(kanji_of(entry.normalized) or entry.normalized, _modern_reading(entry), is_name)


def _modern_reading(entry: Morpheme) -> str:
    """Old kana spell today's verbs: 失つ is 失っ, and 言ふ is 言う."""
    reading, (conjugation, form) = reading_key(entry.reading), entry.pos[4:]
    if entry.surface.endswith("つ") and form == "連用形-促音便":
        return reading[:-1] + "ッ"
    if entry.surface.endswith(tuple("はひふへ")) and conjugation in ("文語四段-ハ行", "五段-ワア行"):
        return reading[:-1] + reading[-1].translate(_MODERN_ENDINGS)
    return reading


def read_senses(entries: Iterable[Morpheme], usage: Usage) -> SenseTable:
    table = SenseTable(usage)
    for entry in entries:
        spelling, lemma = fold(entry.surface), fold(entry.lemma)
        use = Use(lemma, entry.normalized, entry.pos, written_key(lemma, entry.normalized, entry.reading, entry.pos))
        if use.lemma.isascii():
            table.latin[use.lemma].append(use)
        elif entry.pos[2] != "地名" or len(spelling) <= _LONGEST_PLACE or is_katakana(spelling):
            table.add(spelling, sense_of(entry), [use])
    for spelling in table.uses:
        _drop_unused_inflections(table, spelling)
        _drop_voiced_twins(table, spelling)
    for sense in list(table.spellings):
        _split_as_juman_does(table, sense)
        _split_by_shade(table, sense)
    for spelling, words in juman().items():
        if len(words) == 1 and spelling in table.uses and not has_kanji(spelling):
            _join_as_juman_does(table, spelling, words[0].partition("/")[0])
    return table


def _drop_unused_inflections(table: SenseTable, spelling: str) -> None:
    """Forget classical, slurred (乗ん) and made-up (申込る) verbs wherever a living word has the same spelling."""
    senses = table.uses[spelling]
    if len(senses) == 1 and len(next(iter(senses.values()))) == 1:
        return

    def rank(use: Use) -> int:
        if not use.inflects:
            return 2 if use.pos[1] != "固有名詞" else -1
        if not is_hiragana(use.headword[-1]):
            return 0  # a slip of the dictionary: よかっ under 宵
        classical = use.pos[4].startswith("文語") and use.pos[0] != "助動詞"
        if classical or (use.pos[4] == "五段-ラ行" and spelling.endswith("ん")):
            return 0
        return 2 if use.lemma in table.usage.zipf or use.lemma in juman() else 1

    best = max(rank(use) for uses in senses.values() for use in uses)
    for sense, uses in list(senses.items()):
        if living := [use for use in uses if rank(use) in (best, -1)]:
            senses[sense] = living
        else:
            table.remove(spelling, sense)


def _drop_voiced_twins(table: SenseTable, spelling: str) -> None:
    """決め is read ぎめ in a compound, which is no second meaning."""
    senses = table.uses[spelling]
    for sense in list(senses) if len(senses) > 1 else ():
        first, rest = sense.reading[:1], sense.reading[1:]
        unvoiced = {without_voicing(first), first.translate(_ALSO_VOICED_FROM)} - {first}
        if any(sense._replace(reading=initial + rest) in senses for initial in unvoiced):
            table.remove(spelling, sense)


def _split_as_juman_does(table: SenseTable, sense: Sense) -> None:
    """Sudachi files 撃つ under 打つ. Where JUMAN keeps such words apart, so do we."""
    spellings = table.spellings[sense]
    if len(spellings) < 2 or not sense.reading or not has_kanji(sense.lexeme):
        return
    headwords = {use.headword for spelling in spellings for use in table.uses[spelling][sense]}
    main = {word for headword in headwords for word in juman().get(headword, ())}
    for spelling in [spelling for spelling in spellings if main and is_japanese(spelling)]:
        words = table.juman_words(spelling, sense)
        others = {word for word in words - main if kanji_of(word) not in ("", sense.lexeme)}
        if not others:
            continue
        stays = len(others) < len(words)
        if stays and has_kanji(spelling) and not any(kanji_of(spelling) in kanji_of(word) for word in others):
            continue
        uses = table.uses[spelling][sense] if stays else table.remove(spelling, sense)
        for word in sorted(others):
            headword = word.partition("/")[0]
            table.add(
                spelling, sense._replace(lexeme=kanji_of(word)), [use._replace(headword=headword) for use in uses]
            )


def _join_as_juman_does(table: SenseTable, kana: str, word: str) -> None:
    """Sudachi lists ごみ apart from ゴミ, and セリフ from 台詞.

    It does so for a reason where kana are several words (アリ, ほうとう), so kana join kanji only if they are
    long katakana that text prefers, and will never be rewritten to them.
    """
    own, theirs = (_common_nouns(table, spelling, reading_key(kana)) for spelling in (kana, word))
    if len(own) != 1 or len(theirs) != 1 or own == theirs or has_kanji(own[0].lexeme):
        return
    is_preferred = table.sightings(kana, own[0]) >= max(table.sightings(word, theirs[0]), _WELL_SEEN)
    if not has_kanji(word) or (is_katakana(kana) and len(kana) > 2 and is_preferred):
        table.add(kana, theirs[0], table.remove(kana, own[0]))


def _common_nouns(table: SenseTable, spelling: str, reading: str) -> list[Sense]:
    return [
        sense
        for sense, uses in table.uses.get(spelling, {}).items()
        if reading_key(sense.reading or sense.lexeme) == reading and any(use.pos[1] == "普通名詞" for use in uses)
    ]


def _split_by_shade(table: SenseTable, sense: Sense) -> None:
    """Give 硬い a sense apart from 固い, and かたい both."""
    spellings = list(table.spellings[sense])
    for spelling in spellings:
        kanji = kanji_of(spelling)
        if (
            len(spelling) > 1
            and differ_in_shade(spelling[0], sense.lexeme[:1])
            and kanji[1:] in sense.lexeme[1:]
            and is_hiragana(spelling[1])
        ):
            shade = sense._replace(lexeme=kanji)
            uses = table.remove(spelling, sense)
            headword = uses[0].headword.replace(sense.lexeme[0], kanji[0], 1)
            table.add(spelling, shade, [use._replace(headword=headword) for use in uses])
            for kana in filter(is_hiragana, spellings):
                if sense in table.uses[kana]:
                    table.add(kana, shade, [use._replace(headword=headword) for use in table.uses[kana][sense]])
