"""What each of Sudachi's tokens is in words, whatever its sentence and the lexicon say."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

import msgspec
from sudachipy import Morpheme

from nvcore.dictionary.builtin import builtin_dictionary
from nvcore.dictionary.roles import tag_of
from nvcore.dictionary.tables import variant_kanji
from nvcore.normalized import Word
from nvcore.numbers.numerals import value_of
from nvcore.text.folding import fold
from nvcore.text.keys import match_key, spelling_key
from nvcore.text.scripts import has_kanji, is_katakana, to_katakana
from nvcore.text.sudachi import _CHUNK, Analyzer
from nvcore.text.terms import MAX_TERM_LENGTH
from nvcore.words.headwords import shipped_headwords
from nvcore.words.tags import COMMON, NAME, Pos, class_of, universal_tag

_MOST_UNITS = 200_000  # past this the table starts again, since ids and numbers are endless
_DEEPEST = 4  # compounds within compounds
_COMPANY_FORMS = {"(株)": "株式会社", "(有)": "有限会社", "(同)": "合同会社", "(資)": "合資会社", "(名)": "合名会社"}
_LONE_SIGNS = ("#", "+")
_LIGHT_VERBS = ("為る", "出来る", "致す")

_is_code = re.compile(r"[0-9]+(?:\.[0-9]+)*").fullmatch  # 1.10 is no 1.1, nor 007 a 7
_may_vary = re.compile("[々ァ-ヾが]").search


class Part(NamedTuple):
    key: str
    tag: str
    spelling: str
    reading: str


class Unit(msgspec.Struct, gc=False, eq=False):
    """A token as Sudachi read it. The offsets of its `words` count from the token's start."""

    words: tuple[Word, ...]
    lemma: str = ""
    headword: str = ""
    pos: Pos = ("*",) * 6
    reading: str = ""
    leans: bool = False  # whether its neighbours may change its words


