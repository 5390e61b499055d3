"""A CKY chart keyed by span, category and meaning, with a beam, and inside-outside over what it keeps."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import NamedTuple, Protocol

from nvcore.errors import InputError
from nvcore.logic.calculus.terms import IDENTITY, Application, Lambda, Term, subterms
from nvcore.logic.grammar.categories import SKIP, Category, S
from nvcore.logic.grammar.lexicon import Entry, Spans
from nvcore.logic.grammar.links import LinkFeatures
from nvcore.logic.grammar.rules import CombinatoryRule, Grammar

MAX_TOKENS = 80
MAX_WORK = 2_000_000  # pairs of neighbours considered in one chart
REDUCTION_WORK = 10  # reducing a pair counts as this many, and more for a big result


class TooComplex(InputError):
    """A sentence is past the limit on its length or on the size of its chart."""


@dataclass(frozen=True, eq=False, slots=True)
class Leaf:
    """An entry at a place in a sentence. Its score is `weight` plus the weights of its features."""

    start: int
    end: int
    entry: Entry
    weight: float
    features: tuple[str, ...] = ()


class Edge(NamedTuple):
    """One way to make an item: a rule over two items, or a leaf before the words that are skipped after it."""

    inside: float
    best: float
    source: Leaf | CombinatoryRule
    children: tuple["Item", ...]


class Item:
    __slots__ = ("best", "category", "edges", "inside", "mark", "meaning", "rank")

    def __init__(self, category: Category, meaning: Term, mark: int = 0) -> None:
        self.category, self.meaning, self.mark = category, meaning, mark
        self.edges: list[Edge] = []
        self.inside = self.best = self.rank = 0.0

    def close(self, form_score: float = 0.0) -> "Item":
        edges = self.edges
        if len(edges) == 1:
            self.inside, self.best = edges[0].inside, edges[0].best
        else:
            self.inside, self.best = log_sum([edge.inside for edge in edges]), max([edge.best for edge in edges])
        self.rank = self.inside + form_score
        return self

    @property
    def best_edge(self) -> Edge:
        return max(self.edges, key=itemgetter(1))


class Goal(Protocol):
    """Keeps out of the chart whatever cannot lead to one form. Marks add up as meanings combine."""

    def mark(self, meaning: Term) -> int | None: ...
    def bounds(self, start: int, end: int) -> tuple[int, int, int]: ...


class Beam(NamedTuple):
    width: int
    margin: float  # how far behind the best of its span an item may score


STRICT_BEAM, RELAXED_BEAM = Beam(150, 40.0), Beam(40, 12.0)

Cell = dict[Category, list[Item]]
_Candidate = tuple[float, float, Leaf | CombinatoryRule, tuple[Item, ...]]


def uncovered(length: int, leaves: Iterable[Leaf]) -> list[int]:
    covered = {position for leaf in leaves for position in range(leaf.start, leaf.end)}
    return [position for position in range(length) if position not in covered]


def log_sum(scores: Sequence[float]) -> float:
    top = max(scores)
    return top + math.log(sum([math.exp(score - top) for score in scores]))


def check_length(tokens: Sequence[str]) -> None:
    if len(tokens) > MAX_TOKENS:
        raise TooComplex(f"the sentence has {len(tokens)} tokens, and the limit is {MAX_TOKENS}")


class Parser:
    def __init__(self, grammar: Grammar, weights: Mapping[str, float], beam: Beam | None = None) -> None:
        self.grammar, self.weights = grammar, weights
        self.beam = beam or (RELAXED_BEAM if grammar.relaxed else STRICT_BEAM)
        self.links = LinkFeatures(frozenset(weights))

    def score(self, features: Iterable[str]) -> float:
        weight = self.weights.get
        return sum([weight(feature, 0.0) for feature in features])

    def parse(self, length: int, leaves: Iterable[Leaf], goal: Goal | None = None, spans: Spans = None) -> "Chart":
        return Chart(self, length, leaves, goal, spans)


class Chart:
    """`readings` holds one item for each form of the whole sentence, the likeliest first."""

    def __init__(self, parser: Parser, length: int, leaves: Iterable[Leaf], goal: Goal | None, spans: Spans) -> None:
        self._parser, self._goal = parser, goal
        self._work = 0
        self._items: list[Item] = []  # children before parents
        self._form_scores: dict[str, float] = {}
        self._leaves: list[list[tuple[float, Leaf]]] = [[] for _ in range(length)]
        self._gaps: dict[tuple[int, int], Item] = {}
        self.cells: dict[tuple[int, int], Cell] = {}
        self.sources: dict[Category, set[tuple[int, int]]] = defaultdict(set)  # the words that can become each
        self._place(leaves, length)
        for width in range(1, length + 1):
            for start in range(length - width + 1):
                if spans is None or (start, start + width) in spans:
                    self._fill(start, start + width)
                else:
                    self.cells[start, start + width] = {}
        self.readings = self._read(length)

    def _place(self, leaves: Iterable[Leaf], length: int) -> None:
        skips: dict[int, tuple[float, Leaf]] = {}
        for leaf in leaves:
            scored = (leaf.weight + self._parser.score(leaf.features), leaf)
            if leaf.entry.category is not SKIP:
                self._leaves[leaf.start].append(scored)
                for result in leaf.entry.category.results:
                    self.sources[result].add((leaf.start, leaf.end))
            elif leaf.start not in skips or skips[leaf.start][0] < scored[0]:
                skips[leaf.start] = scored
        for start, (score, leaf) in sorted(skips.items(), reverse=True):
            for end in range(leaf.end, length + 1):
                if (rest := self._skipped(leaf.end, end)) is not None:
                    gap = self._gaps[start, end] = Item(SKIP, IDENTITY)
                    gap.edges.append(_edge(score, leaf, rest))
                    self._items.append(gap.close())

    def _skipped(self, start: int, end: int) -> tuple[Item, ...] | None:
        if start == end:
            return ()
        return (self._gaps[start, end],) if (start, end) in self._gaps else None

    def _candidates(self, start: int, end: int) -> list[_Candidate]:
        candidates: list[_Candidate] = []
        for score, leaf in self._leaves[start]:
            if (gap := self._skipped(leaf.end, end)) is not None:
                candidates.append((score + (gap[0].inside if gap else 0.0), score, leaf, gap))
        rules_for, score_of = self._parser.grammar.rules, self._parser.score
        least, most, guards = self._goal.bounds(start, end) if self._goal else (0, 0, 0)
        for middle in range(start + 1, end):
            right_cell = self.cells[middle, end].items()
            for left_category, lefts in self.cells[start, middle].items():
                self._spend(len(right_cell))
                for right_category, rights in right_cell:
                    for rule in rules_for(left_category, right_category):
                        self._spend(len(lefts) * len(rights))
                        score = score_of(rule.features)
                        candidates += [
                            (score + left.rank + right.rank, score, rule, (left, right))
                            for left in lefts
                            for right in rights
                            if not guards
                            or (most - (mark := left.mark + right.mark)) & (mark + least) & guards == guards
                        ]
        candidates.sort(key=itemgetter(0), reverse=True)
        return candidates

    def _fill(self, start: int, end: int) -> None:
        """Meanings are costly, so candidates are reduced best first, and only until the beam is sure to be full."""
        width, margin = self._parser.beam
        items: dict[tuple[Category, str], Item] = {}
        least, most, guards = self._goal.bounds(start, end) if self._goal else (0, 0, 0)
        floor = -math.inf
        for estimate, score, source, children in self._candidates(start, end):
            if estimate < floor or len(items) >= 2 * width:
                break
            meaning: Term | None
            if isinstance(source, Leaf):
                category, meaning = source.entry.category, source.entry.meaning
            else:
                category = source.result
                meaning = self._parser.grammar.combine(source, children[0].meaning, children[1].meaning)
                self._spend(REDUCTION_WORK + (meaning.size if meaning else 20 * REDUCTION_WORK) // 2)
            if meaning is None:
                continue
            if (item := items.get((category, meaning.key))) is None:
                mark = self._goal.mark(meaning) if self._goal else 0
                if mark is None or (most - mark) & (mark + least) & guards != guards:
                    continue
                item = items[category, meaning.key] = Item(category, meaning, mark)
            item.edges.append(edge := _edge(score, source, children))
            floor = max(floor, edge.inside + self._form_score(meaning) - margin)
        closed = [item.close(self._form_score(item.meaning)) for item in items.values()]
        closed.sort(key=lambda item: -item.rank)
        cell = self.cells[start, end] = {}
        for item in closed[:width]:
            if item.rank >= floor:
                cell.setdefault(item.category, []).append(item)
                self._items.append(item)

    def _form_score(self, meaning: Term) -> float:
        if (score := self._form_scores.get(meaning.key)) is None:
            score = self._form_scores[meaning.key] = self._parser.score(self._parser.links.of(meaning))
        return score

    def _spend(self, work: int) -> None:
        self._work += work
        if self._work > MAX_WORK:
            raise TooComplex("the sentence can be put together in too many ways; split it")

    def _read(self, length: int) -> list[Item]:
        parser = self._parser
        readings: dict[str, Item] = {}
        for start in range(length):
            if (gap := self._skipped(0, start)) is None:
                continue
            for category in parser.grammar.roots:
                rule = CombinatoryRule("", S, (f"root {category}",) if parser.grammar.relaxed else ())
                for item in self.cells[start, length].get(category, ()):
                    if parser.grammar.relaxed and _is_unfinished(item.meaning):
                        continue
                    reading = readings.setdefault(item.meaning.key, Item(S, item.meaning))
                    reading.edges.append(_edge(parser.score(rule.features), rule, (*gap, item)))
        for reading in readings.values():
            reading.close(parser.score(parser.links.of_form(reading.meaning)))
        return sorted(readings.values(), key=lambda reading: -reading.rank)

    def reading_of(self, form: Term) -> Item | None:
        return next((reading for reading in self.readings if reading.meaning == form), None)

    def probability(self, reading: Item) -> float:
        return math.exp(reading.rank - log_sum([other.rank for other in self.readings]))

    def usage(self, readings: Sequence[Item]) -> dict[Leaf | CombinatoryRule, float]:
        """How often each leaf and rule is used, on average over the derivations of these readings."""
        total = log_sum([reading.rank for reading in readings])
        shares = {reading: math.exp(reading.rank - total) for reading in readings}
        used: dict[Leaf | CombinatoryRule, float] = defaultdict(float)
        for item in (*readings, *reversed(self._items)):
            if (share := shares.get(item, 0.0)) > 1e-5:
                for edge in item.edges:
                    part = share * math.exp(edge.inside - item.inside)
                    used[edge.source] += part
                    for child in edge.children:
                        shares[child] = shares.get(child, 0.0) + part
        return used

    def expectation(self, readings: Sequence[Item]) -> dict[str, float]:
        """The expected count of each feature, given that the form is one of these readings."""
        counts: dict[str, float] = defaultdict(float)
        for source, count in self.usage(readings).items():
            for feature in source.features:
                counts[feature] += count
        total = log_sum([reading.rank for reading in readings])
        for reading in readings:
            for feature in self._parser.links.of_form(reading.meaning):
                counts[feature] += math.exp(reading.rank - total)
        return counts


def _is_unfinished(meaning: Term) -> bool:
    """A question may leave one thing open, but not two, and not a function."""
    if type(meaning) is not Lambda:
        return False
    return type(meaning.body) is Lambda or any(type(part) is Application for part in subterms(meaning))


def _edge(score: float, source: Leaf | CombinatoryRule, children: tuple[Item, ...]) -> Edge:
    inside = best = score
    for child in children:
        inside += child.inside
        best += child.best
    return Edge(inside, best, source, children)
