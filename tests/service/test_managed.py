"""Apache Kafka set up like a managed service: it hangs up on requests over a megabyte, refuses settings, and moves."""

import os
import random
import subprocess
from pathlib import Path

import pytest

from tests.service.shouting import both_modes, start, values
from tests.support.kafka import Kafka, free_port
from tests.support.stack import Stack

REQUEST_BYTES = 1_046_528


@pytest.fixture(scope="module")
def managed(kafka, tmp_path_factory):
    """It comes after `kafka`, whose start has fetched the jars."""
    folder = tmp_path_factory.mktemp("managed")
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    client = max(cache.glob("nvstream/kafka-*/libs/kafka-clients-*.jar"))
    subprocess.run(
        ["javac", "-cp", client, "-d", folder, Path(__file__).with_name("NoRetentionPolicy.java")], check=True
    )
    settings = [f"socket.request.max.bytes={REQUEST_BYTES}", "create.topic.policy.class.name=NoRetentionPolicy"]
    with Kafka(folder / "kafka", *settings, env={"KAFKA_CLASSPATH": str(folder)}) as broker:
        yield broker


@pytest.fixture
def stack(managed, tmp_path):
    with Stack(managed, tmp_path) as deployment:
        yield deployment


@both_modes
def test_what_does_not_fit_a_request_is_a_dead_letter_and_the_rest_goes_on(stack, mode):
    stack.kafka.create_topic(stack.topic("tokens"), 6)
    noise = random.Random(0).randbytes
    stack.send([b"quadruple " + noise(500_000), b"next"])
    for partition in range(1, 6):  # their outputs fit a request one by one, and not together
        stack.send([b"quadruple " + noise(90_000)], partition=partition)
    start(stack, "--max-request-bytes", REQUEST_BYTES, *mode)

    assert sorted(map(len, values(stack.read("normalized", 6)))) == [4, *[360_000] * 5]
    [letter] = stack.read("dead", 1)
    assert b"2,000,000 bytes: --max-request-bytes is 1,046,528" in letter.headers["nvstream-cause"]


def test_without_the_flag_the_log_names_it(stack):
    worker = start(stack)
    stack.send([b"quadruple " + random.Random(0).randbytes(500_000)])
    worker.wait_for_log("if the broker drops requests of .* bytes, set --max-request-bytes")


def test_topics_whose_settings_are_refused_are_used_once_the_user_agrees(stack):
    refused = stack.run("worker")
    assert refused.returncode == 1
    assert "retention.ms=-1 (it is 604800000), or if you cannot, pass --managed-topics" in refused.stderr

    worker = stack.worker("--managed-topics")
    assert f"Topic {stack.topic('lexicon')} can lose records" in worker.log()
    assert stack.kafka.config(stack.topic("lexicon"))["cleanup.policy"] == "delete"
    stack.send([{"tokens": ["サーバ"]}])
    assert stack.read("normalized", 1)[0].json["normalized"] == ["サーバー"]


def test_a_broker_that_comes_back_at_another_address_is_found_through_the_bootstrap_list(stack):
    kafka, new_port = stack.kafka, free_port()
    flags = ["--broker", f"{kafka.address},127.0.0.1:{new_port}"]
    stack.worker(*flags, "--managed-topics")
    kafka.kill()
    kafka.ports = [new_port]
    kafka.start()
    with Stack(kafka, stack.folder) as moved:
        moved.prefix = stack.prefix
        moved.send([{"tokens": ["サーバ"]}])
        assert moved.read("normalized", 1)[0].json["normalized"] == ["サーバー"]
        assert moved.read("variants", 1)[0].key == "サーバ".encode()
