"""What the delivery loop promises any worker, shown on one that only writes capitals."""

import json
import signal
import time

import pytest
from aiokafka.partitioner import murmur2
from confluent_kafka import Producer

from streams.worker.relay import SLICE_BYTES
from tests.service.shouting import both_modes, first_with, start, values
from tests.support.stack import Stack
from tests.support.waiting import wait_for


@pytest.fixture(scope="module")
def shared(kafka, tmp_path_factory):
    with Stack(kafka, tmp_path_factory.mktemp("relay")) as stack:
        start(stack)
        yield stack


def test_output_keeps_key_headers_timestamp_and_partition_and_names_its_source(shared):
    timestamp = int(time.time() * 1000) - 12_345
    shared.send([b"keep"], partition=4, key=b"\xff", headers={"trace": b"\x00", "empty": None}, timestamp=timestamp)
    output = first_with(shared, "normalized", b"KEEP")
    assert (output.key, output.timestamp, output.partition) == (b"\xff", timestamp, 4)
    assert output.headers == {
        "trace": b"\x00",
        "empty": None,
        "nvstream-source": f"{shared.prefix}.tokens:4:0".encode(),
    }


def test_tombstones_stay_tombstones_with_or_without_a_key(shared):
    shared.send([None], partition=1, key=b"gone")
    shared.send([None, b"after tombstones"], partition=1)
    messages = shared.read("normalized", until=lambda message: message.value == b"AFTER TOMBSTONES")
    assert [(m.key, m.value) for m in messages if m.partition == 1][:2] == [(b"gone", None), (None, None)]


def test_a_refused_record_is_a_dead_letter_with_its_bytes_and_the_stream_goes_on(shared):
    shared.send([b"refuse \xff", b"after refusal"], partition=2, key=b"k", headers={"trace": b"1"})
    first_with(shared, "normalized", b"AFTER REFUSAL")
    letter = first_with(shared, "dead", b"refuse \xff")
    assert (letter.key, letter.headers["trace"]) == (b"k", b"1")
    assert letter.headers["nvstream-cause"] == b"told to refuse"
    assert letter.headers["nvstream-source"] == f"{shared.prefix}.tokens:2:0".encode()


@pytest.mark.parametrize("codec", ["gzip", "snappy", "lz4", "zstd"])
def test_compressed_input_is_read(shared, codec):
    producer = Producer(shared.kafka.client_options | {"compression.type": codec})
    producer.produce(shared.topic("tokens"), codec.encode() * 500, partition=3)
    assert producer.flush(60) == 0
    first_with(shared, "normalized", codec.upper().encode() * 500)


def test_an_aborted_transaction_is_not_relayed_and_leaves_no_lag(shared):
    producer = Producer(shared.kafka.client_options | {"transactional.id": shared.prefix})
    producer.init_transactions(60)
    for value, end in [(b"aborted", producer.abort_transaction), (b"committed", producer.commit_transaction)]:
        producer.begin_transaction()
        producer.produce(shared.topic("tokens"), value, partition=5)
        producer.flush(60)
        end(60)
    assert b"ABORTED" not in values(shared.read("normalized", until=lambda message: message.value == b"COMMITTED"))
    wait_for(lambda: shared.workers[0].metric("nvstream_lag_records") == 0, "no lag")


def test_keys_are_placed_by_hash_when_the_output_has_other_partitions(stack):
    stack.kafka.create_topic(stack.topic("normalized"), 5)
    start(stack, "--partitions", 2)
    for number in range(20):
        stack.send([b"first", b"second"], key=b"%d" % number, partition=number % 2)
    by_key = {}
    for message in stack.read("normalized", 40):
        assert message.partition == (murmur2(message.key) & 0x7FFFFFFF) % 5
        by_key.setdefault(message.key, []).append(message.value)
    assert list(by_key.values()) == [[b"FIRST", b"SECOND"]] * 20


@both_modes
def test_only_the_records_that_the_broker_refuses_become_dead_letters(stack, mode):
    limits = {"max.message.bytes": "2000", "cleanup.policy": "compact", "message.timestamp.before.max.ms": "3600000"}
    stack.kafka.create_topic(stack.topic("normalized"), 1, limits)
    stack.kafka.create_topic(stack.topic("dead"), 1, {"max.message.bytes": "10000"})
    stack.kafka.create_topic(stack.topic("tokens"), 1)
    good = [b"%d" % number * 100 for number in range(60)]
    stack.send([*good[:20], b"a" * 3000, *good[20:40], b"b" * 20_000], key=b"k")
    stack.send([b"no key"])
    stack.send([b"too old"], key=b"k", timestamp=int(time.time() * 1000) - 7_200_000)
    stack.send(good[40:], key=b"k")
    start(stack, *mode)

    assert values(stack.read("normalized", 60)) == good
    letters = {int(m.headers["nvstream-source"].split(b":")[2]): m for m in stack.read("dead", 4)}
    assert values(letters[offset] for offset in (20, 42, 43)) == [b"a" * 3000, b"no key", b"too old"]
    assert b"refused a record of 3,000 bytes" in letters[20].headers["nvstream-cause"]
    assert letters[41].headers["nvstream-truncated"] == b"20000"


