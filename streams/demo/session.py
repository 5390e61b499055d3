"""Streams documents through a worker in this process, and collects what its topics say."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from threading import Thread

import msgspec
from aiokafka import ConsumerRecord

from nvcore.lexicon.records import Event, Record
from streams.demo.report import Report
from streams.kafka.clients import fetch, open_reader
from streams.kafka.letters import SOURCE, DeadLetter
from streams.kafka.publisher import Outgoing, Publisher
from streams.kafka.sending import Line
from streams.kafka.topics import partitions_of
from streams.worker.normalizer_worker import NormalizerWorker
from streams.worker.service import Service

# So little is in flight that the embedded broker drops nothing unread.
WINDOW_BYTES = 128 * 1024


class Session:
    def __init__(
        self, worker: NormalizerWorker, batches: Iterator[list[Line]], report: Report, refuse: Callable[[str], None]
    ) -> None:
        self.finished = False
        self._worker = worker
        self._batches = batches
        self._report = report
        self._refuse = refuse
        self._events_due: list[str] = []  # their ids, in the order of the lexicon's log
        self._events: dict[str, Event] = {}  # as they come from the topic's partitions, in any order
        self._in_flight: dict[str, str] = {}  # a document's place on the topic -> its place in the file
        worker.on_record = self._expect_events

    async def run(self, service: Service) -> None:
        """Be the worker until the documents are through, or, when it serves the page, until interrupted."""
        feeding = asyncio.create_task(self._feed(service))
        feeding.add_done_callback(service.fail_with)
        try:
            await self._worker.run(service)
        finally:
            feeding.cancel()
            await asyncio.wait([feeding])

    async def _feed(self, service: Service) -> None:
        cluster, topics = service.cluster, service.cluster.topics
        await service.consuming.wait()
        outputs = topics.normalized, topics.variants, topics.dead
        partitions = [partition for topic in outputs for partition in await partitions_of(cluster, topic)]
        takers = dict(zip(outputs, (self._take_document, self._take_event, self._take_letter), strict=True))
        offset = 0
        async with Publisher(cluster) as publisher, open_reader(cluster, partitions, fetch_max_wait_ms=20) as reader:
            while lines := await _next_batch(self._batches):
                for window in _windows(lines):
                    for name, number, _ in window:
                        self._in_flight[f"{topics.tokens}:0:{offset}"] = f"{name}:{number}"
                        offset += 1
                    await publisher.publish(topics.tokens, 0, [Outgoing(None, text.encode()) for *_, text in window])
                    while self._in_flight or not all(map(self._events.__contains__, self._events_due)):
                        for partition, records in (await fetch(reader)).items():
                            for record in records:
                                takers[partition.topic](record)
                    self._report_events()
        self._report.show()
        self.finished = True
        if self._worker.page:
            self._report.invite(self._worker.page, cluster.broker)
        else:
            service.shutdown.request()

    def _expect_events(self, record: Record) -> None:
        if not self.finished:
            self._events_due += (event.id for event in record.events)

    def _report_events(self) -> None:
        for event_id in self._events_due:
            self._report.add_event(self._events.pop(event_id))
        self._events_due.clear()

    def _take_document(self, record: ConsumerRecord) -> None:
        if self._in_flight.pop(dict(record.headers)[SOURCE].decode(), None):
            self._report.add_document(record.value)

    def _take_event(self, record: ConsumerRecord) -> None:
        event = msgspec.json.decode(record.value, type=Event)
        self._events[event.id] = event

    def _take_letter(self, record: ConsumerRecord) -> None:
        letter = DeadLetter.read(record)
        if place := self._in_flight.pop(letter.source, None):
            self._refuse(f"{place}: {letter.cause}")


async def _next_batch(batches: Iterator[list[Line]]) -> list[Line] | None:
    """Read in a thread that need not end, since a pipe may stay silent for ever."""
    batch: Future[list[Line] | None] = Future()
    batch.set_running_or_notify_cancel()

    def read() -> None:
        try:
            batch.set_result(next(batches, None))
        except Exception as error:
            batch.set_exception(error)

    Thread(target=read, daemon=True).start()
    return await asyncio.wrap_future(batch)


def _windows(lines: list[Line]) -> Iterator[list[Line]]:
    start = size = 0
    for end, (_, _, text) in enumerate(lines, 1):
        size += len(text.encode())
        if size >= WINDOW_BYTES or end == len(lines):
            yield lines[start:end]
            start, size = end, 0
