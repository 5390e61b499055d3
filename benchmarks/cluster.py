"""An Apache Kafka of the benchmark's own on loopback, and pipelines that run on it."""

import logging
import random
import socket
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Self

import click
import psutil
from confluent_kafka import Consumer, ConsumerGroupTopicPartitions, KafkaException, Producer, TopicPartition
from confluent_kafka.admin import AdminClient
from confluent_kafka.cimpl import NewTopic

from benchmarks.measuring import NVSTREAM, ROOT, Call, cpu_seconds, environment, note

PARTITIONS = 4

_DEADLINE_SECONDS = 1800
_POLL_SECONDS = 0.05

_quiet = logging.getLogger("benchmarks.librdkafka")  # it complains of each try to reach a broker that is starting
_quiet.disabled = True


class Background:
    """A process that runs until the block ends."""

    def __init__(self, call: Call, log: Path) -> None:
        self.log = log
        with log.open("wb") as output:
            self.process = psutil.Popen(
                list(map(str, call)), stdout=output, stderr=output, env=environment(), cwd=log.parent
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.process.poll() is None:
            self.process.kill()
        self.process.wait()

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait(_DEADLINE_SECONDS)


def wait_for(condition: Callable[[], object], what: str, running: Sequence[Background]) -> None:
    deadline = time.monotonic() + _DEADLINE_SECONDS
    while not condition():
        for program in running:
            if program.process.poll() is not None:
                raise click.ClickException(f"a process ended before {what}:\n{program.log.read_text('utf-8')[-2000:]}")
        if time.monotonic() > deadline:
            raise click.ClickException(f"gave up waiting until {what}")
        time.sleep(_POLL_SECONDS)


class Broker:
    def __init__(self, address: str, folder: Path) -> None:
        self.address = address
        self.folder = folder
        self.admin = AdminClient({"bootstrap.servers": address, "reconnect.backoff.max.ms": 500}, logger=_quiet)

    def answers(self) -> bool:
        try:
            return bool(self.admin.list_topics(timeout=1).brokers)
        except KafkaException:
            return False

    def create_topic(self, name: str, partitions: int) -> None:
        self.admin.create_topics([NewTopic(name, partitions, 1)])[name].result()

    def worker(self, prefix: str, snapshots: str = "snapshots") -> Call:
        return [
            NVSTREAM,
            "worker",
            "--broker",
            self.address,
            "--prefix",
            prefix,
            "--snapshots",
            self.folder / snapshots,
        ]


def free_port() -> int:
    """Below the range that outgoing connections take theirs from, so it is still free when a broker restarts."""
    while True:
        port = random.SystemRandom().randrange(10_000, 20_000)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


@contextmanager
def local_broker(folder: Path) -> Iterator[Broker]:
    note("starting Apache Kafka")
    folder.mkdir()
    port = free_port()
    with Background([ROOT / "deploy" / "kafka" / "run", port, folder], folder / "broker.log") as kafka:
        broker = Broker(f"127.0.0.1:{port}", folder)
        wait_for(broker.answers, "Kafka started", [kafka])
        yield broker


class Pipeline(ExitStack):
    """Two topics, and the processes that move records from PREFIX.tokens to PREFIX.normalized."""

    def __init__(self, broker: Broker, prefix: str, transactional: bool = False) -> None:
        super().__init__()
        self._transactional = transactional
        self.broker, self.prefix = broker, prefix
        self.input, self.output = f"{prefix}.tokens", f"{prefix}.normalized"
        self.running: list[Background] = []
        for topic in (self.input, self.output):
            broker.create_topic(topic, PARTITIONS)
        client = {"bootstrap.servers": broker.address, "socket.nagle.disable": True, "logger": _quiet}
        self.producer = Producer({**client, "linger.ms": 2, "queue.buffering.max.messages": 0})
        self.consumer = Consumer(
            {**client, "group.id": "benchmark", "enable.auto.commit": False, "fetch.wait.max.ms": 100}
        )
        self.callback(self.consumer.close)
        wait_for(self._has_topics, "the topics were made", [])

    def start(self, call: Call) -> Background:
        program = self.enter_context(Background(call, self.broker.folder / f"{self.prefix}-{len(self.running)}.log"))
        self.running.append(program)
        return program

    def add_workers(self, count: int) -> None:
        """Until there are so many, and each has its partitions."""
        note(f"{count} workers")
        while len(self.running) < count:
            self.start(self.broker.worker(self.prefix))
        wait_for(lambda: self._sharing() == count, "all workers had partitions", self.running)

    def stop(self) -> None:
        while self.running:
            self.running.pop().stop()

    def send(self, number: int, record: bytes) -> None:
        self.producer.produce(self.input, record, b"%d" % number, partition=number % PARTITIONS)

    def pump(self, records: Sequence[bytes]) -> tuple[float, float]:
        """Send the records and wait for as many to come out. Returns the processes' CPU and the wall seconds."""
        expected = self._relayed() + len(records)
        processes = [program.process for program in self.running]
        used, started = cpu_seconds(processes), time.perf_counter()
        for number, record in enumerate(records):
            self.send(number, record)
        self.producer.flush(_DEADLINE_SECONDS)
        wait_for(lambda: self._relayed() >= expected, f"all records reached {self.output}", self.running)
        return cpu_seconds(processes) - used, time.perf_counter() - started

    def output_ends(self) -> list[int]:
        partitions = (TopicPartition(self.output, number) for number in range(PARTITIONS))
        return [self.consumer.get_watermark_offsets(partition, timeout=60)[1] for partition in partitions]

    def _sharing(self) -> int:
        """How many consumers have a settled share of the input."""
        admin = self.broker.admin
        names = [group.group_id for group in admin.list_consumer_groups().result().valid]
        groups = [admin.describe_consumer_groups([name])[name].result() for name in names]
        return sum(
            any(partition.topic == self.input for partition in member.assignment.topic_partitions)
            for group in groups
            if group.state.name == "STABLE"
            for member in group.members
        )

    def _relayed(self) -> int:
        if not self._transactional:
            return sum(self.output_ends())
        # The output's offsets count each transaction's marker too, and records that are not committed yet.
        group = f"{self.prefix}.workers"
        answer = self.broker.admin.list_consumer_group_offsets([ConsumerGroupTopicPartitions(group)])[group].result()
        return sum(max(0, partition.offset) for partition in answer.topic_partitions if partition.topic == self.input)

    def _has_topics(self) -> bool:
        try:
            return bool(self.output_ends())
        except KafkaException:
            return False
