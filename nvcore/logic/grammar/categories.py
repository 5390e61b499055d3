r"""CCG categories: atoms of any name, `X/Y` that takes a Y on its right, and `X\Y` that takes one on its left."""

import functools
import re
from dataclasses import dataclass

from nvcore.logic.calculus.notation import Cursor, NotationError

MAX_ATOMS = 32
FORWARD, BACKWARD = "/", "\\"

_ATOM = re.compile(r"\w[\w\[\]=-]*")
_TOKEN = re.compile(rf"{_ATOM.pattern}|\S")


@dataclass(frozen=True, eq=False, slots=True)
class Category:
    """Made only by `atom` and `functor`, which return one object for each category."""

    text: str
    slash: str = ""
    parts: tuple["Category", ...] = ()

    @property
    def result(self) -> "Category":
        return self.parts[0]

    @property
    def argument(self) -> "Category":
        return self.parts[1]

    @property
    def results(self) -> list["Category"]:
        """The category itself, and what it becomes as it takes each of its arguments."""
        return [self, *self.result.results] if self.slash else [self]

    def __str__(self) -> str:
        return self.text


@functools.cache
def atom(name: str) -> Category:
    return Category(name)


@functools.cache
def functor(result: Category, slash: str, argument: Category) -> Category:
    sides = [f"({side})" if side.slash else side.text for side in (result, argument)]
    return Category(slash.join(sides), slash, (result, argument))


S, N, NP, PP = atom("S"), atom("N"), atom("NP"), atom("PP")
SKIP = atom("SKIP")  # of a word that a sentence may leave out of its derivation


def parse_category(text: str) -> Category:
    """Slashes associate to the left. Japanese keyboards type the backslash as ¥, so that is one too."""
    cursor = Cursor(text.replace("¥", BACKWARD), _TOKEN)
    if sum(map(text.count, "(/\\¥")) > 2 * MAX_ATOMS:
        raise NotationError(f"the category has more than {MAX_ATOMS} parts", 0)

    def category() -> Category:
        result = operand()
        while (slash := cursor.token) in (FORWARD, BACKWARD):
            cursor.advance()
            result = functor(result, slash, operand())
        return result

    def operand() -> Category:
        if cursor.accept("("):
            inner = category()
            if not cursor.accept(")"):
                raise cursor.unexpected("')'")
            return inner
        if not _ATOM.fullmatch(name := cursor.token):
            raise cursor.unexpected("a category")
        cursor.advance()
        return atom(name)

    parsed = category()
    if cursor.token:
        raise cursor.unexpected("a slash or the end of the category")
    return parsed
