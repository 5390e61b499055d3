"""How the stream uses each spelling: how often, beside which words, and in a few of its sentences.

No answer depends on this, only what is learned next. So it is approximate, lives outside the lexicon's log, and is
shared as tallies that add up in any order.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import compress, count, islice

import msgspec

from nvcore.discovery.tally import CONTEXT_REACH, MAX_EXAMPLES, MAX_SAMPLED, MAX_SAMPLES, USAGE_FORMAT, Tally, trim
from nvcore.lexicon.lookup import Batch
from nvcore.lexicon.records import Event
from nvcore.text.terms import MAX_TERM_LENGTH
from nvcore.vocabulary.sentence import END, around

EXAMPLE_REACH = 24  # characters on either side of a spelling

_WINDOW = 50_000
_SENTENCE_END = re.compile("(?<=[。！？])")


class Usage:
    """Every spelling is counted. Contexts and examples are kept of those that are watched."""

    def __init__(self, keeps_examples: bool = True) -> None:
        self.keeps_examples = keeps_examples
        self._total = Tally(USAGE_FORMAT)
        self._unshared: Tally | None = None
        self._window = Tally(USAGE_FORMAT, counts=Counter())  # what this process has seen since the last fold
        self._watched: dict[str, None] = {}

    @property
    def tokens(self) -> int:
        return self._total.tokens + self._window.tokens

    def count(self, spelling: str) -> int:
        return self._total.counts.get(spelling, 0) + self._window.counts.get(spelling, 0)

    def examples(self, spelling: str) -> list[str]:
        found = [*self._total.examples.get(spelling, ()), *self._window.examples.get(spelling, ())]
        return list(dict.fromkeys(found))[:MAX_EXAMPLES]

    def samples(self, spelling: str) -> int:
        """How many of its sightings the sketch of its contexts holds."""
        held = len(self._total.contexts.get(spelling, ())) + len(self._window.contexts.get(spelling, ()))
        return held // (2 * CONTEXT_REACH)

    def similarity(self, first: str, second: str) -> float | None:
        """The paper's F4: the cosine of two spellings' contexts, weighted by positive mutual information.

        None if one has had no telling neighbours, as in a list of words.
        """
        one, other = self._vector(first), self._vector(second)
        norms = math.hypot(*one.values()) * math.hypot(*other.values())
        return math.fsum(weight * other.get(token, 0.0) for token, weight in one.items()) / norms if norms else None

    def recent(self, limit: int) -> set[str]:
        self._fold()
        return set(islice(reversed(self._total.counts), limit))

    def illustrated(self, event: Event) -> Event:
        examples = self.examples(event.variant)
        return msgspec.structs.replace(event, example=examples[0]) if examples else event

    def watch(self, spellings: Iterable[str]) -> None:
        """Sample these from now on, and drop what is held of them last."""
        for spelling in spellings:
            for tally in filter(None, (self._total, self._unshared)):
                tally.renew(spelling)
            if self.samples(spelling) < MAX_SAMPLES:
                self._watched[spelling] = None
        trim(self._watched, MAX_SAMPLED)

    def observe(self, batch: Batch) -> None:
        counts: Counter[str] = self._window.counts  # type: ignore[assignment]
        counts.update(batch.tokens)
        counts.update(batch.runs())
        self._window.tokens += len(batch.tokens)
        self._sample(batch)
        if len(counts) > _WINDOW:
            self._fold()

    def _sample(self, batch: Batch) -> None:
        window, tokens = self._window, batch.tokens
        for term, start, end in _sightings(batch, self._watched):
            if self.samples(term) >= MAX_SAMPLES:
                self._watched.pop(term, None)
                continue
            window.contexts.setdefault(term, []).extend(_context(tokens, start, end))
            self._keep_example(term, tokens, start, end, MAX_EXAMPLES)

    def illustrate(self, spellings: Iterable[str], batch: Batch) -> None:
        """Take one example of each now, for an event that leaves before the batch is observed."""
        wanted = {spelling: None for spelling in spellings if self.keeps_examples and not self.examples(spelling)}
        for term, start, end in _sightings(batch, wanted):
            self._keep_example(term, batch.tokens, start, end, 1)

    def add(self, tally: Tally, is_own: bool = False) -> None:
        """Take in what another process saw or, if it `is_own`, what this one has yet to share."""
        if tally.is_whole:
            self._fold()
        if not self.keeps_examples:
            tally = msgspec.structs.replace(tally, examples={})
        self._total.add(tally)
        if is_own and self._unshared:
            self._unshared.add(tally)

    def start_sharing(self) -> None:
        self._unshared = Tally(USAGE_FORMAT)

    def take_unshared(self, with_counts: bool = True) -> Tally:
        """What this process has seen since it was last asked. Examples alone are far quicker to take."""
        assert self._unshared
        if not with_counts:
            examples, self._window.examples = self._window.examples, {}
            self.add(Tally(USAGE_FORMAT, examples=examples), is_own=True)
            examples, self._unshared.examples = self._unshared.examples, {}
            return Tally(USAGE_FORMAT, examples=examples)
        self._fold()
        unshared, self._unshared = self._unshared, Tally(USAGE_FORMAT)
        return unshared

    def whole(self) -> Tally:
        self._fold()
        return self._total

    def _fold(self) -> None:
        window, self._window = self._window, Tally(USAGE_FORMAT, counts=Counter())
        self.add(window, is_own=True)

    def _keep_example(self, term: str, tokens: list[str], start: int, end: int, most: int) -> None:
        if self.keeps_examples and len(self.examples(term)) < most:
            before, after = around(tokens, start, end, EXAMPLE_REACH)
            example = _SENTENCE_END.split(before)[-1][-EXAMPLE_REACH:] + term
            example += _SENTENCE_END.split(after)[0][:EXAMPLE_REACH]
            if example not in self.examples(term):
                self._window.examples.setdefault(term, []).append(example)

    def _vector(self, spelling: str) -> dict[str, float]:
        seen = Counter([*self._total.contexts.get(spelling, ()), *self._window.contexts.get(spelling, ())])
        scale = self.tokens / max(seen.total(), 1)
        weights = {
            token: math.log(scale * times / max(self.count(token), times)) for token, times in sorted(seen.items())
        }
        return {token: weight for token, weight in weights.items() if weight > 0 and token != END}


def _sightings(batch: Batch, spellings: dict[str, None]) -> Iterator[tuple[str, int, int]]:
    if not spellings:
        return
    for at in compress(count(), map(spellings.__contains__, batch.tokens)):
        yield batch.tokens[at], at, at + 1
    for at in compress(count(), map(spellings.__contains__, batch.terms)):
        start, end = batch.spans[at]
        if end - start > 1:
            yield batch.terms[at], start, end


def _context(tokens: list[str], start: int, end: int) -> Iterator[str]:
    """Always as many tokens, with END for those past the document's edge."""
    for side in (tokens[max(start - CONTEXT_REACH, 0) : start][::-1], tokens[end : end + CONTEXT_REACH]):
        inside = side[: side.index(END)] if END in side else side
        yield from (token[:MAX_TERM_LENGTH] for token in inside)
        yield from [END] * (CONTEXT_REACH - len(inside))
