"""librdkafka's in-process cluster. It keeps only the last 5 MiB of a partition, so it is for showing, not for use."""

from collections.abc import Iterator
from contextlib import contextmanager

from confluent_kafka import Producer

from streams.kafka.cluster import Cluster, Topics
from streams.kafka.usage_log import usage_topic

PREFIX = "nv"


@contextmanager
def embedded_cluster() -> Iterator[Cluster]:
    """A broker on a free loopback port, with the service's topics, until the block ends."""
    owner = Producer({"test.mock.num.brokers": 1, "log_level": 3})
    [broker] = owner.list_topics(timeout=30).brokers.values()
    cluster = Cluster(f"{broker.host}:{broker.port}", PREFIX, Topics.under(PREFIX))
    for topic in (*cluster.topics, usage_topic(cluster).name):
        owner.list_topics(topic, timeout=30)  # asking for a topic is this broker's way to create it
    yield cluster
    del owner  # the broker lives as long as this client
