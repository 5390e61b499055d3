"""Reads and prints terms: `#x.B`, `F@G`, `f(a,b)`, `A ∧ B` and `A > B`, where `@` binds tightest."""

import itertools
import re
from collections.abc import Iterator, Sequence

from nvcore.errors import InputError
from nvcore.logic.calculus.terms import (
    Application,
    Conjunction,
    Constant,
    Irreducible,
    Lambda,
    Reducer,
    Term,
    Variable,
    conjoin,
    constants,
)

MAX_CHARACTERS = 20_000
MAX_NESTING = 60

_LETTER = r'[^\s#@(),.∧&^>"]'
_NAME = re.compile(rf"\{{[^{{}}\t\r\n]+\}}|{_LETTER}+(?:\.{_LETTER}+)*")
_TOKEN = re.compile(rf'#\s*{_LETTER}+\s*\.|"(?:[^"]|"")+"|{_NAME.pattern}|\S')
_MAGNITUDE = re.compile(r"[Tt]\d*|-?\d+(\.\d+)?")


class NotationError(InputError):
    """A malformed term or category. `offset` counts the characters before the fault."""

    def __init__(self, problem: str, offset: int) -> None:
        super().__init__(f"column {offset + 1}: {problem}")
        self.problem, self.offset = problem, offset


class Cursor:
    """The tokens of a term or category, taken one at a time."""

    def __init__(self, text: str, pattern: re.Pattern[str]) -> None:
        if len(text) > MAX_CHARACTERS:
            raise NotationError(f"this is longer than {MAX_CHARACTERS} characters", MAX_CHARACTERS)
        self._rest = [("", len(text.rstrip())), *reversed([(m[0], m.start()) for m in pattern.finditer(text)])]
        self.advance()

    def advance(self) -> None:
        self.token, self.offset = self._rest.pop()

    def accept(self, *tokens: str) -> bool:
        if found := self.token in tokens:
            self.advance()
        return found

    def unexpected(self, wanted: str) -> NotationError:
        found = f"'{self.token}'" if self.token else "the end"
        return NotationError(f"expected {wanted} but found {found}", self.offset)


class _Reader(Cursor):
    def __init__(self, text: str) -> None:
        super().__init__(text, _TOKEN)
        self.reducer = Reducer()
        self.nesting = 0

    def term(self, scope: tuple[str, ...]) -> Term:
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            raise NotationError(f"the term nests more than {MAX_NESTING} deep", self.offset)
        parts = [self.application(scope)]
        while self.accept("∧", "&", "^"):
            parts.append(self.application(scope))
        term = conjoin(parts) if len(parts) > 1 else parts[0]
        if self.accept(">"):
            term = Constant(">", (term, self.term(scope)))
        self.nesting -= 1
        return term

    def application(self, scope: tuple[str, ...]) -> Term:
        term = self.atom(scope)
        while self.token == "@":
            offset = self.offset
            self.advance()
            try:
                term = self.reducer.apply(term, self.atom(scope))
            except Irreducible as error:
                raise NotationError(f"this application has no result: {error}", offset) from None
        return term

    def atom(self, scope: tuple[str, ...]) -> Term:
        token = self.token
        if token == "#":
            raise NotationError("a lambda is written #name.body", self.offset)
        if token.startswith("#"):
            self.advance()
            return Lambda(self.term((token[1:-1].strip(), *scope)))
        if self.accept("("):
            term = self.term(scope)
            if not self.accept(")"):
                raise self.unexpected("')'")
            return term
        quoted = len(token) > 2 and token.startswith('"')
        if not quoted and not _NAME.fullmatch(token):
            raise self.unexpected("a name, '#' or '('")
        self.advance()
        arguments = self.arguments(scope)
        if quoted:
            return Constant(token[1:-1].replace('""', '"'), arguments)
        if token not in scope:
            return Constant(token, arguments)
        term = Variable(scope.index(token))
        for argument in arguments:
            term = Application(term, argument)
        return term

    def arguments(self, scope: tuple[str, ...]) -> list[Term]:
        if not self.accept("("):
            return []
        arguments = [self.term(scope)]
        while self.accept(","):
            arguments.append(self.term(scope))
        if not self.accept(")"):
            raise self.unexpected("',' or ')'")
        return arguments


def parse_term(text: str) -> Term:
    """The normal form of a written term."""
    reader = _Reader(text)
    try:
        term = reader.term(())
    except Irreducible as error:
        raise NotationError(f"the term cannot be used: {error}", reader.offset) from None
    if reader.token:
        raise reader.unexpected("the end of the term")
    return term


def is_comparison(term: Term) -> bool:
    """Whether a term is `>` between times or numbers, which elsewhere means implication."""
    return is_call(term, ">", 2) and all(
        type(side) is Constant and not side.children and _MAGNITUDE.fullmatch(side.name) for side in term.children
    )


def is_call(term: Term, name: str, arity: int) -> bool:
    return type(term) is Constant and term.name == name and len(term.children) == arity


def show_name(name: str) -> str:
    return name if _NAME.fullmatch(name) else '"' + name.replace('"', '""') + '"'


def variable_names(term: Term) -> Iterator[str]:
    """x1, x2, ... without the names of the term's constants."""
    taken = {constant.name for constant in constants(term)}
    return (name for number in itertools.count(1) if (name := f"x{number}") not in taken)


def show(term: Term) -> str:
    """A term as `parse_term` reads it, with variables numbered by depth."""
    return _show(term, list(itertools.islice(variable_names(term), term.depth)), 0, 0)


def _show(term: Term, names: Sequence[str], depth: int, tightness: int) -> str:
    def inner(child: Term, tightness: int) -> str:
        return _show(child, names, depth, tightness)

    if type(term) is Variable:
        return names[depth - 1 - term.index]
    if type(term) is Lambda:
        text, binds = f"#{names[depth]}.{_show(term.body, names, depth + 1, 0)}", 0
    elif is_call(term, ">", 2):
        text = f"{inner(term.children[0], 1)} > {inner(term.children[1], 0)}"
        binds = -1 if is_comparison(term) else 0
    elif type(term) is Conjunction:
        text, binds = " ∧ ".join(inner(part, 2) for part in term.children), 1
    elif type(term) is Application:
        text, binds = f"{inner(term.children[0], 2)}@{inner(term.children[1], 3)}", 2
    elif type(term) is Constant:
        arguments = ",".join(inner(argument, 0) for argument in term.children)
        return show_name(term.name) + (f"({arguments})" if arguments else "")
    else:
        return term.key
    return f"({text})" if binds < tightness else text
