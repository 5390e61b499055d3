"""The life of any worker: its HTTP server, its probes, and its Faust app from joining the group to leaving it."""

import asyncio
import gc
import logging
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Mapping
from contextlib import asynccontextmanager
from typing import Any

from aiohttp import web
from aiokafka.errors import KafkaError
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from nvcore.errors import NvstreamError
from streams.kafka.clients import describe
from streams.kafka.cluster import BrokerError, Cluster
from streams.kafka.faust_app import Handler, WorkerApp
from streams.worker.logs import configure_logging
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
        self._app: WorkerApp | None = None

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

    async def consume(
        self, group: str, source: str, handlers: Mapping[str, Handler], batch_records: int = BATCH_RECORDS
    ) -> None:
        """Run an agent for each topic until a shutdown. `source` is the topic whose lag is reported."""
        group = self.options.group or group
        app = WorkerApp(self.cluster, group, handlers, self.options.session_timeout, batch_records, self.shutdown.fail)

        joined = asyncio.Event()

        def backlog() -> list[int]:
            return [count for tp, count in app.batches.backlog.items() if tp.topic == source]

        async def report(_app: object, /, *assignment: Any, **_signal: Any) -> None:
            joined.set()
            numbers = sorted(tp.partition for tp in assignment[0] if tp.topic == source)
            logger.info("Reading %s, partitions %s", source, ", ".join(map(str, numbers)) or "none (standing by)")

        async def run() -> None:
            await app.start()
            await joined.wait()
            self.metrics.lag.set_function(lambda: sum(backlog()))
            self.metrics.partitions.set_function(lambda: len(backlog()))
            app.batches.last_progress = time.monotonic()
            self._app = app
            self.consuming.set()
            logger.info("Ready, in group %s", group)

        async def watch() -> None:
            await app.wait_until_stopped()
            if app.crash_reason:
                self.shutdown.fail(app.crash_reason)

        app.on_partitions_assigned.connect(report)
        # What was loaded lives as long as the process, so the collector need not walk it again and again.
        gc.freeze()
        gc.set_threshold(50_000)
        watcher = asyncio.create_task(watch())
        try:
            if await self.unless_stopped(run()):
                await self.shutdown.requested.wait()
            if not self.shutdown.failure:
                logger.info("Stopping")
        finally:
            self.shutdown.request()
            if self.shutdown.failure:
                app.batches.abandon()
            await app.batches.leave()
            await app.stop()
            await watcher
        if self.shutdown.failure:
            raise self.shutdown.failure

    def _stall(self) -> str | None:
        idle = time.monotonic() - self._app.batches.last_progress if self._app else 0
        return f"no progress for {idle:.0f} s" if idle > self.options.stall_timeout else None

    async def _obstacle(self) -> str | None:
        if self.shutdown.requested.is_set():
            return "stopping"
        if not self._app:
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
