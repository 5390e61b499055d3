"""Commits a curator's changes to a lexicon that workers may be changing at the same time."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

import click

from nvcore.discovery.tally import USAGE_FORMAT, Tally
from nvcore.engine import Engine
from nvcore.errors import InputError
from nvcore.lexicon.records import Record, Rule
from nvcore.lexicon.store import Store, decide_and_commit
from nvcore.session import Session
from nvcore.settings import Settings
from streams.cli.kafka_options import Location
from streams.cli.store import UsageStore, open_store, usage_store

_RULES_A_RECORD = 200


class Curator:
    def __init__(self, store: Store, usage_store: UsageStore, settings: Settings) -> None:
        self.lexicon = store.lexicon
        self.engine = Engine(settings, store.lexicon)
        self._store, self._usage_store = store, usage_store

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

    def seed(self, counts: Counter[str]) -> list[Record]:
        """The counts join the stream's own, so that a few sightings of another spelling do not overturn them."""
        usage = self.engine.usage
        self._usage_store.load(usage)
        usage.add(Tally(USAGE_FORMAT, counts=dict(reversed((+counts).most_common()))), is_own=True)
        records = Session(self.engine, self._store).learn_terms([term for term, _ in counts.most_common()])
        self._usage_store.add(usage)
        return records + self.commit(partial(self.engine.propose_upkeep, now=True))

    def commit(self, propose: Callable[[], Record | None]) -> list[Record]:
        return decide_and_commit(propose, self._store).records


@contextmanager
def open_curator(store: Location, settings: Settings, create: bool = True) -> Iterator[Curator]:
    with open_store(store, create) as opened:
        if create and opened.lexicon.version == 0:  # it may be a mistyped --state or --prefix
            click.echo("Starting a new lexicon", err=True)
        yield Curator(opened, usage_store(store), settings)
