"""Judges the candidates of a vocabulary, on several cores, and gives the variants among them."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from nvcore.mining.candidates import find_candidates
from nvcore.mining.contexts import ContextVectors
from nvcore.mining.patterns import Pattern
from nvcore.mining.vocabulary import Vocabulary
from nvcore.pairs.judge import Judge, Verdict
from nvcore.parallel import map_in_order
from nvcore.settings import Settings

_PAIRS_AT_ONCE = 1000


class Candidate(NamedTuple):
    word_a: str
    word_b: str
    pattern: Pattern
    count_a: int  # 0 where the vocabulary gives none
    count_b: int
    similarity: float | None


@dataclass
class Batch:
    """Candidates, and how many rows of the vocabulary have been searched once they are judged."""

    candidates: list[Candidate] = field(default_factory=list)
    rows_searched: int = 0


def judge_candidates(
    vocabulary: Vocabulary,
    patterns: Collection[Pattern],
    settings: Settings,
    contexts: ContextVectors | None = None,
    jobs: int = 1,
) -> Iterator[tuple[Batch, list[Verdict]]]:
    """Every candidate with its verdict, in an order that does not depend on `jobs`."""
    return map_in_order(partial(_judging, settings), _batches(vocabulary, patterns, contexts), jobs)


def _judging(settings: Settings) -> Callable[[Batch], list[Verdict]]:
    judge = Judge.of(settings)
    return lambda batch: judge.judge(
        [(candidate.word_a, candidate.word_b) for candidate in batch.candidates],
        [candidate.similarity for candidate in batch.candidates],
    )


def _batches(vocabulary: Vocabulary, patterns: Collection[Pattern], contexts: ContextVectors | None) -> Iterator[Batch]:
    batch = Batch()
    for found in find_candidates(vocabulary, patterns):
        counts = vocabulary.counts[found.numbers].tolist()
        similarities = contexts.similarities(found.numbers) if contexts else [None] * len(counts)
        for words, pattern, both, similarity in zip(found.words, found.patterns, counts, similarities, strict=True):
            batch.candidates.append(Candidate(*words, pattern, both[0], both[1], similarity))
            if len(batch.candidates) == _PAIRS_AT_ONCE:
                yield batch
                batch = Batch(rows_searched=batch.rows_searched)
        batch.rows_searched += found.rows_searched
    yield batch
