"""What time does to topics and groups: compaction, retention, offsets that expire, a lexicon that is deleted."""

import asyncio
import time
from contextlib import suppress

from aiokafka import AIOKafkaClient
from aiokafka.protocol.produce import ProduceRequest
from confluent_kafka import Producer, TopicPartition

from nvcore.lexicon.snapshot import write_snapshot
from streams.kafka.internals import RETRIABLE_CODES
from streams.kafka.publisher import Outgoing, Publisher
from tests.service.lexicons import learn
from tests.service.shouting import both_modes, first_with, start, values
from tests.support.waiting import wait_for


def transactional(stack):
    """It aborts what an earlier one has left open."""
    producer = Producer(stack.kafka.client_options | {"transactional.id": stack.prefix})
    producer.init_transactions(60)
    return producer


def in_open_transaction(stack, value):
    (producer := transactional(stack)).begin_transaction()
    producer.produce(stack.topic("tokens"), value, value, partition=0)
    producer.flush(60)
    return producer


def first_batch_is_empty(stack):
    with suppress(FileNotFoundError, ValueError):  # the cleaner is replacing it
        log = min(stack.kafka.folder.rglob(f"{stack.topic('tokens')}-0/*.log")).read_bytes()
        return log[57:61] == bytes(4) and log[22] & 0x20  # no records, and the flag of a control batch


def test_a_compacted_input_with_emptied_transaction_markers_is_read(stack):
    compacted = {"cleanup.policy": "compact", "delete.retention.ms": "1", "min.cleanable.dirty.ratio": "0"}
    stack.kafka.create_topic(stack.topic("tokens"), config=compacted | {"segment.ms": "100"})
    _fenced = in_open_transaction(stack, b"aborted")
    transactional(stack)
    wait_for(lambda: stack.send([b"filler"], key=b"filler") or first_batch_is_empty(stack), "compaction", interval=0.2)
    stack.send([b"last"], key=b"last")
    start(stack, "--partitions", 1)
    assert set(values(stack.read("normalized", until=lambda message: message.value == b"LAST"))) == {b"FILLER", b"LAST"}


@both_modes
def test_the_marker_after_transactional_input_is_neither_lag_nor_loss(stack, mode):
    worker = start(stack, "--partitions", 1, *mode)
    in_open_transaction(stack, b"one").commit_transaction(60)
    first_with(stack, "normalized", b"ONE")
    assert worker.stop() == 0
    [deletion] = stack.kafka.admin.delete_records([TopicPartition(stack.topic("tokens"), 0, 2)]).values()
    deletion.result()
    worker = start(stack, *mode)
    stack.send([b"two"])
    first_with(stack, "normalized", b"TWO")
    assert (worker.metric("nvstream_expired_records_total"), "Kafka deleted" in worker.log()) == (0, False)


def last_words(worker):
    assert worker.wait() == 1
    return worker.log().splitlines()[-1]


def test_a_lost_lexicon_and_lost_offsets_are_refused_until_the_choice_is_made(stack):
    worker = stack.worker("--exactly-once", "--partitions", 1)
    stack.send([{"text": "サーバ"}])
    stack.read("normalized", 1)
    assert worker.stop() == 0

    stack.kafka.delete_topic(stack.topic("lexicon"))
    assert "`nvstream restore`" in last_words(stack.worker(ready=False))
    stack.kafka.create_topic(stack.topic("lexicon"), 1, {"retention.ms": "-1"})
    assert "--new-lexicon" in last_words(stack.worker(ready=False))
    assert stack.worker("--new-lexicon").stop() == 0

    [deletion] = stack.kafka.admin.delete_consumer_groups([stack.topic("workers")]).values()
    deletion.result()
    assert "--read-again" in last_words(stack.worker("--exactly-once", ready=False))
    assert len(stack.read("normalized")) == 1
    stack.worker("--exactly-once", "--read-again")
    stack.read("normalized", 2)


def test_the_snapshots_of_another_cluster_neither_stop_a_worker_nor_are_lost(stack, tmp_path):
    topic, others = stack.topic("lexicon"), learn(stack.cluster, "図書館").lexicon
    stack.kafka.delete_topic(topic)
    paths = [tmp_path / f"{topic}.another.snapshot", tmp_path / f"{topic}.snapshot"]
    for path in paths:
        write_snapshot(path, others, 1)
    worker = stack.worker(snapshots=tmp_path)
    stack.send([{"text": "サーバ"}])
    stack.read("normalized", 1)
    assert worker.stop() == 0
    [own] = set(tmp_path.glob("*.snapshot")) - set(paths)
    assert stack.kafka.admin.list_topics(timeout=60).cluster_id in own.name
    assert all(path.exists() for path in paths)


def test_a_letter_older_than_the_outputs_retention_is_replayed_with_the_time_of_now(stack):
    stack.kafka.create_topic(stack.topic("tokens"))
    stack.kafka.create_topic(stack.topic("dead"))
    stack.kafka.create_topic(stack.topic("normalized"), config={"retention.ms": "3600000"})
    now = int(time.time() * 1000)
    for age in (60_000, 7_200_000):
        stack.send([b"x"], "dead", headers={"nvstream-source": "t:0:0", "nvstream-timestamp": str(now - age)})
    assert stack.run("replay").returncode == 0
    young, old = stack.read("tokens")
    assert (young.timestamp, young.headers) == (now - 60_000, {})
    assert (old.timestamp >= now, old.headers) == (True, {"nvstream-timestamp": b"%d" % (now - 7_200_000)})


def test_a_write_is_tried_again_after_each_error_that_kafka_calls_retriable(stack, monkeypatch):
    stack.kafka.create_topic(topic := stack.topic("normalized"))
    codes, send = list(RETRIABLE_CODES), AIOKafkaClient.send

    async def failing(client, node, request, **options):
        response = await send(client, node, request, **options)
        if isinstance(request, ProduceRequest) and codes:
            [(_, [(number, _, *rest)])] = response.topics
            response.topics = [(topic, [(number, codes.pop(), *rest)])]
        return response

    async def write():
        async with Publisher(stack.cluster, patience=60) as publisher:
            return await publisher.publish(topic, 0, [Outgoing(None, b"x")])

    monkeypatch.setattr(AIOKafkaClient, "send", failing)
    assert (asyncio.run(write()), codes) == ([], [])
