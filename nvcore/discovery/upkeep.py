"""What usage teaches between batches: which spelling leads, which pairs are one word, and what can be forgotten."""

from collections.abc import Callable, Iterator

from nvcore.discovery.draft import Why
from nvcore.discovery.evidence import Evidence
from nvcore.discovery.learner import Learner
from nvcore.discovery.usage import Usage
from nvcore.lexicon.records import Record
from nvcore.lexicon.state import Lexicon
from nvcore.spelling.choice import FEWEST_SIGHTINGS

_TOKENS_A_PAIR = 1000  # between reviews, so that they take a fixed share of the time
_FORGET_FROM, _FORGET_DOWN_TO, _RECENT = 0.9, 0.7, 0.3  # shares of the vocabulary limit
_FORGOTTEN_CHARACTERS = 120_000  # in one record


class Upkeep:
    def __init__(self, lexicon: Lexicon, usage: Usage, new_learner: Callable[[], Learner]) -> None:
        self._lexicon, self._usage, self._new_learner = lexicon, usage, new_learner
        self._reviewed_at = self._forgot_at = 0  # in tokens
        self._is_forgetting = False
        self._evidence = Evidence(lexicon, usage)

    def propose(self, now: bool = False) -> Record | None:
        lexicon, tokens = self._lexicon, self._usage.tokens
        if not lexicon.pins:
            return None
        if now or tokens - self._reviewed_at > _TOKENS_A_PAIR * (len(lexicon.links) + len(lexicon.suggested)):
            if record := self._review():
                return record
            self._reviewed_at = tokens
        return self._forget(lexicon.pins.max_vocabulary)

    def _review(self) -> Record | None:
        lexicon, usage = self._lexicon, self._usage
        heads = {link.head for root, link in lexicon.links.items() if usage.count(root) >= FEWEST_SIGHTINGS}
        pairs = {} if lexicon.pins and lexicon.pins.suggest_only else self._evidence.ripe()
        if not (heads or pairs):
            return None
        learner = self._new_learner()
        learner.draft.cause = Why(1.0, "classifier", "the stream's counts and contexts make it a spelling of its own")
        doubts = list(self._evidence.weigh(learner, pairs))
        for head in sorted(heads):
            if not learner.draft.is_large:
                learner.choose_again(head)
        if not (doubts or learner.draft.composer.new_links):
            self._evidence.settle(pairs)
            return None
        record = learner.finish()
        record.doubts = doubts
        return record

    def _forget(self, limit: int) -> Record | None:
        lexicon, tokens = self._lexicon, self._usage.tokens
        # A search for idle terms may find none, so the next waits for tokens that pay for it.
        is_due = len(lexicon) >= _FORGET_FROM * limit and tokens - self._forgot_at >= limit // 20
        excess = len(lexicon) - int(_FORGET_DOWN_TO * limit)
        if excess <= 0 or not (is_due or self._is_forgetting):
            self._is_forgetting = False
            return None
        terms, size = [], 0
        for term in self._idle(int(_RECENT * limit)):
            terms.append(term)
            if len(terms) == excess or (size := size + len(term) + 1) > _FORGOTTEN_CHARACTERS:
                break
        self._forgot_at, self._is_forgetting = tokens, bool(terms)
        if not terms:
            return None
        record = self._new_learner().draft.record()
        record.forgotten = terms
        return record

    def _idle(self, recent: int) -> Iterator[str]:
        """Oldest first, the terms that have no variant, no rule and no recent use.

        A variant that one document brought counts as none, unless it was learned: its answer follows from the release.
        """
        lexicon, count, speller = self._lexicon, self._usage.count, self._new_learner().draft.judge.speller
        kept = self._usage.recent(recent).union(
            lexicon.unruled, lexicon.unruled.values(), lexicon.links, lexicon.key_links, lexicon.key_links.values()
        )
        for variant, canonical in lexicon.canonicals.items():
            if variant in kept or count(variant) > 1 or speller.is_listed(speller.fold(variant)):
                kept.update((variant, canonical))
        kept.update(word for rule in lexicon.rules.values() for word in rule.words)
        return (term for term in lexicon.terms if term not in kept)
