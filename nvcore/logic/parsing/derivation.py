"""The best derivation of a chart item, as a tree."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from nvcore.logic.calculus.terms import Term, with_origin
from nvcore.logic.grammar.categories import SKIP, Category
from nvcore.logic.grammar.lexicon import Entry, phrase_key
from nvcore.logic.parsing.chart import Item, Leaf


@dataclass(frozen=True)
class Derivation:
    text: str
    category: Category
    meaning: Term
    entry: Entry | None = None  # of a word
    rule: str = ""  # of a phrase; empty where it only skips words
    children: tuple["Derivation", ...] = ()

    def entries(self) -> Iterator[Entry]:
        if self.entry is not None:
            yield self.entry
        for child in self.children:
            yield from child.entries()


def best_derivation(item: Item, tokens: Sequence[str]) -> Derivation:
    """Meanings are reduced afresh, so that conjuncts come in this derivation's order and constants have origins."""
    (derivation,) = _derive(item, tokens)
    return derivation


def _derive(item: Item, tokens: Sequence[str]) -> list[Derivation]:
    """One derivation, or for a run of skipped words one for each."""
    _, _, source, children = item.best_edge
    parts = [part for child in children for part in _derive(child, tokens)]
    if isinstance(source, Leaf):
        entry = source.entry
        own = with_origin(entry.meaning, range(source.start, source.end))
        parts.insert(0, Derivation(phrase_key(tokens[source.start : source.end]), entry.category, own, entry))
        if entry.category is SKIP:
            return parts
    kept = [part for part in parts if part.category is not SKIP]
    text = phrase_key(part.text for part in parts)
    if len(parts) == 1:
        return parts
    if isinstance(source, Leaf) or len(kept) == 1:
        return [Derivation(text, kept[0].category, kept[0].meaning, children=tuple(parts))]
    meaning = source.combine(kept[0].meaning, kept[1].meaning) or item.meaning
    return [Derivation(text, item.category, meaning, rule=source.name, children=tuple(parts))]
