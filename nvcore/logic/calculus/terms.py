"""Untyped lambda terms, always in normal form.

Bound variables are de Bruijn indices, so substitution cannot capture. Each term carries a `key` that ignores
the order of conjuncts; equality compares keys, while `parts` keeps the order for printing.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping

from nvcore.errors import InputError

MAX_STEPS = 400
MAX_SIZE = 1000
MAX_DEPTH = 120


class Irreducible(InputError):
    """A term has no usable normal form: it applies a constant, or passes a limit."""


class Term:
    __slots__ = ("children", "depth", "key", "loose", "size")
    children: tuple["Term", ...]
    key: str
    loose: int  # how many binders the term needs around it
    size: int
    depth: int

    def _hold(self, children: tuple["Term", ...]) -> None:
        size = loose = depth = 0
        for child in children:
            size += child.size
            if child.loose > loose:
                loose = child.loose
            if child.depth > depth:
                depth = child.depth
        if size >= MAX_SIZE or depth >= MAX_DEPTH:
            raise Irreducible(f"it has more than {MAX_SIZE} parts or {MAX_DEPTH} levels")
        self.children, self.size, self.loose, self.depth = children, size + 1, loose, depth + 1

    def with_children(self, children: Iterable["Term"]) -> "Term":
        return self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Term) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.key}>"


class Variable(Term):
    __slots__ = ("index",)

    def __init__(self, index: int) -> None:
        self._hold(())
        self.index, self.loose, self.key = index, index + 1, f"${index}"


class Opened(Term):
    """A variable whose binder has been taken off, distinct from every other."""

    __slots__ = ()
    _numbers = itertools.count()

    def __init__(self) -> None:
        self._hold(())
        self.key = f"?{next(self._numbers)};"


class Constant(Term):
    """A name, with or without arguments. `A > B` is the constant `>`.

    `origin` is the words that brought it into a derivation, by position. It survives reduction and is never compared.
    """

    __slots__ = ("name", "origin")

    def __init__(self, name: str, arguments: Iterable[Term] = (), origin: range | None = None) -> None:
        self._hold(tuple(arguments))
        self.name, self.origin = name, origin
        self.key = f"{name!r}({','.join([child.key for child in self.children])})"

    def with_children(self, children: Iterable[Term]) -> Term:
        return Constant(self.name, children, self.origin)


class Lambda(Term):
    __slots__ = ("body",)

    def __init__(self, body: Term) -> None:
        self._hold((body,))
        self.body, self.loose, self.key = body, max(body.loose - 1, 0), "#" + body.key

    def with_children(self, children: Iterable[Term]) -> Term:
        return Lambda(*children)


class Application(Term):
    """A variable that is applied to arguments, and waits for its value."""

    __slots__ = ()

    def __init__(self, function: Term, argument: Term) -> None:
        self._hold((function, argument))
        self.key = f"@({function.key},{argument.key})"

    def with_children(self, children: Iterable[Term]) -> Term:
        return Application(*children)


class Conjunction(Term):
    """Two or more conjuncts, none of them a conjunction. Build one with `conjoin`."""

    __slots__ = ()

    def __init__(self, parts: Iterable[Term]) -> None:
        self._hold(tuple(parts))
        self.key = f"&({','.join(sorted([child.key for child in self.children]))})"

    def with_children(self, children: Iterable[Term]) -> Term:
        return conjoin(children)


IDENTITY = Lambda(Variable(0))


def conjoin(parts: Iterable[Term]) -> Term:
    flat = [conjunct for part in parts for conjunct in conjuncts(part)]
    if any(type(part) is Lambda for part in flat):
        raise Irreducible("a function cannot be a conjunct")
    return flat[0] if len(flat) == 1 else Conjunction(flat)


def conjuncts(term: Term) -> tuple[Term, ...]:
    return term.children if type(term) is Conjunction else (term,)


def spine(term: Term) -> tuple[Term, list[Term]]:
    """`f@a@b` as `f` and `[a, b]`."""
    arguments: list[Term] = []
    while type(term) is Application:
        term, argument = term.children
        arguments.insert(0, argument)
    return term, arguments


def subterms(term: Term) -> Iterator[Term]:
    pending = [term]
    while pending:
        term = pending.pop()
        yield term
        pending.extend(reversed(term.children))


def constants(term: Term) -> list[Constant]:
    return [part for part in subterms(term) if type(part) is Constant]


def rename(term: Term, names: Mapping[str, str]) -> Term:
    children = [rename(child, names) for child in term.children]
    if type(term) is Constant:
        return Constant(names.get(term.name, term.name), children)
    return term.with_children(children)


def with_origin(term: Term, origin: range) -> Term:
    return transform(term, lambda part: Constant(part.name, part.children, origin) if type(part) is Constant else part)


def is_opaque(name: str) -> bool:
    """A name in braces keeps words that were not analysed."""
    return name.startswith("{") and name.endswith("}")


def opaque_parts(term: Term) -> list[Constant]:
    return [part for part in constants(term) if is_opaque(part.name)]


def _shift(term: Term, by: int, depth: int = 0) -> Term:
    if term.loose <= depth:
        return term
    if type(term) is Variable:
        return Variable(term.index + by)
    depth += type(term) is Lambda
    return term.with_children([_shift(child, by, depth) for child in term.children])


class Reducer:
    """Beta reduction with a budget of steps, since an untyped term need not have a normal form."""

    __slots__ = ("steps",)

    def __init__(self) -> None:
        self.steps = 0

    def apply(self, function: Term, argument: Term) -> Term:
        if type(function) is Lambda:
            self.steps += 1
            if self.steps > MAX_STEPS:
                raise Irreducible(f"it takes more than {MAX_STEPS} steps to reduce")
            try:
                return self._substitute(function.body, argument, 0)
            except RecursionError:
                raise Irreducible("it nests too deeply while it reduces") from None
        if type(function) is Constant or type(function) is Conjunction:
            raise Irreducible("only a lambda or a variable can be applied with @")
        return Application(function, argument)

    def _substitute(self, term: Term, value: Term, depth: int) -> Term:
        if term.loose <= depth:
            return term
        if type(term) is Variable:
            if term.index > depth:
                return Variable(term.index - 1)
            return _shift(value, depth) if depth else value
        if type(term) is Lambda:
            return Lambda(self._substitute(term.body, value, depth + 1))
        children = [self._substitute(child, value, depth) for child in term.children]
        return self.apply(*children) if type(term) is Application else term.with_children(children)


def apply(function: Term, *arguments: Term) -> Term | None:
    """The normal form of `function@arguments...`, or None if there is no usable one."""
    reducer = Reducer()
    try:
        for argument in arguments:
            function = reducer.apply(function, argument)
    except Irreducible:
        return None
    return function


def open_lambda(term: Lambda, variable: Opened) -> Term:
    return Reducer().apply(term, variable)


def bind(variable: Opened, body: Term) -> Lambda:
    """The opposite of `open_lambda`."""

    def close(term: Term, depth: int) -> Term:
        if variable.key not in term.key:
            return term
        if term == variable:
            return Variable(depth)
        return term.with_children([close(child, depth + (type(term) is Lambda)) for child in term.children])

    return Lambda(close(body, 0))


def transform(term: Term, change: Callable[[Term], Term]) -> Term:
    """Rebuild a term from its leaves upwards."""
    return change(term.with_children([transform(child, change) for child in term.children]))
