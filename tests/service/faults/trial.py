"""A deployment under load that faults strike: two partitions, and as a rule two workers."""

import threading
from contextlib import suppress
from dataclasses import dataclass

import psutil
from confluent_kafka import Consumer, KafkaException, TopicPartition

from tests.support.waiting import wait_for

PARTITIONS = 2
SESSION_SECONDS = 6
_ONLOOKER = {
    "enable.auto.commit": False,
    "isolation.level": "read_uncommitted",  # or it would wait for open transactions
    "coordinator.query.interval.ms": 1000,
    "socket.timeout.ms": 3000,
    "socket.connection.setup.timeout.ms": 3000,
}


@dataclass
class Strike:
    fault: str
    sent: int
    in_flight: int  # records that were on the input topic and not yet committed
    recovery: float | None = None  # seconds from Kafka's new leader to committed output with a new word


@dataclass
class MemorySample:
    sent: int
    megabytes: float
    process: int


class Trial:
    """`workers[0]` is spared where a fault allows, so that its memory can be followed."""

    def __init__(self, stack, load, flags=()):
        self.stack, self.kafka, self.load = stack, stack.kafka, load
        self.workers = []
        self.mode = flags
        self.flags = []  # what an upgrade has changed
        self.strikes = []
        self.memory = []
        self._over = threading.Event()
        # Not the admin client, which can abort the process when a request times out as the coordinator moves.
        self._offsets = Consumer(self.kafka.client_options | _ONLOOKER | {"group.id": f"{stack.prefix}.workers"})

    def __enter__(self):
        self.add_workers(2)
        self.load.start()
        threading.Thread(target=self._sample_memory, daemon=True).start()
        threading.Thread(target=self._follow_commits, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._over.set()
        self.load.finish()

    def start_worker(self, **options):
        flags = ["--partitions", PARTITIONS, "--session-timeout", SESSION_SECONDS, *self.mode, *self.flags]
        return self.stack.worker(*flags, ready=False, **options)

    def add_workers(self, count=1, **options):
        started = [self.start_worker(**options) for _ in range(count)]
        self.workers += [worker.wait_until_ready() for worker in started]
        return started

    def stop_worker(self, worker):
        self.workers.remove(worker)
        assert worker.stop() == 0, worker.log()

    def wait_until_working(self):
        """Until the workers share the partitions, each that has one publishes, and all that was sent is committed."""
        sent = self.load.acknowledged

        def shares():
            for worker in self.workers:
                assert worker.alive, f"a worker exited with {worker.process.returncode}:\n{worker.log()[-6000:]}"
            counts = [worker.metric("nvstream_assigned_partitions") for worker in self.workers]
            busy = [worker for worker, count in zip(self.workers, counts, strict=True) if count]
            return sum(counts) == PARTITIONS and len(busy) == min(PARTITIONS, len(self.workers)) and busy

        before = {}

        def publishing():
            busy = shares() or []
            now = {worker: worker.metric("nvstream_documents_total") for worker in busy}
            return busy and all([count > before.setdefault(worker, count) for worker, count in now.items()])  # noqa: C419

        wait_for(publishing, lambda: f"the workers to share the load{self.stack.logs()}", interval=0.2)
        self.wait_until_committed(sent)

    def wait_until_committed(self, count):
        wait_for(lambda: self.committed() >= count, lambda: f"{count} commits{self.stack.logs()}", 600, interval=0.2)

    def wait_until_announced(self):
        length = sum(1 for _ in self.stack.scan("lexicon"))
        wait_for(lambda: self.committed("lexicon") >= length, "the last events")

    def committed(self, topic="tokens"):
        partitions = [TopicPartition(self.stack.topic(topic), number) for number in range(PARTITIONS)]

        def ask():
            with suppress(KafkaException):  # the coordinator is moving
                return self._offsets.committed(partitions, timeout=3)

        return sum(max(0, partition.offset) for partition in wait_for(ask, "the group's offsets"))

    def strike(self, fault):
        """Call at the moment of a fault: waits for work to be in flight, and notes how much."""

        def in_flight():
            acknowledged = self.load.acknowledged  # read first, so that the difference is never too high
            return max(0, acknowledged - self.committed())

        self.strikes.append(Strike(fault, self.load.sent, wait_for(in_flight, "work in flight")))
        return self.strikes[-1]

    def _follow_commits(self):
        while not self._over.wait(1):
            with suppress(TimeoutError):  # every broker is down
                self.load.committed = self.committed()

    def _sample_memory(self):
        while not self._over.wait(1):
            try:
                pid = self.workers[0].process.pid
                self.memory.append(MemorySample(self.load.sent, psutil.Process(pid).memory_info().rss / 1e6, pid))
            except (psutil.NoSuchProcess, IndexError):
                continue  # it is being replaced
