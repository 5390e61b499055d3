"""Reads a word in its sentence."""

from collections.abc import Sequence
from functools import lru_cache

from nvcore.text import numerals
from nvcore.text.sudachi import Morpheme
from nvcore.vocabulary.speller import Speller

END = "\n"  # stands between the documents of a batch, and ends a sentence as it does in text
REACH = 3  # no decision on a word looks at more tokens than this on either side
_AROUND_A_NUMBER = 8


class Reader:
    def __init__(self, speller: Speller) -> None:
        self._speller = speller
        self._morpheme = lru_cache(maxsize=1 << 16)(self._analyze)

    def morpheme(self, tokens: Sequence[str], at: int, word: str) -> Morpheme | None:
        """What Sudachi takes the word for, if it too cuts it out there."""
        before, after = around(tokens, at, at + 1, 2)
        return self._morpheme(before, word, after)

    def partner(self, tokens: Sequence[str], at: int, word: str) -> str:
        """The usual spelling of the word that this one is here."""
        return word

    def spelling(self, tokens: Sequence[str], start: int, end: int, written: str, canonical: str) -> str | None:
        """How a span is spelled here, given its folded and its canonical form. None if it is a name."""
        if numerals.has_numeral(written) and "numbers" not in self._speller.scope.keep:
            before, after = map(self._speller.fold, around(tokens, start, end, _AROUND_A_NUMBER))
            return self._speller.quantities.in_sentence(before, written, canonical, after)
        return canonical

    def _analyze(self, before: str, word: str, after: str) -> Morpheme | None:
        return self._speller.analyzer.morpheme_between(before, word, after)


def around(tokens: Sequence[str], start: int, end: int, reach: int) -> tuple[str, str]:
    """The text on either side of a span, within its sentence."""
    before, after = "".join(tokens[max(start - reach, 0) : start]), "".join(tokens[end : end + reach])
    return before[-32:].rpartition(END)[2], after[:32].partition(END)[0]
