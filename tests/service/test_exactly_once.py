"""Transactions, each broken at a chosen step. tests/service/test_faults.py breaks them under load."""

import signal

from confluent_kafka import Producer

from streams.worker.relay import SLICE_BYTES
from tests.service.shouting import start, values
from tests.support.waiting import wait_for

FLAGS = ("--exactly-once", "--partitions", 1, "--session-timeout", 6)
LARGE = b"a" * SLICE_BYTES  # it ends a slice, so what comes before the next record is published first


def caught_in_a_transaction(stack, go):
    """A worker that has published an output and a dead letter, and waits for the file `go` before it commits."""
    stack.kafka.create_topic(stack.topic("tokens"))
    stack.send([b"refuse", LARGE, b"hang-until %b" % bytes(go)])
    worker = start(stack, *FLAGS)
    wait_for(go.with_suffix(".waiting").exists, "the batch's last slice")
    assert [stack.count_uncommitted(topic) for topic in ("normalized", "dead")] == [1, 1]
    return worker


def assert_each_came_once(stack):
    stack.send([b"last"])
    outputs = stack.read("normalized", until=lambda message: message.value == b"LAST")
    assert [value[:4] for value in values(outputs)] == [b"AAAA", b"HANG", b"LAST"]
    assert values(stack.read("dead")) == [b"refuse"]
    assert stack.count_uncommitted("dead") > 1, "nothing was aborted"


def test_a_frozen_worker_that_resumes_is_fenced_and_rejoins(stack, tmp_path):
    frozen = caught_in_a_transaction(stack, tmp_path / "go")
    frozen.signal(signal.SIGSTOP)
    (tmp_path / "go").touch()
    heir = start(stack, *FLAGS)
    stack.read("normalized", 2)
    frozen.signal(signal.SIGCONT)
    wait_for(lambda: frozen.metric("nvstream_failed_transactions_total") > 0, "the fence")
    assert heir.stop() == 0
    assert_each_came_once(stack)


def test_a_worker_that_is_fenced_while_it_still_has_the_partition_reads_it_again(stack, tmp_path):
    worker = caught_in_a_transaction(stack, tmp_path / "go")
    name = f"{stack.prefix}.workers.{stack.topic('tokens')}.0"
    Producer(stack.kafka.client_options | {"transactional.id": name}).init_transactions(60)
    (tmp_path / "go").touch()
    assert_each_came_once(stack)
    assert worker.metric("nvstream_failed_transactions_total") == 1


def test_the_mode_can_be_changed_both_ways_without_a_repeat(stack):
    for count, flags in enumerate([(), ("--exactly-once",), ()], 1):
        worker = start(stack, *flags)
        stack.send([b"%d" % count])
        assert values(stack.read("normalized", count)) == [b"1", b"2", b"3"][:count]
        assert worker.stop() == 0


def test_the_logic_worker_writes_in_transactions_too(stack):
    stack.worker("--exactly-once", command=("logic", "worker"))
    stack.send([{"normalized": ["甲", "は", "申込書", "を", "提出", "できる", "。"]}], topic="normalized")
    assert stack.read("logic", 1)[0].json["logic"][0]["form"]
    stack.send([{"normalized": []}], topic="normalized")
    assert [message.offset for message in stack.read("logic", 2)] == [0, 2], "there is no commit marker between them"
