"""Learns what a batch of documents needs: its tokens, then its runs, then those runs as they would be rewritten."""

from collections.abc import Callable, Sequence
from itertools import chain

from nvcore.lexicon.learner import Cuts, Learner
from nvcore.lexicon.roles import SPANS, role_of_unlisted
from nvcore.text.terms import MAX_TERM_LENGTH, plain_form


class Intake:
    def __init__(self, learner: Learner, must_learn: Callable[[str], bool], in_one_record: bool = True) -> None:
        self._learner, self._draft = learner, learner.draft
        self._must_learn, self._in_one_record = must_learn, in_one_record

    def take(self, batch: Sequence[Sequence[str]]) -> None:
        """Stops early when the record is large or the lexicon full; the next record goes on from there."""
        tokens = dict.fromkeys(chain.from_iterable(batch))
        if not (self.take_terms(tokens) and self._draft.pins.phrases):
            return
        canonicals = {token: self._canonical(token) for token in tokens}
        role_of = {token: self._role(canonical) for token, canonical in canonicals.items()}.__getitem__
        runs = {
            tuple(document[match.start() : match.end()]): None
            for document in batch
            for match in SPANS.finditer("".join(map(role_of, document)))
        }
        if self.take_terms(_first_cuts(runs)):
            rewritten = (tuple(map(canonicals.__getitem__, run)) for run in runs)
            self.take_terms(_first_cuts({run: None for run in rewritten if run not in runs}))

    def take_terms(self, terms: Cuts) -> bool:
        draft, lexicon = self._draft, self._draft.lexicon
        wanted = {
            # A token padded past the limit with invisible characters is learned without them.
            term if len(term) <= MAX_TERM_LENGTH else plain_form(term): tokens
            for term, tokens in terms.items()
            if term not in lexicon.roles and self._must_learn(term)
        }
        room = draft.pins.max_vocabulary - len(lexicon)
        return self._learner.learn(
            wanted, stop=lambda: (self._in_one_record and draft.is_large) or 0 < room <= len(draft.canonicals)
        )

    def _canonical(self, token: str) -> str:
        as_it_is = token in self._draft or self._draft.pins.suggest_only
        return self._draft.canonical(token if as_it_is else plain_form(token))

    def _role(self, canonical: str) -> str:
        return self._draft.role(canonical) if canonical in self._draft else role_of_unlisted(canonical)


def _first_cuts(runs: dict[tuple[str, ...], None]) -> Cuts:
    cuts: dict[str, tuple[str, ...]] = {}
    for run in runs:
        cuts.setdefault("".join(run), run)
    return cuts
