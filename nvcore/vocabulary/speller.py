"""What the release knows of a term: a pure function of its dictionaries, with the steps that it takes."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from nvcore.reasons import Step, StepKind
from nvcore.text import numerals
from nvcore.text.folding import FOLDING_VERSION, fold
from nvcore.text.keys import MIN_LOOSE_KATAKANA, case_key, match_key
from nvcore.text.kinds import kinds_between
from nvcore.text.roles import RUNS, role_of_unlisted
from nvcore.text.scripts import KATAKANA, is_katakana, is_subsequence, kanji_of
from nvcore.text.sudachi import Analyzer
from nvcore.vocabulary.builtin import Vocabulary
from nvcore.vocabulary.cutting import Cutter
from nvcore.vocabulary.quantities import Quantities
from nvcore.vocabulary.tables import variant_kanji

_DASHED_KATAKANA = re.compile(f"[{KATAKANA}][{KATAKANA}ー]*[-‐−─―][{KATAKANA}ー‐−─―-]*")
_AS_LONG_MARKS = str.maketrans(dict.fromkeys("-‐−─―", "ー"))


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
    def __init__(self, vocabulary: Vocabulary, analyzer: Analyzer, scope: Scope | None = None) -> None:
        self.vocabulary, self.analyzer, self.scope = vocabulary, analyzer, scope or Scope()
        self.quantities = Quantities(vocabulary, analyzer, self.scope.folding)
        self._kept = {*self.scope.keep, *([] if self.scope.fold_case else ["case"])}
        self._cutter = Cutter(vocabulary, analyzer)
        self.is_listed, self.is_word_in = self._cutter.is_listed, self._cutter.is_word_in
        self.fold: Callable[[str], str] = str if "width" in self._kept else fold
        self._variant_kanji = variant_kanji()
        self._modern_forms = variant_kanji() | str.maketrans("ぢづゐゑ", "じずいえ")
        self.word = lru_cache(maxsize=1 << 16)(self._word)
        self.spell_alone = lru_cache(maxsize=1 << 14)(self.spell)

    def is_builtin(self, word: str) -> bool:
        """Whether the dictionaries fix the word's canonical form, so that nothing learned may move it."""
        entry = self.vocabulary.entry(word)
        return bool(entry and not entry.is_open) or self.analyzer.user_headword(word) is not None

    def allows(self, spelling: str, other: str) -> bool:
        """Whether the two differ in no kind of variation that the user keeps."""
        return not self._kept or self._kept.isdisjoint(kinds_between(spelling, other))

    def role(self, word: str) -> str:
        entry = self.vocabulary.entry(self.word(word))
        return entry.role if entry else role_of_unlisted(word)

    def is_one_span(self, text: str) -> bool:
        """Whether running text brings this as one token or as one run."""
        roles = "".join(self.role(fold(token)) for token in self.analyzer.split(text))
        return len(roles) == 1 or bool(RUNS.fullmatch(roles))

    def variants(self, word: str) -> list[str]:
        """The built-in spellings that are rewritten to this word wherever they stand alone."""
        entry = self.vocabulary.entry(word)
        return [variant for variant in (entry.variants if entry else ()) if self.word(variant) == word]

    def partner(self, word: str) -> str | None:
        """What a word that depends on its sentence most often becomes."""
        entry = self.vocabulary.entry(word)
        return entry.readings[0].partner if entry and entry.readings else None

    def depends_on_sentence(self, term: str) -> bool:
        return self.partner(term) is not None or self.quantities.depends_on_sentence(term)

    def spell(self, term: str, canonical: Callable[[str], str] | None = None) -> Spelling:
        """Spell a folded term. `canonical` answers for its words, in place of the dictionary."""
        steps: list[Step] = []
        if (mended := self._mended(term)) != term and self.allows(term, mended):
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
        entry = self.vocabulary.entry(word)
        return entry.stem if entry and entry.stem else word

    def _word(self, word: str) -> str:
        """The canonical form that the dictionaries give a single word."""
        if headword := self.analyzer.user_headword(word):
            return headword
        better = numerals.standard_counter(word) or self.vocabulary.canonical(word)
        return better if better == word or self.allows(word, better) else word

    def _kind_of_word(self, word: str) -> StepKind:
        if self.analyzer.user_headword(word):
            return "user_dictionary"
        entry = self.vocabulary.entry(word)
        return (
            "number" if numerals.standard_counter(word) else "review" if entry and entry.is_reviewed else "dictionary"
        )

    def _with_standard_numbers(self, pieces: list[str]) -> str:
        return "".join(pieces) if "numbers" in self._kept else self.quantities.standardize(pieces)

    def _mended(self, term: str) -> str:
        """The dictionary word that an unlisted term is in old kanji or kana, or with a dash for ー."""
        modern = term.translate(self._modern_forms)
        if modern != term and len(term) > 1 and not self.is_listed(term) and self.is_listed(modern):
            return modern
        return _DASHED_KATAKANA.sub(self._with_long_marks, term)

    def _with_long_marks(self, match: re.Match[str]) -> str:
        """デ-タ is データ because that is a word; パリ-ロンドン is a route."""
        mended = match[0].translate(_AS_LONG_MARKS)
        followed_by_ascii = match.string[match.end() : match.end() + 1].isascii() and match.end() < len(match.string)
        entry = self.vocabulary.entry(mended)
        return mended if entry and not entry.is_name and not followed_by_ascii else match[0]

    def _respelled(self, pieces: list[str], canonical: Callable[[str], str]) -> tuple[list[str], list[str]]:
        written, stems = pieces.copy(), pieces.copy()
        for at, piece in enumerate(pieces):
            better = canonical(piece)
            stem = self._stem(better)
            if stem == piece == better or numerals.is_number(piece) or not self._cutter.is_cut_surely(pieces, at):
                continue
            stems[at] = stem
            if better != piece and self._is_right_in_any_compound(piece, better):
                written[at] = better
        return written, stems

    def _is_right_in_any_compound(self, piece: str, better: str) -> bool:
        """Compounds drop okurigana (再生手続), and names choose their script (椎名林檎), so those wait to be seen."""
        entry = self.vocabulary.entry(piece)
        if not entry or numerals.is_counter(better):
            return True
        if entry.is_name or entry.is_open or piece.isascii():
            return not (entry.is_name or entry.is_open) and better.isascii()
        if is_katakana(piece):  # a short one may be a name here: マリーン朝 is no マリン朝
            only_length_inside = len(piece) < MIN_LOOSE_KATAKANA and piece.replace("ー", "") == better.replace("ー", "")
            return bool(is_katakana(better)) and (not only_length_inside or piece.rstrip("ー") == better.rstrip("ー"))
        own, theirs = kanji_of(piece), kanji_of(better)
        return 0 < len(own) <= len(theirs) and not (own == theirs and is_subsequence(piece, better))
