"""What any worker reports on /metrics."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300)


class Metrics:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        self.documents = 0
        self._documents = self.counter("documents", "Records written to the output topic.")
        self.dead_letters = self.counter("dead_letters", "Records written to the dead-letter topic.")
        self.expired = self.counter("expired_records", "Input that Kafka deleted before the group had read it.")
        self.failed_transactions = self.counter("failed_transactions", "Times that input was read again after one.")
        self.lag = self.gauge("lag_records", "Records on this worker's partitions that it has yet to publish.")
        self.partitions = self.gauge("assigned_partitions", "Input partitions that this worker reads.")
        self.idle = self.gauge("seconds_since_progress", "Since a batch was finished or the input was found empty.")
        self.reachable = self.gauge("broker_reachable", "1 if a broker answered when last asked, seconds ago.")
        self.batch_seconds = self._histogram("batch_seconds", "From taking a batch to its acknowledged output.")
        self.latency_seconds = self._histogram(
            "latency_seconds", "From the timestamp of a batch's oldest record to its acknowledged output."
        )

    def count_documents(self, count: int) -> None:
        self.documents += count
        self._documents.inc(count)

    def counter(self, name: str, meaning: str, *labels: str) -> Counter:
        return Counter(f"nvstream_{name}", meaning, labels, registry=self.registry)

    def gauge(self, name: str, meaning: str) -> Gauge:
        return Gauge(f"nvstream_{name}", meaning, registry=self.registry)

    def _histogram(self, name: str, meaning: str) -> Histogram:
        return Histogram(f"nvstream_{name}", meaning, buckets=_SECONDS, registry=self.registry)
