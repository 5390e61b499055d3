"""One deployment of the service on a test broker: its topics, its workers, and ways to feed and read it."""

import json
import uuid
from pathlib import Path
from typing import NamedTuple

from confluent_kafka import OFFSET_BEGINNING, Consumer, Producer, TopicPartition

from streams.kafka.cluster import Cluster, Topics
from tests.support.processes import NVSTREAM, WorkerProcess, run_nvstream
from tests.support.waiting import wait_for


class Message(NamedTuple):
    key: bytes | None
    value: bytes | None
    headers: dict
    partition: int
    offset: int
    timestamp: int

    @property
    def json(self):
        return json.loads(self.value)


class Stack:
    """Topics are named without the prefix: "tokens", "dead"."""

    def __init__(self, kafka, folder):
        self.kafka = kafka
        self.folder = Path(folder)
        self.prefix = f"t{uuid.uuid4().hex[:8]}"
        self.flags = ["--broker", kafka.address, "--prefix", self.prefix]
        self.cluster = Cluster(kafka.address, self.prefix, Topics.under(self.prefix))
        self.workers = []
        options = {"message.max.bytes": 20_000_000, "enable.idempotence": True, "partitioner": "murmur2_random"}
        impatience = {"socket.timeout.ms": 5000, "socket.connection.setup.timeout.ms": 5000}  # of a frozen broker
        options["linger.ms"] = 50  # `send` flushes, and a load in fewer requests leaves the brokers more time
        self.producer = Producer(kafka.client_options | options | (impatience if len(kafka.nodes) > 1 else {}))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for worker in self.workers:
            worker.kill()

    def topic(self, name):
        return f"{self.prefix}.{name}"

    def run(self, *arguments, **options):
        """Run a command against this deployment."""
        return run_nvstream(*arguments, *self.flags, **options)

    def worker(self, *flags, command=("worker",), ready=True, snapshots=None, env=None, program=NVSTREAM):
        """Start a worker, by default with an empty disk, and wait until it is ready."""
        folder = self.folder / f"worker-{len(self.workers)}"
        arguments = [*command, *self.flags, "--web-port", 0, "--session-timeout", 10, *flags]
        env = {"NVSTREAM_SNAPSHOTS": str(snapshots or folder), **(env or {})}
        worker = WorkerProcess(arguments, folder, env, program)
        worker.snapshots = Path(env["NVSTREAM_SNAPSHOTS"])
        self.workers.append(worker)
        return worker.wait_until_ready() if ready else worker

    def send(self, values, topic="tokens", partition=0, **options):
        """Bytes and None go as they are, anything else as JSON. One partition keeps them in order."""
        failures = []
        for value in values:
            data = value if isinstance(value, bytes | None) else json.dumps(value, ensure_ascii=False).encode()
            self.producer.produce(
                self.topic(topic), data, partition=partition, on_delivery=lambda e, _: failures.append(e), **options
            )
        assert self.producer.flush(120) == 0
        assert not any(failures), failures

    def read(self, topic, count=None, until=None):
        """The first `count` records, or all up to the first that `until` accepts, or else all there are now."""
        if count is None and until is None:
            return list(self.scan(topic))
        found = []
        consumer = self._consumer(topic)

        def complete():
            while (message := consumer.poll(0.05)) is not None:
                if not message.error():
                    found.append(_message(message))
                    if len(found) == count or (until and until(found[-1])):
                        return True
            return False

        try:
            wait_for(complete, lambda: f"more than {len(found)} records on {topic}{self.logs()}", interval=0)
        finally:
            consumer.close()
        return found

    def count_uncommitted(self, topic):
        """The records that were written, including those of open and aborted transactions."""
        return sum(1 for _ in self.scan(topic, "read_uncommitted"))

    def scan(self, topic, isolation="read_committed"):
        """Every record that the topic holds now, one at a time."""
        consumer = self._consumer(topic, {"enable.partition.eof": True, "isolation.level": isolation})
        unread = {partition.partition for partition in consumer.assignment()}
        try:
            while unread:
                message = consumer.poll(120)
                assert message is not None, f"{topic} cannot be read"
                if message.error():
                    unread.discard(message.partition())
                else:
                    yield _message(message)
        finally:
            consumer.close()

    def logs(self):
        return "".join(f"\n--- {worker.folder.name}\n{worker.log()[-3000:]}" for worker in self.workers[-4:])

    def _consumer(self, topic, options=None):
        partitions = wait_for(lambda: self.kafka.partitions(self.topic(topic)), f"topic {topic}")
        fixed = {"group.id": "reader", "enable.auto.commit": False, "fetch.wait.max.ms": 20}
        consumer = Consumer(self.kafka.client_options | fixed | {"fetch.queue.backoff.ms": 10} | (options or {}))
        consumer.assign([TopicPartition(self.topic(topic), number, OFFSET_BEGINNING) for number in partitions])
        return consumer


def _message(message):
    headers = dict(message.headers() or ())
    return Message(
        message.key(), message.value(), headers, message.partition(), message.offset(), message.timestamp()[1]
    )
