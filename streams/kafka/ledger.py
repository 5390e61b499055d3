"""What the records of a lexicon's log add up to. Nothing here talks to Kafka."""

from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress

from nvcore.errors import StorageError
from nvcore.lexicon.records import Record, decode_record
from nvcore.lexicon.snapshot import decode_snapshot
from nvcore.lexicon.state import Lexicon
from streams.kafka.checkpoints import Checkpoint, Collector, Entry, Mark, piece_of

Reader = Callable[[int, int], AsyncGenerator[Entry, None]]  # the records from one offset up to another

RESTORE = "run `nvstream restore`, or start afresh with --new-lexicon and another --lexicon-topic"


class BrokenLog(StorageError):
    """The log cannot be followed from this offset on."""

    def __init__(self, message: str, offset: int) -> None:
        super().__init__(message)
        self.offset = offset


class Ledger:
    def __init__(self, name: str, on_entry: Callable[[Entry, Record | None], None] = lambda *_: None) -> None:
        """`on_entry` hears of each record that is read, and of its content if it was accepted."""
        self.name = name
        self.sound = True  # False once a record has failed halfway
        self._on_entry = on_entry
        self.start_from(Lexicon(), 0, "")

    def start_from(self, lexicon: Lexicon, position: int, origin: str) -> None:
        self.lexicon, self.origin = lexicon, origin
        self.position = position  # the offset that is read next
        self.resumed_at = position
        self.accepted_to = position  # the offset after the last accepted record
        self._ignored: set[int] = set()
        self._known_from = position  # of the offsets before it, `_ignored` says nothing

    async def replay(self, read: Reader, span: range) -> None:
        """Read to the span's end. Where the log is broken, go on from its next checkpoint."""
        while True:
            try:
                if self.position < span.start:
                    raise BrokenLog(f"{self.name} has lost its first {span.start:,} records; {RESTORE}", span.start)
                async with aclosing(read(self.position, span.stop)) as entries:
                    async for entry in entries:
                        self.apply(entry)
                self.position = span.stop
                return
            except BrokenLog as fault:
                if not (checkpoint := await _first_checkpoint(read, fault.offset, span.stop)):
                    raise
                name = f"the checkpoint at offset {checkpoint.offset} of {self.name}"
                self.start_from(decode_snapshot(checkpoint.snapshot, name)[0], checkpoint.offset + 1, "a checkpoint")
                self.sound = True

    def apply(self, entry: Entry) -> None:
        record = self._next_record(entry, self.lexicon.version)
        if record:
            try:
                self.lexicon.apply(record)
            except (StorageError, LookupError, ValueError) as error:
                self.sound = False
                raise self._unreadable(entry, error) from error
            self.accepted_to = entry.offset + 1
        else:
            self._ignored.add(entry.offset)
        self.position = entry.offset + 1
        self._on_entry(entry, record)

    def knows(self, offset: int) -> bool:
        return offset >= self._known_from

    def accepted(self, offset: int) -> bool:
        return self.knows(offset) and offset not in self._ignored

    def forget(self, before: int) -> None:
        self._ignored = {offset for offset in self._ignored if offset >= before}
        self._known_from = max(self._known_from, before)

    async def look_back(self, read: Reader, span: range) -> None:
        """Learn which records were accepted before the start. Versions tell that, without any lexicon."""
        position, end = span.start, self._known_from
        version = None if position else 0
        accepted = set()
        while position < end:
            if version is None:
                if not (checkpoint := await _first_checkpoint(read, position, span.stop)):
                    break
                position, version = checkpoint.offset + 1, checkpoint.version
            try:
                async with aclosing(read(position, end)) as entries:
                    async for entry in entries:
                        if self._next_record(entry, version):
                            accepted.add(entry.offset)
                            version += 1
                break
            except BrokenLog as fault:
                position, version = fault.offset, None
        self._ignored.update(offset for offset in range(span.start, end) if offset not in accepted)
        self._known_from = min(span.start, end)

    def _next_record(self, entry: Entry, version: int) -> Record | None:
        """The entry's record, if it is the one that follows this version."""
        try:
            piece = piece_of(entry.value)
            record = None if piece else decode_record(entry.value or b"")
        except StorageError as error:
            raise self._unreadable(entry, error) from error
        if isinstance(piece, Mark) and (piece.restores or not version):
            raise BrokenLog(
                f"{self.name} is being restored at offset {entry.offset}; start again once `nvstream restore` is done",
                entry.offset,
            )
        if record and record.base > version:
            raise BrokenLog(f"{self.name} has lost records before offset {entry.offset}; {RESTORE}", entry.offset)
        return record if record and record.base == version else None

    def _unreadable(self, entry: Entry, error: Exception) -> BrokenLog:
        cause = str(error).removesuffix("; restore the log from a backup")
        advice = "if nvstream did not write it, `nvstream restore` goes on without it"
        return BrokenLog(f"{self.name}, offset {entry.offset}: {cause}; {advice}", entry.offset)


def record_of(entry: Entry) -> Record | None:
    """The entry as a change that some writer proposed, unless it is bookkeeping or a stray."""
    with suppress(StorageError):
        if not piece_of(entry.value) and (record := decode_record(entry.value or b"")).base >= 0:
            return record
    return None


async def _first_checkpoint(read: Reader, start: int, end: int) -> Checkpoint | None:
    collector = Collector()
    async with aclosing(read(start, end)) as entries:
        async for entry in entries:
            if checkpoint := collector.note(entry):
                return checkpoint
    return None