def test_a_refused_record_that_is_redelivered_to_a_mended_topic_is_on_both(stack, tmp_path):
    stack.kafka.create_topic(stack.topic("normalized"), 1, {"max.message.bytes": "2000"})
    stack.kafka.create_topic(stack.topic("tokens"), 1)
    large = b"a" * SLICE_BYTES  # it ends a slice, so the worker hangs with that published and nothing committed
    stack.send([b"b" * 3000, b"next", large, b"hang-until %b" % bytes(tmp_path / "go")], key=b"k")
    worker = start(stack)
    wait_for((tmp_path / "go.waiting").exists, "the batch's last slice")
    worker.kill()
    (tmp_path / "go").touch()
    stack.kafka.configure(stack.topic("normalized"), "max.message.bytes", 2 * SLICE_BYTES)
    start(stack)

    assert [value[:4] for value in values(stack.read("normalized", 5))] == [b"NEXT", b"BBBB", b"NEXT", b"AAAA", b"HANG"]
    assert values(stack.read("dead")) == [b"b" * 3000, large]


def test_a_failure_commits_nothing_and_is_logged_as_json(stack, tmp_path):
    worker = start(stack, "--log-format", "json")
    mended = tmp_path / "mended"
    stack.send([b"fail-until %b" % bytes(mended), b"next"])
    assert worker.wait() == 1
    entries = [json.loads(line) for line in worker.log().splitlines()]
    assert (entries[-1]["level"], entries[-1]["message"]) == ("critical", "told to fail")
    assert "RuntimeError" in entries[-1]["exception"]
    assert stack.read("normalized") == []

    mended.touch()
    start(stack)
    assert [value[:4] for value in values(stack.read("normalized", 2))] == [b"FAIL", b"NEXT"]


def test_a_worker_with_no_partition_stands_by_and_takes_over(stack):
    pair = [start(stack, "--partitions", 1, "--session-timeout", 6) for _ in range(2)]
    wait_for(lambda: sum(worker.metric("nvstream_assigned_partitions") for worker in pair) == 1, "one active worker")
    stack.send([b"before"])
    first_with(stack, "normalized", b"BEFORE")
    wait_for(lambda: [w for w in pair if w.metric("nvstream_documents_total")], "the count")[0].kill()
    stack.send([b"after"])
    first_with(stack, "normalized", b"AFTER")


@both_modes
def test_sigterm_finishes_the_batch_in_hand_and_nothing_is_delivered_twice(stack, tmp_path, mode):
    worker = start(stack, *mode)
    stack.send([b"hang-until %b" % bytes(tmp_path / "go")])
    wait_for((tmp_path / "go.waiting").exists, "the batch to be in hand")
    worker.signal(signal.SIGTERM)
    wait_for(lambda: worker.get("/readyz") == (503, "stopping\n"), "the worker to say that it stops")
    (tmp_path / "go").touch()
    assert worker.wait() == 0

    start(stack)
    stack.send([b"last"])
    assert len(stack.read("normalized", until=lambda message: message.value == b"LAST")) == 2


def test_workers_that_are_stopped_together_all_exit_cleanly(stack):
    workers = [start(stack, ready=False) for _ in range(3)]
    for worker in workers:
        worker.wait_until_ready()
    workers.append(start(stack, ready=False))
    workers[-1].wait_for_log("Serving")  # it is about to start a rebalance
    for worker in workers:
        worker.signal(signal.SIGTERM)
    assert [worker.wait() for worker in workers] == [0] * 4, stack.logs()


def test_a_worker_that_the_group_refuses_exits_and_says_why(stack):
    worker = start(stack, "--session-timeout", 3600, ready=False)  # above the broker's limit
    assert worker.wait() == 1
    assert "InvalidSessionTimeoutError" in worker.log().splitlines()[-1]
    assert "Not stopped" not in worker.log()


def test_a_worker_whose_client_stops_fetching_exits_and_the_next_goes_on(stack, tmp_path):
    worker = start(stack)
    stack.send([b"break-fetching-until %b" % bytes(tmp_path / "mended")])
    assert worker.wait() == 1
    assert "stopped fetching" in worker.log().splitlines()[-1]
    (tmp_path / "mended").touch()
    stack.send([b"next"])
    start(stack)
    assert first_with(stack, "normalized", b"NEXT")


def test_a_stuck_worker_fails_its_probes_shows_lag_and_exits_at_the_deadline(stack, tmp_path):
    worker = start(stack, "--stall-timeout", 3, "--shutdown-timeout", 1)
    assert worker.get("/healthz") == (200, "ok\n")
    stack.send([b"hang-until %b" % bytes(tmp_path / "never")])
    wait_for(lambda: worker.get("/healthz")[0] == 503, "/healthz to fail")
    assert worker.get("/readyz")[1].startswith("no progress for")
    assert worker.metric("nvstream_lag_records") == 1
    assert worker.stop() == 1
    assert "Not stopped after 1 s" in worker.log()
