"""Chooses the standard spelling of each dictionary word.

A spelling is rewritten only if all the words that it can plausibly be agree on the result. So いっ and 向う
stay, since each is several words, and nothing is rewritten to a spelling that mostly means something else.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache

from rapidfuzz.distance import Levenshtein

from nvcore.text.keys import case_key, reading_key, sound_key, spelling_key
from nvcore.text.numerals import is_counted_number, is_number
from nvcore.text.scripts import has_kanji, is_hiragana, is_japanese, is_katakana, is_subsequence, kanji_of
from nvcore.text.sudachi import Analyzer
from nvcore.vocabulary.frequency import Frequencies
from nvcore.vocabulary.senses import Sense, SenseTable, Use
from nvcore.vocabulary.tables import variant_kanji

_NEGLIGIBLE = 0.08  # the share of a spelling's use that other senses may have
_MUCH_RARER = 8
_ODD_ENDING = re.compile("[ッーぁぃぅぇぉゐゑ]|やう$|[ふひへはつ]$")  # 上がッ, 見やう
# After て these are auxiliaries, which are written in kana: 見てみる is not 見て見る.
_AUXILIARIES = frozenset("見る 来る 行く 置く 上げる 居る 有る 仕舞う 貰う 呉れる 頂く 下さる 欲しい 遣る 言う".split())
_KANA_WORDS = _AUXILIARIES | {"為る", "成る", "無い", "良い"}
_KANA_PARTS_OF_SPEECH = ("助詞", "助動詞", "接続詞", "連体詞", "代名詞", "副詞")


class StandardSpellings:
    def __init__(self, table: SenseTable, analyzer: Analyzer) -> None:
        self._table = table
        self._analyzer = analyzer
        self._frequency = Frequencies(table.usage, analyzer)
        self._weight = cache(self._weight_of)
        self._plausible = cache(self._plausible_senses)
        self._ranked = cache(self._ranked_spellings)

    def choose(self, track: Callable[[list[str]], Iterable[str]] = iter) -> dict[str, str]:
        """Each spelling that has a better one, with that one. No result is itself rewritten."""
        shared = {spelling for spellings in self._table.spellings.values() if spellings[1:] for spelling in spellings}
        better = {spelling: best for spelling in track(sorted(shared)) if (best := self._agreed(spelling)) != spelling}
        better = _without_chains(better)
        return _without_chains(better | self._by_key(better) | self._by_case())

    def _agreed(self, spelling: str) -> str:
        if len(spelling) < 2 or not is_japanese(spelling) or is_number(spelling):
            return spelling  # a lone character has too many readings
        choices = {self._best(spelling, sense) for sense in self._plausible(spelling)}
        return choices.pop() if len(choices) == 1 else spelling

    def _best(self, spelling: str, sense: Sense) -> str:
        return next(
            (other for other in self._ranked(sense) if other == spelling or self._may_replace(spelling, other, sense)),
            spelling,
        )

    def _commonness(self, spelling: str, sense: Sense) -> float:
        """By dictionary form, so that all the forms of a verb are spelled alike."""
        return max(self._frequency(use.lemma) for use in self._table.uses[spelling][sense])

    def _is_headword(self, spelling: str, sense: Sense) -> bool:
        return any(use.lemma == use.headword for use in self._table.uses[spelling][sense])

    def _is_verb(self, spelling: str, sense: Sense) -> bool:
        return any(use.inflects and use.lemma in self._table.usage.zipf for use in self._table.uses[spelling][sense])

    def _ranked_spellings(self, sense: Sense) -> list[str]:
        def rank(spelling: str) -> tuple[float, float, bool, int, str]:
            # 受け付け serves the noun and the verb, 受付 the noun alone, so the first is worth more.
            reach = _MUCH_RARER if self._is_verb(spelling, sense) else 1
            headword = self._is_headword(spelling, sense)
            commonness = (
                self._commonness(spelling, sense)
                * reach
                * (
                    1.5
                    if headword and not has_kanji(spelling) or headword and spelling in self._table.usage.zipf
                    else 1
                )
            )
            if is_hiragana(spelling) and any(use.pos[0] == "副詞" for use in self._table.uses[spelling][sense]):
                commonness *= 3  # style guides write adverbs in kana
            elif is_katakana(spelling) and sense.reading:
                commonness /= 3  # for a native word, katakana is emphasis or a name
            return -commonness, -self._frequency(spelling), not headword, bool(_ODD_ENDING.search(spelling)), spelling

        return sorted((s for s in self._table.spellings[sense] if len(s) > 1 and is_japanese(s)), key=rank)

    def _weight_of(self, sense: Sense) -> float:
        """How common a sense is, judged by the spellings that are its own."""
        table = self._table
        spellings = table.spellings[sense]
        own = [s for s in spellings if len(table.uses[s]) == 1 or self._is_headword(s, sense)]
        if not own:
            return max(self._frequency(use.headword) for s in spellings for use in table.uses[s][sense])
        return max(max(self._commonness(s, sense), self._frequency(s)) for s in own)

    def _plausible_senses(self, spelling: str) -> list[Sense]:
        senses = list(self._table.uses[spelling])
        if len(senses) > 1 and any(sense.is_name for sense in senses) and not self._is_mainly_a_name(spelling):
            senses = [sense for sense in senses if not sense.is_name] or senses
        if len(senses) == 1:
            return senses
        weights = {sense: self._weight_as(spelling, sense) for sense in senses}
        floor = _NEGLIGIBLE * max(weights.values())
        at_home = [
            sense for sense in senses if sense.is_name or (has_kanji(spelling) and self._is_headword(spelling, sense))
        ]
        return [sense for sense in senses if weights[sense] >= floor or sense in at_home]

    def _weight_as(self, spelling: str, sense: Sense) -> float:
        uses = self._table.uses[spelling][sense]
        if is_hiragana(spelling) and any(_is_written_in_kana(use) for use in uses):
            return max(self._weight(sense), self._frequency(spelling))
        if is_hiragana(spelling) and all(use.headword == sense.lexeme and has_kanji(use.headword) for use in uses):
            return self._weight(sense) / 5  # a noun such as 家具 is seldom spelled out
        return self._weight(sense)

    def _is_mainly_a_name(self, spelling: str) -> bool:
        return spelling in self._table.usage.names or self._analyzer.analyze(spelling)[0].pos[1] == "固有名詞"

    def _may_replace(self, spelling: str, other: str, sense: Sense) -> bool:
        table = self._table
        uses = table.uses[spelling][sense]
        if is_counted_number(spelling) or is_counted_number(other):
            return False  # numbers have their own rules
        if self._is_verb(spelling, sense) and not any(use.inflects for use in table.uses[other][sense]):
            return False
        if self._frequency(other) * _MUCH_RARER < self._frequency(spelling) or not self._stands_for(
            other, sense, spelling
        ):
            return False
        if is_katakana(spelling) and is_katakana(other):
            return _sound_alike(spelling, other, sense)
        if sense.is_name:
            return False  # 伊藤 and 伊東, さいたま and 埼玉 are chosen spellings
        if is_katakana(spelling) and (len(spelling) < 3 or any(s.is_name for s in table.uses[spelling])):
            return False
        if not sense.reading:
            return is_katakana(other) and len(other) > 2 and self._reads_as(spelling, other)
        if not self._is_seen_to_be_commoner(spelling, other, sense):
            return False
        if not has_kanji(spelling):
            return not (has_kanji(other) and any(use.headword in _AUXILIARIES for use in uses))
        return self._keeps_the_kanji_sense(spelling, other, sense)

    def _is_seen_to_be_commoner(self, spelling: str, other: str, sense: Sense) -> bool:
        """A change of script needs evidence: the dictionary's own headwords are as rare as 針土竜 and 予て."""
        zipf = self._table.usage.zipf
        if is_katakana(other):
            return len(other) > 2 and zipf.get(other, 0) >= 30 and (spelling in zipf or not is_hiragana(spelling))
        more_kanji = len(kanji_of(other)) - len(kanji_of(spelling))
        if not more_kanji:
            return True
        theirs = self._commonness(other, sense)
        if spelling in zipf and other in zipf:
            return more_kanji > 0 or zipf[other] >= zipf[spelling] - 2
        return theirs >= 100 and theirs > self._commonness(spelling, sense)

    def _stands_for(self, other: str, sense: Sense, spelling: str) -> bool:
        """Whether a reader who meets `other` takes it for this sense."""
        if has_kanji(spelling) and has_kanji(other) and self._is_headword(other, sense):
            return True  # 行なっ may become 行っ, though that is also いっ
        in_kana = is_hiragana(other) and any(use.headword in _KANA_WORDS for use in self._table.uses[other][sense])
        if in_kana and self._frequency(other) >= _MUCH_RARER * self._frequency(spelling):
            return True  # 無い may become ない, though that is also an auxiliary
        rivals = [rival for rival in self._plausible(other) if rival != sense and not rival.is_name]
        own = self._plausible(spelling)
        return sense in self._plausible(other) and all(rival in own for rival in rivals)

    def _reads_as(self, spelling: str, katakana: str) -> bool:
        return any(reading_key(entry.reading) == reading_key(katakana) for entry in self._analyzer.lookup(spelling))

    def _keeps_the_kanji_sense(self, spelling: str, other: str, sense: Sense) -> bool:
        """A kanji that is in real use for a word marks a shade of meaning (訊く, 斬る); a rare one is a spelling."""
        mine, theirs = (kanji_of(word).translate(variant_kanji()) for word in (spelling, other))
        if is_subsequence(mine, theirs) or mine == sense.lexeme or is_subsequence(mine, sense.lexeme):
            return True
        if self._table.juman_words(spelling, sense) & self._table.juman_words(other, sense):
            return True
        commonness = self._commonness(spelling, sense)
        return commonness <= 1000 or commonness * _MUCH_RARER <= self._commonness(other, sense)

    def _by_key(self, better: dict[str, str]) -> dict[str, str]:
        """Join what the dictionary lists apart but a match key proves the same: 髙島屋 and 高島屋."""
        table, groups = self._table, defaultdict(list)
        for spelling in table.uses:
            if spelling not in better and not is_number(spelling.translate(variant_kanji())):
                groups[spelling_key(spelling, variant_kanji())].append(spelling)
        joined = {}
        for key, spellings in groups.items():
            if len(spellings) == 1:
                continue
            best = min(spellings, key=self._rank_among_equals)
            for spelling in spellings:
                words = [set(table.usage.juman.get(s, ())) for s in (spelling, best)]
                rivals = all(words) and not words[0] & words[1]
                rare = len(key) > 1 or self._frequency(spelling) * _MUCH_RARER <= self._frequency(best)
                if spelling != best and rare and not rivals:
                    joined[spelling] = best
        return joined

    def _rank_among_equals(self, spelling: str) -> tuple[bool, float, int, str]:
        """Today's kanji first, unless people clearly keep the old ones (慶應); then the commonest."""
        modern = spelling.translate(variant_kanji())
        zipf = self._table.usage.zipf
        outdated = modern != spelling and zipf.get(spelling, 0) <= zipf.get(modern, 30)
        return outdated, -self._frequency(spelling), -len(spelling), spelling

    def _by_case(self) -> dict[str, str]:
        """Lower case for a word, its own case for a name. One that is both (apple, Apple) keeps both."""
        groups = defaultdict(list)
        for spelling in self._table.latin:
            groups[case_key(spelling)].append(spelling)
        joined = {}
        for key, spellings in groups.items():
            kinds = {s: {use.pos[1] == "固有名詞" for use in self._table.latin[s]} for s in spellings}
            headwords = sorted({use.headword for s in spellings for use in self._table.latin[s]} & set(spellings))
            cased = sorted((s for s in headwords or spellings if s != key), key=lambda s: (s.isupper(), s))
            is_word = key in headwords or (False in kinds.get(key, ()) and not headwords)
            best = key if is_word or not cased else cased[0]
            names = {s for s in headwords if False in kinds.get(key, ()) and True in kinds[s] and s != key and is_word}
            joined.update({s: best for s in spellings if s != best and s not in names})
        return joined


def _is_written_in_kana(use: Use) -> bool:
    return use.pos[0] in _KANA_PARTS_OF_SPEECH or use.headword in _KANA_WORDS


def _sound_alike(spelling: str, other: str, sense: Sense) -> bool:
    """Sudachi also links abbreviations and other languages' forms of a name, which are other words."""
    keys = sound_key(spelling), sound_key(other)
    shortest = min(map(len, keys))
    allowed = 0 if shortest < 3 else 1 if sense.is_name or shortest < 6 else 2
    return min(len(spelling), len(other)) > 2 and Levenshtein.distance(*keys) <= allowed


def _without_chains(better: dict[str, str]) -> dict[str, str]:
    def last(spelling: str) -> str:
        path = [spelling]
        while (step := better.get(path[-1])) is not None:
            if step in path:
                return min(path[path.index(step) :])
            path.append(step)
        return path[-1]

    return {spelling: best for spelling in better if (best := last(spelling)) != spelling}
