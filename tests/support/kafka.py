"""A real Apache Kafka, started by deploy/kafka/run. Tests speak to it with librdkafka, not the worker's client."""

import logging
import os
import shutil
import subprocess
from pathlib import Path

from confluent_kafka import KafkaException
from confluent_kafka.admin import AdminClient, AlterConfigOpType, ClusterMetadata, ConfigEntry, ConfigResource, NewTopic

from benchmarks.cluster import free_port
from tests.support.waiting import wait_for

RUN = Path(__file__).parents[2] / "deploy" / "kafka" / "run"
# The last is how long a broker waits for a frozen one in the middle of a transaction, whoever leads by then.
QUICK_FAILOVER = ("broker.session.timeout.ms=4000", "broker.heartbeat.interval.ms=500", "request.timeout.ms=10000")

_quiet = logging.getLogger("librdkafka")
_quiet.addHandler(logging.NullHandler())
_quiet.propagate = False


def missing_tool():
    """Why Kafka cannot run here, or None."""
    missing = [tool for tool in ("java", "mvn") if not shutil.which(tool)]
    return f"Apache Kafka needs Java 17 and Maven, and {' and '.join(missing)} is not on PATH" if missing else None


class Kafka:
    """One broker, or a cluster of `nodes`, which are numbered from 1. Unless `quick`, it has Kafka's own timeouts."""

    def __init__(self, folder, *settings, port=None, nodes=1, env=None, quick=True):
        self.folder = Path(folder)
        self.ports = [port or free_port() for _ in range(nodes)]
        self.nodes = range(1, nodes + 1)
        self.processes = {}
        self._settings = (*(QUICK_FAILOVER if quick and nodes > 1 else ()), *settings)
        self._env = os.environ | (env or {})

    @property
    def port(self):
        return self.ports[0]

    @property
    def address(self):
        return ",".join(f"127.0.0.1:{port}" for port in self.ports)

    @property
    def client_options(self):
        quick = {"reconnect.backoff.max.ms": 500, "topic.metadata.refresh.interval.ms": 2000}
        return {"bootstrap.servers": self.address, "logger": _quiet, **quick}

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self, *nodes):
        """Start these nodes, or all, and wait until the cluster lists them."""
        self.folder.mkdir(parents=True, exist_ok=True)
        nodes = nodes or self.nodes
        logs = {node: self.folder / ("broker.log" if node == 1 else f"broker-{node}.log") for node in nodes}
        for node, log in logs.items():
            with log.open("ab") as output:
                command = [RUN, "--node", str(node), ",".join(map(str, self.ports)), self.folder, *self._settings]
                self.processes[node] = subprocess.Popen(command, stdout=output, stderr=output, env=self._env)

        def answers(node):
            for other, log in logs.items():
                assert self.processes[other].poll() is None, f"Kafka exited:\n{log.read_text()}"
            return node in self.view_of(node).brokers

        for node in nodes:
            wait_for(lambda node=node: answers(node), "Kafka to start", seconds=600)
        self.admin = AdminClient(self.client_options)

    def kill(self, *nodes):
        for node in nodes or self.processes:
            self.processes[node].kill()
            self.processes[node].wait()

    def view_of(self, node):
        """The cluster as one broker sees it: empty if it does not answer."""
        try:
            return self._admin_at(node).list_topics(timeout=1)
        except KafkaException:
            return ClusterMetadata()

    def _admin_at(self, node):
        return AdminClient(self.client_options | {"bootstrap.servers": f"127.0.0.1:{self.ports[node - 1]}"})

    def leader(self, topic, partition=0, asking=None):
        def listed():
            found = self.view_of(asking or self.nodes[0]).topics.get(topic)
            return found and partition in found.partitions and max(0, found.partitions[partition].leader)

        return wait_for(listed, f"a leader of {topic}")

    def wait_until_in_sync(self):
        def in_sync(node):
            view = self.view_of(node)
            parts = [part for topic in view.topics.values() for part in topic.partitions.values()]
            return len(view.brokers) == len(self.nodes) and all(len(p.isrs) == len(p.replicas) for p in parts)

        wait_for(lambda: all(map(in_sync, self.nodes)), "every copy to be in sync", seconds=300, interval=0.3)
        self.admin = AdminClient(self.client_options)

    def partitions(self, topic):
        """The topic's partition numbers; none if it does not exist."""
        found = self.admin.list_topics(timeout=60).topics.get(topic)
        return sorted(found.partitions) if found else []

    def create_topic(self, topic, partitions=1, config=None, copies=1):
        self.admin.create_topics([NewTopic(topic, partitions, copies, config=config or {})])[topic].result()
        wait_for(lambda: self.partitions(topic), f"topic {topic}")

    def delete_topic(self, topic):
        self.admin.delete_topics([topic])[topic].result()
        wait_for(lambda: not self.partitions(topic), f"the deletion of {topic}")

    def config(self, topic):
        [answer] = self.admin.describe_configs([ConfigResource("topic", topic)]).values()
        return {name: entry.value for name, entry in answer.result().items()}

    def configure(self, topic, name, value):
        entry = ConfigEntry(name, str(value), incremental_operation=AlterConfigOpType.SET)
        resource = ConfigResource("topic", topic, incremental_configs=[entry])
        self.admin.incremental_alter_configs([resource])[resource].result()
        wait_for(lambda: self.config(topic)[name] == str(value), f"{name} of {topic} to change")
