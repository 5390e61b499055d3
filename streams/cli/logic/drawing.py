"""A derivation as a tree of text, which fits a terminal however long the sentence is."""

from collections.abc import Iterator

from nvcore.logic.calculus.notation import show
from nvcore.logic.grammar.categories import SKIP
from nvcore.logic.parsing.derivation import Derivation
from nvcore.logic.translation.translator import Translation


def draw(translation: Translation) -> Iterator[str]:
    if translation.derivation is not None:
        yield from _lines(translation.derivation, translation, "", "")
        yield f"probability {translation.probability:.2f}"


def _lines(node: Derivation, translation: Translation, branch: str, indent: str) -> Iterator[str]:
    if node.category is SKIP:
        label = f"{node.text}  (skipped)"
    elif node.entry is not None:
        label = f"{node.text}  {node.category} : {show(node.meaning)}" + "  (guessed)" * (
            node.entry in translation.guessed
        )
    else:
        label = f"{node.category} : {show(node.meaning)}" + (f"  [{node.rule}]" if node.rule else "")
    yield branch + label
    for place, child in enumerate(node.children, 1):
        fork, stem = ("└─ ", "   ") if place == len(node.children) else ("├─ ", "│  ")
        yield from _lines(child, translation, indent + fork, indent + stem)
