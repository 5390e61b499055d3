"""`python -m nvcore.training.keys`: corrects Sudachi's normalized forms, so that a word has one key and no other's.

Run it again after the built-in dictionary has been made again.
"""

import lzma
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

import msgspec

from nvcore.dictionary.builtin import Dictionary, builtin_dictionary
from nvcore.dictionary.tables import DATA, differ_in_shade, juman_words, reviewed_pairs, usage, variant_kanji, written
from nvcore.dictionary.tables import word_class as written_class
from nvcore.numbers.numerals import has_numeral
from nvcore.text.keys import reading_key
from nvcore.text.scripts import (
    has_kanji,
    is_hiragana,
    is_japanese,
    is_katakana,
    is_subsequence,
    kanji_of,
    to_hiragana,
    to_katakana,
    without_voicing,
)
from nvcore.text.sudachi import Analyzer, Morpheme
from nvcore.text.word_lists import word_list
from nvcore.words.headwords import HEADWORDS_FILE, SHORTEST_LOANWORD, Headwords, sound_of_loanword
from nvcore.words.tags import COMMON, NAME, class_of

_CLASSES = (COMMON, "動詞", "形容詞", "接尾辞", "接頭辞", "接続詞", "連体詞", "代名詞", "感動詞")
_LONG_KANA = 4  # so many kana are seldom two words
_COMMON_LEVEL = 30  # once in a million words
_FAR_COMMONER = 10  # a compound that is nearly as common as its part has a meaning of its own: 大丈夫
_FEWEST = 3  # occurrences in the corpus
_ENDEARMENTS = ("ちゃん", "チャン")
# Common verbs that Sudachi files under another (いる, 持つ), or leaves in kana though they are nearly always one word.
_VERBS = {
    "おる": "おる",
    "以つ": "以つ",
    "かける": "掛ける",
    "がける": "掛ける",
    "つける": "付ける",
    "づける": "付ける",
}
_VARIES_IN_ENGLISH = re.compile("(?:ies|e?s|y|e)$|(?<=l)l|(?<=o)u(?=r)|(?<=t)e(?=r$)|(?<=[ln])i(?=[tu])")
_MAKES_ADJECTIVES = word_list("adjective endings")


class Head(NamedTuple):
    word_class: str
    word: str

    def __str__(self) -> str:
        return f"{self.word_class} {self.word}"


