"""What `normalize` does with a batch, in its own process or in one of `--jobs`."""

import gc
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from nvcore.engine import Engine
from nvcore.formats.batches import BatchCodec, Decoded
from nvcore.formats.emitting import Emitter
from nvcore.formats.lines import Lines
from nvcore.lexicon.snapshot import read_snapshot, write_snapshot
from nvcore.lexicon.store import MemoryStore
from nvcore.session import Session
from nvcore.settings import Settings

Task = TypeVar("Task")
Result = TypeVar("Result")
Records = tuple[str, Lines]  # a file, and some of its lines as JSON


class Answerer:
    def __init__(self, session: Session, fields: Sequence[str], emit: Sequence[str]) -> None:
        self._session, self._fields, self.emitter = session, fields, Emitter(session.engine, emit)
        self._codec = BatchCodec(self.emitter, fields)

    def decode(self, records: Records) -> tuple[Decoded, list[str]]:
        """The documents, and a message for each record that is none."""
        name, lines = records
        decoded = self._codec.decode(list(map(str.encode, lines.texts)), are_utf8=True)
        return decoded, [f"{name}:{lines.numbers[place]}: {error}" for place, error in decoded.errors.items()]

    def encode(self, decoded: Decoded) -> bytes:
        """The output's lines."""
        if not decoded.tokens:
            return b""
        return b"\n".join([*self._codec.encode(decoded, self._session.normalize(decoded.tokens)), b""])

    def lines(self, records: Records) -> tuple[bytes, list[str]]:
        decoded, refused = self.decode(records)
        return self.encode(decoded), refused

    def cells(self, documents: Sequence[list[str]]) -> list[tuple[str, ...]]:
        return self.emitter.cells(documents, self._session.normalize(documents).documents())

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
