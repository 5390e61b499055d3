"""What the release knows of a term on its own: a pure function of its dictionaries, with the steps that it takes."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import msgspec

from nvcore.context.model import ContextModel
from nvcore.dictionary.builtin import Dictionary, Option
from nvcore.dictionary.inflection import lexemes_of
from nvcore.dictionary.roles import NOUN, role_of_unlisted
from nvcore.dictionary.tables import variant_kanji
from nvcore.lookup.roles import is_quantity
from nvcore.lookup.table import Certainty, Table
from nvcore.normalized import with_phrases
from nvcore.numbers.counters import standard_counter
from nvcore.numbers.numerals import has_numeral, numbers_in
from nvcore.numbers.quantities import IN_KANA, NUMERAL, with_blocks_in_digits
from nvcore.reasons import Step, StepKind
from nvcore.rewriting import Batch, rewrite
from nvcore.spelling.cutting import Cutter
from nvcore.spelling.mending import Mender
from nvcore.spelling.words import Scope, Words
from nvcore.text.keys import MIN_LOOSE_KATAKANA, as_b_sounds, case_key, large_kana, match_key
from nvcore.text.scripts import has_japanese, is_katakana
from nvcore.text.sudachi import Analyzer

_BY_SENTENCE, _SHORTEST_SURE_KANA = (Certainty.GUESSED, Certainty.LIKELY), 3
_MOST_ROWS, _MOST_REMEMBERED = 30_000, 1 << 14
_may_be_respelled = re.compile(f"[ァ-ヺA-Za-z]|{NUMERAL}").search


class Spelling(NamedTuple):
    standard: str  # what the term can be rewritten to on sight
    by_words: str  # shared by the terms whose words the dictionary calls the same
    key: str  # shared also by those that differ in ways that the classifier should look at
    pieces: list[str]
    steps: list[Step]


class Parts(msgspec.Struct, gc=False):
    pieces: list[str]
    written: list[str]
    steps: list[Step]
    is_running_text: bool  # whether a part depends on its neighbours


class Speller:
    def __init__(
        self, dictionary: Dictionary, analyzer: Analyzer, scope: Scope | None = None, model: ContextModel | None = None
    ) -> None:
        self.dictionary, self.analyzer, self.scope = dictionary, analyzer, scope or Scope()
        self.words = Words(dictionary, analyzer, self.scope, model)
        self.word, self.fold, self.allows = self.words.standard, self.words.fold, self.words.allows
        self._cutter = Cutter(dictionary, analyzer)
        self.is_listed, self.is_word_in = self._cutter.is_listed, self._cutter.is_word_in
        self.is_someone, self.is_brand = self._cutter.is_someone, self._cutter.is_brand
        self._mender = Mender(dictionary, self._cutter, self.scope.fold_names)
        self._table = Table(self.words)
        self._alone: dict[str, Spelling] = {}

    def is_builtin(self, word: str) -> bool:
        """Whether the dictionaries fix the word's canonical form, so that nothing learned may move it."""
        entry = self.dictionary.entry(word)
        return bool(entry and not entry.is_open) or self.analyzer.user_headword(word) is not None

    def is_plain(self, word: str) -> bool:
        """Whether it is a built-in word in its standard spelling, and no loanword. Its variants look for it."""
        entry = None if _may_be_respelled(word) else self.dictionary.entry(word)
        is_own = entry and not (entry.is_open or entry.canonical or self.analyzer.has_user_words)
        return bool(is_own) and not self._mender.may_need_mending(word)

    def is_noun(self, word: str) -> bool:
        entry = self.dictionary.entry(self.word(word))
        return (entry.role if entry else role_of_unlisted(word)) == NOUN

    def variants(self, word: str) -> list[str]:
        """The built-in spellings that are rewritten to this word wherever they stand alone."""
        entry = self.dictionary.entry(word)
        return [variant for variant in (entry.variants if entry else ()) if self.word(variant) == word]

    def options(self, word: str) -> list[str]:
        """What a word that depends on its sentence may become, the likeliest first."""
        offer = self.words.offer(word)
        return [option.spelling for option in offer.options] if offer.certainty < Certainty.USUAL else []

    def sole_option(self, word: str) -> Option | None:
        """For kana that can be no other word, and that their sentence holds back only as a name or a piece: たばこ."""
        offer = self.words.offer(word)
        if len(offer.options) != 1 or offer.certainty not in _BY_SENTENCE or len(word) < _SHORTEST_SURE_KANA:
            return None
        own, theirs = (
            {name for name, _ in lexemes_of(each, self.analyzer)} for each in (word, offer.options[0].spelling)
        )
        return offer.options[0] if own <= theirs else None

    def spell_alone(self, term: str) -> Spelling:
        return self._alone.get(term) or self.spell_ahead([term])[0]

    def spell_ahead(self, terms: Sequence[str]) -> list[Spelling]:
        """Many are quicker together. They are remembered for `spell_alone`."""
        if len(self._alone) > _MOST_REMEMBERED:
            self._alone.clear()
        drafts = [self._by_parts(term, self.word) for term in terms]
        if running := [draft for draft in drafts if draft.is_running_text]:
            self._as_running_text(running)
        spellings = list(map(self.finished, drafts))
        self._alone.update(zip(terms, spellings, strict=True))
        return spellings

    def spell(self, term: str, canonical: Callable[[str], str]) -> Parts:
        """Spell a folded term. `canonical` answers for its loanwords and unlisted words, with what was learned."""
        if (draft := self._by_parts(term, canonical)).is_running_text:
            self._as_running_text([draft])
        return draft

    def finished(self, draft: Parts) -> Spelling:
        by_words = "".join(map(self._stem, draft.written))
        key = by_words if by_words.isascii() else match_key(by_words, variant_kanji())
        key = key if "case" in self.words.kept else case_key(key)
        return Spelling("".join(draft.written), by_words, key, draft.pieces, draft.steps)

    def _by_parts(self, term: str, canonical: Callable[[str], str]) -> Parts:
        steps: list[Step] = []
        if (mended := self._mender.term(term)) != term and self.allows(term, mended):
            steps.append(Step(term, mended, "mending"))
            term = mended
        if (address := with_blocks_in_digits(term)) != term and "numbers" not in self.words.kept:
            steps.append(Step(term, address, "number"))
            term = address
        pieces = self._cutter.pieces(term)
        if len(pieces) == 1 and (not is_quantity(term) or term in IN_KANA):
            if (word := self.word(term)) != term:
                steps.append(Step(term, word, self._kind_of_word(term)))
            return Parts(pieces, [word], steps, is_running_text=False)
        if len(pieces) > 2 and not self.scope.fold_names and is_katakana(term) and self._names_a_body(pieces):
            return Parts(pieces, pieces, steps, is_running_text=False)  # ソニー・コンピュータエンタテインメント
        parts = [self._part(pieces, at, canonical) for at in range(len(pieces))]
        steps += [Step(old, new, "part") for old, new in zip(pieces, parts, strict=True) if old != new]
        may_change = (not is_katakana(part) and (has_numeral(part) or self.words.offer(part).options) for part in parts)
        return Parts(pieces, parts, steps, any(may_change))

    def _names_a_body(self, pieces: list[str]) -> bool:
        """A name among ordinary words is mostly a company's. The transcriptions of a person's name are variants."""
        entries = filter(None, map(self.dictionary.entry, filter(is_katakana, pieces)))
        words = sum(not entry.is_name for entry in entries)
        return any(map(self.is_brand, pieces)) or (words > 1 and any(map(self.is_someone, pieces)))

    def _part(self, pieces: list[str], at: int, canonical: Callable[[str], str]) -> str:
        piece = pieces[at]
        entry = self.dictionary.entry(piece)
        if (entry and not is_katakana(piece)) or len(pieces) == 1 or not has_japanese(piece) or has_numeral(piece):
            return piece
        better = canonical(piece)
        if better == piece or not self._cutter.is_cut_surely(pieces, at):
            return piece
        # A short loanword may be a name here: マリーン朝 is no マリン朝.
        is_same = len({large_kana(as_b_sounds(word)).rstrip("ー") for word in (piece, better)}) == 1
        is_sure = not entry or (len(piece) >= MIN_LOOSE_KATAKANA and not (entry.is_name or entry.is_open))
        return better if is_same or is_sure else piece

    def _as_running_text(self, drafts: list[Parts]) -> None:
        """A compound is its parts, so they go through the same pass as a sentence does."""
        if len(self._table) > _MOST_ROWS:
            self._table = Table(self.words)
        results = rewrite(Batch([draft.written for draft in drafts], self._table, self.words), 0).documents()
        for draft, result in zip(drafts, results, strict=True):
            parts, draft.written = draft.written, with_phrases(result.normalized, result.phrases)
            changes = [(old, new) for old, new in zip(parts, result.normalized, strict=True) if old != new]
            changes += [("".join(parts[each.start : each.end]), each.canonical) for each in result.phrases]
            for old, new in changes:
                draft.steps.append(Step(old, new, "number" if numbers_in(new) else self._kind_of_word(old)))

    def _stem(self, word: str) -> str:
        entry = self.dictionary.entry(word)
        return entry.stem if entry and entry.stem else word

    def _kind_of_word(self, word: str) -> StepKind:
        if self.analyzer.user_headword(word):
            return "user_dictionary"
        entry = self.dictionary.entry(word)
        return "number" if standard_counter(word) else "review" if entry and entry.is_reviewed else "dictionary"
