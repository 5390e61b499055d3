"""How often people write a spelling."""

import re
from collections import Counter

from nvcore.dictionary.tables import Usage, juman
from nvcore.text.scripts import KANJI, has_kanji, is_katakana, kanji_of
from nvcore.text.sudachi import Analyzer

MUCH_RARER = 8
_UNSEEN = 5.0  # the level that we assume below wordfreq's floor of 10
_REPRESENTATIVE = 22.0  # and for one that JUMAN's editors chose as the spelling of an everyday word
_EVERYDAY_LEVEL = 33
_SHORTEST_KATAKANA_PART = 3
_DOUBLED_KANJI = re.compile(f"([{KANJI}])\\1")


class Frequencies:
    """The table's counts, and estimates for the compounds that it lacks."""

    def __init__(self, usage: Usage, analyzer: Analyzer) -> None:
        self._zipf = usage.zipf
        self._representatives = {word.partition("/")[0] for words in juman().values() for word in words}
        self._analyzer = analyzer
        self._known: dict[str, float] = {}
        common = (word for word, level in usage.zipf.items() if level >= _EVERYDAY_LEVEL)
        self._everyday_kanji = {kanji for kanji, words in Counter(kanji_of("".join(common))).items() if words > 2}

    def has_everyday_kanji(self, spelling: str) -> bool:
        """Whether each of its kanji is in several common words."""
        return self._everyday_kanji.issuperset(kanji_of(spelling))

    def count_rare_kanji(self, spelling: str) -> int:
        return sum(kanji not in self._everyday_kanji for kanji in kanji_of(spelling))

    def __call__(self, spelling: str) -> float:
        """Occurrences in a billion words."""
        if (frequency := self._known.get(spelling)) is None:
            frequency = self._known[spelling] = 10 ** (self._level(spelling) / 10)
        return frequency

    def _level(self, spelling: str) -> float:
        if spelling in self._zipf:
            return self._zipf[spelling]
        if "々" in spelling:
            return max(self._zipf.get(re.sub("(.)々", r"\1\1", spelling), 0), 2 * _UNSEEN) + 1
        if _DOUBLED_KANJI.search(spelling):
            return _UNSEEN
        floor = _REPRESENTATIVE if spelling in self._representatives else _UNSEEN
        level = max([floor, *map(self._compound_level, self._cuts(spelling))])
        return min(level, _UNSEEN) if "御" in spelling else level  # as a prefix it is written お or ご

    def _cuts(self, spelling: str) -> list[list[str]]:
        cuts = []
        if is_katakana(spelling):
            ends = range(_SHORTEST_KATAKANA_PART, len(spelling) - _SHORTEST_KATAKANA_PART + 1)
            cuts = [[spelling[:end], spelling[end:]] for end in ends]
        elif not has_kanji(spelling):
            return []
        # Only the dictionary's own parts count: cut anywhere, 石こ would be as common as 石 and こ.
        return [*cuts, self._analyzer.parts(spelling)]

    def _compound_level(self, parts: list[str]) -> float:
        levels = [self._zipf.get(part, 0) for part in parts]
        return 0.7 * min(levels) + 0.1 * sum(levels) / len(levels) - 8 if len(parts) > 1 else 0
