"""The words of a normalized document, each with its key."""

from collections.abc import Sequence
from itertools import accumulate

from nvcore.normalized import Phrase, Word, with_phrases
from nvcore.text.sudachi import Analyzer
from nvcore.words.edits import OffsetMap, find_edits
from nvcore.words.tags import universal_tag


class Keyer:
    """Finds words and their keys, at one version of a lexicon. Threads may share it."""

    def __init__(self, analyzer: Analyzer) -> None:
        self._analyzer = analyzer

    def tokenize(self, text: str) -> list[str]:
        return self._analyzer.split(text)

    def words(self, tokens: Sequence[str], normalized: Sequence[str], phrases: Sequence[Phrase]) -> list[Word]:
        offsets = OffsetMap(find_edits(tokens, normalized, phrases))
        morphemes = self._analyzer.analyze("".join(with_phrases(normalized, phrases)))
        return [
            Word(*offsets.span(end - len(morpheme.surface), end), morpheme.normalized.lower(), tag)
            for morpheme, end in zip(morphemes, accumulate(len(each.surface) for each in morphemes), strict=True)
            if morpheme.surface and (tag := universal_tag(morpheme.pos))
        ]
