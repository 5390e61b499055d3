"""The normalizing worker, put together: the lexicon log, the engine, two agents and the review page."""

import asyncio
import logging
from collections.abc import Callable, Collection, Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from nvcore.engine import Engine
from nvcore.lexicon.erasure import holder_test, is_erasure
from nvcore.lexicon.records import Record
from nvcore.lexicon.store import decide_and_commit_async
from nvcore.settings import Settings
from streams.kafka.clients import CLOSE_SECONDS
from streams.kafka.faust_app import Handler
from streams.kafka.history import refuse_lost_lexicon
from streams.kafka.lexicon_log import LexiconLog
from streams.kafka.record_reader import RecordReader
from streams.kafka.snapshots import Snapshots
from streams.kafka.topics import TopicPlan, dead_topic, input_topic, lexicon_topic, output_topic
from streams.kafka.usage_log import UsageLog
from streams.web.console import Console
from streams.worker.announcer import Announcer
from streams.worker.checkpointer import Checkpointer
from streams.worker.normalizing import Normalizing
from streams.worker.options import LEXICON_LOG_BYTES
from streams.worker.relay import Relay
from streams.worker.relay_worker import prepare_topics
from streams.worker.schemas import WithSchemas
from streams.worker.service import Service

if TYPE_CHECKING:
    from streams.kafka.registry import SchemaRegistry

logger = logging.getLogger(__name__)

SNAPSHOT_SECONDS = 300
USAGE_SECONDS = 10


@dataclass(kw_only=True)
class NormalizerWorker:
    settings: Settings
    fields: Sequence[str] = ()
    emit: Collection[str] = ()
    registry: "SchemaRegistry | None" = None
    snapshots: Path | None = None
    web_token: str | None = None
    log_bytes: int = LEXICON_LOG_BYTES
    new_lexicon: bool = False  # it may begin one in a group that had another
    on_record: Callable[[Record], None] | None = None  # hears of every accepted record
    page: str | None = None  # the review page's link, once it is served

    async def run(self, service: Service) -> None:
        cluster, topics = service.cluster, service.cluster.topics
        snapshots = Snapshots(self.snapshots, topics.lexicon) if self.snapshots else None
        log = LexiconLog(cluster, create=True, snapshots=snapshots, patience=None)
        reader = RecordReader(cluster)
        normalizing = Normalizing(log, reader, service.metrics, self.fields, self.emit, self.registry)
        console = Console(normalizing, log.catch_up, token=self.web_token, address=service.options.web_host)
        console.mount(service.web)
        log.listeners += filter(None, [console.observe, self.on_record])

        plans = [*map(input_topic, cluster.inputs), output_topic(topics.normalized), TopicPlan(topics.variants)]
        group = service.options.group or f"{cluster.prefix}.workers"
        await log.refuse_if_deleted()
        if not self.new_lexicon:
            await refuse_lost_lexicon(cluster, group, snapshots.path if snapshots else None)
        survey = await prepare_topics(service, [*plans, dead_topic(topics.dead), lexicon_topic(topics.lexicon)])
        await service.refuse_repeats(group, cluster.inputs, [topics.normalized, topics.dead])
        async with reader, AsyncExitStack() as resources:
            await resources.enter_async_context(service.serving())
            if not await service.unless_stopped(resources.enter_async_context(log)):
                return
            resources.callback(log.save_snapshot)  # after a failure too, when it may be the best copy
            log.following.add_done_callback(service.fail_with)
            _report(log)
            engine = Engine(self.settings, log.lexicon)
            await _warm_up(engine)
            await decide_and_commit_async(engine.propose_settling, log.commit, patience=None)
            usage = UsageLog(cluster, engine.usage, service.options.replication)
            normalizing.start(engine, usage)
            log.save_snapshot()  # the last one may hold terms that were dropped since
            log.listeners.append(partial(_erase, log, usage))
            if service.web_port:
                self.page = console.url(service.web_port)
                logger.info("Review page: %s", self.page)

            service.checks["behind the lexicon log"] = lambda: _caught_up(log)
            relay: Handler = Relay(
                output=topics.normalized,
                dead=topics.dead,
                transform=normalizing,
                metrics=service.metrics,
                registry=self.registry,
            )
            if self.registry:
                relay = WithSchemas(await resources.enter_async_context(self.registry), service, relay)
                service.checks["the schema registry does not answer"] = self.registry.answers
            announcer = Announcer(log, usage, topics.variants, service.metrics)
            settings = survey.settings.get(topics.lexicon)
            checkpointer = Checkpointer(log=log, cluster=cluster, group=group, limit=self.log_bytes, settings=settings)
            # Whoever announces the log's events also writes its checkpoints.
            checkpointing = checkpointer.run(lambda: bool(service.backlog(topics.lexicon)))
            for chore in (_keep_saving(log), usage.run(), checkpointing):
                task = asyncio.create_task(chore)
                task.add_done_callback(service.fail_with)
                resources.push_async_callback(_stop, task)
            resources.push_async_callback(usage.share)
            with suppress(TimeoutError):  # so that the first events have their examples
                await asyncio.wait_for(usage.started.wait(), USAGE_SECONDS)
            await service.consume(
                group, cluster.inputs, {**dict.fromkeys(cluster.inputs, relay), topics.lexicon: announcer}
            )


def _erase(log: LexiconLog, usage: UsageLog, record: Record) -> None:
    if is_erasure(record):
        usage.forget(holder_test(record.forgotten))
        log.save_snapshot()


def _report(log: LexiconLog) -> None:
    ledger = log.ledger
    origin = f"{ledger.origin} and {ledger.position - ledger.resumed_at:,} records" if ledger.origin else "its log"
    logger.info("Lexicon at version %d with %d terms, from %s", log.lexicon.version, len(log.lexicon), origin)


async def _warm_up(engine: Engine) -> None:
    """Build the caches in a thread, so that probes are answered; the tail may not change the lexicon meanwhile."""
    await asyncio.to_thread(Engine(engine.settings).warm_up)
    engine.warm_up()


async def _caught_up(log: LexiconLog) -> bool:
    await log.catch_up()
    return True


async def _keep_saving(log: LexiconLog) -> None:
    while True:
        await asyncio.sleep(SNAPSHOT_SECONDS)
        log.save_snapshot()


async def _stop(task: "asyncio.Task[None]") -> None:
    task.cancel()
    await asyncio.wait([task], timeout=CLOSE_SECONDS)
