"""A real Apache Kafka, started by deploy/kafka/run. Tests speak to it with librdkafka, not the worker's client."""

import logging
import shutil
import socket
import subprocess
from pathlib import Path

from confluent_kafka import KafkaException
from confluent_kafka.admin import AdminClient, AlterConfigOpType, ConfigEntry, ConfigResource, NewTopic

from tests.support.waiting import wait_for

RUN = Path(__file__).parents[2] / "deploy" / "kafka" / "run"

_quiet = logging.getLogger("librdkafka")
_quiet.addHandler(logging.NullHandler())
_quiet.propagate = False


def missing_tool():
    """Why Kafka cannot run here, or None."""
    missing = [tool for tool in ("java", "mvn") if not shutil.which(tool)]
    return f"Apache Kafka needs Java 17 and Maven, and {' and '.join(missing)} is not on PATH" if missing else None


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


class Kafka:
    def __init__(self, folder, *settings, port=None):
        self.folder = Path(folder)
        self.port = port or free_port()
        self.address = f"127.0.0.1:{self.port}"
        self.client_options = {"bootstrap.servers": self.address, "logger": _quiet, "reconnect.backoff.max.ms": 500}
        self.process = None
        self._settings = settings

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        log = self.folder / "broker.log"
        with log.open("ab") as output:
            command = [RUN, str(self.port), self.folder, *self._settings]
            self.process = subprocess.Popen(command, stdout=output, stderr=output)
        self.admin = AdminClient(self.client_options)

        def answers():
            assert self.process.poll() is None, f"Kafka exited:\n{log.read_text()}"
            try:
                return self.admin.list_topics(timeout=1).brokers
            except KafkaException:
                return False

        wait_for(answers, "Kafka to start", seconds=600)

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def partitions(self, topic):
        """The topic's partition numbers; none if it does not exist."""
        found = self.admin.list_topics(timeout=60).topics.get(topic)
        return sorted(found.partitions) if found else []

    def create_topic(self, topic, partitions=1, config=None):
        self.admin.create_topics([NewTopic(topic, partitions, 1, config=config or {})])[topic].result()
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
