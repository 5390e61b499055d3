"""Pruning for a parse whose form is known, as it is in training."""

from collections import Counter
from collections.abc import Sequence

from nvcore.logic.calculus.terms import MAX_SIZE, Term, constants
from nvcore.logic.grammar.links import LinkFeatures
from nvcore.logic.parsing.chart import Leaf

_BITS = MAX_SIZE.bit_length() + 2


class FormGoal:
    """Admits a meaning whose links are all in the form, and whose constants leave the rest of the sentence able
    to supply exactly what is missing.

    A mark packs the count of each of the form's constants into one integer, so that one subtraction compares
    them all: a field's top bit, its guard, survives only if the count is in bounds.
    """

    def __init__(self, form: Term, leaves: Sequence[Leaf], features: LinkFeatures, free: str) -> None:
        """`free` is a constant that a rule can bring in, so that no word has to."""
        self._features = features
        self._links = set(features.of(form))
        self._wanted = Counter(constant.name for constant in constants(form))
        self._unit = {name: 1 << (_BITS * place) for place, name in enumerate(self._wanted)}
        self._free = free
        self._guards = sum(self._unit.values()) << (_BITS - 1)
        self._marks: dict[str, int | None] = {}
        self._bounds: dict[tuple[int, int], tuple[int, int, int]] = {}
        self._supply: dict[str, dict[tuple[int, int], int]] = {name: {} for name in self._wanted}
        self.leaves = [leaf for leaf in leaves if all(name in self._wanted for name in leaf.entry.names)]
        for leaf in self.leaves:
            for name, count in Counter(constant.name for constant in constants(leaf.entry.meaning)).items():
                spans = self._supply[name]
                spans[leaf.start, leaf.end] = max(count, spans.get((leaf.start, leaf.end), 0))

    def mark(self, meaning: Term) -> int | None:
        if meaning.key not in self._marks:
            mark = None
            if self._links.issuperset(self._features.of(meaning)):
                units = [self._unit.get(constant.name, 0) for constant in constants(meaning)]
                mark = sum(units) if all(units) else None
            self._marks[meaning.key] = mark
        return self._marks[meaning.key]

    def bounds(self, start: int, end: int) -> tuple[int, int, int]:
        """`least`, `most` and `guards`: a mark fits the span if `(mark + least) & (most - mark)` keeps every guard."""
        if (start, end) not in self._bounds:
            least = most = self._guards
            for name, wanted in self._wanted.items():
                outside = sum(count for (a, b), count in self._supply[name].items() if b <= start or a >= end)
                most += wanted * self._unit[name]
                if name != self._free:
                    least -= max(wanted - outside, 0) * self._unit[name]
            self._bounds[start, end] = (least, most, self._guards)
        return self._bounds[start, end]
