"""Learns what a batch of documents needs: its tokens, then its runs, then those runs as they would be rewritten."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain, compress, filterfalse, repeat
from operator import not_

from nvcore.lexicon.learner import Cuts, Learner
from nvcore.lexicon.roles import SPANS, role_of_unlisted
from nvcore.text.terms import MAX_TERM_LENGTH, plain_form


class Intake:
    def __init__(self, learner: Learner, must_learn: Callable[[str], bool], in_one_record: bool = True) -> None:
        self._learner, self._draft = learner, learner.draft
        self._must_learn, self._in_one_record = must_learn, in_one_record

    def take(self, batch: Sequence[Sequence[str]]) -> None:
        """Stops early when the record is large or the lexicon full; the next record goes on from there."""
        draft, known = self._draft, self._draft.lexicon.roles
        tokens = dict.fromkeys(chain.from_iterable(batch))
        roles = list(map(known.get, tokens, repeat("")))
        new = dict.fromkeys(compress(tokens, map(not_, roles)))
        if not (self.take_terms(new) and draft.pins.phrases):
            return
        # Most tokens stand as the lexicon has them, and cost no Python code.
        codes = dict(zip(tokens, roles, strict=True))
        codes.update({token: self._code(token) for token in new.keys() | (draft.canonicals.keys() & tokens)})
        runs: dict[tuple[str, ...], bool] = {}  # whether one of its tokens is rewritten
        for document in batch:
            for match in SPANS.finditer("".join(map(codes.__getitem__, document))):
                start, end = match.span()
                if end - start > 1:
                    runs[tuple(document[start:end])] = not match[0].islower()
        rewritten = [tuple(map(self._canonical, run)) for run in compress(runs, runs.values())]
        if self.take_terms(_first_cuts(runs)):
            self.take_terms(_first_cuts(run for run in rewritten if run not in runs))

    def take_terms(self, terms: Cuts) -> bool:
        draft, lexicon = self._draft, self._draft.lexicon
        wanted = {
            # A token padded past the limit with invisible characters is learned without them.
            term if len(term) <= MAX_TERM_LENGTH else plain_form(term): terms[term]
            for term in filterfalse(lexicon.roles.__contains__, terms)
            if self._must_learn(term)
        }
        room = draft.pins.max_vocabulary - len(lexicon)
        return self._learner.learn(
            wanted, stop=lambda: (self._in_one_record and draft.is_large) or 0 < room <= len(draft.canonicals)
        )

    def _canonical(self, token: str) -> str:
        as_it_is = token in self._draft or self._draft.pins.suggest_only
        return self._draft.canonical(token if as_it_is else plain_form(token))

    def _code(self, token: str) -> str:
        """The token's role as the lexicon would write it."""
        canonical = self._canonical(token)
        role = self._draft.role(canonical) if canonical in self._draft else role_of_unlisted(canonical)
        return role if canonical == token else role.upper()


def _first_cuts(runs: Iterable[tuple[str, ...]]) -> Cuts:
    cuts: dict[str, tuple[str, ...]] = {}
    for run in runs:
        cuts.setdefault("".join(run), run)
    return cuts
