"""The normalizing worker, put together: the lexicon log, the engine, two agents and the review page."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass
from pathlib import Path

from nvcore.engine import Engine
from nvcore.lexicon.records import Record, decode_record
from nvcore.settings import Settings
from streams.kafka.faust_app import Handler
from streams.kafka.lexicon_log import LexiconLog
from streams.kafka.publisher import Publisher
from streams.kafka.snapshots import Snapshots
from streams.kafka.topics import TopicPlan, dead_topic, input_topic, lexicon_topic, output_topic
from streams.web.console import Console
from streams.worker.announcer import Announcer
from streams.worker.normalizing import Normalizing
from streams.worker.relay import Relay
from streams.worker.relay_worker import prepare_topics
from streams.worker.service import Service

logger = logging.getLogger(__name__)

SNAPSHOT_SECONDS = 300
RECENT_RECORDS = 50


@dataclass(kw_only=True)
class NormalizerWorker:
    settings: Settings
    field: str | None = None
    snapshots: Path | None = None
    web_token: str | None = None
    on_record: Callable[[Record], None] | None = None  # hears of every accepted record
    page: str | None = None  # the review page's link, once it is served

    async def run(self, service: Service) -> None:
        cluster, topics = service.cluster, service.cluster.topics
        snapshots = Snapshots(self.snapshots, topics.lexicon) if self.snapshots else None
        log = LexiconLog(cluster, create=True, snapshots=snapshots, patience=None)
        normalizing = Normalizing(log, service.metrics, self.field)
        console = Console(normalizing, token=self.web_token, address=service.options.web_host)
        console.mount(service.web)
        log.listeners += filter(None, [console.observe, self.on_record])

        plans = [input_topic(topics.tokens), output_topic(topics.normalized), TopicPlan(topics.variants)]
        await prepare_topics(service, [*plans, dead_topic(topics.dead), lexicon_topic(topics.lexicon)])
        async with AsyncExitStack() as resources:
            await resources.enter_async_context(service.serving())
            if not await service.unless_stopped(resources.enter_async_context(log)):
                return
            log.following.add_done_callback(service.fail_with)
            _report(log)
            await _show_recent(log, console)
            engine = Engine(self.settings, log.lexicon)
            await _warm_up(engine)
            normalizing.start(engine)
            if service.web_port:
                self.page = console.url(service.web_port)
                logger.info("Review page: %s", self.page)

            publisher = await resources.enter_async_context(Publisher(cluster))
            service.checks["no broker answers"] = publisher.reachable
            service.checks["behind the lexicon log"] = lambda: _caught_up(log)
            handlers: dict[str, Handler] = {
                topics.tokens: Relay(
                    output=topics.normalized,
                    dead=topics.dead,
                    transform=normalizing,
                    publisher=publisher,
                    metrics=service.metrics,
                ),
                topics.lexicon: Announcer(log, publisher, topics.variants, service.metrics),
            }
            resources.callback(asyncio.create_task(_keep_saving(log)).cancel)
            await service.consume(f"{cluster.prefix}.workers", topics.tokens, handlers)
            log.save_snapshot()


def _report(log: LexiconLog) -> None:
    origin = f"a snapshot and {log.position - log.resumed_at:,} records" if log.resumed_at else "its log"
    logger.info("Lexicon at version %d with %d terms, from %s", log.lexicon.version, len(log.lexicon), origin)


async def _warm_up(engine: Engine) -> None:
    """Build the caches in a thread, so that probes are answered; the tail may not change the lexicon meanwhile."""
    await asyncio.to_thread(Engine(engine.settings).warm_up)
    engine.warm_up()


async def _show_recent(log: LexiconLog, console: Console) -> None:
    """After a start from a snapshot, give the page the last records that the snapshot hid."""
    if not log.resumed_at or log.position > log.resumed_at:
        return
    version = None
    async for message in log.read(max(0, log.resumed_at - RECENT_RECORDS), log.resumed_at):
        record = decode_record(message.value)
        if version is None or record.base >= version:
            console.observe(record)
            version = record.base + 1


async def _caught_up(log: LexiconLog) -> bool:
    await log.catch_up()
    return True


async def _keep_saving(log: LexiconLog) -> None:
    while True:
        await asyncio.sleep(SNAPSHOT_SECONDS)
        log.save_snapshot()
