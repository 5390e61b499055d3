"""A first guess at which word brings in which constant, from co-occurrence alone (IBM Model 1)."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from nvcore.logic.learning.templates import Symbol

ROUNDS = 8
HINT = 8.0  # how much likelier a link is when the lexicon or the spelling suggests it
_NOBODY = ""


def align(
    pairs: Sequence[tuple[Sequence[str], Sequence[Symbol]]], hints: Collection[tuple[str, Symbol]]
) -> dict[tuple[str, Symbol], float]:
    """For each word and constant, the share of the word's occurrences in which it brings that constant in."""
    chance: dict[tuple[str, Symbol], float] = defaultdict(lambda: 1.0)
    counts: dict[tuple[str, Symbol], float] = {}
    for _ in range(ROUNDS):
        counts = defaultdict(float)
        for words, wanted in pairs:
            for symbol in wanted:
                sources = [(word, symbol) for word in (_NOBODY, *words)]
                odds = [chance[link] * (HINT if link in hints else 1.0) for link in sources]
                total = sum(odds)
                for link, odd in zip(sources, odds, strict=True):
                    counts[link] += odd / total
        totals: dict[str, float] = defaultdict(lambda: 1.0)  # keeps a rare word from explaining everything near it
        for (word, _symbol), count in counts.items():
            totals[word] += count
        chance = {link: count / totals[link[0]] for link, count in counts.items()}
    seen = Counter(word for words, _ in pairs for word in words)
    return {link: count / (seen[link[0]] + 0.5) for link, count in counts.items() if link[0] != _NOBODY}
