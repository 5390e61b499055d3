"""Commits a curator's changes to a lexicon that workers may be changing at the same time."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import click

from nvcore.engine import Engine
from nvcore.errors import InputError, NvstreamError
from nvcore.lexicon.records import Record, Rule
from nvcore.settings import Settings
from streams.cli.store import Store, open_store
from streams.kafka.cluster import Cluster

Proposal = TypeVar("Proposal", Record, Record | None)

_RULES_A_RECORD = 500
_TERMS_A_BATCH = 20_000
_PATIENCE_SECONDS = 120


def identity(rule: Rule) -> tuple[str, frozenset[str]]:
    """Equal for two rules that say the same."""
    return rule.kind, frozenset(rule.words)


class Curator:
    def __init__(self, store: Store, settings: Settings) -> None:
        self.lexicon = store.lexicon
        self._store = store
        self._engine = Engine(settings, store.lexicon)

    def add(self, rules: Sequence[Rule]) -> Record:
        """All of the rules, or RuleConflict and none."""
        return self._commit(lambda: self._engine.propose_rules(rules))

    def undo(self, rule_id: int) -> Record:
        return self._commit(lambda: self._engine.propose_undo(rule_id))

    def add_each(
        self, rules: Sequence[tuple[int, Rule]], refuse: Callable[[int, InputError], None]
    ) -> Iterator[Record]:
        """Numbered rules in order, many to a record. Only those that conflict are refused."""
        if 0 < len(rules) <= _RULES_A_RECORD:
            try:
                yield self.add([rule for _, rule in rules])
                return
            except InputError as error:
                if len(rules) == 1:
                    refuse(rules[0][0], error)
        if len(rules) > 1:
            yield from self.add_each(rules[: len(rules) // 2], refuse)
            yield from self.add_each(rules[len(rules) // 2 :], refuse)

    def seed(self, terms: Sequence[str]) -> Iterator[Record]:
        for start in range(0, len(terms), _TERMS_A_BATCH):
            yield from self._seed_batch(terms[start : start + _TERMS_A_BATCH])

    def overruled(self, terms: Sequence[str]) -> list[str]:
        """The first of these terms in each group whose canonical form is none of them."""
        own = set(terms)
        firsts: dict[str, str] = {}
        for term in terms:
            if (canonical := self.lexicon.canonical(term)) not in own:
                firsts.setdefault(canonical, term)
        return list(firsts.values())

    def _seed_batch(self, terms: Sequence[str]) -> Iterator[Record]:
        def propose() -> Record | None:
            return self._engine.propose_terms(terms)

        while record := self._commit(propose):
            yield record

    def _commit(self, propose: Callable[[], Proposal]) -> Proposal:
        deadline = None
        while (record := propose()) and not self._store.commit(record):
            deadline = deadline or time.monotonic() + _PATIENCE_SECONDS
            if time.monotonic() > deadline:
                raise NvstreamError("other writers kept changing the lexicon first; try again when it is less busy")
        return record


@contextmanager
def open_curator(store: Path | Cluster | None, settings: Settings, create: bool = True) -> Iterator[Curator]:
    with open_store(store, create) as opened:
        if create and opened.lexicon.version == 0:  # it may be a mistyped --state or --prefix
            click.echo("Starting a new lexicon", err=True)
        yield Curator(opened, settings)
