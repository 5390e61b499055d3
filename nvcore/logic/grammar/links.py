"""Features of a meaning: which constants stand in which places, and which share a variable.

Lexical weights cannot tell two attachments of the same entries apart. These can, and they do the work of types
for a formal language that declares none.
"""

import itertools
from collections.abc import Collection, Iterable, Sequence

from nvcore.logic.calculus.notation import show
from nvcore.logic.calculus.terms import Conjunction, Constant, Lambda, Term, Variable, conjuncts, constants

MAX_REMEMBERED = 200_000
UNFAMILIAR_WEIGHT = -1.0
KINDS = ("argument", "body", "conjunct", "described", "name", "shared", "top")

_NEW_SHAPE = "unfamiliar shape"


def kind_of(name: str) -> str:
    """The class that a name shows: all numbers are alike, and so are `two_days` and `ten_days`."""
    if name.replace(".", "", 1).isdecimal():
        return "0"
    return name[name.rfind("_") :] if "_" in name else name


def _head(term: Constant) -> str:
    return f"{term.name}/{len(term.children)}" if term.children else kind_of(term.name)


def _heads(term: Term) -> list[str]:
    return [_head(part) for part in conjuncts(term) if type(part) is Constant]


def links(term: Term) -> list[str]:
    """The links of a term. Whatever a phrase's meaning has, the meaning of its sentence has too."""
    found: list[str] = []
    variables: list[list[str]] = []

    def visit(term: Term, scope: list[list[str]]) -> None:
        if type(term) is Lambda:
            variables.append([])
            visit(term.body, [*scope, variables[-1]])
        elif type(term) is Constant:
            visit_arguments(term, scope)
        else:
            if type(term) is Conjunction:
                found.extend(f"conjunct {head}" for head in _heads(term))
            for child in term.children:
                visit(child, scope)

    def visit_arguments(term: Constant, scope: list[list[str]]) -> None:
        shared: list[str] = []  # the lambdas under one constant range over the same things
        variables.append(shared)
        for position, argument in enumerate(term.children, 1):
            place = f"{term.name}/{len(term.children)}.{position}"
            if type(argument) is Variable:
                scope[-1 - argument.index].append(place)
            elif type(argument) is Lambda:
                found.extend(f"body {place} {head}" for head in _heads(argument.body))
                visit(argument.body, [*scope, shared])
            else:
                found.extend(f"argument {place} {head}" for head in _heads(argument))
                if type(argument) is Constant:
                    found.extend(_descriptions(place, argument))
                visit(argument, scope)

    visit(term, [])
    for places in variables:
        found.extend(f"shared {a} {b}" for a, b in itertools.combinations(sorted(places), 2))
    return found


def _descriptions(place: str, argument: Constant) -> Iterable[str]:
    if not argument.children:
        return [f"name {place} {argument.name}"] if kind_of(argument.name) not in ("0", argument.name) else []
    if type(first := argument.children[0]) is Lambda:
        return [f"described {place} {head}" for head in _heads(first.body) if head.endswith("/1")]
    return []


def top_links(form: Term) -> list[str]:
    """The links that only a whole sentence's form has."""
    binders = ""
    while type(form) is Lambda:
        form, binders = form.body, binders + "#"
    heads = _heads(form) if binders or type(form) is Constant else ["∧"]
    return [f"top {binders}{head}" for head in heads]


def misplaced_name(form: Term, familiar: Collection[str]) -> str | None:
    """Says which name, if any, stands where no name of its kind has stood."""
    for parent in constants(form):
        for position, child in enumerate(parent.children, 1):
            is_name = type(child) is Constant and not child.children
            if is_name and f"argument {_head(parent)}.{position} {_heads(child)[0]}" not in familiar:
                return f"nothing like {show(child)} has been argument {position} of {parent.name}"
    return None


def shape_links(form: Term) -> list[str]:
    """How a form's operators nest, whichever its nouns and verbs are."""

    def skeleton(term: Term) -> Term:
        if type(term) is Constant and not any(child.children for child in term.children):
            return Constant("…")
        return term.with_children([skeleton(child) for child in term.children])

    bare = skeleton(form)
    return [f"shape {link}" for link in (*links(bare), *top_links(bare))]


def starting_weights(forms: Sequence[Term], *, open_vocabulary: bool = False) -> dict[str, float]:
    """A weight for each link that the forms have, and a penalty for every other.

    Where Generalization keeps making new constants, only a new shape is suspect.
    """
    weights = {link: 0.0 for form in forms for link in (*links(form), *top_links(form))}
    if open_vocabulary:
        return weights | {link: 0.0 for form in forms for link in shape_links(form)} | {_NEW_SHAPE: UNFAMILIAR_WEIGHT}
    return weights | {f"unfamiliar {kind}": 0.0 if kind == "name" else UNFAMILIAR_WEIGHT for kind in KINDS}


class LinkFeatures:
    """Maps each link to itself if it is `familiar`, and otherwise to the penalty of its kind."""

    def __init__(self, familiar: Collection[str]) -> None:
        self._familiar = familiar
        self._features: dict[str, tuple[str, ...]] = {}

    def of(self, term: Term) -> tuple[str, ...]:
        if (features := self._features.get(term.key)) is None:
            if len(self._features) >= MAX_REMEMBERED:
                self._features.clear()
            features = self._features[term.key] = self._named(links(term)) if self._familiar else ()
        return features

    def of_form(self, form: Term) -> tuple[str, ...]:
        shapes = shape_links(form) if _NEW_SHAPE in self._familiar else []
        return self.of(form) + self._named(top_links(form) + shapes)

    def _named(self, found: list[str]) -> tuple[str, ...]:
        return tuple([link if link in self._familiar else "unfamiliar " + link.partition(" ")[0] for link in found])
