"""What each of Sudachi's tokens is in words, whatever its sentence and the lexicon say."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from operator import attrgetter

import msgspec

from nvcore.dictionary.builtin import builtin_dictionary
from nvcore.dictionary.roles import tag_of
from nvcore.dictionary.tables import variant_kanji
from nvcore.dictionary.tables import word_class as written_class
from nvcore.normalized import Word
from nvcore.numbers.numerals import value_of
from nvcore.text.folding import fold
from nvcore.text.keys import MIN_LOOSE_KATAKANA, as_b_sounds, spelling_key
from nvcore.text.scripts import has_kanji, is_katakana, is_subsequence, kanji_of
from nvcore.text.sudachi import Analyzer
from nvcore.text.sudachi import RawMorpheme as Morpheme
from nvcore.text.terms import MAX_TERM_LENGTH
from nvcore.words.headwords import shipped_headwords, sound_of_loanword
from nvcore.words.parts import Part, spread
from nvcore.words.tags import COMMON, NAME, Pos, class_of, universal_tag

_MOST_UNITS = 200_000  # past this the table starts again, since ids and numbers are endless
_DEEPEST = 4  # compounds within compounds
COMPANY_FORMS = dict(
    form.split("=")
    for form in """(株)=株式会社 (有)=有限会社 (同)=合同会社 (資)=合資会社 (名)=合名会社 (医)=医療法人 (学)=学校法人
    (社)=社団法人 (一社)=一般社団法人 (公社)=公益社団法人 (財)=財団法人 (一財)=一般財団法人 (公財)=公益財団法人
    (福)=社会福祉法人 (独)=独立行政法人 (特非)=特定非営利活動法人""".split()
)
_LISTED_CLASSES = (COMMON, "動詞", "形容詞")
_CITED_FORMS = ("*", "終止形-一般", "連体形-一般", "連用形-一般")
_I_ROW = dict(zip("くぐすつぬぶむるう", "きぎしちにびみりい", strict=True))
_E_ROW = dict(zip("くぐすつぬぶむるう", "けげせてねべめれえ", strict=True))
_SIGNS = ("#", "+")

_token_of = attrgetter("token")
_is_code = re.compile(r"[0-9]+(?:\.[0-9]+)*").fullmatch  # 1.10 is no 1.1, nor 007 a 7
_may_vary = re.compile("[々ァ-ヾが]").search


class Unit(msgspec.Struct, gc=False, eq=False):
    """A token as Sudachi read it. The offsets of its `words` count from the token's start."""

    words: tuple[Word, ...]
    lemma: str = ""
    headword: str = ""
    pos: Pos = ("*",) * 6
    reading: str = ""
    leans: bool = False  # whether its neighbours may change its words
    token: str = ""


NOTHING = Unit(())


