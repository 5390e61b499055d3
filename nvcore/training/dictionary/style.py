"""Chooses each word's standard spelling, once for all its forms. docs/style.md gives the rules in order."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from nvcore.dictionary.joyo import brings_in_kanji, is_joyo
from nvcore.dictionary.tables import DATA, juman, variant_kanji, written
from nvcore.text.keys import reading_key
from nvcore.text.positions import AFTER_NOUN, ELSEWHERE, POSITIONS, Where
from nvcore.text.scripts import (
    KATAKANA_RUN,
    has_kanji,
    is_hiragana,
    is_japanese,
    is_katakana,
    is_subsequence,
    kanji_of,
    to_hiragana,
)
from nvcore.training.dictionary.frequency import MUCH_RARER
from nvcore.training.dictionary.meanings import Meanings
from nvcore.training.dictionary.senses import Sense, Use

_ODD_ENDING = re.compile("[ッーぁぃぅぇぉゐゑ]|やう$|[ふひへはつ]$")  # 上がッ, 見やう
_SMALL_VOWEL = re.compile("[ぁぃぅぇぉ]")
_CLEAR_LEAD = 4
_WELL_SEEN, _COMMON_LEVEL = 6, 30
_ADVERBIAL = ("副詞", "接続詞", "連体詞", "感動詞", "助詞")
_WHERE = {"te": Where.TE, "quote": Where.QUOTE, "opening": Where.PAUSE, "modified": Where.KANA | Where.TE | Where.QUOTE}


class Word(NamedTuple):
    """All the spellings of a dictionary form. A noun is another word than the verb that it comes from."""

    sense: Sense
    inflects: bool


class Listed(NamedTuple):
    """A row of style.tsv."""

    word: str
    standard: str
    where: Where


class Style:
    def __init__(self, meanings: Meanings) -> None:
        self._meanings, self._table, self._frequency = meanings, meanings.table, meanings.frequency
        self.chosen_by_rule: set[str] = set()
        self.ranked, self.lemma_of = cache(self._ranked), cache(self._choose)
        self._listed = dict(self._read_listed())

    def standard(self, spelling: str, sense: Sense, use: Use) -> str:
        """The standard spelling of the word, in the inflected form that this one has."""
        word = self.word_of(sense, use)
        return self._inflected(self.lemma_of(word), spelling, sense, word) if word else spelling

    def as_function_word(self, spelling: str, sense: Sense, use: Use) -> Listed | None:
        """Its kana, for a word that is a function word in some positions only."""
        found = self._listed.get(word) if (word := self.word_of(sense, use)) else None
        if not (word and found) or found.where == Where.ANY:
            return None
        if found.where == Where.QUOTE and use.lemma != spelling:  # と言った keeps its kanji, since it is also 行った
            return None
        return found._replace(standard=self._inflected(found.standard, spelling, sense, word))

    def listed(self, sense: Sense, use: Use) -> Listed | None:
        return self._listed.get(word) if (word := self.word_of(sense, use)) else None

    def may_become(self, spelling: str, other: str, sense: Sense) -> bool:
        """No kanji or reading comes in from outside the Jōyō table, and a native word keeps a kanji of its own."""
        own, theirs = kanji_of(spelling.translate(variant_kanji())), kanji_of(other)
        if bool(own) != bool(theirs):  # kana choose one reading of a kanji that has two: 辛い is からい and つらい
            uses = self._table.uses.get(spelling if own else other, {}).get(sense, [])
            words = (juman().get(use.lemma, ()) for use in uses if use.inflects)
            has_two = any(len({word.partition("/")[2] for word in each}) > 1 for each in words)
            if has_two and not any(self.listed(sense, use) for use in uses):
                return False
        if is_subsequence(theirs.replace("々", ""), own):
            return True
        if brings_in_kanji(spelling, other) or not is_joyo(other, sense.reading):
            return False
        is_native = any(use.inflects for use in self._table.uses[spelling][sense])
        is_vouched_for = self._table.juman_words(spelling, sense) & self._table.juman_words(other, sense)
        return not is_native or is_subsequence(own, theirs) or bool(is_vouched_for)  # 涸れる is no 枯れる

    def word_of(self, sense: Sense, use: Use) -> Word | None:
        if not use.inflects:
            return Word(sense, False)
        senses = [each for each in self._table.uses.get(use.lemma, ()) if each.lexeme == sense.lexeme]
        senses = [each for each in senses if self._is_dictionary_form(use.lemma, Word(each, True))]
        nearest = max(senses, key=lambda each: (_shared(each.reading, sense.reading), each), default=None)
        return nearest and Word(nearest, True)

    def sightings(self, spelling: str, word: Word) -> float:
        """In running text, but for a verb not where it may be an auxiliary."""
        positions = (AFTER_NOUN, ELSEWHERE) if word.inflects else POSITIONS
        uses = (use for use in self._table.uses[spelling].get(word.sense, ()) if use.inflects == word.inflects)
        rows = filter(None, map(written().get, sorted({use.key for use in uses if use.lemma == spelling})))
        return sum(row[position] for row in rows for position in positions)

    def is_in_use(self, spelling: str, beside: str, word: Word, ratio: float = MUCH_RARER) -> bool:
        """Whether people write the spelling at least once for every `ratio` times that they write the other."""
        own, theirs = self.sightings(spelling, word), self.sightings(beside, word)
        if own + theirs >= _WELL_SEEN:
            return own * ratio >= theirs
        is_ambiguous = len(self._meanings.plausible(spelling)) > 1  # its count is that of other words
        is_counted = spelling in self._table.usage.zipf and not is_ambiguous
        return own >= max(theirs, 1) or (is_counted and self._frequency(spelling) * ratio >= self._frequency(beside))

    def leads_in_text(self, spelling: str, other: str, sense: Sense) -> bool:
        """The frequency tables lack what their tokenizer cuts in two, and mistake a noun for its verb."""
        own, theirs = (self._meanings.sightings(each, sense) for each in (spelling, other))
        is_counted = other in self._table.usage.zipf
        if is_counted and is_katakana(spelling) and is_katakana(other):
            return False  # manuals drop the last ー that everyone else writes
        is_clipped = kanji_of(spelling) == kanji_of(other) != "" and len(spelling) < len(other)
        is_odd = (is_clipped or len(kanji_of(spelling)) < len(kanji_of(other))) and self._meanings.is_verb(other, sense)
        return own >= _CLEAR_LEAD * max(theirs, 2 if is_odd else 1 if is_counted else 0.5)

    def _choose(self, word: Word) -> str:
        spellings = [each for each in self.ranked(word.sense) if self._is_dictionary_form(each, word)]
        listed = self._listed.get(word)
        if listed and listed.where == Where.ANY:
            self.chosen_by_rule.add(listed.standard)
            return listed.standard
        if len(spellings) < 2:
            return "".join(spellings)
        leader = commonest = self._commonest(spellings, word)
        allowed = [each for each in spellings if is_joyo(each, word.sense.reading) and not _ODD_ENDING.match(each[-1])]
        allowed.sort(key=lambda each: -self.sightings(each, word))
        if not is_joyo(leader, word.sense.reading):
            leader = next((each for each in allowed if self._can_spell_out(leader, each, word)), leader)
        elif not has_kanji(leader) and (listed or self._needs_its_kanji(leader, spellings, word)):
            kanji = (each for each in allowed if has_kanji(each) and self._meanings.is_headword(each, word.sense))
            leader = next(kanji, leader)
        standard = self._like_its_parts(leader, spellings, word, commonest)
        if standard != leader or (standard != commonest and self.sightings(standard, word)):
            self.chosen_by_rule.add(standard)
        return standard

    def _can_spell_out(self, leader: str, other: str, word: Word) -> bool:
        """Whether people really write kana for the kanji that the table lacks: 漏えい, but not 啓もう."""
        own, theirs = self.sightings(other, word), self.sightings(leader, word)
        ratio = (
            MUCH_RARER if word.inflects or self._is_adverb(word) else 1 if KATAKANA_RUN.search(other) else _CLEAR_LEAD
        )
        is_counted = self._table.usage.zipf.get(other, 0) >= _COMMON_LEVEL and len(self._meanings.plausible(other)) == 1
        is_common = is_counted and self._frequency(other) * ratio >= self._frequency(leader)
        is_seen = own >= _WELL_SEEN / 2 and own * ratio >= theirs
        return is_subsequence(kanji_of(other), kanji_of(leader)) and (is_common or is_seen)

    def _needs_its_kanji(self, kana: str, spellings: Sequence[str], word: Word) -> bool:
        """A verb gives up its kanji only where few write them, since its forms have homophones that it lacks."""
        in_kanji = sum(self.sightings(each, word) for each in spellings if has_kanji(each))
        is_usual = word.inflects and 2 * in_kanji > self.sightings(kana, word)
        return is_usual or (not self._is_adverb(word) and self._has_homophones(kana, word))

    def _commonest(self, spellings: Sequence[str], word: Word) -> str:
        """Running text decides between kana and kanji, since the tables count kana with their homophones."""
        is_adverb = self._is_adverb(word) and any(map(has_kanji, spellings))
        bias = 2 if is_adverb else 1  # style guides write adverbs in kana
        seen: dict[str, float] = {}
        for spelling in spellings:
            count = self.sightings(spelling, word) / (1.5 if is_katakana(spelling) else 1)  # some are names
            count /= MUCH_RARER if _SMALL_VOWEL.search(spelling) else 1
            first = next(each for each in spellings if kanji_of(each) == kanji_of(spelling) != "" or each == spelling)
            seen[first] = seen.get(first, 0) + count * (bias if is_hiragana(spelling) else 1)
        leader = max(seen, key=seen.__getitem__)
        leader = leader if self._is_clear(leader, seen, spellings[0]) else spellings[0]
        is_set = (
            not word.inflects and kanji_of(leader) in spellings and self._meanings.is_set_noun(kanji_of(leader), leader)
        )
        return kanji_of(leader) if is_set else leader

    def _is_clear(self, leader: str, seen: dict[str, float], in_tables: str) -> bool:
        is_dated = self._frequency(leader) * MUCH_RARER < self._frequency(in_tables) and len(in_tables) == 1
        return seen[leader] >= max(_WELL_SEEN, 1.3 * seen[in_tables]) and not is_dated

    def _has_homophones(self, kana: str, word: Word) -> bool:
        """Whether another common word of its kind is written in these kana."""
        weights = {
            sense: self._meanings.weight_as(kana, sense)
            for sense, uses in self._table.uses[kana].items()
            if not sense.is_name and any(use.inflects == word.inflects for use in uses)
        }
        own = weights.pop(word.sense)
        return any(weight * 20 >= own and has_kanji(sense.lexeme) for sense, weight in weights.items())

    def _like_its_parts(self, leader: str, spellings: Sequence[str], word: Word, commonest: str) -> str:
        """朝ご飯 follows ご飯, and a potential verb the plain one, as long as people write that spelling too."""
        for use in self._table.uses[leader][word.sense] if word.inflects else ():
            for plain in self._words(use.headword, word.inflects) if use.headword[-2:] != leader[-2:] else ():
                if plain.sense.lexeme == word.sense.lexeme and len(plain.sense.reading) < len(word.sense.reading):
                    stem = self.lemma_of(plain)[:-1]
                    return next((each for each in spellings if stem and each.startswith(stem)), leader)
        for cut in range(1, len(leader)):
            head, tail = leader[:cut], leader[cut:]
            respelled = [other + tail for other in self._respellings(head, False, word)]
            respelled += [head + other for other in self._respellings(tail, word.inflects, word)]
            for other in filter(spellings.__contains__, respelled):
                is_unseen = (not word.inflects or other.endswith(tail)) and self.sightings(
                    leader, word
                ) < _WELL_SEEN / 2
                is_allowed = other == commonest or self.may_become(leader, other, word.sense)
                if is_allowed and (self.is_in_use(other, leader, word) or (is_unseen and len(head) > 1 < len(tail))):
                    return self._like_its_parts(other, [each for each in spellings if each != leader], word, "")
        return leader

    def _respellings(self, part: str, inflects: bool, whole: Word) -> Iterator[str]:
        """A compound has its own okurigana."""
        words = [word for word in self._words(part, inflects) if len(word.sense.reading) < len(whole.sense.reading)]
        standards = {self.lemma_of(word) for word in words if self.sightings(part, word)}
        for standard in sorted(standards) if part not in standards and len(part) > 1 else ():
            if len(standard) > 1 and (kanji_of(standard) != kanji_of(part) or not has_kanji(part)):
                yield standard

    def _words(self, spelling: str, inflects: bool) -> list[Word]:
        words = (Word(sense, inflects) for sense in self._table.uses.get(spelling, ()) if not sense.is_name)
        return [word for word in words if word.sense.reading and self._is_dictionary_form(spelling, word)]

    def _is_adverb(self, word: Word) -> bool:
        uses = (use for each in self._table.spellings[word.sense] for use in self._table.uses[each][word.sense])
        return not word.inflects and any(use.pos[0] in _ADVERBIAL for use in uses)

    def _is_dictionary_form(self, spelling: str, word: Word) -> bool:
        uses = self._table.uses[spelling][word.sense]
        return any(use.inflects == word.inflects and (use.lemma == spelling or not use.inflects) for use in uses)

    def _inflected(self, lemma: str, spelling: str, sense: Sense, word: Word) -> str:
        if not word.inflects or not lemma:
            return lemma or spelling
        ending = to_hiragana(sense.reading[len(word.sense.reading) - 1 :])
        form = to_hiragana(sense.reading) if lemma in ("くる", "する") else lemma[:-1] + ending
        return form if sense in self._table.uses.get(form, ()) else spelling

    def _ranked(self, sense: Sense) -> list[str]:
        """The sense's spellings, the commonest first."""
        meanings = self._meanings

        def rank(spelling: str) -> tuple[float, float, bool, bool, str]:
            headword = meanings.is_headword(spelling, sense)
            worth = meanings.commonness(spelling, sense)
            if meanings.is_verb(spelling, sense):
                worth *= MUCH_RARER  # 受け付け serves the noun and the verb, 受付 the noun alone
            if headword and (not has_kanji(spelling) or spelling in self._table.usage.zipf):
                worth *= 1.5
            if is_hiragana(spelling) and (_SMALL_VOWEL.search(spelling) or len(spelling) < 3):
                worth /= MUCH_RARER  # まぁ is how chat writes まあ, and short kana are pieces of other words
            elif not has_kanji(sense.lexeme):
                pass  # nothing speaks for hiragana or katakana but their counts
            elif is_hiragana(spelling) and any(use.pos[0] == "副詞" for use in self._table.uses[spelling][sense]):
                worth *= 3
            elif is_katakana(spelling) and sense.reading:
                worth /= 3
            elif is_hiragana(spelling) and self._frequency.has_everyday_kanji(sense.lexeme):
                worth /= 1.5
            return -worth, -self._frequency(spelling), bool(_ODD_ENDING.search(spelling)), not headword, spelling

        spellings = (each for each in self._table.spellings[sense] if len(each) > 1 or has_kanji(each))
        ranked = sorted(filter(is_japanese, spellings), key=rank)
        leader = max(ranked, key=lambda spelling: meanings.sightings(spelling, sense), default="")
        if leader and self.leads_in_text(leader, ranked[0], sense):
            ranked.insert(0, ranked.pop(ranked.index(leader)))
        return ranked

    def _read_listed(self) -> Iterator[tuple[Word, Listed]]:
        for line in (DATA / "style.tsv").read_text("utf-8").splitlines()[1:]:
            spelling, reading, standard, where = line.split("\t")
            for word in (word for inflects in (True, False) for word in self._words(spelling, inflects)):
                if word.sense.reading == reading_key(reading):
                    yield word, Listed(spelling, standard, _WHERE.get(where, Where.ANY))


def _shared(first: str, second: str) -> int:
    """How many characters the two start with alike."""
    return next((at for at, pair in enumerate(zip(first, second, strict=False)) if pair[0] != pair[1]), len(second))
