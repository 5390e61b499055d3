"""Which spelling of a learned group is the most standard, and so its canonical form."""

from nvcore.pairs.compounds import Speller
from nvcore.text.numerals import is_counted_number
from nvcore.text.scripts import LATIN_RUN, has_kanji, is_hiragana, is_katakana, kanji_of
from nvcore.vocabulary.tables import variant_kanji

_LOWEST_TELLING_LEVEL = 15  # below it, a count is a few chance occurrences
_FAR_COMMONER = 12  # in levels, so 16 times
_SHORTEST_COUNTED_KANA = 3  # the count of ちっ is that of pieces of other words


class Ranking:
    def __init__(self, speller: Speller) -> None:
        self._speller, self._entry = speller, speller.vocabulary.entry

    def __call__(self, term: str) -> tuple[int, ...]:
        """Lower is more standard. Among equals the first seen stays, so that keys change as little as they can."""
        entry, pieces = self._entry(term), self._speller.spell_alone(term).pieces
        return (
            not (self._speller.is_builtin(term) or is_counted_number(term)),
            term != term.translate(variant_kanji()),
            term.count("御"),
            -self._level(term),
            entry.rare_kanji if entry and not entry.is_name else 0,
            sum(map(self._is_outranked, pieces)),
            self._dot_rank(term),
            sum(map(self._case_rank, LATIN_RUN.findall(term))),
            any(is_katakana(piece) and not self._entry(piece) for piece in pieces),  # likely a typo
        )

    def _level(self, word: str) -> int:
        entry = self._entry(word)
        if not entry or (len(word) < _SHORTEST_COUNTED_KANA and is_hiragana(word)):
            return 0
        return entry.level if entry.level >= _LOWEST_TELLING_LEVEL else 0

    def _is_outranked(self, piece: str) -> bool:
        """Whether a part is better with other kanji (き損), or far better in kana: 瓦斯, but not 林檎."""
        better = self._speller.word(piece)
        if better == piece:
            return False
        if has_kanji(better):
            return kanji_of(better) != kanji_of(piece)
        own, theirs = (entry.level if entry else 0 for entry in map(self._entry, (piece, better)))
        return theirs - own >= _FAR_COMMONER and piece.rstrip("ー") != better.rstrip("ー")

    def _dot_rank(self, term: str) -> int:
        """Names keep the dots between their parts (ファン・ゴッホ), and other compounds drop them."""
        dots = term.count("・")
        is_name = dots and any(part.is_name for part in self._speller.analyzer.analyze(term))
        return -dots if is_name else dots

    def _case_rank(self, word: str) -> int:
        """GitHub, then Debian, then option, then Option, then OPTion. Apple or an unknown word ties with itself."""
        entry = self._entry(word.title())
        is_name = bool(entry and (entry.is_name or self._is_brand(word.title())))
        if word[1:] != word[1:].lower():
            return 0 if is_name and not word.isupper() else 4 if entry else 2
        return 2 if word.islower() or not entry else 1 if is_name else 3

    def _is_brand(self, word: str) -> bool:
        """Windows is an English word too, but the Japanese dictionary knows it only as a name."""
        return {morpheme.is_name for morpheme in self._speller.analyzer.lookup(word)} == {True}
