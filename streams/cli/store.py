"""One way for a command to read and change a lexicon, whether it is in a folder or on Kafka."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import click

from nvcore.lexicon.folder import StateFolder
from nvcore.lexicon.records import Record
from nvcore.lexicon.state import Lexicon
from nvcore.lexicon.store import Store
from streams.kafka.cluster import Cluster


@dataclass
class _BrokerStore:
    lexicon: Lexicon
    _commit: Callable[[Record], bool]

    def commit(self, record: Record) -> bool:
        return self._commit(record)


@contextmanager
def open_store(store: Path | Cluster | None, create: bool = False) -> Iterator[Store]:
    """The lexicon that `store_options` names. It changes only during a `commit`."""
    if store is None:
        raise click.UsageError("name the lexicon with --state DIR or --broker HOST:PORT")
    with StateFolder(store, create) if isinstance(store, Path) else _on_broker(store, create) as opened:
        yield opened


@contextmanager
def _on_broker(cluster: Cluster, create: bool) -> Iterator[Store]:
    from streams.kafka.clients import Blocking
    from streams.kafka.lexicon_log import LexiconLog

    with Blocking() as kafka:
        log = kafka.enter(LexiconLog(cluster, create=create))
        yield _BrokerStore(log.lexicon, lambda record: kafka.run(log.commit(record)))
