"""Decides which numerals are quantities, and so may be written another way."""

from collections.abc import Sequence
from itertools import accumulate

from nvcore.text import numerals
from nvcore.text.sudachi import Analyzer
from nvcore.vocabulary.builtin import Vocabulary


class Quantities:
    def __init__(self, vocabulary: Vocabulary, analyzer: Analyzer, folding: int) -> None:
        self._vocabulary, self._analyzer, self._folding = vocabulary, analyzer, folding

    def standardize(self, pieces: Sequence[str]) -> str:
        """A term's words, joined, with the numbers in standard form that are quantities in any sentence."""
        text = "".join(pieces)
        if not numerals.has_numeral(text) and not text.startswith(("数", "何", "幾")):
            return text
        ends = list(accumulate(map(len, pieces)))
        words = [
            (end - len(piece), end)
            for piece, end in zip(pieces, ends, strict=True)
            if numerals.has_numeral(piece) and not piece.isascii() and not numerals.is_counted_number(piece)
            if not numerals.is_counter(piece)
        ]
        return numerals.standardize_numbers(
            text,
            is_free=lambda start, end: not any(start < last and first < end for first, last in words),
            is_boundary=lambda at: at in ends or text.endswith("丁目", 0, at),
        )

    def depends_on_sentence(self, term: str) -> bool:
        """Whether a term that `standardize` leaves alone is a quantity in some sentences."""
        return False

    def in_sentence(self, before: str, written: str, standard: str, after: str) -> str:
        """How a folded term that holds a numeral is written between this text. `standard` is its canonical form."""
        return standard
