"""Counts the rewrites that this process has really made, also those that only their sentence decided."""

from collections import Counter
from collections.abc import Set

from nvcore.discovery.privacy import public_rows
from nvcore.discovery.tally import MAX_SAMPLED, USAGE_FORMAT, Tally
from nvcore.discovery.usage import Usage
from nvcore.rewriting import Batch
from nvcore.text.terms import is_learnable

_RENEWAL = 256  # a common rewrite notes a record only so often, to keep ahead of Kafka's retention


class RewritesMade:
    """It tells `usage` in which records they were made, so that a spelling's examples show them."""

    def __init__(self, usage: Usage) -> None:
        self.counts: Counter[tuple[str, str]] = Counter()
        self._usage = usage

    def forget(self, terms: Set[str]) -> None:
        self.counts = Counter({pair: count for pair, count in self.counts.items() if terms.isdisjoint(pair)})

    def observe(self, batch: Batch) -> None:
        """For a batch that has been rewritten. What may identify someone is left out, as it is everywhere."""
        counts, origins, tokens = self.counts, self._usage.origins, batch.tokens
        noted, (public, _) = Tally(USAGE_FORMAT), public_rows(batch)
        for (start, end), new in batch.rewrites.items():
            written = tokens[start] if end - start == 1 else "".join(tokens[start:end])
            if (count := counts[written, new]) < _RENEWAL or not count % _RENEWAL:
                if not public[start] or written == new or not (count or is_learnable(written)):
                    continue
                if origins:  # a batch has the least sure first, and those are the ones to look at
                    noted.places.setdefault(written, []).append(origins(batch.document_at(start)))
            counts[written, new] = count + 1
        self._usage.add(noted)
        if len(counts) > MAX_SAMPLED:
            self.counts = Counter(dict(counts.most_common(MAX_SAMPLED // 2)))
