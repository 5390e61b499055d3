"""A text's terms: its words, with each run of nouns and numbers as one.

They are cut from the normalized text and from nothing else, so two spellings of one text have the same terms.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

from nvcore.dictionary.builtin import Dictionary, builtin_dictionary
from nvcore.dictionary.roles import RUNS, role_of_unlisted
from nvcore.spelling.cutting import Cutter
from nvcore.text.folding import fold
from nvcore.text.sudachi import Analyzer, analyzer_with
from nvcore.text.terms import MAX_TERM_LENGTH


class Cut(NamedTuple):
    """Small, so that a result can carry it and cut its terms only if they are asked for."""

    is_text: bool = False
    phrases: bool = True
    user_dictionary: Path | None = None

    def terms(self, parts: list[str]) -> list[str]:
        """`parts` are the normalized tokens, with phrases in place."""
        if not self.phrases:
            return parts
        cutter = _cutter(self.user_dictionary)
        return cutter.of_text("".join(parts)) if self.is_text else cutter.of_tokens(parts)


class _TermCutter:
    def __init__(self, dictionary: Dictionary, analyzer: Analyzer) -> None:
        self._dictionary, self._analyzer = dictionary, analyzer
        self._is_listed = Cutter(dictionary, analyzer).is_listed
        self._role = lru_cache(maxsize=1 << 16)(self._find_role)

    def of_text(self, text: str) -> list[str]:
        return self._with_runs(self._analyzer.split(text))

    def of_tokens(self, tokens: Sequence[str]) -> list[str]:
        """Two things that only the user's tokenizer knows are kept: its own words, and the gap between Latin ones."""
        terms: list[str] = []
        gaps = [at for at, pair in enumerate(pairwise(tokens), 1) if _is_latin(pair[0][-1:] + pair[1][:1])]
        for start, end in pairwise([0, *gaps, len(tokens)]):
            text = "".join(tokens[start:end])
            cuts = set(accumulate(map(len, self.of_text(text)), initial=0))
            for token, stop in zip(tokens[start:end], accumulate(map(len, tokens[start:end])), strict=True):
                if not cuts.isdisjoint(inside := range(stop - len(token) + 1, stop)) and not self._is_listed(token):
                    cuts.difference_update(inside)
            terms += (text[first:last] for first, last in pairwise(sorted(cuts)))
        return terms

    def _find_role(self, word: str) -> str:
        word = fold(word[:MAX_TERM_LENGTH])
        entry = self._dictionary.entry(self._dictionary.canonical(word))
        return entry.role if entry else role_of_unlisted(word)

    def _with_runs(self, words: list[str]) -> list[str]:
        terms: list[str] = []
        position = 0
        for run in RUNS.finditer("".join(map(self._role, words))):
            terms += (*words[position : run.start()], "".join(words[run.start() : run.end()]))
            position = run.end()
        return [*terms, *words[position:]]


def _is_latin(pair: str) -> bool:
    return len(pair) == 2 and pair.isascii() and pair.isalpha()


@cache
def _cutter(user_dictionary: Path | None) -> _TermCutter:
    return _TermCutter(builtin_dictionary(), analyzer_with(user_dictionary))
