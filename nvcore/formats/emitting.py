"""The fields that `--emit` adds to a document, and the columns that it adds to a table."""

from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import accumulate, groupby, pairwise
from typing import TYPE_CHECKING

from nvcore.normalized import Normalized, with_phrases

if TYPE_CHECKING:
    from nvcore.engine import Engine
    from nvcore.words.keys import Keyer, Scan

EMITTED_FIELDS = {"text": "normalized_text", "terms": "terms", "edits": "edits", "words": "words"}
_GAP = "\0gap"


def column_suffixes(emit: Collection[str]) -> list[str]:
    """What follows NAME in the names of the columns that a table gains."""
    return ["_normalized", "_key"] if "words" in emit else ["_normalized"]


class Emitter:
    """Call it before the lexicon moves on, so that the keys are of the answer's version."""

    def __init__(self, engine: "Engine", names: Collection[str] = (), scan: "Scan | None" = None) -> None:
        self.engine, self.names, self._scan = engine, names, scan

    def tokenize(self, text: str) -> tuple[list[str], list[tuple[int, int]]]:
        """As the engine does. For keys the tokens remember their analysis, which spares a second one."""
        if "words" not in self.names:
            return self.engine.tokenize(text)
        tokens = self._keyer.tokenize(text)
        return tokens, list(pairwise(accumulate(map(len, tokens), initial=0)))

    def add(self, documents: Sequence[tuple[list[str], Sequence[int], bool, Normalized]]) -> None:
        """Each document is its tokens, its separators, whether it came as text, and the result to add to."""
        if "words" in self.names:
            sources = [_with(tokens, separators, "") for tokens, separators, _, _ in documents]
            for document, words in zip(documents, self._keyer.words(sources, self._scan), strict=True):
                document[-1].words = words
        if any(name != "words" for name in self.names):
            for document in documents:
                self._add_to(*document)

    def _add_to(self, tokens: list[str], separators: Sequence[int], is_text: bool, result: Normalized) -> None:
        """`separators` are the places where the user's tokenizer left a gap. There the text has a space."""
        normalized = _with(result.normalized, separators, " ")
        tokens = _with(tokens, separators, "")
        if "text" in self.names:
            result.normalized_text = "".join(with_phrases(normalized, result.phrases))
        if "terms" in self.names:
            parts = with_phrases(_with(normalized, separators, _GAP), result.phrases)
            pieces = [list(piece) for is_gap, piece in groupby(parts, lambda part: part is _GAP) if not is_gap]
            result.terms = [term for piece in pieces for term in self.engine.cut(is_text).terms(piece)]
        if "edits" in self.names:
            from nvcore.words.edits import find_edits

            result.edits = find_edits(tokens, normalized, result.phrases)

    def cells(self, documents: Sequence[list[str]], results: Sequence[Normalized]) -> list[tuple[str, ...]]:
        """For each document, one for each of the `column_suffixes`."""
        columns = [["".join(with_phrases(result.normalized, result.phrases)) for result in results]]
        if "words" in self.names:
            from nvcore.words.joining import joined_keys

            columns.append(joined_keys(map("".join, documents), self._keyer))
        return list(zip(*columns, strict=True))

    @cached_property
    def _keyer(self) -> "Keyer":
        from nvcore.words.keys import Keyer  # not at the top, so that `--help` does not wait for Sudachi

        return Keyer(self.engine)


def _with(tokens: list[str], places: Sequence[int], token: str) -> list[str]:
    tokens = list(tokens) if places else tokens
    for place in places:
        tokens[place] = token
    return tokens
