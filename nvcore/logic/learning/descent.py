"""The way down from a sentence's form to the meaning of one word, by Inverse-Lambda at each step."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nvcore.logic.calculus.inverse import Inverter
from nvcore.logic.calculus.terms import Term
from nvcore.logic.grammar.categories import BACKWARD, FORWARD, NP, Category, N, S, functor
from nvcore.logic.grammar.rules import fills
from nvcore.logic.parsing.chart import Chart, Item
from nvcore.logic.parsing.words import Word, is_optional

MAX_INFERRED_ARGUMENTS = 3


class Need(NamedTuple):
    """What a span has to be, and the known phrases beside it that make that so."""

    category: Category
    meaning: Term
    beside: tuple[Item, ...]


def descend(
    chart: Chart,
    words: Sequence[Word],
    form: Term,
    hole: tuple[int, int],
    categories: Sequence[Category] | None,
    inverter: Inverter,
) -> Iterator[Need]:
    """Each entry for the words at `hole` that would derive the form. Without `categories`, they are inferred."""
    first, last = hole
    needs: dict[tuple[int, int], dict[tuple[Category, Term], Need]] = {(0, len(words)): {(S, form): Need(S, form, ())}}
    spans = [(start, end) for start in range(first + 1) for end in range(last, len(words) + 1)]
    at_hole = {result for category in categories or () for result in category.results}

    def is_possible(category: Category, start: int, end: int) -> bool:
        """A span's category is what one of its words becomes; a word of unknown category can become anything."""
        if category in at_hole or (categories is None and len(category.results) <= MAX_INFERRED_ARGUMENTS + 1):
            return True
        return any(start <= a and b <= end for a, b in chart.sources.get(category, ()))

    for start, end in sorted(spans, key=lambda span: span[0] - span[1]):
        for need in list(needs.get((start, end), {}).values()):
            if start == first and all(is_optional(words, position) for position in range(last, end)):
                yield from (need._replace(category=c) for c in categories or [need.category] if fills(c, need.category))
            sides = [((start, middle), (middle, end), BACKWARD) for middle in range(start + 1, first + 1)]
            sides += [((middle, end), (start, middle), FORWARD) for middle in range(last, end)]
            for known_span, rest, slash in sides:
                for items in chart.cells[known_span].values():
                    for known in items:
                        for category, is_function in _categories(need.category, known.category, slash):
                            inverter.steps -= 1
                            if inverter.steps < 0:
                                return
                            if not is_possible(category, *rest) and not (category is NP and is_possible(N, *rest)):
                                continue
                            invert = inverter.left if is_function else inverter.right
                            for meaning in invert(need.meaning, known.meaning):
                                found = Need(category, meaning, (*need.beside, known))
                                needs.setdefault(rest, {}).setdefault((category, meaning), found)


def _categories(parent: Category, known: Category, slash: str) -> Iterator[tuple[Category, bool]]:
    """What the other child can be, and whether it is then the function. `slash` points from it to the known one."""
    if known.slash not in ("", slash) and fills(known.result, parent):
        yield known.argument, False
    for result in (NP, N) if parent is NP else (parent,):
        for argument in (NP, N) if known is N else (known,):
            yield functor(result, slash, argument), True
