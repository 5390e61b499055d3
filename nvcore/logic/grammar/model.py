"""Everything that translation needs."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from nvcore.logic.grammar.categories import SKIP
from nvcore.logic.grammar.lexicon import Entry, Example, Lexicon
from nvcore.logic.grammar.rules import Grammar

THRESHOLD = 0.6  # above a half, so that a tie between two readings is never settled by chance


@dataclass
class Model:
    lexicon: Lexicon
    grammar: Grammar = field(default_factory=Grammar)
    weights: dict[str, float] = field(default_factory=dict)  # of rules, links and contexts; entries hold their own
    threshold: float = THRESHOLD  # a form less likely than this is withheld
    compounds: bool = False  # whether a run of English words may be guessed to be one name
    pairs: list[Example] = field(default_factory=list)  # what it was taught, to see what later learning changes


def context_features(tokens: Sequence[str], start: int, end: int, entry: Entry) -> tuple[str, ...]:
    """What an entry brings in, beside the word before it and the word after it."""
    brought = "+".join(entry.names) or (f"skip:{entry.word}" if entry.category is SKIP else "nothing")
    before, after = tokens[start - 1] if start else "^", tokens[end] if end < len(tokens) else "$"
    return (f"after {before} {brought}", f"before {after} {brought}")
