"""An engine with its store and its usage, for one run over files."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from nvcore.discovery.table_file import TableFile
from nvcore.discovery.usage import documents_with_each_term
from nvcore.discovery.usage_file import UsageFile
from nvcore.engine import Engine
from nvcore.lexicon.folder import StateFolder, read_folder
from nvcore.lexicon.records import Event, Record
from nvcore.lexicon.state import Lexicon
from nvcore.lexicon.store import MemoryStore, Store, decide_and_commit
from nvcore.normalized import Rewritten
from nvcore.rewriting import Documents
from nvcore.settings import Settings

_SAVING_SECONDS = 300
_DOCUMENTS_AT_ONCE, _TERMS_AT_ONCE = 1000, 10_000


class Session:
    def __init__(
        self, engine: Engine, store: Store, is_frozen: bool = False, before_batch: Callable[[], object] = bool
    ) -> None:
        self.engine, self.store, self.is_frozen = engine, store, is_frozen
        self._before_batch = before_batch

    def normalize(self, documents: Documents) -> Rewritten:
        if self.is_frozen:
            return self.engine.answer(documents)
        self._before_batch()
        decide_and_commit(self.engine.propose_upkeep, self.store)
        return decide_and_commit(lambda: self.engine.process(documents), self.store).answer

    def learn_all(self, documents: Documents) -> None:
        """Learn from the documents in an order of their own, the commonest terms first, and then learn no more."""
        ordered = sorted(map(tuple, documents))
        batches = [ordered[at : at + _DOCUMENTS_AT_ONCE] for at in range(0, len(ordered), _DOCUMENTS_AT_ONCE)]
        decide_and_commit(self.engine.propose_settling, self.store)
        counts: Counter[str] = Counter()
        for scanned in map(self.engine.scan, batches):
            counts.update(documents_with_each_term(scanned))
        self.learn_terms([term for term, _ in counts.most_common()], counts)
        for batch in batches:
            decide_and_commit(partial(self.engine.process, batch), self.store)
        self.review()
        self.is_frozen = True

    def learn_terms(self, terms: Sequence[str], counts: Counter[str] | None = None) -> list[Record]:
        """`counts` are documents that usage does not hold yet."""
        batches = (terms[at : at + _TERMS_AT_ONCE] for at in range(0, len(terms), _TERMS_AT_ONCE))
        proposals = (partial(self.engine.propose_terms, batch, counts) for batch in batches)
        return [record for propose in proposals for record in decide_and_commit(propose, self.store).records]

    def review(self) -> None:
        """Act now on all that has been counted."""
        if not self.is_frozen:
            decide_and_commit(partial(self.engine.propose_upkeep, now=True), self.store)


def reading_engine(settings: Settings, lexicon: Lexicon) -> Engine:
    """For a reader that cannot write. It finishes in memory what a writer would finish first, such as a migration."""
    engine = Engine(settings, lexicon)
    decide_and_commit(engine.propose_settling, MemoryStore(lexicon))
    return engine


@contextmanager
def open_session(
    settings: Settings, state: Path | None, is_frozen: bool = False, announce: Callable[[list[Event]], object] = bool
) -> Iterator[Session]:
    """`announce` hears the events of each record from now on, whoever wrote it."""

    def on_record(record: Record) -> None:
        announce(list(map(engine.usage.illustrated, record.events)))

    if is_frozen or not state:
        engine = reading_engine(settings, read_folder(state) if state else Lexicon())
        if state:
            engine.read_table(TableFile(state))
        yield Session(engine, MemoryStore(engine.lexicon, on_record), is_frozen)
        return
    with StateFolder(state, on_record=on_record) as folder:
        engine, usage_file = Engine(settings, folder.lexicon), UsageFile(state)
        usage_file.load(engine.usage)
        engine.read_table(table_file := TableFile(state))
        saved_at = time.monotonic()

        def before_batch() -> None:
            nonlocal saved_at
            folder.refresh()
            if time.monotonic() > saved_at + _SAVING_SECONDS:
                usage_file.add(engine.usage)
                saved_at = time.monotonic()

        try:
            yield Session(engine, folder, is_frozen, before_batch)
            engine.write_table(table_file)
        finally:
            usage_file.add(engine.usage)
