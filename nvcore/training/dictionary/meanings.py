"""Which words a spelling can plausibly be, and whether another spelling is safe in its place."""

import re
from functools import cache

from rapidfuzz.distance import Levenshtein

from nvcore.dictionary.tables import differ_in_shade, juman, juman_words, variant_kanji
from nvcore.numbers.numerals import is_counted_number
from nvcore.text.keys import as_b_sounds, reading_key, sound_key
from nvcore.text.scripts import has_kanji, is_hiragana, is_katakana, is_subsequence, kanji_of
from nvcore.text.sudachi import Analyzer
from nvcore.text.word_lists import word_list
from nvcore.training.dictionary.frequency import MUCH_RARER, Frequencies
from nvcore.training.dictionary.readings import Readings
from nvcore.training.dictionary.senses import Sense, SenseTable, Use

_NEGLIGIBLE = 0.1  # the share of a spelling's use that another sense may have
_ANY_NAME = Sense("", "", is_name=True)
_SHORTEST_NAME = 4
_IN_REAL_USE = 1000  # occurrences in a billion words
_IN_SOME_USE = 100
_A_SLIP = 300  # times rarer than the usual spelling
_SET_NOUN_LEAD, _SET_NOUN_LEVEL = 4, 30
_FEWEST_SIGHTINGS = 3
_CLEARLY_KANA = 4
_AUXILIARIES = set(word_list("auxiliary verbs"))
_KANA_WORDS = _AUXILIARIES.union(word_list("kana words"))
_KANA_PARTS_OF_SPEECH = ("助詞", "助動詞", "接続詞", "連体詞", "代名詞", "副詞")
_PLURAL = re.compile("(?<=...)[ズスツ]$")


