"""Weighs a pair again once the stream has shown both spellings in use: the paper's F4, live.

Contexts are sparse, so a little likeness says much, and none says little until both spellings are common.
"""

from collections.abc import Iterator

from nvcore.dictionary.tables import variant_kanji
from nvcore.discovery.draft import Why
from nvcore.discovery.learner import Learner
from nvcore.discovery.usage import Usage
from nvcore.lexicon.state import Lexicon
from nvcore.pairs.judge import UNLIKE_CONTEXTS
from nvcore.text.keys import spelling_key

Pair = tuple[str, str]

_STAGES = (3, 8, 16, 32)  # documents with the rarer spelling at which a pair is weighed
_TO_DECIDE = 16  # fewer, which one writer can supply, only order the queue


class Evidence:
    def __init__(self, lexicon: Lexicon, usage: Usage) -> None:
        self._lexicon, self._usage = lexicon, usage
        self._weighed: dict[Pair, int] = {}

    def ripe(self) -> dict[Pair, int]:
        """The pairs that have reached another stage. All that are in question are watched from now on."""
        lexicon, usage = self._lexicon, self._usage
        pairs = [*lexicon.suggested, *(link.pair for link in lexicon.links.values() if link.source == "classifier")]
        usage.watch(word for pair in pairs for word in pair)
        self._weighed = {pair: self._weighed.get(pair, 0) for pair in pairs}
        stages = ((pair, min(map(usage.samples, pair))) for pair in pairs)
        return {
            pair: stage
            for pair, samples in stages
            if samples >= _STAGES[0]
            and (stage := max(each for each in _STAGES if each <= samples)) > self._weighed[pair]
        }

    def settle(self, pairs: dict[Pair, int]) -> None:
        """These have been weighed, and nothing is left to change."""
        self._weighed |= pairs

    def weigh(self, learner: Learner, pairs: dict[Pair, int]) -> Iterator[tuple[str, str, bool]]:
        """Link and unlink in the learner's draft. Yields each suggestion that becomes or stops being doubted."""
        draft, composer = learner.draft, learner.draft.composer
        for pair, samples in sorted(pairs.items()):
            if draft.is_large:
                return
            if (similarity := self._usage.similarity(*pair)) is None:
                continue
            verdict = draft.judge.verdict(*pair, similarity)
            if composer(pair[0]) == composer(pair[1]):
                is_doubtful = len({spelling_key(word, variant_kanji()) for word in pair}) > 1
                if is_doubtful and samples >= _TO_DECIDE and similarity < UNLIKE_CONTEXTS:
                    self._withdraw(learner, pair, verdict.score)
            elif not (verdict.action == "merge" and samples >= _TO_DECIDE and self._promote(learner, pair, similarity)):
                is_doubted = verdict.action == "keep" or (
                    verdict.source == "classifier" and similarity < UNLIKE_CONTEXTS
                )
                if pair in self._lexicon.suggested and is_doubted != (pair in self._lexicon.doubted):
                    draft.reserve(pair[0])
                    yield *pair, is_doubted

    def _promote(self, learner: Learner, pair: Pair, similarity: float) -> bool:
        composer, verdict = learner.draft.composer, learner.draft.judge.verdict(*pair, similarity)
        if verdict.needs_sentence or (verdict.source == "classifier" and similarity < UNLIKE_CONTEXTS):
            return False
        for term, other in (pair, pair[::-1]):
            stands_alone = composer.hop(term).to == term and not (composer.link(term) or composer.linked_to(term))
            if stands_alone and term in learner.draft and not composer.speller.is_builtin(term):
                learner.join(term, other, verdict)
                return composer(term) == composer(other)
        return False

    def _withdraw(self, learner: Learner, pair: Pair, score: float) -> None:
        draft = learner.draft
        for root in pair:
            if (link := draft.composer.link(root)) and link.pair == pair:
                draft.relink(root, None)
                reason = "they were merged, but both are common and stand beside different words"
                draft.suggest(root, link.head, Why(score, "classifier", reason))
