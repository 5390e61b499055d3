"""Which spelling a learned group takes. Only the rules, which are laid over it later, outrank this."""

from collections.abc import Callable, Iterable

from nvcore.dictionary.joyo import brings_in_kanji
from nvcore.dictionary.tables import variant_kanji
from nvcore.spelling.speller import Speller
from nvcore.text.keys import loses_long_vowel, lowers_a_capital, spelling_key
from nvcore.text.scripts import has_kanji, is_hiragana, is_katakana, is_subsequence, kanji_of

# A group moves only to a clear leader, and a leader has to lose as clearly, so that no group flaps.
CLEAR_LEAD, FEWEST_SIGHTINGS = 3, 10
_LOWEST_TELLING_LEVEL = 15  # below it, a count is a few chance occurrences
_FAR_COMMONER = 12  # in levels, so 16 times
_SHORTEST_COUNTED_KANA = 3  # the count of ちっ is that of pieces of other words


class Choice:
    def __init__(self, speller: Speller) -> None:
        self._speller, self._entry = speller, speller.dictionary.entry

    def __call__(self, incumbent: str, rivals: Iterable[str], count: Callable[[str], int]) -> str:
        """A built-in word; then what the style asks for; then the clearly commonest; then the most standard."""
        spellings = [incumbent, *(rival for rival in rivals if self.may_become(incumbent, rival))]
        in_style = [each for each in spellings if all(self.may_become(other, each) for other in spellings)]
        first, *others = list(filter(self._speller.is_builtin, spellings)) or in_style or spellings
        leader = max(others, key=count, default=first)
        if count(leader) >= max(FEWEST_SIGHTINGS, CLEAR_LEAD * count(first)):
            return leader
        if count(first) >= FEWEST_SIGHTINGS:
            return first
        return min([first, *others], key=self._rank)

    def may_become(self, spelling: str, other: str) -> bool:
        """Whether the style allows it, however the stream's counts fall."""
        if spelling != other and is_katakana(other) and self._speller.spell_alone(other).by_words == spelling:
            return False  # a compound of loanwords is spelled as they are on their own: コンピューターシステム
        if has_kanji(spelling + other) and self._has_other_kanji(spelling, other):
            return False
        return not (
            lowers_a_capital(spelling, other) or loses_long_vowel(spelling, other) or brings_in_kanji(spelling, other)
        )

    def _has_other_kanji(self, spelling: str, other: str) -> bool:
        """Kana may stand for a kanji. Another kanji may bring another sense (叛意, 反意), and another shape a name."""
        is_name = any(entry and entry.is_name for entry in map(self._entry, (spelling, other)))
        shapes = {} if is_name and not self._speller.scope.fold_names else variant_kanji()
        few, many = sorted((spelling_key(spelling, shapes), spelling_key(other, shapes)), key=_kanji_count)
        if not is_subsequence(kanji_of(few), kanji_of(many)):
            return True
        return _kanji_count(few) < _kanji_count(many) and len(few) - _kanji_count(few) <= len(many) - _kanji_count(many)

    def _rank(self, term: str) -> tuple[int, ...]:
        """Lower is more standard. Among equals the first seen stays, so that keys change as little as they can."""
        entry, pieces = self._entry(term), self._speller.spell_alone(term).pieces
        return (
            -sum(map(str.isupper, term)),
            term != term.translate(variant_kanji()),
            term.count("御"),
            -self._level(term),
            entry.rare_kanji if entry and not entry.is_name else 0,
            sum(map(self._is_outranked, pieces)),
            self._dot_rank(term),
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
        own, theirs = map(self._speller.dictionary.level, (piece, better))
        return theirs - own >= _FAR_COMMONER and piece.rstrip("ー") != better.rstrip("ー")

    def _dot_rank(self, term: str) -> int:
        """Names keep the dots between their parts (ファン・ゴッホ), and other compounds drop them."""
        dots = term.count("・")
        is_name = dots and any(part.is_name for part in self._speller.analyzer.analyze(term))
        return -dots if is_name else dots


def _kanji_count(term: str) -> int:
    return len(kanji_of(term))
