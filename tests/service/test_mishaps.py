"""Ordinary events in a cluster's life, none of which may stall a worker or pass in silence."""

import asyncio
import random
import subprocess
import time
from contextlib import closing

import pytest
from aiokafka.conn import create_conn
from aiokafka.protocol.produce import ProduceRequest
from aiokafka.record.default_records import _DefaultRecordBatchBuilderPy
from confluent_kafka import TopicPartition
from confluent_kafka.admin import NewPartitions

from tests.service.shouting import both_modes, first_with, start, values
from tests.support.processes import NVSTREAM, environment
from tests.support.waiting import wait_for


def add_partitions(stack, topic, count):
    name = stack.topic(topic)
    stack.kafka.admin.create_partitions([NewPartitions(name, count)])[name].result()
    wait_for(lambda: len(stack.producer.list_topics(name, timeout=60).topics[name].partitions) == count, "partitions")


@both_modes
def test_partitions_that_are_added_are_read(stack, mode):
    workers = [start(stack, "--partitions", 2, *mode) for _ in range(2)]
    stack.send([b"first"])
    first_with(stack, "normalized", b"FIRST")
    for count, topics in [(4, ["tokens"]), (6, ["normalized", "tokens"])]:
        for topic in topics:
            add_partitions(stack, topic, count)
        added = time.monotonic()
        for partition in range(count):
            stack.send([b"%d of %d" % (partition, count)], partition=partition)
        for partition in range(count):
            first_with(stack, "normalized", b"%d OF %d" % (partition, count))
        assert time.monotonic() - added < 30
    wait_for(lambda: [worker.metric("nvstream_assigned_partitions") for worker in workers] == [3, 3], "equal shares")


def test_watch_follows_a_partition_that_is_added(stack):
    stack.kafka.create_topic(stack.topic("variants"))
    stack.send([b"old"], topic="variants")
    command = [*NVSTREAM, "watch", "variants", "--count", "2", *stack.flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment()) as watcher:
        assert watcher.stdout.readline() == b"old\n"
        add_partitions(stack, "variants", 2)
        stack.send([b"new"], topic="variants", partition=1)
        assert watcher.stdout.read() == b"new\n"


class RawName(str):
    """No client writes a header's name as anything but UTF-8, unless it is made to."""

    def encode(self, *_):
        return str.encode(self, errors="surrogateescape")


async def produce_batch(stack, codec, records):
    builder = _DefaultRecordBatchBuilderPy(2, codec, 0, -1, -1, -1, 10**6)
    for offset, (timestamp, value, name) in enumerate(records):
        builder.append(offset, timestamp, b"k", value, [(RawName(name), b"1"), ("empty", None)])
    with closing(await create_conn("127.0.0.1", stack.kafka.port)) as connection:
        topics = [(stack.topic("tokens"), [(0, bytes(builder.build()))])]
        await connection.send(ProduceRequest(transactional_id=None, required_acks=1, timeout=60_000, topics=topics))


def test_a_header_name_that_is_not_utf8_makes_a_dead_letter_of_that_record_alone(stack):
    start(stack)
    codecs, now = ["none", "gzip", "snappy", "lz4", "zstd"], int(time.time() * 1000)
    for number, codec in enumerate(codecs):
        names = enumerate(["before", "\udcff\udcfe", "後"])
        asyncio.run(produce_batch(stack, number, [(now + later, codec.encode() * 99, name) for later, name in names]))
    outputs, letters = stack.read("normalized", 10), stack.read("dead", 5)
    assert [(m.value, m.key, m.timestamp, list(m.headers)[:2]) for m in outputs] == [
        (codec.upper().encode() * 99, b"k", now + later, [name, "empty"])
        for codec in codecs
        for later, name in [(0, "before"), (2, "後")]
    ]
    assert values(letters) == [codec.encode() * 99 for codec in codecs]
    assert letters[0].headers["\\xff\\xfe"] == b"1"
    assert b"\\xff\\xfe is not UTF-8" in letters[0].headers["nvstream-cause"]


