"""What the release knows of a term: a pure function of its dictionaries, with the steps that it takes."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from nvcore.reasons import Step, StepKind
from nvcore.numbers import numerals
from nvcore.text.folding import FOLDING_VERSION, fold
from nvcore.text.keys import MIN_LOOSE_KATAKANA, as_b_sounds, case_key, large_kana, match_key
from nvcore.text.kinds import kinds_between
from nvcore.dictionary.roles import NOUN, RUNS, role_of_unlisted
from nvcore.text.scripts import has_kanji, is_katakana, is_subsequence, kanji_of
from nvcore.text.sudachi import Analyzer
from nvcore.dictionary.builtin import Reading, Dictionary
from nvcore.spelling.cutting import Cutter
from nvcore.spelling.mending import Mender
from nvcore.dictionary.quantities import Quantities
from nvcore.dictionary.tables import variant_kanji

_LONGEST_PIECE = 3  # of katakana that are often a piece of another word
_MARKED_BELOW = 7  # in levels, so five times rarer
_is_kanji = re.compile(f"[^\x00-\u4dff\ua000-\U0010ffff{numerals.NUMERAL_CHARACTERS}零数何幾御]+").fullmatch
_AFTER_A_NAME = frozenset(
    "さん 氏 様 さま 君 くん ちゃん 先生 選手 監督 騎手 社 家 会 株式会社 部屋 號 号 書房 堂 館".split()
)


class Scope(NamedTuple):
    """What may be rewritten."""

    fold_case: bool = True
    fold_names: bool = False
    keep: tuple[str, ...] = ()
    folding: int = FOLDING_VERSION


class Spelling(NamedTuple):
    standard: str  # what the term can be rewritten to on sight
    by_words: str  # shared by the terms whose words the dictionary calls the same
    key: str  # shared also by those that differ in ways that the classifier should look at
    pieces: list[str]
    steps: list[Step]


class Speller:
    def __init__(self, dictionary: Dictionary, analyzer: Analyzer, scope: Scope | None = None) -> None:
        self.dictionary, self.analyzer, self.scope = dictionary, analyzer, scope or Scope()
        self.quantities = Quantities(dictionary, analyzer, self.scope.folding)
        self._kept = {*self.scope.keep, *([] if self.scope.fold_case else ["case"])}
        self._cutter = Cutter(dictionary, analyzer)
        self.is_listed, self.is_word_in = self._cutter.is_listed, self._cutter.is_word_in
        self.is_someone = self._cutter.is_someone
        self.fold: Callable[[str], str] = str if "width" in self._kept else fold
        self._variant_kanji = variant_kanji()
        self.mender = Mender(dictionary, self._cutter, self.scope.fold_names)
        self.word = lru_cache(maxsize=1 << 16)(self._word)
        self.readings = lru_cache(maxsize=1 << 16)(self._readings)
        self.is_read_in_sentence = lru_cache(maxsize=1 << 16)(self._is_read_in_sentence)
        self.spell_alone = lru_cache(maxsize=1 << 14)(self.spell)

    def is_builtin(self, word: str) -> bool:
        """Whether the dictionaries fix the word's canonical form, so that nothing learned may move it."""
        entry = self.dictionary.entry(word)
        return bool(entry and not entry.is_open) or self.analyzer.user_headword(word) is not None

    def allows(self, spelling: str, other: str) -> bool:
        """Whether the two differ in no kind of variation that the user keeps."""
        return not self._kept or self._kept.isdisjoint(kinds_between(spelling, other))

    def role(self, word: str) -> str:
        entry = self.dictionary.entry(self.word(word))
        return entry.role if entry else role_of_unlisted(word)

    def is_one_span(self, text: str) -> bool:
        """Whether running text brings this as one token or as one run."""
        roles = "".join(self.role(fold(token)) for token in self.analyzer.split(text))
        return len(roles) == 1 or bool(RUNS.fullmatch(roles))

    def variants(self, word: str) -> list[str]:
        """The built-in spellings that are rewritten to this word wherever they stand alone."""
        entry = self.dictionary.entry(word)
        return [variant for variant in (entry.variants if entry else ()) if self.word(variant) == word]

    def partner(self, word: str) -> str | None:
        """What a word that depends on its sentence most often becomes."""
        partners = (partner for reading in self.readings(word) for partner in reversed(reading.partners))
        return next(filter(None, partners), None)

    def sure_partners(self) -> dict[str, str]:
        """Katakana that are one word wherever they are a whole token, and are read only in case they are a piece."""
        words = (word for word in self.dictionary.words() if len(word) > _LONGEST_PIECE and is_katakana(word))
        partners = {word: set(readings[0].partners) for word in words if len(readings := self._readings(word)) == 1}
        return {word: self.word(min(found)) for word, found in partners.items() if len(found) == 1 and all(found)}

    def _readings(self, word: str) -> tuple[Reading, ...]:
        entry = self.dictionary.entry(word)
        return entry.readings if entry and not self.analyzer.user_headword(word) else ()

    def _is_read_in_sentence(self, word: str) -> bool:
        return bool(self.readings(word)) or self.mender.is_mark(word)

    def depends_on_sentence(self, term: str) -> bool:
        return self.is_read_in_sentence(term) or self.quantities.depends_on_sentence(term)

    def is_plain(self, term: str) -> bool:
        """Whether the term is surely its own spelling and its own key. Half of all compounds are."""
        is_kanji = _is_kanji(term) and not (self.analyzer.has_user_words or self.mender.may_need_mending(term))
        return bool(is_kanji) and not self.dictionary.may_respell(term)

    def spell(self, term: str, canonical: Callable[[str], str] | None = None) -> Spelling:
        """Spell a folded term. `canonical` answers for its words, in place of the dictionary."""
        steps: list[Step] = []
        if (mended := self.mender.term(term)) != term and self.allows(term, mended):
            steps.append(Step(term, mended, "mending"))
            term = mended
        pieces = self._cutter.pieces(term)
        if len(pieces) == 1:
            written = [self.word(term)]
            stems = [self._stem(written[0])]
            steps += [Step(term, written[0], self._kind_of_word(term))] if written != pieces else []
        else:
            written, stems = self._respelled(pieces, canonical or self.word)
            steps += [Step(old, new, "part") for old, new in zip(pieces, written, strict=True) if old != new]
        standard = self._with_standard_numbers(written)
        if standard != (joined := "".join(written)):
            steps.append(Step(joined, standard, "number"))
        by_words = standard if stems == written else self._with_standard_numbers(stems)
        key = by_words if by_words.isascii() else match_key(by_words, self._variant_kanji)
        return Spelling(standard, by_words, key if "case" in self._kept else case_key(key), pieces, steps)

    def _stem(self, word: str) -> str:
        entry = self.dictionary.entry(word)
        return entry.stem if entry and entry.stem else word

    def _word(self, word: str) -> str:
        """The canonical form that the dictionaries give a single word."""
        if headword := self.analyzer.user_headword(word):
            return headword
        better = numerals.standard_counter(word) or self.dictionary.canonical(word)
        return better if better == word or self.allows(word, better) else word

    def _kind_of_word(self, word: str) -> StepKind:
        if self.analyzer.user_headword(word):
            return "user_dictionary"
        entry = self.dictionary.entry(word)
        return (
            "number" if numerals.standard_counter(word) else "review" if entry and entry.is_reviewed else "dictionary"
        )

    def _with_standard_numbers(self, pieces: list[str]) -> str:
        return "".join(pieces) if "numbers" in self._kept else self.quantities.standardize(pieces)

    def _respelled(self, pieces: list[str], canonical: Callable[[str], str]) -> tuple[list[str], list[str]]:
        written, stems = pieces.copy(), pieces.copy()
        for at, piece in enumerate(pieces):
            better = canonical(piece)
            stem = self._stem(better)
            if stem == piece == better or numerals.is_number(piece) or not self._cutter.is_cut_surely(pieces, at):
                continue
            if self._is_part_of_a_name(pieces, at, better):
                continue
            stems[at] = stem
            if better != piece and self._is_right_in_any_compound(piece, better):
                written[at] = better
        return written, stems

    def _is_part_of_a_name(self, pieces: list[str], at: int, better: str) -> bool:
        """東洋製鐡, しんぶん赤旗 and 沢山さん keep their spelling. That of a loanword makes no name."""
        piece = pieces[at]
        if self.scope.fold_names or (is_katakana(piece) and is_katakana(better)) or piece.isascii():
            return False
        if self.is_marked(piece, better):
            return True
        entries = [self.dictionary.entry(each) for each in pieces]
        if piece != piece.translate(self._variant_kanji):  # today an old kanji is mostly somebody's choice
            is_firm = pieces[-1].endswith(tuple(_AFTER_A_NAME))
            return len(piece) == 1 or is_firm or any(each and (each.is_name or each.names_someone) for each in entries)
        own = entries[at]
        if own and own.names_someone and "".join(pieces[at + 1 : at + 2]) in _AFTER_A_NAME:
            return True
        beside = entries[max(at - 1, 0) : at + 2]
        return kanji_of(piece) != kanji_of(better) and any(each and each.is_name for each in beside)

    def is_marked(self, word: str, usual: str) -> bool:
        """Whether these are kana for a noun that anyone would write in kanji, as names like to do: どうぶつの森."""
        own, theirs = self.dictionary.entry(word), self.dictionary.entry(usual)
        if not (own and theirs) or has_kanji(word) or kanji_of(usual) != usual or theirs.role != NOUN:
            return False
        return not theirs.rare_kanji and theirs.level - own.level >= _MARKED_BELOW

    def _is_right_in_any_compound(self, piece: str, better: str) -> bool:
        """Compounds drop okurigana (再生手続), and names choose their script (椎名林檎), so those wait to be seen."""
        entry = self.dictionary.entry(piece)
        if not entry or numerals.is_counter(better) or better == piece.translate(self._variant_kanji):
            return True
        if piece.isascii():
            return not entry.is_open and better.isascii()
        if is_katakana(piece):  # a short one may be a name here: マリーン朝 is no マリン朝
            is_same = len({large_kana(as_b_sounds(word)).rstrip("ー") for word in (piece, better)}) == 1
            is_sure = len(piece) >= MIN_LOOSE_KATAKANA and not (entry.is_name or entry.is_open)
            return bool(is_katakana(better)) and (is_same or is_sure)
        if entry.is_name or entry.is_open:
            return False
        own, theirs = kanji_of(piece), kanji_of(better)
        return 0 < len(own) <= len(theirs) and not (own == theirs and is_subsequence(piece, better))
