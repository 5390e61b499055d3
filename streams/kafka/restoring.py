"""Makes a lexicon's log readable again by appending a checkpoint. It deletes nothing."""

from collections.abc import AsyncGenerator
from contextlib import AsyncExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from nvcore.errors import InputError
from nvcore.formats.events import restored_event
from nvcore.lexicon.snapshot import read_snapshot
from nvcore.lexicon.state import Lexicon
from streams.kafka.checkpoints import new_mark, parts_of
from streams.kafka.cluster import BrokerError, Cluster
from streams.kafka.ledger import BrokenLog, Ledger, Reader, record_of
from streams.kafka.publisher import COMMAND_PATIENCE, Outgoing, Publisher
from streams.kafka.range_reader import open_range_reader
from streams.kafka.snapshots import ends_at
from streams.kafka.topics import ensure_topics, find_partitions, lexicon_topic


class _Line(NamedTuple):
    offset: int
    value: bytes


class Salvage(NamedTuple):
    """As much of a lexicon as can be read."""

    lexicon: Lexicon
    fault: BrokenLog | None = None
    left_out: int = 0  # the changes that follow the fault


@dataclass(kw_only=True)
class Restoration:
    cluster: Cluster
    source: Path | None  # a snapshot or a backup; without one, the log itself
    replace: bool
    replication: int | None

    async def plan(self) -> Salvage:
        """What would be written. Unless `replace` is set, it refuses to give up what the log holds."""
        topic = self.cluster.topics.lexicon
        async with AsyncExitStack() as resources:
            read, span = _reader_of([]), range(0)
            if await find_partitions(self.cluster, topic):
                reader = await resources.enter_async_context(open_range_reader(self.cluster))
                read, span = reader.read, await reader.span()
            logged = await _salvage(topic, read, span)
            found = await _from_file(self.source, topic, read, span) if self.source else logged
        if not self.source and logged.lexicon.version and not logged.fault:
            raise InputError(f"{topic} is sound, so there is nothing to restore")
        if not found.lexicon.version:
            raise InputError(f"{self.source or topic} holds no lexicon that can be read; name a snapshot or a backup")
        held, wanted = logged.lexicon, found.lexicon
        older = held.log_id != wanted.log_id or held.version > wanted.version
        if not self.replace and held.version and (older or not logged.fault):
            raise InputError(
                f"{topic} holds a lexicon at version {held.version:,}; to put this one, at version "
                f"{wanted.version:,}, in its place, stop the workers and pass --replace"
            )
        return found

    async def write(self, lexicon: Lexicon, may_move_keys: bool) -> list[str]:
        """Returns the warnings about the topic."""
        variants = await find_partitions(self.cluster, self.cluster.topics.variants) if may_move_keys else []
        topic, mark = self.cluster.topics.lexicon, new_mark(restores=True)
        survey = await ensure_topics(self.cluster, [lexicon_topic(topic)], replication=self.replication)
        async with Publisher(self.cluster, COMMAND_PATIENCE) as publisher:
            warning = Outgoing(b"", restored_event(mark.name, lexicon.version))
            for name, number in variants:  # first, so that a crash cannot leave it out
                if refusals := await publisher.publish(name, number, [warning]):
                    raise BrokerError(f"cannot write the `restored` event: {refusals[0].cause}")
            for value in (mark.encode(), *parts_of(mark, lexicon)):
                await publisher.append(topic, Outgoing(None, value))
        return survey.warnings


async def _from_file(path: Path, topic: str, read: Reader, span: range) -> Salvage:
    with path.open("rb") as file:
        is_backup = not file.read(8).startswith(b"nvstream")
    if is_backup:
        lines = path.read_bytes().removeprefix(b"\xef\xbb\xbf").splitlines()
        return await _salvage(str(path), _reader_of(lines), range(len(lines)))
    lexicon, position = read_snapshot(path)
    # A log that has lost its head may still hold all that came after the snapshot.
    if span.start and (position == span.start or await ends_at(lexicon, position, read, span)):
        return await _salvage(topic, read, span, path)
    return Salvage(lexicon)


async def _salvage(name: str, read: Reader, span: range, snapshot: Path | None = None) -> Salvage:
    async def replay(end: int) -> tuple[Ledger, BrokenLog | None]:
        ledger = Ledger(name)
        if snapshot:
            ledger.start_from(*read_snapshot(snapshot), "a snapshot")
        try:
            await ledger.replay(read, range(span.start, end))
        except BrokenLog as fault:
            return ledger, fault
        return ledger, None

    ledger, fault = await replay(span.stop)
    if not fault:
        return Salvage(ledger.lexicon)
    if not ledger.sound:
        ledger, _ = await replay(fault.offset)
    return Salvage(
        ledger.lexicon, fault, sum([bool(record_of(entry)) async for entry in read(fault.offset, span.stop)])
    )


def _reader_of(lines: list[bytes]) -> Reader:
    async def read(start: int, end: int) -> AsyncGenerator[_Line, None]:
        for offset in range(start, end):
            if lines[offset].strip():
                yield _Line(offset, lines[offset])

    return read
