"""One way for a command to read and change a lexicon, whether it is in a folder or on Kafka."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import click

from nvcore.lexicon.folder import StateFolder, read_folder
from nvcore.lexicon.records import Record
from nvcore.lexicon.state import Lexicon
from nvcore.lexicon.store import Store
from streams.cli.kafka_options import Location
from streams.kafka.cluster import Cluster

if TYPE_CHECKING:
    from nvcore.discovery.usage import Usage


class UsageStore(Protocol):
    def load(self, usage: "Usage") -> None: ...

    def add(self, usage: "Usage") -> None:
        """Store what this process has counted."""

    def forget(self, holds_it: Callable[[str], object]) -> None: ...


@dataclass
class _BrokerStore:
    lexicon: Lexicon
    _commit: Callable[[Record], bool]

    def commit(self, record: Record) -> bool:
        return self._commit(record)


@contextmanager
def open_store(store: Location, create: bool = False) -> Iterator[Store]:
    """The lexicon that `store_options` names. It changes only during a `commit`."""
    if store is None:
        raise click.UsageError("name the lexicon with --state DIR or --broker HOST:PORT")
    with StateFolder(store, create) if isinstance(store, Path) else _on_broker(store, create) as opened:
        was_older = opened.lexicon.needs_migration
        yield opened
    if isinstance(store, Path) and was_older and not opened.lexicon.needs_migration:
        from nvcore.discovery.usage_file import UsageFile

        UsageFile(store).migrate()


@contextmanager
def _on_broker(cluster: Cluster, create: bool) -> Iterator[Store]:
    from streams.kafka.clients import Blocking
    from streams.kafka.lexicon_log import LexiconLog

    with Blocking() as kafka:
        log = kafka.enter(LexiconLog(cluster, create=create))
        yield _BrokerStore(log.lexicon, lambda record: kafka.run(log.commit(record)))


def read_lexicon(store: Location) -> Lexicon:
    """For a command that changes nothing. Without a store it is empty."""
    if not isinstance(store, Cluster):
        return read_folder(store) if store else Lexicon()
    with open_store(store) as opened:
        return opened.lexicon


def usage_store(store: Location) -> UsageStore:
    from nvcore.discovery.usage_file import UsageFile

    if isinstance(store, Cluster):
        from streams.kafka.usage_log import UsageTopic

        return UsageTopic(store)
    assert store
    return UsageFile(store)