class Units(Analyzer):
    """Threads may share it."""

    def __init__(self, user_dictionary: Path | None) -> None:
        super().__init__(user_dictionary)
        self._built_in, self._headwords = builtin_dictionary(), shipped_headwords()
        self._units: dict[tuple[str, int], Unit] = {}
        self._parts_of_entry: dict[int, list[Part]] = {}
        self.alone = lru_cache(maxsize=1 << 15)(self._alone)
        self.respelled = lru_cache(maxsize=1 << 16)(self._respelled)
        self.as_noun = lru_cache(maxsize=1 << 14)(self._as_noun)

    def read(self, text: str) -> tuple[list[str], list[Unit]]:
        """The tokens that `split` gives, and the unit of each."""
        morphemes: list[Morpheme] = []
        for chunk in _CHUNK.findall(text):
            morphemes += self._tokenizer.tokenize(chunk)
        tokens = list(map(Morpheme.raw_surface, morphemes))
        if not all(tokens):  # Sudachi reads ㍿ as several tokens, and gives all but the first no text
            return self._read_expanded(morphemes, tokens)
        units = list(map(self._units.get, zip(tokens, map(Morpheme.word_id, morphemes), strict=True)))
        if not all(units):
            return tokens, [unit or self._unit(each) for unit, each in zip(units, morphemes, strict=True)]
        return tokens, units  # type: ignore[return-value]

    def _read_expanded(self, morphemes: list[Morpheme], tokens: list[str]) -> tuple[list[str], list[Unit]]:
        places = [at for at, token in enumerate(tokens) if token]
        return [tokens[at] for at in places], [
            self._unit(morphemes[start]) if end == start + 1 else self._joined(tokens[start], morphemes[start:end])
            for start, end in pairwise([*places, len(tokens)])
        ]

    def keyword(self, text: str) -> Unit | None:
        """The unit of a text that is one listed word."""
        unit = self.alone(text, text) if self._built_in.entry(fold(text)) else None
        return unit if unit and unit.lemma else None

    def between(self, before: Unit, unit: Unit, after: Unit, token: str) -> Unit:
        """A verb as it is beside these neighbours: an auxiliary, a noun, or itself."""
        if unit.pos[1] == "非自立可能" and (
            (before.headword in ("て", "で") and before.pos[1] == "接続助詞")
            or (unit.headword in _LIGHT_VERBS and before.pos[2].startswith("サ変"))
        ):
            return self._as_auxiliary(unit)
        if unit.pos[5] == "連用形-一般" and _follows_nouns(after) and before.pos[0] != "動詞" and before.headword != "を":
            return self.as_noun(unit, token)
        return unit

    @staticmethod
    @lru_cache(maxsize=1 << 10)
    def _as_auxiliary(unit: Unit) -> Unit:
        words = tuple(Word(word.start, word.end, word.key, "AUX") for word in unit.words)
        return msgspec.structs.replace(unit, words=words)

    def _alone(self, spelling: str, source: str) -> Unit:
        """The words of a spelling that stands on its own, with offsets into the source that it stands for."""
        return self._joined(source, self._standing_alone(fold(spelling)))

    def _respelled(self, unit: Unit, token: str, spelling: str) -> Unit:
        """The token in another spelling, as the word most like the one that Sudachi took it for."""

        def likeness(entry: Morpheme) -> tuple[bool, ...]:
            pos, is_alike = entry.part_of_speech(), entry.normalized_form() == unit.headword
            is_kin = class_of(pos) == class_of(unit.pos) != NAME
            sounds_alike = entry.reading_form() == unit.reading
            return is_alike, sounds_alike, is_kin, pos == unit.pos, tag_of(pos) == usual, class_of(pos) != NAME

        usual = self._usual_tag(spelling)
        if best := max(self._entries(spelling), key=likeness, default=None):
            if spelling != token and (is_kin := class_of(best.part_of_speech()) == class_of(unit.pos)):
                return self._new_unit(token, best) if is_kin else self.alone(spelling, token)
        return self.alone(spelling, token)

    def _as_noun(self, unit: Unit, token: str) -> Unit:
        """The noun that is spelled like this form of a verb, if there is one: 貸し切り."""
        entries = [each for each in self._entries(token) if class_of(each.part_of_speech()) == COMMON]
        alike = [each for each in entries if each.reading_form() == unit.reading]
        return self._new_unit(token, alike[0]) if alike else unit

    def _standing_alone(self, text: str) -> list[Morpheme]:
        """With no sentence around it Sudachi misreads many a word, so its usual part of speech decides."""
        morphemes = [each for chunk in _CHUNK.findall(text) for each in self._tokenizer.tokenize(chunk)]
        entry = self._built_in.entry(text)
        if not (entry and morphemes) or (len(morphemes) == 1 and tag_of(morphemes[0].part_of_speech()) == entry.tag):
            return morphemes
        entries = [each for each in self._entries(text) if tag_of(each.part_of_speech()) == entry.tag]
        if len(morphemes) > 1:
            living = (each for each in self._entries(text) if each.dictionary_form() == each.surface())
            entries = [each for each in (*entries, *living) if class_of(each.part_of_speech()) != NAME]
            if any(each.part_of_speech()[1] == "数詞" for each in morphemes):
                entries = [each for each in entries if each.part_of_speech()[0] == "形状詞"]
            if not entry.level:
                entries = []
        return entries[:1] or morphemes

    def _usual_tag(self, spelling: str) -> str | None:
        entry = self._built_in.entry(spelling)
        return entry.tag if entry else None

    def _entries(self, spelling: str) -> list[Morpheme]:
        return list(self._dictionary.lookup(spelling)) if 0 < len(spelling) <= MAX_TERM_LENGTH else []

    def _unit(self, morpheme: Morpheme) -> Unit:
        token = morpheme.raw_surface()
        if not (unit := self._units.get((token, morpheme.word_id()))):
            if len(self._units) >= _MOST_UNITS:
                self._units.clear()
            unit = self._units[token, morpheme.word_id()] = self._new_unit(token, morpheme)
        return unit

    def _joined(self, source: str, morphemes: Sequence[Morpheme]) -> Unit:
        if len(morphemes) == 1:
            return self._new_unit(source, morphemes[0])
        return Unit(_spread(source, [part for each in morphemes for part in self._parts(each)]))

    def _new_unit(self, token: str, morpheme: Morpheme) -> Unit:
        pos, lemma, headword = morpheme.part_of_speech(), morpheme.dictionary_form(), morpheme.normalized_form()
        words = _spread(token, self._parts(morpheme))
        if pos[0] == "動詞" and len(words) <= len(token) - 1 and _is_potential(pos, lemma, headword):
            last, cut = words[-1], len(token) - len(morpheme.surface()) + len(lemma) - 2
            if last.start < cut < last.end:  # 書ける is 書く and れる, as 見られる is 見る and られる
                words = (*words[:-1], Word(last.start, cut, last.key, last.pos), Word(cut, last.end, "れる", "AUX"))
        leans = headword in _LONE_SIGNS or (pos[0] == "動詞" and (pos[1] == "非自立可能" or pos[5] == "連用形-一般"))
        return Unit(words, lemma, headword, pos, morpheme.reading_form(), leans)

    def _parts(self, morpheme: Morpheme, depth: int = 0) -> list[Part]:
        """A word is cut as its headword is, so that all its spellings have the same parts."""
        pos, headword, spelling = morpheme.part_of_speech(), morpheme.normalized_form(), morpheme.surface()
        if not (tag := universal_tag(pos)):
            return self._parts_of_sign(headword, spelling)
        if tag == "NUM":
            return [Part(_key_of_number(fold(spelling), headword), tag, spelling, morpheme.reading_form())]
        word_class = class_of(pos)
        corrected = self._headwords.corrected(word_class, morpheme.dictionary_form(), headword)
        if len(corrected) > 1 and depth < _DEEPEST and not morpheme.is_oov():
            if listed := self._headwords.parts.get(f"{word_class} {corrected}"):
                pieces = [self._entry_of(*part) for part in listed]
            else:
                own = morpheme.normalized_form_morpheme() if corrected == headword else None
                head = own or self._entry_of(word_class, corrected) or morpheme
                pieces = list(head.split("A", add_single=False))
            if len(pieces) > 1 and all(pieces):
                return [part for piece in pieces for part in self._parts(piece, depth + 1)]
        tag = "PART" if corrected == "御" else tag
        return [Part(self._key(corrected), tag, spelling, morpheme.reading_form())]

    def _parts_of_sign(self, headword: str, spelling: str) -> list[Part]:
        if form := _COMPANY_FORMS.get(headword):
            return [part for each in self._standing_alone(form) for part in self._parts(each)]
        is_currency = len(headword) == 1 and unicodedata.category(headword) == "Sc"
        return [Part(headword if is_currency else "", "SYM", spelling, "")]

    def _entry_of(self, word_class: str, spelling: str) -> Morpheme | None:
        entries = [each for each in self._entries(spelling) if class_of(each.part_of_speech()) == word_class]
        return max(entries, key=lambda each: each.normalized_form() == spelling, default=None)

    def _key(self, headword: str) -> str:
        key = headword.translate(variant_kanji())
        if _may_vary(key) and len(key) <= MAX_TERM_LENGTH:
            if is_katakana(key):
                key = self._built_in.canonical(key)
                loose = match_key(key, {})
                key = self._built_in.with_key(loose) or loose
            elif has_kanji(key):
                key = spelling_key(key, {}).replace("ケ", "ヶ") if "々" not in key else key
        return key.lower()


