"""Commits a curator's changes to a lexicon that workers may be changing at the same time."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import click

from nvcore.engine import Engine
from nvcore.errors import InputError
from nvcore.lexicon.records import Record, Rule
from nvcore.lexicon.store import Store, carry_out
from nvcore.settings import Settings
from streams.cli.store import open_store
from streams.kafka.cluster import Cluster

_RULES_A_RECORD = 200
_TERMS_A_BATCH = 20_000


class Curator:
    def __init__(self, store: Store, settings: Settings) -> None:
        self.lexicon = store.lexicon
        self.engine = Engine(settings, store.lexicon)
        self._store = store

    def add(self, rules: Sequence[Rule]) -> list[Record]:
        """All of the rules, or RuleConflict and none."""
        return self.commit(partial(self.engine.propose_rules, rules))

    def undo(self, rule_id: int) -> list[Record]:
        records = self.commit(partial(self.engine.propose_undo, rule_id))
        if not any(record.undone for record in records):
            raise InputError(f"no rule {rule_id} is in force")
        return records

    def add_each(
        self, rules: Sequence[tuple[int, Rule]], refuse: Callable[[int, InputError], None]
    ) -> Iterator[Record]:
        """Numbered rules in order, many to a record. Only those that conflict are refused."""
        if 0 < len(rules) <= _RULES_A_RECORD:
            try:
                yield from self.add([rule for _, rule in rules])
                return
            except InputError as error:
                if len(rules) == 1:
                    refuse(rules[0][0], error)
        if len(rules) > 1:
            yield from self.add_each(rules[: len(rules) // 2], refuse)
            yield from self.add_each(rules[len(rules) // 2 :], refuse)

    def seed(self, terms: Sequence[str]) -> Iterator[Record]:
        for start in range(0, len(terms), _TERMS_A_BATCH):
            yield from self.commit(partial(self.engine.propose_terms, terms[start : start + _TERMS_A_BATCH]))

    def commit(self, propose: Callable[[], Record | None]) -> list[Record]:
        return carry_out(propose, self._store).records


@contextmanager
def open_curator(store: Path | Cluster | None, settings: Settings, create: bool = True) -> Iterator[Curator]:
    with open_store(store, create) as opened:
        if create and opened.lexicon.version == 0:  # it may be a mistyped --state or --prefix
            click.echo("Starting a new lexicon", err=True)
        yield Curator(opened, settings)
