"""What the release's dictionaries offer each single word, before anything is learned."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from nvcore.context.model import ContextModel, shipped_context_model
from nvcore.dictionary.builtin import Dictionary, Option, builtin_dictionary
from nvcore.dictionary.tables import variant_kanji
from nvcore.lookup.joining import NO_PHRASES, Span
from nvcore.lookup.roles import is_quantity
from nvcore.lookup.table import Certainty, Offer
from nvcore.numbers import counters, quantities
from nvcore.text.folding import fold
from nvcore.text.keys import loses_long_vowel
from nvcore.text.kinds import kinds_between
from nvcore.text.positions import Where
from nvcore.text.scripts import kanji_of
from nvcore.text.sudachi import Analyzer, core_analyzer

_COMMON_LEVEL = 30


class Scope(NamedTuple):
    """What may be rewritten."""

    fold_case: bool = True
    fold_names: bool = False
    keep: tuple[str, ...] = ()


class Words:
    phrasebook, phrase_flags = None, NO_PHRASES.flags
    joins_tokens = True

    def __init__(
        self, dictionary: Dictionary, analyzer: Analyzer, scope: Scope, model: ContextModel | None = None
    ) -> None:
        self.dictionary, self.analyzer, self.scope, self._model = dictionary, analyzer, scope, model
        self.kept = {*scope.keep, *([] if scope.fold_case else ["case"])}
        self.fold: Callable[[str], str] = str if "width" in self.kept else fold
        self.holds_names = not scope.fold_names
        self.listed_words = lru_cache(maxsize=1 << 15)(self._listed_words)

    @property
    def model(self) -> ContextModel:
        return self._model or shipped_context_model()

    def standard(self, word: str) -> str:
        """What a folded word becomes unless its sentence speaks against it."""
        if headword := self.analyzer.user_headword(word):
            return headword
        better = counters.standard_counter(word) or self.dictionary.canonical(word)
        return better if better == word or self.allows(word, better) else word

    def allows(self, spelling: str, other: str) -> bool:
        """Whether the two differ in no kind of variation that the user keeps."""
        return not self.kept or self.kept.isdisjoint(kinds_between(spelling, other))

    def offer(self, term: str) -> Offer:
        word = self.fold(term)
        if is_quantity(word) and not self.analyzer.user_headword(word):
            return self._as_number(word)
        if self.offers_nothing(word):
            return Offer(word)
        entry = self.dictionary.entry(word)
        if (standard := self.standard(word)) != word:
            is_usual = entry and standard == entry.canonical and not (word.isascii() or self.scope.fold_names)
            # A name's bearer chooses its kanji, but not the rest of what the dictionary respells.
            is_name = entry and entry.is_name and kanji_of(word) == kanji_of(standard)
            is_common_loanword = entry and entry.level >= _COMMON_LEVEL and loses_long_vowel(standard, word)
            is_in_doubt = is_usual and not (is_name or is_common_loanword)
            is_regular = word.translate(variant_kanji()) == standard or loses_long_vowel(standard, word)
            doubt = Certainty.REGULAR if is_regular else Certainty.USUAL
            return Offer(word, (Option(standard),), doubt if is_in_doubt else Certainty.CERTAIN)
        if (counter := counters.standard_spelling(word)) != word and counters.is_counter(word):
            return Offer(word, (Option(counter, Where.NUMBER.value),) * self.allows(word, counter), Certainty.CERTAIN)
        if not (entry and entry.options) or self.analyzer.user_headword(word):
            return Offer(word)
        options = tuple(each for each in entry.options if self.allows(word, each.spelling))
        gains_kanji = any(len(kanji_of(each.spelling)) > len(kanji_of(word)) for each in options)
        return Offer(word, options, Certainty.GUESSED if gains_kanji else Certainty.LIKELY)

    def offers_nothing(self, word: str) -> bool:
        """For a folded word that holds no numeral."""
        if (entry := self.dictionary.entry(word)) and (entry.canonical or entry.options):
            return False
        return not (self.analyzer.has_user_words or counters.has_ka(word) or word in quantities.IN_KANA)

    def confirms_rule(self, tokens: list[str], at: int) -> bool:
        return False

    def _as_number(self, word: str) -> Offer:
        form = quantities.IN_KANA.get(word) or quantities.standard_form(word)
        if form in (None, word) or "numbers" in self.kept:
            return Offer(word)
        is_in_doubt = word in quantities.IN_KANA or quantities.may_be_a_word(word)
        return Offer(word, (Option(form or word),), Certainty.NUMBER if is_in_doubt else Certainty.CERTAIN)

    def _listed_words(self, tokens: tuple[str, ...]) -> Sequence[Span]:
        """The words of several tokens in a run of nouns. It is cut only where Sudachi would cut it: 水道/管."""
        words = list(map(fold, tokens))
        standards = list(map(self.standard, words))
        return self._spans_of_words(words) or (self._spans_of_words(standards) if standards != words else [])

    def _spans_of_words(self, words: list[str]) -> list[Span]:
        text, offsets = "".join(words), list(accumulate(map(len, words), initial=0))
        ends = (
            (at, start + len(word))
            for at, start in enumerate(offsets[:-2])
            for word in self.dictionary.prefixes(text[start:])
        )
        spans = [(at, offsets.index(end)) for at, end in ends if end in offsets[at + 2 :]]
        cuts = list(accumulate(map(len, self.analyzer.split(text)), initial=0)) if spans else []
        return [
            (start, end)
            for start, end in spans
            if (offsets[start], offsets[end]) in pairwise(cuts) or self._is_unknown_variant("".join(words[start:end]))
        ]

    def _is_unknown_variant(self, word: str) -> bool:
        """Sudachi has to cut a spelling that it lacks: 問合/せる, 申し込み/書."""
        return self.dictionary.canonical(word) != word and not self.analyzer.raw_entries(word)


def builtin_words() -> Words:
    return Words(builtin_dictionary(), core_analyzer(), Scope())
