"""The engine as the worker runs it: decode a batch, commit what it teaches, encode the answers."""

import asyncio
import gc
import logging
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from operator import attrgetter
from typing import TYPE_CHECKING, TypeVar

from aiokafka import ConsumerRecord

from nvcore.discovery.usage import example_in
from nvcore.engine import Engine
from nvcore.errors import InputError
from nvcore.formats.batches import BatchCodec
from nvcore.formats.emitting import Emitter
from nvcore.lexicon.records import Record
from nvcore.lexicon.store import decide_and_commit_async
from streams.kafka.lexicon_log import LexiconLog
from streams.kafka.record_reader import WAIT_SECONDS, RecordReader
from streams.kafka.usage_log import UsageLog
from streams.worker.metrics import Metrics

if TYPE_CHECKING:
    from streams.kafka.registry import SchemaRegistry

logger = logging.getLogger(__name__)

T = TypeVar("T")

_place_of = attrgetter("topic", "partition", "offset")


class Normalizing:
    """The engine and its lexicon are touched only on the event loop, so neither needs a lock."""

    def __init__(
        self,
        log: LexiconLog,
        reader: RecordReader,
        metrics: Metrics,
        fields: Sequence[str],
        emit: Collection[str] = (),
        registry: "SchemaRegistry | None" = None,
    ) -> None:
        self._emit = emit
        self._fields = fields
        self._reader, self._registry = reader, registry
        self._log = log
        self._metrics = metrics
        self._engine: Engine | None = None
        self._was_full = False
        self._tokens = metrics.counter("tokens", "Tokens normalized.")
        self._rewrites = metrics.counter("rewrites", "Tokens and phrases that were given another spelling.")
        log.on_lost_race = metrics.counter("lexicon_lost_races", "Changes that another writer got ahead of.").inc
        gauges: dict[tuple[str, str], Callable[[], float]] = {
            ("vocabulary_terms", "Terms in the lexicon."): lambda: len(log.lexicon),
            ("vocabulary_full", "1 once the vocabulary limit has stopped learning."): lambda: log.lexicon.full,
            ("lexicon_version", "Accepted lexicon records."): lambda: log.lexicon.version,
        }
        for description, reading in gauges.items():
            metrics.gauge(*description).set_function(reading)

    def start(self, engine: Engine, usage: UsageLog) -> None:
        gc.collect()  # the engine that built the caches is garbage, and the collector is about to be frozen
        self._engine, self._usage = engine, usage
        self._codec = BatchCodec(Emitter(engine, self._emit), self._fields)
        if mismatch := engine.pin_mismatch():
            logger.warning("%s", mismatch)
        self._note_limit()

    @property
    def ready(self) -> bool:
        return self._engine is not None

    @property
    def documents(self) -> int:
        return self._metrics.documents

    async def with_engine(self, action: Callable[[Engine], T]) -> T:
        assert self._engine is not None
        return action(self._engine)

    async def examples(self, spelling: str) -> list[str]:
        """The sentences that `--examples` has kept, or else those that the input still holds."""
        assert self._engine is not None
        if kept := self._engine.usage.examples(spelling):
            return kept
        found = []
        for record in await self._reader.read(self._engine.usage.places(spelling)):
            with suppress(TimeoutError):
                if self._registry:  # another worker may have read it
                    await asyncio.wait_for(self._registry.fetch([record]), WAIT_SECONDS)
                if isinstance(value := self._registry.unframe(record) if self._registry else record.value, bytes):
                    found += [example_in(tokens, spelling) for tokens in self._codec.decode([value]).tokens]
        return list(dict.fromkeys(filter(None, found)))

    async def commit(self, record: Record) -> bool:
        if record.events and self._engine and self._engine.usage.keeps_examples:  # another worker may announce them
            await self._usage.share(with_counts=False)
        return await self._log.commit(record)

    async def __call__(self, records: list[ConsumerRecord], values: list[bytes]) -> Sequence[bytes | InputError]:
        assert self._engine is not None
        decoded = self._codec.decode(values)
        engine, errors = self._engine, decoded.errors
        sources = [record for place, record in enumerate(records) if place not in errors] if errors else records
        engine.usage.origins = lambda number: _place_of(sources[number])
        if self._log.is_contended and engine.has_new_terms(decoded.tokens):
            await self._log.take_turn()
        outcome = await decide_and_commit_async(lambda: engine.process(decoded.tokens), self.commit, patience=None)
        try:
            answers = self._codec.encode(decoded, outcome.answer)  # before the lexicon moves on
        except InputError as error:  # a normalized text, which `--emit terms` reads, is past a limit
            if len(values) == 1:
                return [error]
            return [(await self([record], [value]))[0] for record, value in zip(records, values, strict=True)]
        if not self._usage.is_behind:
            await decide_and_commit_async(engine.propose_upkeep, self.commit, patience=None)
        await self._log.pass_turn()
        self._note_limit()
        self._tokens.inc(outcome.answer.token_count)
        self._rewrites.inc(outcome.answer.rewrite_count)
        rest = iter(answers)
        return [errors.get(place) or next(rest) for place in range(len(records))] if errors else answers

    def _note_limit(self) -> None:
        lexicon = self._log.lexicon
        if lexicon.full and not self._was_full:
            logger.warning(
                "The vocabulary is full at %d terms, and none can be forgotten now, so learning has stopped. "
                "To raise the limit, run `nvstream rejudge --max-vocabulary N`",
                len(lexicon),
            )
        self._was_full = lexicon.full