@both_modes
def test_input_that_expires_unread_is_an_error_with_its_count_once(stack, mode):
    worker = start(stack, "--partitions", 2, *mode)
    stack.send([b"read"] * 10)
    stack.read("normalized", 10)
    assert worker.stop() == 0
    stack.send([b"late"] * 100)
    stack.send([b"on a partition that had no record"] * 5, partition=1)
    heads = [TopicPartition(stack.topic("tokens"), 0, 100), TopicPartition(stack.topic("tokens"), 1, 5)]
    for deletion in stack.kafka.admin.delete_records(heads).values():
        deletion.result()

    worker = start(stack, *mode)
    stack.read("normalized", 20)
    wait_for(lambda: worker.metric("nvstream_expired_records_total") == 95, "the count")
    assert (
        f"ERROR   Kafka deleted 90 records of {stack.topic('tokens')}, partition 0 (offsets 10 to 99)" in worker.log()
    )
    assert worker.stop() == 0

    worker = start(stack, *mode)
    stack.send([b"last"], partition=1)
    first_with(stack, "normalized", b"LAST")
    assert worker.metric("nvstream_expired_records_total") == 0


def test_the_variables_of_a_platform_are_not_taken_for_settings(stack):
    platform = {"APP_VERSION": "1.4.2-rc", "BROKER_URL": "redis://127.0.0.1:1", "WEB_PORT": "tcp://127.0.0.1:1"}
    start(stack, env=platform | {"TIMEZONE": "Tokyo", "PROCESSING_GUARANTEE": "some", "APP_ENV_PREFIX": ""})
    stack.send([b"through"])
    assert values(stack.read("normalized", 1)) == [b"THROUGH"]


def test_a_large_text_whose_output_outgrows_the_topic_is_compressed(stack):
    stack.kafka.create_topic(stack.topic("normalized"), 6, {"max.message.bytes": str(8 * 1024 * 1024)})  # release 1's
    stack.worker()
    text = "".join(random.Random(0).choices(["木と", "水や", "火の", "山、"], k=200_000))
    assert len(text.encode()) == 1_200_000
    stack.send([{"text": text}])
    [output] = stack.read("normalized", 1)
    assert len(output.value) > 8 * 1024 * 1024
    assert "".join(output.json["tokens"]) == text


@pytest.fixture
def letters(stack):
    """Sends dead letters; the input topic is there to take them back."""
    stack.kafka.create_topic(stack.topic("tokens"))
    stack.kafka.create_topic(stack.topic("dead"))
    return lambda *values: stack.send(values, topic="dead")


def expire_offsets(stack):
    group = stack.topic("dead.replay")
    stack.kafka.admin.delete_consumer_groups([group])[group].result()


def test_replay_keeps_its_place_when_the_groups_offsets_have_expired(stack, letters):
    letters(b"one", b"two")
    assert "Sent 2 dead letters" in stack.run("replay").stderr
    expire_offsets(stack)
    letters(b"three")
    assert "Sent 1 dead letter " in stack.run("replay").stderr
    assert values(stack.read("tokens")) == [b"one", b"two", b"three"]


def test_replay_goes_on_from_where_release_1_left_off(stack, letters):
    letters(b"one")
    stack.run("replay")
    stack.kafka.delete_topic(stack.topic("dead.replayed"))
    letters(b"two")
    stack.run("replay")
    assert values(stack.read("tokens")) == [b"one", b"two"]


def test_replay_skips_nothing_of_a_dead_letter_topic_that_was_made_anew(stack, letters):
    letters(b"one")
    stack.run("replay")
    stack.kafka.delete_topic(stack.topic("dead"))
    stack.kafka.create_topic(stack.topic("dead"))
    letters(b"two", b"three")
    stack.run("replay")
    assert values(stack.read("tokens")) == [b"one", b"two", b"three"]


def test_frail_topics_are_warned_of_with_the_remedy(stack):
    stack.kafka.create_topic(stack.topic("lexicon"), 1, {"retention.ms": "-1"})
    stack.kafka.create_topic(stack.topic("dead"))  # with the broker's defaults, as if a client had created it
    log = stack.worker().log()
    assert f"{stack.topic('dead')} can lose dead letters before they are replayed; set retention.ms=-1 (it is" in log
    assert f"{stack.topic('lexicon')} has only one copy" in log
    assert "kafka-reassign-partitions.sh, or accept this with --replication 1" in log

    stack.kafka.configure(stack.topic("dead"), "retention.ms", -1)
    assert "WARNING Topic" not in stack.worker("--replication", 1).log()
