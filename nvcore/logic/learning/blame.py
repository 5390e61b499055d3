"""Why a pair could not be derived."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from nvcore.logic.calculus.notation import show, show_name
from nvcore.logic.calculus.terms import constants
from nvcore.logic.grammar.lexicon import Example, Lexicon, phrase_key
from nvcore.logic.learning.vetoes import is_noun
from nvcore.logic.parsing.chart import Chart, Leaf, uncovered
from nvcore.logic.parsing.words import Kind, Word


class Blocked(NamedTuple):
    example: Example
    words: tuple[str, ...]  # those without a usable meaning
    reason: str


def blocked_by(example: Example, unknown: Iterable[str]) -> Blocked:
    words = tuple(dict.fromkeys(unknown))
    reason = f"no meaning for {', '.join(words)}" if words else "its words are known, but do not make this form"
    return Blocked(example, words, reason)


def blame(example: Example, words: Sequence[Word], leaves: Sequence[Leaf], chart: Chart, lexicon: Lexicon) -> Blocked:
    """A noun can borrow its meaning, so it is to blame only where there is no noun to borrow from."""
    unknown = uncovered(len(words), leaves)
    has_donor = any(entry.names and not entry.meaning.children for entry in lexicon)
    others = [words[n] for n in unknown if not (has_donor and is_noun(words, n, lexicon))]
    if others := [word for word in others if has_donor and word.kind is Kind.FUNCTION] or others:
        return blocked_by(example, [word.text for word in others])
    given = {name for leaf in leaves for name in leaf.entry.names}
    missing = dict.fromkeys(show_name(part.name) for part in constants(example.form) if part.name not in given)
    if missing:
        detail = f"no word brings {', '.join(missing)} into the form"
    elif unknown:
        detail = f"the form has no place for {', '.join(dict.fromkeys(words[n].text for n in unknown))}"
    elif chart.readings:
        detail = f"the words give {show(chart.readings[0].meaning)}"
    else:
        detail = "nothing joins " + " + ".join(
            f"[{phrase_key(example.tokens[a:b])}]" for a, b in _pieces(chart, len(words))
        )
    return Blocked(example, (), f"a construction is missing: {detail}")


def _pieces(chart: Chart, length: int) -> list[tuple[int, int]]:
    """The fewest phrases that cover the sentence."""
    best: list[list[tuple[int, int]]] = [[]]
    for end in range(1, length + 1):
        starts = [start for start in range(end) if chart.cells[start, end] or start == end - 1]
        best.append(min(([*best[start], (start, end)] for start in reversed(starts)), key=len))
    return best[-1]