def _follows_nouns(unit: Unit) -> bool:
    is_noun = unit.pos[0] == "名詞" and unit.pos[1] != "助動詞語幹"
    return is_noun or unit.headword == "です" or (unit.pos[1] == "格助詞" and unit.headword != "に")


def _is_potential(pos: Pos, lemma: str, headword: str) -> bool:
    return pos[4].startswith("下一段") and len(headword) > 1 and lemma[-2:-1] == _E_ROW.get(headword[-1]) != headword[-2]


_E_ROW = dict(zip("くぐすつぬぶむるう", "けげせてねべめれえ", strict=True))


def _key_of_number(spelling: str, headword: str) -> str:
    if _is_code(spelling):
        return spelling
    return headword.lower() if (value := value_of(headword)) is None else str(value)


def _spread(source: str, parts: Sequence[Part]) -> tuple[Word, ...]:
    """Finds each part in the source, by its spelling or its reading, from both ends. The rest is shared out."""
    if len(parts) == 1:
        return (Word(0, len(source), parts[0].key, parts[0].tag),) if parts[0].key and source else ()
    kana = to_katakana(source)
    lengths, start, end = [0] * len(parts), 0, len(source)
    first, last = 0, len(parts)
    while last - first > 1:
        room = end - start - (last - first - 1)
        if form := _found(parts[first], room, kana[start:end].startswith):
            lengths[first], start, first = form, start + form, first + 1
        elif form := _found(parts[last - 1], room, kana[start:end].endswith):
            lengths[last - 1], end, last = form, end - form, last - 1
        else:
            break
    cuts = [start + (end - start) * at // (last - first) for at in range(last - first + 1)] if parts else []
    lengths[first:last] = [after - before for before, after in pairwise(cuts)]
    return tuple(
        Word(start, max(end, start + 1), part.key, part.tag)
        for part, (start, end) in zip(parts, pairwise(accumulate(lengths, initial=0)), strict=True)
        if part.key
    )


def _found(part: Part, room: int, stands_there: Callable[[str], bool]) -> int:
    forms = (to_katakana(part.spelling), part.reading)
    return next((len(form) for form in forms if 0 < len(form) <= room and stands_there(form)), 0)


@cache
def units_with(user_dictionary: Path | None) -> Units:
    return Units(user_dictionary)
