"""What `normalize` does with a batch, in its own process or in one of `--jobs`."""

import gc
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from nvcore.engine import Engine
from nvcore.errors import InputError
from nvcore.formats.documents import Document, DocumentDecoder, encode_documents
from nvcore.formats.emitting import Emitter
from nvcore.lexicon.snapshot import read_snapshot, write_snapshot
from nvcore.lexicon.store import MemoryStore
from nvcore.session import Session
from nvcore.settings import Settings

Task = TypeVar("Task")
Result = TypeVar("Result")
Records = Sequence[tuple[str, int, str]]  # each is its file, its line and its JSON


class Answerer:
    def __init__(self, session: Session, fields: Sequence[str], emit: Sequence[str]) -> None:
        self._session, self._fields, self.emitter = session, fields, Emitter(session.engine, emit)
        self._decoder = DocumentDecoder(self.emitter.tokenize, fields, emit)

    def decode(self, records: Records) -> tuple[list[Document], list[str]]:
        """The documents, and a message for each record that is none."""
        documents, refused = [], []
        for name, number, record in records:
            try:
                documents.append(self._decoder.decode(record))
            except InputError as error:
                refused.append(f"{name}:{number}: {error}")
        return documents, refused

    def encode(self, documents: list[Document]) -> bytes:
        """The output's lines."""
        results = self._session.normalize([document.tokens for document in documents]) if documents else []
        return b"\n".join([*encode_documents(documents, results, self.emitter), b""])

    def lines(self, records: Records) -> tuple[bytes, list[str]]:
        documents, refused = self.decode(records)
        return self.encode(documents), refused

    def cells(self, documents: Sequence[list[str]]) -> list[tuple[str, ...]]:
        return self.emitter.cells(documents, self._session.normalize(documents))

    def cells_of_texts(self, texts: Sequence[str]) -> list[tuple[str, ...]]:
        return self.cells([self.emitter.tokenize(text)[0] for text in texts])

    def in_processes(
        self, work: Callable[["Answerer", Task], Result], tasks: Iterable[Task], jobs: int
    ) -> Iterator[Result]:
        """The results in order, from processes that each have a frozen copy of the lexicon."""
        from nvcore.mining.parallel import map_in_order

        engine = self._session.engine
        with TemporaryDirectory(prefix="nvstream-") as folder:
            write_snapshot(snapshot := Path(folder, "lexicon"), engine.lexicon, 0)
            start = partial(_start, work, engine.settings, snapshot, self._fields, tuple(self.emitter.names))
            yield from (result for _, result in map_in_order(start, tasks, jobs))


def _start(
    work: Callable[[Answerer, Task], Result],
    settings: Settings,
    snapshot: Path,
    fields: Sequence[str],
    emit: Sequence[str],
) -> Callable[[Task], Result]:
    lexicon, _ = read_snapshot(snapshot)
    collect_seldom()
    return partial(work, Answerer(Session(Engine(settings, lexicon), MemoryStore(lexicon), True), fields, emit))


def collect_seldom() -> None:
    gc.set_threshold(50_000)  # by default the collector walks each batch many times, and finds no cycle