class Corrector:
    def __init__(self, entries: Iterable[Morpheme], dictionary: Dictionary, analyzer: Analyzer) -> None:
        self._dictionary, self._analyzer = dictionary, analyzer
        self._apart: dict[str, dict[str, str]] = defaultdict(dict)
        self._heads: dict[Head, set[Head]] = defaultdict(set)  # by spelling
        self._readings: dict[Head, set[str]] = defaultdict(set)  # by spelling
        self._refused = {frozenset(pair[:2]) for pair in reviewed_pairs() if pair.label == "0"}
        self._parents: dict[Head, Head] = {}
        self._levels: dict[Head, dict[str, int]] = defaultdict(dict)  # of each headword's spellings
        self._loanwords: dict[str, set[Head]] = defaultdict(set)
        self._groups: dict[Head, list[Head]] = defaultdict(list)  # by their top, once all are joined
        self._adverbs: set[Head] = set()
        english: dict[str, set[str]] = defaultdict(set)
        for entry in entries:
            word_class = class_of(entry.pos)
            is_loanword = word_class in (COMMON, NAME) and is_katakana(entry.normalized)
            if is_loanword and len(key := sound_of_loanword(entry.normalized)) >= SHORTEST_LOANWORD:
                self._loanwords[key].add(Head(word_class, entry.normalized))
            if is_loanword and word_class == COMMON and entry.lemma.capitalize() in usage().english_words:
                english[entry.normalized].add(entry.lemma)
            if word_class in _CLASSES and entry.surface == entry.lemma and is_japanese(entry.surface):
                word = self._own_word(entry.lemma, entry.normalized, word_class)
                if word != entry.normalized:
                    self._apart[f"{word_class} {entry.normalized}"][entry.lemma] = word
                self._heads[Head(word_class, entry.lemma)].add(Head(word_class, word))
                self._readings[Head(word_class, entry.lemma)].add(reading_key(entry.reading))
                self._levels[Head(word_class, word)][entry.lemma] = dictionary.level(entry.lemma)
                if entry.pos[0] in ("副詞", "形状詞") or {"助動詞語幹", "副詞可能"} & {*entry.pos}:
                    self._adverbs.add(Head(word_class, word))
        for loanword, words in english.items():
            if (
                len({_VARIES_IN_ENGLISH.sub("", word.lower()).replace("c", "k") for word in words}) > 1
            ):  # light and right are both ライト
                self._apart[f"{COMMON} {loanword}"] |= {word: word for word in sorted(words)}
        self._all = sorted({head for heads in self._heads.values() for head in heads})
        self._by_reading: dict[Head, list[Head]] = defaultdict(list)
        for head in self._all:
            for reading in sorted(self._readings.get(head, ())):
                self._by_reading[Head(head.word_class, reading)].append(head)

    def headwords(self) -> Headwords:
        for first, second in (*self._spelled_alike(), *self._read_alike()):
            self._join(first, second)
        grammar = {self._top(head) for head in self._adverbs if len(head.word) < 3}  # そう is no 草
        for kana, word in list(self._kana_words()):
            if not has_kanji((top := self._top(kana)).word) and top not in grammar and top != self._top(word):
                self._parents[top] = self._top(word)
        groups = self._groups
        for head in self._all:
            groups[self._top(head)].append(head)
        shown = {head: word for group in groups.values() for word in [self._shown(group)] for head in group}
        parts = {str(head._replace(word=word)): found for head, word in shown.items() if (found := self._parts(head))}
        loanwords = {}
        for key, heads in sorted(self._loanwords.items()):
            words = [self._dictionary.canonical(shown.get(head, head.word)) for head in sorted(heads)]
            usual = max(words, key=self._dictionary.level)
            if any(head.word_class == COMMON or self._dictionary.level(head.word) for head in heads):
                loanwords[key] = usual
            shown |= {head: usual for each in heads for head in groups.get(self._top(each), [each])}
        return Headwords(
            dict(sorted(self._apart.items())),
            {str(head): word for head, word in sorted(shown.items()) if word != head.word},
            parts,
            loanwords,
            dict(self._misread_alone()),
        )

    def _misread_alone(self) -> Iterator[tuple[str, tuple[str, str]]]:
        """A keyword is to have the key that it mostly has in a sentence: alone, 化 is read as 化け."""
        counts: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        for key, by_position in written().items():
            lemma, headword, _, kind = key.split("\t")
            counts[lemma][kind, headword] += round(sum(by_position))
        for lemma, own in sorted(counts.items()):
            usual, count = own.most_common(1)[0]
            alone = [(written_class(each.pos), each.normalized) for each in self._analyzer.analyze(lemma)]
            if count >= _FEWEST and alone != [usual] and not usual[0].startswith("助"):
                yield lemma, usual

    def _own_word(self, lemma: str, headword: str, word_class: str) -> str:
        """Sudachi files 遭う under 会う. The official orthography and JUMAN say which such words differ."""
        if word_class == "動詞" and lemma in _VERBS and headword in (lemma, "居る", "持つ"):
            return _VERBS[lemma]
        mine, theirs = (kanji_of(word).translate(variant_kanji()) for word in (lemma, headword))
        if not (mine and theirs) or self._dictionary.canonical(lemma) != lemma:
            return headword
        own, main = juman_words(lemma), juman_words(headword)
        if mine == theirs:  # 中継ぎ is no 中継, which is mostly read otherwise
            is_other = own == {lemma} and main and lemma not in main and _reading(lemma) != _reading(headword)
            return lemma if is_other and word_class == COMMON else headword
        if len(mine) == len(theirs) == 1 and len(lemma) > 1 and differ_in_shade(mine, theirs):
            word = headword.translate(variant_kanji()).replace(theirs, mine)
            return word if self._dictionary.level(word) else lemma
        if len(mine) > 1 or mine in theirs or word_class == "接尾辞":
            return headword
        entry = self._dictionary.entry(lemma)
        is_common = entry and (entry.tag == NAME or (entry.level >= _COMMON_LEVEL and not entry.rare_kanji))
        if lemma == mine and word_class == COMMON and is_common:
            return lemma  # a common kanji on its own has a sense of its own (球 and 玉), or is a name (馨 and 香り)
        others = sorted(word for word in own if kanji_of(word) == mine)
        return others[0] if main and others and own.isdisjoint(main) else headword

    def _spelled_alike(self) -> Iterator[tuple[Head, Head]]:
        """Spellings that the built-in dictionary or JUMAN calls one word."""
        for spelling, heads in sorted(self._heads.items()):
            canonical = self._dictionary.canonical(spelling.word)
            others = {canonical, spelling.word.translate(variant_kanji())}
            if len(words := juman_words(spelling.word)) == 1 and has_kanji(spelling.word):
                others |= words
            for other in sorted(others - {spelling.word}):
                theirs = self._heads.get(spelling._replace(word=other), set())
                if len(heads) == len(theirs) == 1 and (has_kanji(other) or len(other) > 2):
                    first, second = min(heads), min(theirs)
                    is_direct = (first.word, second.word) == (spelling.word, other) and other == canonical
                    if is_direct or _share_kanji(first.word, second.word):
                        yield first, second

    def _read_alike(self) -> Iterator[tuple[Head, Head]]:
        """Headwords of one reading that differ in okurigana, in kana for a kanji, or in the script of their kana."""
        for reading, heads in self._by_reading.items():
            kanji = {head: kanji_of(head.word) for head in heads}
            for head in heads:
                fuller = {each for each in heads if kanji[head] and is_subsequence(kanji[head], kanji[each])}
                if len({kanji[each] for each in fuller}) > 2 or len(self._readings[head]) > 1 or len(head.word) < 2:
                    continue
                if head.word_class == COMMON and self._is_verb_form(head.word):  # the せ of 寄せ stands for no 席
                    fuller = {each for each in fuller if kanji[each] == kanji[head] or not has_kanji(each.word[-1])}
                yield from ((head, each) for each in sorted(fuller) if len(self._readings[each]) == 1 < len(each.word))
            if len(reading.word) >= _LONG_KANA:
                pairs = combinations([head for head in heads if not kanji[head]], 2)
                yield from (pair for pair in pairs if (pair[0] in self._adverbs) == (pair[1] in self._adverbs))

    def _kana_words(self) -> Iterator[tuple[Head, Head]]:
        """Sudachi leaves kana that can be several words. They are mostly the one that is often written in kana."""
        for head in self._all:
            if has_kanji(head.word) or len(head.word) < 2 or head.word_class.startswith("接") or head.word in _VERBS:
                continue
            alike = self._by_reading.get(head._replace(word=reading_key(head.word)), [])
            rivals = {each for each in alike if self._top(each) != self._top(head)}
            words = [head._replace(word=word) for word in juman_words(head.word)]
            listed = {each for word in words for each in self._heads.get(word, ())}
            in_kana = {each for each in rivals if _IN_KANA.get(each.word) == head.word}
            choices = [in_kana, listed & rivals if len(words) == 1 else set()]
            is_long = len(head.word) >= _LONG_KANA
            if head.word_class == "動詞":  # which of several verbs it is, only its sentence can tell
                choices.append(rivals)
            elif is_hiragana(head.word) and (is_long or head not in self._adverbs):
                twins = self._heads.get(head._replace(word=to_katakana(head.word)), set()) & rivals
                choices = [twins & listed, *choices]
                if len(head.word) > 2:
                    entry = self._dictionary.entry(head.word)
                    offered = (head._replace(word=option.spelling) for option in (entry.options if entry else ()))
                    choices += ({each} & rivals for each in offered)
                    if is_long or len(rivals) > 1:
                        choices.append(set(sorted(rivals, key=self._commonness)[-1:]))
            elif len(head.word) > 2 and self._is_verb_form(head.word):
                choices.append(self._heads.get(head._replace(word=to_hiragana(head.word)), set()) & rivals)  # ススメ
            if choice := next((each for each in choices if len(set(map(self._top, each))) == 1), None):
                yield head, min(choice)

    def _is_verb_form(self, word: str) -> bool:
        return any(each.pos[0] == "動詞" and has_kanji(each.normalized) for each in self._analyzer.lookup(word))

    def _commonness(self, head: Head) -> tuple[int, Head]:
        """The count of a spelling with several readings is mostly another word's."""
        readings = {each.reading for each in self._analyzer.lookup(head.word) if not each.is_name}
        return self._dictionary.level(head.word) - _FAR_COMMONER * (len(readings) > 1), head

    def _top(self, head: Head) -> Head:
        while head in self._parents:
            head = self._parents[head]
        return head

    def _join(self, first: Head, second: Head) -> None:
        """A group has kanji at its top if it has any, and kana do not tie two such groups together."""
        mine, theirs = kanji_of(first.word), kanji_of(second.word)
        low, high = sorted(map(self._top, (first, second)), key=lambda head: len(kanji_of(head.word)))
        if mine and theirs:
            is_shade = len(mine) == len(theirs) == 1 and differ_in_shade(mine, theirs)
            is_one = not is_shade and frozenset((first.word, second.word)) not in self._refused
            own, other = self._readings[first], self._readings[second]
            is_one = is_one and (own == other if first.word_class == "動詞" else bool(own & other))
        else:
            is_one = not has_kanji(low.word)
        if is_one and low != high:
            self._parents[low] = high

    def _shown(self, group: list[Head]) -> str:
        """The commonest headword, spelled as the text spells it unless that is another word's key."""
        is_kana = not any(has_kanji(head.word) for head in group)
        clear = [head for head in group if is_kana or not is_hiragana(head.word)]
        best = max(clear, key=lambda head: self._dictionary.level(head.word))
        usual = (best.word_class == "動詞" and _IN_KANA.get(best.word)) or self._dictionary.canonical(best.word)
        owners = {Head(class_of(each.pos), usual) for each in self._analyzer.lookup(usual) if each.normalized == usual}
        return usual if all(each in group or each.word_class == NAME for each in owners) else best.word

    def _parts(self, head: Head) -> list[tuple[str, str]]:
        """朝御飯 holds 御飯, and 黴臭い 黴. Most words of two kanji, and 間違い, are more than their parts."""
        if head.word_class not in (COMMON, "形容詞") or has_numeral(head.word) or not has_kanji(head.word):
            return []
        cuts = [
            (min(self._level(left), self._level(right)), left, right)
            for word in {head.word, self._usual(head)}
            if len(word) > 2 and has_kanji(word)
            for at in range(1, len(word))
            for left in (Head(COMMON, word[:at]), Head("接頭辞", word[:at]))
            for right in (Head(head.word_class, word[at:]), Head("接尾辞", word[at:]))
            if self._is_compound(head, left, right)
        ]
        return list(max(cuts)[1:]) if cuts and len(self._analyzer.parts(head.word)) < 2 else []

    def _is_compound(self, whole: Head, left: Head, right: Head) -> bool:
        if left not in self._readings or right not in self._readings:
            return False
        solid = [part for part in (left, right) if self._is_solid(part)]
        is_plain = len(solid) == 2 or any(is_katakana(part.word) for part in solid)
        floor = self._level(whole) + (0 if is_plain else _FAR_COMMONER)
        if not (any(self._level(part) >= floor for part in solid) or right.word in _MAKES_ADJECTIVES):
            return False
        pieces = {part.word for part in (left, right) if part not in solid} - {"お", "ご", "ぽい"}
        if min(map(self._level, (left, right))) < _COMMON_LEVEL or any(is_hiragana(w) and len(w) < 3 for w in pieces):
            return False
        readings = {without_voicing(reading) for reading in self._readings.get(whole, ())}
        firsts, seconds = self._readings.get(left, ()), self._readings.get(right, ())
        return any(without_voicing(first + second) in readings for first in firsts for second in seconds)

    def _is_solid(self, part: Head) -> bool:
        """A noun that keeps its meaning wherever it stands: two kanji, a loanword, ご飯, or a thing such as カビ."""
        word, levels = part.word, self._spellings(part)
        is_sino = word == kanji_of(word) and not self._is_verb_form(word)  # not the 出来 of 出来事
        is_long = len(word) > 1 and (is_sino or (word[0] in "おご" and has_kanji(word)))
        usual = self._usual(part)
        is_thing = is_katakana(usual) or (is_hiragana(usual) and len(usual) > 2 and to_katakana(usual) in levels)
        is_noun = part.word_class == COMMON and part not in self._adverbs and usual not in _ENDEARMENTS
        return is_noun and bool(is_long or is_thing)

    def _usual(self, head: Head) -> str:
        levels = self._spellings(head)
        return max(levels, key=levels.__getitem__)

    def _level(self, head: Head) -> int:
        return max(self._spellings(head).values())

    def _spellings(self, spelling: Head) -> dict[str, int]:
        """The level of each spelling of its word."""
        heads = self._heads.get(spelling, set())
        group = self._groups.get(self._top(min(heads) if len(heads) == 1 else spelling), ())
        levels = {word: level for head in group for word, level in self._levels[head].items()}
        return levels | {spelling.word: self._dictionary.level(spelling.word)}


def _reading(spelling: str) -> str:
    levels = usage().readings.get(spelling, {})
    return max(filter(None, levels), key=levels.__getitem__, default="")


def _share_kanji(first: str, second: str) -> bool:
    fewer, more = sorted((kanji_of(word).translate(variant_kanji()) for word in (first, second)), key=len)
    return bool(fewer) and is_subsequence(fewer, more)


def _words_in_kana() -> dict[str, str]:
    """The words that the text always writes in kana: 為る, 無し."""
    rows = [line.split("\t") for line in (DATA / "style.tsv").read_text("utf-8").splitlines()[1:]]
    return {word: kana for word, reading, kana, where, *_ in reversed(rows) if reading == kana and where == "anywhere"}


_IN_KANA = _words_in_kana()


def build_headwords() -> Headwords:
    analyzer = Analyzer()
    return Corrector(analyzer.entries(), builtin_dictionary(), analyzer).headwords()


if __name__ == "__main__":
    HEADWORDS_FILE.write_bytes(lzma.compress(msgspec.json.encode(build_headwords())))
