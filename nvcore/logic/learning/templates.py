"""Lexical templates: an entry's category and meaning, with slots in place of its constants.

A slot takes any constant that the training forms use in the same way, which is its signature.
"""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from nvcore.logic.calculus.notation import parse_term
from nvcore.logic.calculus.terms import Conjunction, Constant, Lambda, Term, constants, rename, subterms
from nvcore.logic.grammar.categories import Category, parse_category

MAX_SLOTS = 5  # an entry with more constants is too particular to lend its shape

Symbol = tuple[str, int]  # a constant's name and its number of arguments

# A signature is a letter for each argument and one for the result: e an entity, t a truth value, f a function.
ENTITY, QUANTIFIER = "e", "ft"
_SLOTS = {
    "name": ENTITY,
    "property": "et",
    "relation": "eet",
    "triple": "eeet",
    "measure": "ee",
    "operator": "tt",
    "connective": "ttt",
    "some": QUANTIFIER,
    "aggregate": "fe",
    "select": "ffe",
}
_BUILT_IN = (
    ("NP", "name"),
    ("N", "#x.property(x)"),
    ("PP", "#x.property(x)"),
    ("PP", "#x.relation(x,name)"),
    ("N", "#x.measure(x)"),
    ("NP/NP", "#x.measure(x)"),
    ("PP/NP", "#y.#x.relation(x,y)"),
    ("PP/NP", "#y.#x.relation(y,x)"),
    (r"PP\NP", "#y.#x.relation(x,y)"),
    (r"(S\NP)/NP", "#y.#x.relation(x,y)"),
    (r"(S\NP)/NP", "#y.#x.relation(y,x)"),
    ("PP/NP", "#y.#x.triple(x,y,name)"),
    (r"PP\NP", "#y.#x.triple(x,y,name)"),
    ("PP/PP", "#p.#x.operator(p@x)"),
    (r"(S\NP)/(S\NP)", "#p.#x.operator(p@x)"),
    (r"(PP\PP)/PP", "#q.#p.#x.connective(p@x,q@x)"),
    (r"((S\NP)\((S\NP)/NP))/N", "#n.#r.#x.operator(some(#y.n@y ∧ r@y@x))"),
    ("NP/N", "#n.aggregate(n)"),
    ("NP/N", "#n.select(n,#x.measure(x))"),
    ("(NP/N)/N", "#m.#n.select(n,m)"),
)


def symbols(term: Term) -> list[Symbol]:
    return list(dict.fromkeys((constant.name, len(constant.children)) for constant in constants(term)))


def signatures(forms: Sequence[Term]) -> dict[Symbol, str]:
    """The commonest use of each constant, the commonest constant first. What is ever a conjunct is a truth value."""
    truths = {
        (part.name, len(part.children))
        for form in forms
        for term in subterms(form)
        if type(term) is Conjunction
        for part in term.children
        if type(part) is Constant
    }

    def letter(term: Term) -> str:
        if type(term) is Constant:
            return "t" if (term.name, len(term.children)) in truths else "e"
        return "f" if type(term) is Lambda else "t" if type(term) is Conjunction else "e"

    uses: dict[Symbol, Counter[str]] = defaultdict(Counter)
    for form in forms:
        for constant in constants(form):
            uses[constant.name, len(constant.children)]["".join(map(letter, (*constant.children, constant)))] += 1
    ranked = sorted(uses, key=lambda symbol: -uses[symbol].total())
    return {symbol: uses[symbol].most_common(1)[0][0] for symbol in ranked}


@dataclass(frozen=True)
class Template:
    category: Category
    shape: Term  # its constants are named 0, 1, ... after their slots
    slots: tuple[str, ...]

    @property
    def key(self) -> str:
        return f"{self.category} {self.shape.key} {' '.join(self.slots)}"


class Templates:
    """The built-in templates, and those of the supplied entries."""

    def __init__(self, forms: Sequence[Term]) -> None:
        self.signatures = signatures(forms)
        self._by_slots: dict[tuple[str, ...], list[Template]] = defaultdict(list)
        for category, text in _BUILT_IN:
            meaning = parse_term(text)
            self._add(parse_category(category), meaning, [_SLOTS[name] for name, _ in symbols(meaning)])

    @property
    def quantifier(self) -> str:
        return next((name for (name, _), signature in self.signatures.items() if signature == QUANTIFIER), "")

    def signature(self, symbol: Symbol) -> str:
        return self.signatures.get(symbol, ENTITY if symbol[1] == 0 else "?")

    def factor(self, category: Category, meaning: Term) -> Template:
        """The template of an entry, which other words may use from now on."""
        return self._add(category, meaning, [self.signature(symbol) for symbol in symbols(meaning)])

    def _add(self, category: Category, meaning: Term, slots: list[str]) -> Template:
        numbers = {name: str(number) for number, (name, _) in enumerate(symbols(meaning))}
        template = Template(category, rename(meaning, numbers), tuple(slots))
        known = self._by_slots[tuple(sorted(slots))]
        if 0 < len(slots) <= MAX_SLOTS and len(numbers) == len(slots) and template not in known:
            known.append(template)
        return template

    def fill(self, chosen: Iterable[Symbol]) -> Iterator[tuple[Template, Term]]:
        """Every meaning that has exactly these constants."""
        signature = {symbol: self.signature(symbol) for symbol in chosen}
        for template in self._by_slots.get(tuple(sorted(signature.values())), ()):
            for order in itertools.permutations(signature):
                if tuple(signature[symbol] for symbol in order) == template.slots:
                    yield template, rename(template.shape, {str(n): name for n, (name, _) in enumerate(order)})
