"""What `normalize` does with a batch, in its own process or in one of `--jobs`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from nvcore.engine import Engine
from nvcore.formats.batches import BatchCodec, Decoded
from nvcore.formats.emitting import Emitter
from nvcore.formats.lines import Lines
from nvcore.lexicon.snapshot import decode_snapshot, encode_snapshot
from nvcore.lexicon.store import MemoryStore
from nvcore.parallel import map_in_order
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
        results = map_in_order(partial(partial, work, self), tasks, jobs, may_fork=True)
        return (result for _, result in results)

    def __reduce__(self) -> tuple[Callable[..., "Answerer"], tuple[object, ...]]:
        """For a platform that does not fork."""
        engine = self._session.engine
        return _frozen, (engine.settings, encode_snapshot(engine.lexicon, 0), self._fields, self.emitter.names)


def _frozen(settings: Settings, snapshot: bytes, fields: Sequence[str], emit: Sequence[str]) -> Answerer:
    lexicon, _ = decode_snapshot(snapshot, "the lexicon")
    return Answerer(Session(Engine(settings, lexicon), MemoryStore(lexicon), is_frozen=True), fields, emit)
