"""The life of any worker: its HTTP server, its probes, and its Faust app from joining the group to leaving it."""

import asyncio
import gc
import logging
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Mapping, Sequence
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

from aiohttp import web
from aiokafka import TopicPartition
from aiokafka.errors import KafkaError
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from nvcore.errors import NvstreamError
from nvcore.parallel import collect_seldom
from streams.kafka.clients import describe
from streams.kafka.cluster import BrokerError, Cluster
from streams.kafka.consumer import BatchConsumer
from streams.kafka.delivery import AtLeastOnce, Delivery
from streams.kafka.faust_app import Handler, WorkerApp
from streams.kafka.history import refuse_repeats
from streams.kafka.member import Member
from streams.kafka.publisher import Publisher
from streams.kafka.transactions import ExactlyOnce
from streams.worker.logs import ALWAYS, configure_logging
from streams.worker.metrics import Metrics
from streams.worker.options import WorkerOptions
from streams.worker.shutdown import Shutdown

logger = logging.getLogger(__name__)

BATCH_RECORDS = 1000
PROBE_SECONDS = 2


class Service:
    def __init__(self, cluster: Cluster, options: WorkerOptions) -> None:
        self.cluster = cluster
        self.options = options
        self.metrics = Metrics()
        self.shutdown = Shutdown(options.shutdown_timeout)
        self.consuming = asyncio.Event()
        self.web_port: int | None = None
        # What must hold for /readyz, under the words that say it does not.
        self.checks: dict[str, Callable[[], Awaitable[bool]]] = {}
        self.web = web.Application()
        self.web.add_routes(
            [web.get("/healthz", self._healthz), web.get("/readyz", self._readyz), web.get("/metrics", self._metrics)]
        )
        self._consumer: BatchConsumer | None = None
        self.metrics.idle.set_function(self._idle_seconds)
        self.metrics.reachable.set(1)  # or the worker would not have come so far

    @asynccontextmanager
    async def serving(self) -> AsyncIterator[None]:
        """Answer HTTP, if a port is set."""
        if self.options.web_port is None:
            yield
            return
        host, port = self.options.web_host, self.options.web_port
        runner = web.AppRunner(self.web, access_log=None, shutdown_timeout=1)
        await runner.setup()
        try:
            try:
                await web.TCPSite(runner, host, port).start()
            except OSError as error:
                raise NvstreamError(f"cannot serve on {host}:{port} ({error.strerror}); change --web-port") from error
            self.web_port = runner.addresses[0][1]
            logger.info("Serving /healthz, /readyz and /metrics on %s port %d", host, self.web_port)
            yield
        finally:
            await runner.cleanup()

    async def unless_stopped(self, step: Awaitable[object]) -> bool:
        """Await a step that a shutdown may cut short, and say whether the worker should go on."""
        task, stop = asyncio.ensure_future(step), asyncio.ensure_future(self.shutdown.requested.wait())
        try:
            await asyncio.wait([task, stop], return_when=asyncio.FIRST_COMPLETED)
        finally:
            stop.cancel()
            cut_short = task.cancel()
        if cut_short:
            await asyncio.wait([task])
        else:
            task.result()
        return not self.shutdown.requested.is_set()

    def fail_with(self, task: "asyncio.Future[None]") -> None:
        """As a task's done-callback: stop the worker if the task failed."""
        if not task.cancelled() and (error := task.exception()):
            self.shutdown.fail(error)

    async def refuse_repeats(self, group: str, sources: Sequence[str], outputs: Sequence[str]) -> None:
        if self.options.exactly_once and not self.options.read_again:
            await refuse_repeats(self.cluster, group, sources, outputs)

    async def consume(
        self, group: str, sources: Sequence[str], handlers: Mapping[str, Handler], batch_records: int = BATCH_RECORDS
    ) -> None:
        """Run an agent for each topic until a shutdown. `sources` are the topics that the metrics are about."""
        # What was loaded lives as long as the process, so the collector need not walk it again and again.
        gc.freeze()
        collect_seldom()
        agents = WorkerApp(handlers)
        member = Member(self.cluster, group, handlers, self.options.session_timeout, batch_records)
        async with Publisher(self.cluster) as publisher, agents, member:

            def new_delivery() -> Delivery:
                if self.options.exactly_once:
                    return ExactlyOnce(self.cluster, group)
                return AtLeastOnce(publisher, member.commit)

            def on_share(share: frozenset[TopicPartition]) -> None:
                for source in sources:
                    numbers = sorted(partition.partition for partition in share if partition.topic == source)
                    logger.info(
                        "Reading %s, partitions %s", source, ", ".join(map(str, numbers)) or "none (standing by)"
                    )
                if not self._consumer:
                    self._consumer, consumer.last_progress = consumer, time.monotonic()
                    self.consuming.set()
                    logger.info("Ready, in group %s", group)

            consumer = BatchConsumer(
                member=member,
                agents=agents,
                new_delivery=new_delivery,
                stopping=self.shutdown.requested,
                on_share=on_share,
                on_move=partial(self._report_move, sources),
                on_interruption=self.metrics.failed_transactions.inc,
            )
            self.checks = {"no broker answers": publisher.reachable, **self.checks}
            self.metrics.reachable.set_function(lambda: publisher.was_answered)
            self.metrics.lag.set_function(lambda: sum(self.backlog(*sources)))
            self.metrics.partitions.set_function(lambda: len(self.backlog(*sources)))
            await self._run(consumer)
        if self.shutdown.failure:
            raise self.shutdown.failure

    def backlog(self, *topics: str) -> list[int]:
        """The unpublished records on each of this worker's partitions of the topics."""
        backlog = self._consumer.backlog if self._consumer else {}
        return [count for partition, count in backlog.items() if partition.topic in topics]

    async def _run(self, consumer: BatchConsumer) -> None:
        running = asyncio.create_task(consumer.run())
        running.add_done_callback(self.fail_with)
        try:
            await self.shutdown.requested.wait()
            if not self.shutdown.failure:
                logger.info("Stopping")
                await asyncio.wait([running])
        finally:
            self.shutdown.request()
            running.cancel()
            await asyncio.wait([running])

    def _report_move(self, sources: Sequence[str], partition: TopicPartition, position: int, first: int) -> None:
        place = f"{partition.topic}, partition {partition.partition}"
        if first < position:
            logger.error("%s, no longer reaches offset %d, so it is read from its start", place, position, extra=ALWAYS)
        elif partition.topic in sources or position:  # a new group has no use for the lexicon's deleted head
            logger.error(
                "Kafka deleted %d records of %s (offsets %d to %d) before the group had read them; "
                "send them again from their origin, and raise the topic's retention",
                *(first - position, place, position, first - 1),
                extra=ALWAYS,
            )
            self.metrics.expired.inc(first - position)

    def _idle_seconds(self) -> float:
        return time.monotonic() - self._consumer.last_progress if self._consumer else 0

    def _stall(self) -> str | None:
        idle = self._idle_seconds()
        return f"no progress for {idle:.0f} s" if idle > self.options.stall_timeout else None

    async def _obstacle(self) -> str | None:
        if self.shutdown.requested.is_set():
            return "stopping"
        if not self._consumer:
            return "starting"
        for problem, check in self.checks.items():
            try:
                if not await asyncio.wait_for(check(), PROBE_SECONDS):
                    return problem
            except (TimeoutError, KafkaError, NvstreamError):
                return problem
        return self._stall()

    async def _healthz(self, _request: web.Request) -> web.Response:
        return _verdict("failed" if self.shutdown.failure else self._stall())

    async def _readyz(self, _request: web.Request) -> web.Response:
        return _verdict(await self._obstacle())

    async def _metrics(self, _request: web.Request) -> web.Response:
        return web.Response(body=generate_latest(self.metrics.registry), headers={"Content-Type": CONTENT_TYPE_LATEST})


def _verdict(problem: str | None) -> web.Response:
    return web.Response(text=f"{problem or 'ok'}\n", status=503 if problem else 200)


def run_service(
    cluster: Cluster,
    options: WorkerOptions,
    work: Callable[[Service], Coroutine[Any, Any, None]],
    log_level: int = logging.INFO,
) -> None:
    """Be the process of one worker, until a signal or a failure."""

    async def main() -> None:
        service = Service(cluster, options)
        service.shutdown.on_signals()
        try:
            await work(service)
        except KafkaError as error:
            raise BrokerError(f"Kafka failed: {describe(error)}") from error
        logger.info("Stopped")

    configure_logging(options.log_format, log_level)
    try:
        # Not uvloop: it answers a write to a connection just reset with a RuntimeError. That silently ends
        # aiokafka's metadata task, and the worker then never finds a restarted broker's group again.
        asyncio.run(main())
    except Exception as error:
        if options.log_format != "json":
            raise
        logger.critical("%s", describe(error), exc_info=not isinstance(error, NvstreamError))
        sys.exit(1)