class Meanings:
    def __init__(self, table: SenseTable, analyzer: Analyzer) -> None:
        self.table = table
        self.frequency = Frequencies(table.usage, analyzer)
        self.sightings = table.sightings
        self._analyzer = analyzer
        self._readings = Readings(table.usage, self.frequency)
        self._weight = cache(self._weight_of)
        self.plausible = cache(self._plausible)

    def commonness(self, spelling: str, sense: Sense) -> float:
        """By dictionary form, so that all the forms of a verb are spelled alike."""
        frequency = max(self.frequency(use.lemma) for use in self.table.uses[spelling][sense])
        return frequency / 100 if self.is_seldom_read_so(spelling, sense) else frequency

    def is_headword(self, spelling: str, sense: Sense) -> bool:
        return any(use.lemma == use.headword for use in self.table.uses[spelling][sense])

    def is_verb(self, spelling: str, sense: Sense) -> bool:
        return any(use.inflects and use.lemma in self.table.usage.zipf for use in self.table.uses[spelling][sense])

    def is_mainly_a_name(self, spelling: str) -> bool:
        share = self._readings.share(spelling, _ANY_NAME) if has_kanji(spelling) else None
        if share is not None and share < 2 * _NEGLIGIBLE:
            return False
        return spelling in self.table.usage.names or self._analyzer.analyze(spelling)[0].is_name

    def may_be_a_name(self, spelling: str) -> bool:
        return any(sense.is_name for sense in self.table.uses[spelling])

    def is_only_a_name(self, spelling: str) -> bool:
        return all(sense.is_name for sense in self.table.uses[spelling])

    def is_often_a_name(self, spelling: str) -> bool:
        share = self._readings.share(spelling, _ANY_NAME)
        return self.may_be_a_name(spelling) if share is None else share >= 2 * _NEGLIGIBLE

    def names_someone(self, spelling: str) -> bool:
        """Whether it can be a person, a company or a work, whose spelling is its own. A place has one spelling."""
        uses = (use for sense, each in self.table.uses[spelling].items() if sense.is_name for use in each)
        return any(use.pos[2] != "地名" for use in uses)

    def is_set_noun(self, spelling: str, fuller: str) -> bool:
        """Whether a noun has long dropped the okurigana of its verb: 踏切, 取引."""
        zipf = self.table.usage.zipf
        is_shorter = len(spelling) < len(fuller) and spelling == kanji_of(fuller) and len(spelling) > 1
        return is_shorter and zipf.get(spelling, 0) >= max(zipf.get(fuller, 0) + _SET_NOUN_LEAD, _SET_NOUN_LEVEL)

    def may_replace(self, spelling: str, other: str, sense: Sense) -> bool:
        """Whether `other` says all that `spelling` says in this sense, and misleads no one."""
        uses = self.table.uses
        if sense not in uses[other] or is_counted_number(spelling) or is_counted_number(other):
            return False  # numbers have their own rules
        if self.is_verb(spelling, sense) and not any(use.inflects for use in uses[other][sense]):
            return False  # 受付 cannot take ます
        if not self._stands_for(other, sense, spelling):
            return False
        if len(spelling) < 3 and not (has_kanji(spelling) or is_hiragana(spelling)):
            return False  # the イ of イから numbers an item
        if is_katakana(spelling) and is_katakana(other):
            another_word = sense.is_name and any(
                not rival.is_name for rival in uses[other] if rival not in uses[spelling]
            )
            return not another_word and self._sound_alike(spelling, other, sense)
        if sense.is_name:
            return False  # 伊藤 and 伊東, さいたま and 埼玉 are chosen spellings
        for word in filter(is_katakana, (spelling, other)):
            if len(word) < 3 or (word == spelling and any(rival.is_name for rival in uses[word])):
                return False
        if not sense.reading:
            return bool(is_katakana(other)) and self._reads_as(spelling, other)
        if is_katakana(other) and any(len(use.headword) == 1 for use in uses[spelling][sense]):
            return False  # ちから is 力 before it is チカラ
        if not has_kanji(spelling):
            return not has_kanji(other)  # only a sentence can show which word they are
        return self.keeps_the_kanji_sense(spelling, other, sense)

    def _plausible(self, spelling: str) -> list[Sense]:
        """By the tables, and for kanji also each reading that running text often gives them: 未だ is いまだ too."""
        senses = self._plausible_by_tables(spelling)
        if has_kanji(spelling) and len(self.table.uses[spelling]) > 1:
            uses = self.table.uses[spelling].items()
            seen = {sense: self.sightings(spelling, sense) for sense, each in uses if not any(u.inflects for u in each)}
            floor = max(_FEWEST_SIGHTINGS, sum(seen.values()) / 3)
            senses += (sense for sense, count in seen.items() if count >= floor and sense not in senses)
        return senses

    def _plausible_by_tables(self, spelling: str) -> list[Sense]:
        senses = list(self.table.uses[spelling])
        if len(senses) > 1 and any(sense.is_name for sense in senses) and not self.is_mainly_a_name(spelling):
            senses = [sense for sense in senses if not sense.is_name] or senses
        if len(senses) > 1 and has_kanji(spelling):
            senses = [sense for sense in senses if not self.is_seldom_read_so(spelling, sense)] or senses
        if len(senses) == 1:
            return senses
        weights = {sense: self.weight_as(spelling, sense) for sense in senses}
        main = max(senses, key=weights.__getitem__)
        if is_hiragana(spelling) and (self._share_of_kana(spelling, main) or 0) >= 1 - _NEGLIGIBLE:
            uses = self.table.uses[spelling]
            return [s for s in senses if s == main or s.is_name or any(map(_is_grammatical, uses[s]))]
        is_real = self._is_at_home if has_kanji(spelling) else self._is_kana_word
        floor = _NEGLIGIBLE * weights[main]
        return [s for s in senses if weights[s] >= floor or s.is_name or is_real(spelling, s, main)]

    def is_seldom_read_so(self, spelling: str, sense: Sense) -> bool:
        """降る can be おりる, but hardly ever is."""
        if sense.is_name or not has_kanji(spelling) or len(self.table.uses[spelling]) == 1:
            return False
        shares = {each: self._readings.share(spelling, each) or 0 for each in self.table.uses[spelling]}
        usual = [each for each, share in shares.items() if share >= _NEGLIGIBLE / 2 and not each.is_name]
        return bool(usual and sense.reading) and not any(self._same_word(spelling, sense, each) for each in usual)

    def _share_of_kana(self, kana: str, sense: Sense) -> float | None:
        if not has_kanji(sense.lexeme):
            return None
        headwords = [use.headword for use in self.table.uses[kana][sense]]
        return self._readings.share_of_kana(kana, sense.reading, self.table.spellings[sense], headwords)

    def is_often_another_word(self, kana: str, sense: Sense) -> bool:
        share = self._share_of_kana(kana, sense)
        return share is not None and share < 1 - 2 * _NEGLIGIBLE

    def _is_kana_word(self, kana: str, sense: Sense, main: Sense) -> bool:
        """Whether the kana also spell an everyday word, which its rare kanji make look rare: もやし, ほこり, だし."""
        uses, main_uses = self.table.uses[kana][sense], self.table.uses[kana][main]
        if all(use.pos[0] == "動詞" for use in uses) and any(use.pos[0] == "動詞" for use in main_uses):
            return False  # verbs keep their kanji, so their counts can be trusted
        words = {word for use in uses for word in juman_words(use.lemma)}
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

    def weight_as(self, spelling: str, sense: Sense) -> float:
        uses, weight = self.table.uses[spelling][sense], self._weight(sense)
        if not is_hiragana(spelling):
            return weight
        if any(_is_written_in_kana(use) for use in uses):
            return max(weight, self.frequency(spelling))
        if all(use.headword == sense.lexeme and not use.inflects for use in uses):
            if f"{sense.lexeme}/{spelling}" not in juman().get(spelling, ()):
                return min(weight / 10, self.frequency(spelling))  # a rare word, or a rare reading of a common one
            return weight / 10 if has_kanji(sense.lexeme) else weight  # a noun such as 家具 is seldom spelled out
        return weight

    def _stands_for(self, other: str, sense: Sense, spelling: str) -> bool:
        """Whether a reader who meets `other` takes it for this sense."""
        uses = self.table.uses[other][sense]
        if self.is_seldom_read_so(other, sense):
            return False
        if has_kanji(spelling) and has_kanji(other) and all(use.inflects for use in uses):
            if self.is_headword(other, sense) and not self.is_headword(spelling, sense):
                return True  # 行なっ may become 行っ, though that is also いっ
        elif has_kanji(spelling) and is_hiragana(other):
            headwords = {use.headword for use in uses}
            if headwords & _KANA_WORDS and self.frequency(other) >= _CLEARLY_KANA * self.frequency(spelling):
                return True  # 無い may become ない, though that is also an auxiliary
            if self.is_often_another_word(other, sense) and not any(map(_is_written_in_kana, uses)):
                return False  # 劣り is not おとり
        theirs, own = self.plausible(other), self.plausible(spelling)
        if not has_kanji(other) and not is_katakana(spelling) and any(rival.is_name for rival in theirs):
            return False  # しげる is common as a name, not as a spelling of 茂る
        return sense in theirs and all(r in own or r.is_name or self._same_word(other, sense, r) for r in theirs)

    def _reads_as(self, spelling: str, katakana: str) -> bool:
        return any(reading_key(entry.reading) == reading_key(katakana) for entry in self._analyzer.lookup(spelling))

    def keeps_the_kanji_sense(self, spelling: str, other: str, sense: Sense) -> bool:
        """A kanji that is in real use for a word may mark a shade of meaning; a rare one is a spelling."""
        mine, theirs = (kanji_of(word).translate(variant_kanji()) for word in (spelling, other))
        starts_spelled_out = is_hiragana(spelling[0]) and has_kanji(spelling[-1])  # the 引 of けん引 is no 牽
        if any(map(differ_in_shade, mine[:1], theirs[:1])) and is_hiragana(spelling[1:2]) and not starts_spelled_out:
            return False
        if mine != theirs and (is_subsequence(mine, theirs) or is_subsequence(theirs, mine)):
            spelled_out = min(spelling, other, key=lambda word: len(kanji_of(word)))
            if theirs and self.is_often_another_word(spelled_out, sense):
                return False  # 小ぶり is 小振り more than 小降り
        if is_subsequence(mine, theirs) or (is_subsequence(mine, sense.lexeme) and is_subsequence(theirs, mine)):
            return True
        if self.table.juman_words(spelling, sense) & self.table.juman_words(other, sense):
            return True
        if self._readings.share(spelling, sense) == 0 and not self._readings.share(spelling, _ANY_NAME):
            return False  # a slip of the dictionary, which reads 北北東 as 北北西
        commonness = self.commonness(spelling, sense)
        is_own_word = mine in (spelling, sense.lexeme) and self.frequency.has_everyday_kanji(mine)
        is_in_use = commonness >= max(_IN_SOME_USE, self.commonness(other, sense) / _A_SLIP)
        if is_own_word and is_in_use and has_kanji(other):
            return False  # 犯則 is not 反則, though 年令 is 年齢
        return commonness <= max(_IN_REAL_USE, min(3 * _IN_REAL_USE, self.commonness(other, sense) / MUCH_RARER))

    def _sound_alike(self, spelling: str, other: str, sense: Sense) -> bool:
        """Sudachi also links abbreviations, plurals and other languages' forms of a name, which are other words."""
        is_far_rarer = self.frequency(spelling) * MUCH_RARER <= self.frequency(other)
        if is_far_rarer and not sense.is_name and as_b_sounds(spelling).replace("アー", "ア") == other:
            return True  # ヴィザ, ドアー
        shorter = min(len(spelling), len(other))
        if shorter < (_SHORTEST_NAME if sense.is_name and as_b_sounds(spelling) != as_b_sounds(other) else 3):
            return False  # ポター and ポッター are two people
        keys = sound_key(spelling), sound_key(other)
        distance, length = Levenshtein.distance(*keys), min(map(len, keys))
        if distance and bool(_PLURAL.search(spelling)) != bool(_PLURAL.search(other)):
            return False
        if sense.is_name:
            return distance <= (length >= 5)
        return distance <= (length >= 4) + (length >= 6)  # カラム is not コラム


def _is_written_in_kana(use: Use) -> bool:
    return use.pos[0] in _KANA_PARTS_OF_SPEECH or use.headword in _KANA_WORDS


def _is_grammatical(use: Use) -> bool:
    """The やすく of 使いやすく, unlike a made-up suffix that only repeats a noun."""
    return _is_written_in_kana(use) or (use.pos[0] == "接尾辞" and use.inflects)
