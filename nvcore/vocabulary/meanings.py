"""Which words a spelling can plausibly be, and whether another spelling is safe in its place."""

from functools import cache

from rapidfuzz.distance import Levenshtein

from nvcore.text.keys import reading_key, sound_key
from nvcore.text.numerals import is_counted_number
from nvcore.text.scripts import has_kanji, is_hiragana, is_katakana, is_subsequence, kanji_of
from nvcore.text.sudachi import Analyzer
from nvcore.vocabulary.frequency import MUCH_RARER, Frequencies
from nvcore.vocabulary.senses import Sense, SenseTable, Use
from nvcore.vocabulary.tables import variant_kanji

_NEGLIGIBLE = 0.1  # the share of a spelling's use that another sense may have
_SHORTEST_NAME = 4
_IN_REAL_USE = 1000  # occurrences in a billion words
# After て these are auxiliaries, which are written in kana: 見てみる is not 見て見る.
_AUXILIARIES = frozenset("見る 来る 行く 置く 上げる 居る 有る 仕舞う 貰う 呉れる 頂く 下さる 欲しい 遣る 言う".split())
_KANA_WORDS = _AUXILIARIES | {"為る", "成る", "無い", "良い"}
_KANA_PARTS_OF_SPEECH = ("助詞", "助動詞", "接続詞", "連体詞", "代名詞", "副詞")