class Units:
    """Threads may share it."""

    def __init__(self, analyzer: Analyzer) -> None:
        self._analyzer = analyzer
        self._built_in, self._headwords = builtin_dictionary(), shipped_headwords()
        self._old_kanji = variant_kanji()
        self._units: dict[tuple[str, int], Unit] = {}
        self._latest: dict[int, Unit] = {}  # by Sudachi's entry
        self.alone = lru_cache(maxsize=1 << 15)(self._alone)
        self.respelled = lru_cache(maxsize=1 << 16)(self._respelled)
        self.noun = lru_cache(maxsize=1 << 14)(self._noun)
        self.as_noun = lru_cache(maxsize=1 << 14)(self._as_noun)

    def read(self, text: str) -> tuple[list[str], list[Unit]]:
        """The tokens that `split` gives, and the unit of each."""
        morphemes = self._analyzer.raw_morphemes(text)
        # An entry is nearly always spelled as it was last time, and its string has been hashed already.
        units: list[Unit] = list(map(self._latest.get, map(Morpheme.word_id, morphemes)))  # type: ignore[arg-type]
        if not all(units):
            units = [unit or self._unit(each) for unit, each in zip(units, morphemes, strict=True)]
        if "".join(tokens := list(map(_token_of, units))) == text and all(tokens):
            return tokens, units
        tokens = list(map(Morpheme.raw_surface, morphemes))
        if not all(tokens):  # Sudachi reads ㍿ as several tokens, and gives all but the first no text
            return self._read_expanded(morphemes, tokens)
        found = zip(tokens, units, morphemes, strict=True)
        return tokens, [unit if unit.token == token else self._unit(each) for token, unit, each in found]

    def _read_expanded(self, morphemes: list[Morpheme], tokens: list[str]) -> tuple[list[str], list[Unit]]:
        places = [at for at, token in enumerate(tokens) if token]
        return [tokens[at] for at in places], [
            self._unit(morphemes[start]) if end == start + 1 else self._joined(tokens[start], morphemes[start:end])
            for start, end in pairwise([*places, len(tokens)])
        ]

    def keyword(self, text: str) -> Unit | None:
        """The unit of a text that is one listed word."""
        if not self._built_in.entry(word := fold(text)):
            return None
        usual = self._built_in.canonical(word)
        unit = self.alone(usual if kanji_of(usual) == kanji_of(word) != "" else word, text)
        return unit if unit.lemma else None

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
        best = None if spelling[:1].isdigit() else max(self._entries(spelling), key=likeness, default=None)
        is_word = best and (class_of(best.part_of_speech()) != NAME or class_of(unit.pos) == NAME)
        return self._new_unit(token, best) if best and is_word else self.alone(spelling, token)

    def _noun(self, spelling: str) -> Unit | None:
        """The common noun that is spelled so, if the dictionary lists one."""
        nouns = [each for each in self._entries(spelling) if each.part_of_speech()[1] == "普通名詞"]
        return self._new_unit(spelling, nouns[0]) if nouns else None

    def _as_noun(self, unit: Unit, token: str) -> Unit:
        """The noun that this form of a verb can be: 貸し切り. It is the unit itself if there is none."""
        verb = self._headwords.parted("動詞", unit.lemma, unit.headword)
        stem = verb[:-1] + _I_ROW.get(verb[-1], "") if unit.pos[4].startswith("五段") else verb[:-1]
        entries = (each for spelling in (token, stem) for each in self._entries(spelling))
        nouns = (each for each in entries if each.part_of_speech()[1] == "普通名詞")
        alike = [each for each in nouns if each.reading_form() == unit.reading and len(each.normalized_form()) > 1]
        kin = [each for each in alike if kanji_of(each.normalized_form())[:1] in ("", kanji_of(verb)[:1])]
        # ほこり, but no ススメ
        kin.sort(key=lambda each: (each.normalized_form() == token) == bool(is_katakana(token)))
        return self._new_unit(token, kin[0]) if kin else unit

    def _standing_alone(self, text: str) -> list[Morpheme]:
        """With no sentence around it Sudachi may cut a listed word, or take it for a name or a rare homophone."""
        morphemes, usual = self._analyzer.raw_morphemes(text), self._headwords.in_text.get(text)
        entries = [each for each in self._entries(text) if _is_cited(each.part_of_speech())] if usual else []
        for each in entries:
            if (written_class(each.part_of_speech()), each.normalized_form()) == usual:
                return [each]
        entry, pos = self._built_in.entry(text), morphemes[0].part_of_speech() if morphemes else NOTHING.pos
        if not (entry and entry.level):
            return morphemes
        entries = [each for each in self._entries(text) if class_of(each.part_of_speech()) in _LISTED_CLASSES]
        if len(morphemes) > 1:
            is_number = any(each.part_of_speech()[1] == "数詞" for each in morphemes)
            entries = [each for each in entries if not is_number or each.part_of_speech()[0] == "形状詞"]  # 十分
        elif class_of(pos) == NAME:
            entries = [each for each in entries if tag_of(each.part_of_speech()) == entry.tag]
        elif pos[4] == "*" or is_subsequence(kanji_of(text), morphemes[0].normalized_form()):
            return morphemes
        else:
            entries.insert(0, morphemes[0])

        def likelihood(each: Morpheme) -> tuple[bool, bool, int]:
            headword = each.normalized_form()
            is_spelled_so = is_subsequence(kanji_of(text), headword)  # 失い is no 無い
            return _is_cited(each.part_of_speech()), is_spelled_so, self._built_in.level(headword)

        return [max(entries, key=likelihood)] if entries else morphemes

    def _usual_tag(self, spelling: str) -> str | None:
        entry = self._built_in.entry(spelling)
        return entry.tag if entry else None

    def _entries(self, spelling: str) -> list[Morpheme]:
        return self._analyzer.raw_entries(spelling) if 0 < len(spelling) <= MAX_TERM_LENGTH else []

    def _unit(self, morpheme: Morpheme) -> Unit:
        token = morpheme.raw_surface()
        if not (unit := self._units.get((token, morpheme.word_id()))):
            if len(self._units) >= _MOST_UNITS:
                self._units.clear()
                self._latest.clear()
            unit = self._units[token, morpheme.word_id()] = self._new_unit(token, morpheme)
        if token and not morpheme.is_oov():
            self._latest[morpheme.word_id()] = unit
        return unit

    def _joined(self, source: str, morphemes: Sequence[Morpheme]) -> Unit:
        if len(morphemes) == 1:
            unit = self._new_unit(source, morphemes[0])
            return self._as_noun(unit, source) if is_continuative(unit) else unit
        return Unit(spread(source, [part for each in morphemes for part in self._parts(each)]))

    def _new_unit(self, token: str, morpheme: Morpheme) -> Unit:
        pos, lemma, headword = morpheme.part_of_speech(), morpheme.dictionary_form(), morpheme.normalized_form()
        words = spread(token, self._parts(morpheme))
        if pos[0] == "動詞" and len(words) <= len(token) - 1 and _is_potential(pos, lemma, headword):
            last, cut = words[-1], len(token) - len(morpheme.surface()) + len(lemma) - 2
            if last.start < cut < last.end:  # 書ける is 書く and れる, as 見られる is 見る and られる
                words = (*words[:-1], Word(last.start, cut, last.key, last.pos), Word(cut, last.end, "れる", "AUX"))
        leans = headword in _SIGNS or (pos[0] == "動詞" and (pos[1] == "非自立可能" or pos[5] == "連用形-一般"))
        return Unit(words, lemma, headword, pos, morpheme.reading_form(), leans, token)

    def _parts(self, morpheme: Morpheme, depth: int = 0) -> list[Part]:
        """A word is cut as its headword is, so that all its spellings have the same parts."""
        pos, headword, spelling = morpheme.part_of_speech(), morpheme.normalized_form(), morpheme.surface()
        if not (tag := universal_tag(pos)):
            return self._parts_of_sign(headword, spelling)
        if tag == "NUM":
            return [Part(_key_of_number(fold(spelling), headword), tag, spelling, morpheme.reading_form())]
        word_class = class_of(pos)
        corrected = self._headwords.corrected(word_class, morpheme.dictionary_form(), headword)
        if word_class == NAME and bool(has_kanji(headword)) != bool(has_kanji(spelling)):
            corrected = morpheme.dictionary_form()  # サンケイ and 産経 are names that their bearers chose
        if len(corrected) > 1 and depth < _DEEPEST and not morpheme.is_oov():
            if listed := self._headwords.parts.get(f"{word_class} {corrected}"):
                pieces = [self._entry_of(*part) for part in listed]
            else:
                pieces = [*self._pieces(morpheme, corrected)]
            if len(pieces) > 1 and all(pieces):
                return [part for piece in pieces for part in self._parts(piece, depth + 1)]
        tag = "PART" if corrected == "御" else tag
        return [Part(self._key(corrected, word_class == NAME), tag, spelling, morpheme.reading_form())]

    def _pieces(self, morpheme: Morpheme, corrected: str) -> list[Morpheme]:
        if corrected == morpheme.raw_surface() == morpheme.normalized_form():  # most words, and quickly
            return list(morpheme.split("A", add_single=False))
        pos, head = morpheme.part_of_speech(), morpheme.normalized_form_morpheme()
        if pos[4] == "*" and has_kanji(morpheme.surface()) and head.reading_form()[:1] != morpheme.reading_form()[:1]:
            head = morpheme  # a slip of the dictionary, which files 食べ過ぎ under 飲み過ぎ
        pieces = head.split("A", add_single=False) or morpheme.split("A", add_single=False)
        if not pieces and corrected != morpheme.normalized_form() and pos[0] != "副詞":
            pieces = (self._entry_of(class_of(pos), corrected) or head).split("A", add_single=False)
        return list(pieces)

    def _parts_of_sign(self, headword: str, spelling: str) -> list[Part]:
        if form := COMPANY_FORMS.get(unicodedata.normalize("NFKC", headword)):
            return [part for each in self._standing_alone(form) for part in self._parts(each)]
        is_currency = len(headword) == 1 and unicodedata.category(headword) == "Sc"
        return [Part(headword if is_currency else "", "SYM", spelling, "")]

    def _entry_of(self, word_class: str, spelling: str) -> Morpheme | None:
        entries = [each for each in self._entries(spelling) if class_of(each.part_of_speech()) == word_class]
        return max(entries, key=lambda each: each.normalized_form() == spelling, default=None)

    def _key(self, headword: str, is_name: bool) -> str:
        key = headword.translate(self._old_kanji)
        if _may_vary(key) and len(key) <= MAX_TERM_LENGTH:
            if is_katakana(key):
                key = usual if is_katakana(usual := self._built_in.canonical(key)) else key
                key = self._headwords.loanwords.get(sound_of_loanword(key)) or _plain_loanword(key)
            elif has_kanji(key) and "々" not in key and (is_name or "が" not in key):
                key = spelling_key(key, {}).replace("ケ", "ヶ")
        return key.lower()


def is_continuative(unit: Unit) -> bool:
    return unit.pos[0] == "動詞" and unit.pos[5] == "連用形-一般"


def _is_cited(pos: Pos) -> bool:
    """Whether it is a form in which people name a word."""
    return pos[5] in _CITED_FORMS and not pos[4].startswith("文語")


def _is_potential(pos: Pos, lemma: str, headword: str) -> bool:
    is_verb = pos[4].startswith("下一段") and len(headword) > 1
    return is_verb and lemma[-2:-1] == _E_ROW.get(headword[-1]) != headword[-2]


def _plain_loanword(word: str) -> str:
    plain = as_b_sounds(word.replace("・", "")).rstrip("ー")
    return plain if len(plain) >= MIN_LOOSE_KATAKANA else word


def _key_of_number(spelling: str, headword: str) -> str:
    if _is_code(spelling):
        return spelling
    return headword.lower() if (value := value_of(headword)) is None else str(value)


units_with = lru_cache(maxsize=2)(Units)
