"""Brings a lexicon to this release, model and settings, a few terms a record, while workers go on learning."""

from collections.abc import Callable, Iterator
from functools import partial

from nvcore.discovery.draft import Why
from nvcore.discovery.learner import Learner
from nvcore.discovery.rekeying import Keys
from nvcore.lexicon.records import PinnedSettings, Record
from nvcore.lexicon.state import Lexicon
from nvcore.text.terms import is_private

_TERMS_A_STEP, _EVENTS_A_STEP = 2000, 200

Step = Callable[[], Record | None]


class Rejudging:
    """Call it for the next record until it gives None. A step is asked until it has nothing left to change.

    The links are decided first and the canonical forms last, so that each of those changes only once.
    """

    def __init__(
        self, lexicon: Lexicon, pins: PinnedSettings, new_learner: Callable[..., Learner], is_migration: bool = False
    ) -> None:
        self._lexicon, self._pins, self._new_learner = lexicon, pins, partial(new_learner, afresh=True)
        self._steps = self._migrate() if is_migration else self._rejudge()
        self._step: Step | None = next(self._steps)

    def __call__(self) -> Record | None:
        while self._step:
            if record := self._step():
                return record
            self._step = next(self._steps, None)
        return None

    def _rejudge(self) -> Iterator[Step]:
        lexicon = self._lexicon
        keys = {} if lexicon.pins == self._pins else self._keys_of(list(lexicon.terms))
        yield self._pin
        yield from self._announce_keys(keys)
        # The same judge would only find what it has found, or what it passed over for a reason.
        is_other_judge = lexicon.judges != {self._new_learner().draft.judge.digest}
        if is_other_judge:
            yield from self._in_steps(self._check_links, list(lexicon.links))
            yield from self._find_links()
        yield from self._publish_all()
        if is_other_judge and lexicon.version:
            yield self._close

    def _migrate(self) -> Iterator[Step]:
        """An older release's rules, terms and links stay, and its answers are worked out anew."""
        lexicon = self._lexicon
        yield self._pin
        yield from self._in_steps(self._forget, [term for term in lexicon.terms if is_private(term)])
        if "" in lexicon.judges:  # release 1 kept its groups, but no links
            yield from self._find_links()
        yield from self._in_steps(self._restyle, list(lexicon.links))
        yield from self._publish_all()
        yield self._close

    def _find_links(self) -> Iterator[Step]:
        """Newest first, so that of two equal spellings the one seen first leads."""
        yield from self._in_steps(partial(self._link, search=False), list(reversed(self._lexicon.canonicals)))
        yield from self._in_steps(partial(self._link, search=True), list(reversed(self._lexicon.terms)))

    def _publish_all(self) -> Iterator[Step]:
        lexicon = self._lexicon
        judged = dict(lexicon.terms)
        yield from self._in_steps(self._publish, sorted(judged, key=lexicon.without_rules))
        yield from self._in_steps(self._publish, [term for term in lexicon.terms if term not in judged])

    def _in_steps(self, decide: Callable[[Learner, list[str]], Record], terms: list[str]) -> Iterator[Step]:
        def step(some: list[str]) -> Record | None:
            record = decide(self._new_learner(), list(filter(self._lexicon.__contains__, some)))
            changes = record.terms, record.links, record.key_links, record.keys, record.events, record.forgotten
            return record if any(changes) else None

        return (partial(step, some) for some in _steps_of(terms))

    def _pin(self) -> Record | None:
        return None if self._lexicon.pins == self._pins else self._new_learner().draft.record(pins=self._pins)

    def _keys_of(self, terms: list[str]) -> dict[str, Keys]:
        version = self._new_learner().draft.published
        return {term: keys for some in _steps_of(terms) for term, keys in version.keys(some).items()}

    def _announce_keys(self, before: dict[str, Keys]) -> Iterator[Step]:
        """Other settings move keys at once, and so the lexicon does not show which moves have been announced."""
        moved = {term: (before[term], keys) for term, keys in self._keys_of([*before]).items() if keys != before[term]}

        def step(terms: list[str], proposed: set[str]) -> Record | None:
            if not proposed.isdisjoint(self._lexicon.latest_ids):
                return None
            draft = self._new_learner().draft
            draft.cause = Why(1.0, "classifier", "judged again with other settings")
            draft.announce_keys(record := draft.record(), {term: moved[term] for term in terms if term in draft})
            proposed.add(record.id)
            return record

        return (partial(step, some, set()) for some in _steps_of([*moved], _EVENTS_A_STEP))

    def _check_links(self, learner: Learner, roots: list[str]) -> Record:
        draft = learner.draft
        for root in roots:
            link = draft.composer.link(root)
            if link and not draft.is_large and draft.judge.verdict(*link.pair).action != "merge":
                draft.relink(root, None)
        return draft.record()

    def _forget(self, learner: Learner, terms: list[str]) -> Record:
        record = learner.draft.record()
        record.forgotten = terms
        return record

    def _restyle(self, learner: Learner, roots: list[str]) -> Record:
        """A group stays one, under the spelling that the style asks for."""
        draft, composer = learner.draft, learner.draft.composer
        for root in roots:
            if not (link := composer.link(root)) or draft.is_large:
                continue
            if composer.path(link.head)[-1] == root:  # the dictionary now joins them, the other way round
                draft.relink(root, None)
            elif not learner.may_become(root, link.head) and not composer.speller.is_builtin(link.head):
                learner.choose_again(link.head)
        return draft.record()

    def _link(self, learner: Learner, terms: list[str], search: bool) -> Record:
        learner.reconsider(terms, search)
        return learner.draft.record()

    def _publish(self, learner: Learner, terms: list[str]) -> Record:
        learner.draft.reached.update(dict.fromkeys(terms))
        learner.draft.cause = Why(1.0, "classifier", "judged again, and no longer a variant wherever it stands")
        record = learner.finish()
        record.unsettled = record.relinked = None  # this step is asked again
        return record

    def _close(self) -> Record | None:
        record = self._new_learner().draft.record()
        record.rejudged = True
        return None if self._lexicon.judges == {record.judge} and not self._lexicon.needs_migration else record


def _steps_of(terms: list[str], size: int = _TERMS_A_STEP) -> Iterator[list[str]]:
    return (terms[at : at + size] for at in range(0, len(terms), size))