class Meanings:
    def __init__(self, table: SenseTable, analyzer: Analyzer) -> None:
        self.table = table
        self.frequency = Frequencies(table.usage, analyzer)
        self._analyzer = analyzer
        self._weight = cache(self._weight_of)
        self.plausible = cache(self._plausible)

    def commonness(self, spelling: str, sense: Sense) -> float:
        """By dictionary form, so that all the forms of a verb are spelled alike."""
        return max(self.frequency(use.lemma) for use in self.table.uses[spelling][sense])

    def is_headword(self, spelling: str, sense: Sense) -> bool:
        return any(use.lemma == use.headword for use in self.table.uses[spelling][sense])

    def is_verb(self, spelling: str, sense: Sense) -> bool:
        return any(use.inflects and use.lemma in self.table.usage.zipf for use in self.table.uses[spelling][sense])

    def is_mainly_a_name(self, spelling: str) -> bool:
        return spelling in self.table.usage.names or self._analyzer.analyze(spelling)[0].pos[1] == "固有名詞"

    def may_replace(self, spelling: str, other: str, sense: Sense) -> bool:
        """Whether `other` says all that `spelling` says in this sense, and misleads no one."""
        uses = self.table.uses
        if sense not in uses[other] or is_counted_number(spelling) or is_counted_number(other):
            return False  # numbers have their own rules
        if self.is_verb(spelling, sense) and not any(use.inflects for use in uses[other][sense]):
            return False  # 受付 cannot take ます
        if not self._stands_for(other, sense, spelling):
            return False
        if is_katakana(spelling) and is_katakana(other):
            another_word = sense.is_name and any(
                not rival.is_name for rival in uses[other] if rival not in uses[spelling]
            )
            return not another_word and _sound_alike(spelling, other, sense)
        if sense.is_name:
            return False  # 伊藤 and 伊東, さいたま and 埼玉 are chosen spellings
        for word in filter(is_katakana, (spelling, other)):
            if len(word) < 3 or (word == spelling and any(rival.is_name for rival in uses[word])):
                return False
        if not sense.reading:
            return is_katakana(other) and self._reads_as(spelling, other)
        if not has_kanji(spelling):
            return not has_kanji(other) or self._may_gain_kanji(spelling, other, sense)
        return self._keeps_the_kanji_sense(spelling, other, sense)

    def _plausible(self, spelling: str) -> list[Sense]:
        senses = list(self.table.uses[spelling])
        if len(senses) > 1 and any(sense.is_name for sense in senses) and not self.is_mainly_a_name(spelling):
            senses = [sense for sense in senses if not sense.is_name] or senses
        if len(senses) == 1:
            return senses
        weights = {sense: self._weight_as(spelling, sense) for sense in senses}
        main = max(senses, key=weights.__getitem__)
        is_real = self._is_at_home if has_kanji(spelling) else self._is_everyday
        floor = _NEGLIGIBLE * weights[main]
        return [s for s in senses if weights[s] >= floor or s.is_name or is_real(spelling, s, main)]

    def _is_everyday(self, kana: str, sense: Sense, main: Sense) -> bool:
        """Whether the kana also spell an everyday word, which its rare kanji make look rare: もやし, ほこり, だし."""
        uses, main_uses = self.table.uses[kana][sense], self.table.uses[kana][main]
        if all(use.pos[0] == "動詞" for use in uses) and any(use.pos[0] == "動詞" for use in main_uses):
            return False  # verbs keep their kanji, so their counts can be trusted
        words = {word.partition("/")[0] for use in uses for word in self.table.usage.juman.get(use.lemma, ())}
        in_juman = any(sense.lexeme in (word, kanji_of(word)) for word in words)
        return in_juman or any(use.pos[0] in ("感動詞", "副詞") for use in uses)

    def _is_at_home(self, spelling: str, sense: Sense, main: Sense) -> bool:
        """Whether this is the standard spelling of a word in real use, however common its other senses are."""
        in_use = self.commonness(spelling, sense) * 4 >= self.frequency(spelling)
        return (
            bool(has_kanji(spelling))
            and self.is_headword(spelling, sense)
            and in_use
            and not self._same_word(spelling, sense, main)
        )

    def _same_word(self, spelling: str, sense: Sense, other: Sense) -> bool:
        """Whether two senses are one word with two close readings, as 行き交う is."""
        uses = self.table.uses[spelling]
        forms = [{(use.headword, use.pos[4:]) for use in uses[each]} for each in (sense, other)]
        return Levenshtein.distance(sense.reading, other.reading) <= 1 and not forms[0].isdisjoint(forms[1])

    def _weight_of(self, sense: Sense) -> float:
        """How common a sense is, judged by the spellings that are its own."""
        table = self.table
        spellings = table.spellings[sense]
        own = [s for s in spellings if len(table.uses[s]) == 1 or self.is_headword(s, sense)]
        if not own:
            return max(self.frequency(use.headword) for s in spellings for use in table.uses[s][sense])
        return max(max(self.commonness(s, sense), self.frequency(s) if has_kanji(s) else 0) for s in own)

    def _weight_as(self, spelling: str, sense: Sense) -> float:
        uses, weight = self.table.uses[spelling][sense], self._weight(sense)
        if not is_hiragana(spelling):
            return weight
        if any(_is_written_in_kana(use) for use in uses):
            return max(weight, self.frequency(spelling))
        if all(use.headword == sense.lexeme and not use.inflects for use in uses):
            if f"{sense.lexeme}/{spelling}" not in self.table.usage.juman.get(spelling, ()):
                return min(weight / 10, self.frequency(spelling))  # a rare word, or a rare reading of a common one
            return weight / 10 if has_kanji(sense.lexeme) else weight  # a noun such as 家具 is seldom spelled out
        return weight

    def _stands_for(self, other: str, sense: Sense, spelling: str) -> bool:
        """Whether a reader who meets `other` takes it for this sense."""
        inflects = all(use.inflects for use in self.table.uses[other][sense])
        if has_kanji(spelling) and has_kanji(other) and inflects and self.is_headword(other, sense):
            return True  # 行なっ may become 行っ, though that is also いっ
        in_kana = is_hiragana(other) and any(use.headword in _KANA_WORDS for use in self.table.uses[other][sense])
        if in_kana and self.frequency(other) >= MUCH_RARER * self.frequency(spelling):
            return True  # 無い may become ない, though that is also an auxiliary
        theirs, own = self.plausible(other), self.plausible(spelling)
        if not has_kanji(other) and not is_katakana(spelling) and any(rival.is_name for rival in theirs):
            return False  # しげる is common as a name, not as a spelling of 茂る
        return sense in theirs and all(r in own or r.is_name or self._same_word(other, sense, r) for r in theirs)

    def _may_gain_kanji(self, kana: str, other: str, sense: Sense) -> bool:
        """Kana fix the reading, so kanji may replace them only if they are read no other way: not つらい by 辛い."""
        uses = self.table.uses
        if any(use.headword in _AUXILIARIES or (len(use.headword) == 1 < len(other)) for use in uses[kana][sense]):
            return False
        if reading_key("".join(part.reading for part in self._analyzer.analyze(other))) != sense.reading:
            return False
        readings = {rival.reading for rival in self.plausible(other) if not rival.is_name}
        return all(Levenshtein.distance(reading, sense.reading) <= len(reading) // 4 for reading in readings)

    def _reads_as(self, spelling: str, katakana: str) -> bool:
        return any(reading_key(entry.reading) == reading_key(katakana) for entry in self._analyzer.lookup(spelling))

    def _keeps_the_kanji_sense(self, spelling: str, other: str, sense: Sense) -> bool:
        """A kanji that is in real use for a word may mark a shade of meaning; a rare one is a spelling."""
        mine, theirs = (kanji_of(word).translate(variant_kanji()) for word in (spelling, other))
        if is_subsequence(mine, theirs) or (is_subsequence(mine, sense.lexeme) and is_subsequence(theirs, mine)):
            return True
        if self.table.juman_words(spelling, sense) & self.table.juman_words(other, sense):
            return True
        commonness = self.commonness(spelling, sense)
        return commonness <= _IN_REAL_USE or commonness * MUCH_RARER <= self.commonness(other, sense)


def _is_written_in_kana(use: Use) -> bool:
    return use.pos[0] in _KANA_PARTS_OF_SPEECH or use.headword in _KANA_WORDS


def _sound_alike(spelling: str, other: str, sense: Sense) -> bool:
    """Sudachi also links abbreviations and other languages' forms of a name, which are other words."""
    keys = sound_key(spelling), sound_key(other)
    shortest = min(map(len, keys))
    if sense.is_name and min(len(spelling), len(other)) < _SHORTEST_NAME:
        return False  # ポター and ポッター are two people
    allowed = 0 if shortest < (5 if sense.is_name else 3) else 1 if sense.is_name or shortest < 5 else 2
    return min(len(spelling), len(other)) > 2 and Levenshtein.distance(*keys) <= allowed
