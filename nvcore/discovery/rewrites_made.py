"""Counts the rewrites that this process has really made, also those that only their sentence decided."""

from collections import Counter

from nvcore.discovery.tally import MAX_SAMPLED
from nvcore.rewriting import Batch
from nvcore.text.terms import is_learnable


class RewritesMade:
    def __init__(self) -> None:
        self.counts: Counter[tuple[str, str]] = Counter()

    def observe(self, batch: Batch) -> None:
        """For a batch that has been rewritten. Numbers and ids are left out, as they are everywhere."""
        made = Counter(("".join(batch.tokens[start:end]), new) for (start, end), new in batch.rewrites.items())
        self.counts.update(
            {pair: times for pair, times in made.items() if pair in self.counts or is_learnable(pair[0])}
        )
        if len(self.counts) > MAX_SAMPLED:
            self.counts = Counter(dict(self.counts.most_common(MAX_SAMPLED // 2)))
