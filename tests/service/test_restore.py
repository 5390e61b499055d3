"""Checkpoints on Apache Kafka: the ways back from a lost or damaged log, and a log that is kept short."""

import asyncio
import json
import random
import time
from types import SimpleNamespace

import pytest
from confluent_kafka import Consumer, TopicPartition

from nvcore.engine import Engine
from nvcore.errors import StorageError
from nvcore.lexicon.records import decode_record
from nvcore.settings import Settings
from streams.kafka import checkpoints
from streams.kafka.lexicon_log import LexiconLog
from streams.kafka.snapshots import Snapshots
from streams.worker import checkpointer
from tests.review.tools import nvstream
from tests.service.faults.load import invented_word
from tests.service.lexicons import delete_head, learn


def restore(stack, *arguments, status=0):
    return nvstream("restore", *arguments, *stack.flags, status=status)


def fingerprint(stack):
    return learn(stack.cluster).lexicon.fingerprint()


def normalized(stack, word):
    count = len(stack.read("normalized"))
    stack.send([{"tokens": [word]}])
    return stack.read("normalized", count + 1)[-1].json["normalized"][0]


@pytest.fixture
def snapshots(stack, tmp_path):
    return Snapshots(tmp_path, stack.cluster.topics.lexicon)


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(checkpoints, "PART_BYTES", 100)


def test_a_deleted_log_stops_workers_and_comes_back_from_the_snapshot_with_its_rules(stack):
    running = stack.worker()
    assert stack.run("rule", "protect", "サーバ").returncode == 0
    assert normalized(stack, "サーバ") == "サーバ"
    stack.kafka.delete_topic(stack.topic("lexicon"))
    assert running.wait() == 1
    [snapshot] = running.snapshots.glob("*.snapshot")
    saved = snapshot.read_bytes()

    for state in ("is gone", "is empty"):
        worker = stack.worker(snapshots=running.snapshots, ready=False)
        assert worker.wait() == 1
        assert state in worker.log().splitlines()[-1]
        assert f"nvstream restore {snapshot}" in worker.log().splitlines()[-1]
        assert snapshot.read_bytes() == saved
        if state == "is gone":
            stack.kafka.create_topic(stack.topic("lexicon"), 1, {"retention.ms": "-1"})

    assert stack.run("restore", snapshot).returncode == 0
    assert "from a checkpoint" in stack.worker().log()
    assert (normalized(stack, "サーバ"), normalized(stack, "ﾕｰｻﾞ")) == ("サーバ", "ユーザー")
    stack.read("variants", until=lambda message: message.key == "ﾕｰｻﾞ".encode())


def test_after_a_stray_record_workers_go_on_and_no_event_is_lost(stack):
    learn(stack.cluster, "サーバ")
    stack.send([b"not\na record"], topic="lexicon")
    worker = stack.worker(ready=False)
    assert worker.wait() == 1
    assert "nvstream restore" in worker.log().splitlines()[-1]

    assert stack.run("restore").returncode == 0
    stack.worker()
    assert normalized(stack, "ﾕｰｻﾞ") == "ユーザー"
    for variant in ("サーバ", "ﾕｰｻﾞ"):
        stack.read("variants", until=lambda message, variant=variant: message.key == variant.encode())


@pytest.mark.parametrize(
    "stray",
    [None, b'{"format":1,"id":"gap","base":9}', b'{"format":99}', b'{"format":1,"id":"half","base":2,"undone":[7]}'],
    ids=["tombstone", "gap", "newer", "fails halfway"],
)
def test_a_log_or_its_backup_is_restored_to_what_came_before_any_stray(stack, stray, tmp_path):
    whole = learn(stack.cluster, "図書館", "サーバ").lexicon.fingerprint()
    stack.send([stray], topic="lexicon")
    backup = tmp_path / "lexicon.jsonl"
    backup.write_text(nvstream("watch", "lexicon", "--no-follow", *stack.flags).stdout, encoding="utf-8")
    assert "Would restore" in restore(stack, "--dry-run").stderr
    with pytest.raises(StorageError):
        fingerprint(stack)
    assert "as far as offset 2" in restore(stack).stderr
    assert fingerprint(stack) == whole

    stack.kafka.delete_topic(stack.topic("lexicon"))
    restore(stack, backup)
    assert fingerprint(stack) == whole


def test_a_snapshot_that_another_log_outlives_is_kept_and_replaces_it_only_when_asked(stack, snapshots, caplog):
    first = learn(stack.cluster, "図書館", snapshots=snapshots).lexicon.fingerprint()
    stack.kafka.delete_topic(stack.topic("lexicon"))
    learn(stack.cluster, "駅", "空港")
    second = learn(stack.cluster, snapshots=snapshots).lexicon.fingerprint()
    [kept] = set(snapshots.path.parent.glob("*.snapshot")) - {snapshots.path}
    assert f"nvstream restore --replace {kept}" in caplog.text

    assert "nothing to restore" in restore(stack, status=1).stderr
    assert "pass --replace" in restore(stack, kept, status=1).stderr
    assert fingerprint(stack) == second
    restore(stack, kept, "--replace")
    assert learn(stack.cluster, snapshots=snapshots).lexicon.fingerprint() == first


def test_a_log_that_lost_its_head_is_restored_from_a_snapshot_and_the_records_after_it(stack, snapshots):
    learn(stack.cluster, "図書館", "美術館", snapshots=snapshots)
    whole = learn(stack.cluster, "博物館").lexicon.fingerprint()
    delete_head(stack, 1)
    assert "name a snapshot or a backup" in restore(stack, status=1).stderr
    restore(stack, snapshots.path)
    assert fingerprint(stack) == whole


def test_a_restore_that_was_cut_short_is_not_taken_for_a_lexicon_and_can_be_repeated(stack, snapshots):
    lexicon = learn(stack.cluster, "図書館", snapshots=snapshots).lexicon
    stack.kafka.delete_topic(stack.topic("lexicon"))
    learn(stack.cluster)
    mark = checkpoints.new_mark(restores=True)
    stack.send([mark.encode(), *checkpoints.parts_of(mark, lexicon)][:-1], topic="lexicon")
    with pytest.raises(StorageError, match="is being restored"):
        fingerprint(stack)
    restore(stack, snapshots.path)
    assert fingerprint(stack) == lexicon.fingerprint()


def test_a_checkpoint_that_is_written_while_others_commit_replaces_the_logs_head(stack):
    async def run():
        async with LexiconLog(stack.cluster, create=True) as one, LexiconLog(stack.cluster) as other:
            engine = Engine(Settings(), other.lexicon)
            words = (invented_word(random.Random(seed))[1] for seed in range(10_000))
            await other.commit(engine.process([[next(words)]]))
            await one.catch_up()
            writing = asyncio.create_task(one.write_checkpoint())
            while not writing.done() or other.lexicon.version < 3:
                await other.commit(engine.process([[next(words)]]))
            await writing
            return other.lexicon.fingerprint()

    whole, log = asyncio.run(run()), stack.read("lexicon")
    pieces = [message.offset for message in log if checkpoints.piece_of(message.value)]
    assert pieces[-1] - pieces[0] >= len(pieces), "no record came between the pieces"
    assert {decode_record(log[offset].value).base for offset in pieces} == {-1}, "release 1 would not ignore them"
    delete_head(stack, pieces[0])
    assert fingerprint(stack) == whole

    stack.kafka.delete_topic(stack.topic("lexicon"))  # a backup of it, written back by any producer
    learn(stack.cluster)
    stack.send([message.value for message in log[pieces[0] :]], topic="lexicon")
    assert fingerprint(stack) == whole


def maintain(stack, limit, settings=None):
    """Returns the offset of the log's first record, and those of its checkpoints."""

    async def run():
        async with LexiconLog(stack.cluster) as log:
            await checkpointer.Checkpointer(
                log=log, cluster=stack.cluster, group=stack.prefix, limit=limit, settings=settings
            ).maintain()

    asyncio.run(run())
    log = stack.read("lexicon")
    return log[0].offset, [message.offset for message in log if json.loads(message.value).get("piece") == "mark"]


def announce(stack, offset):
    consumer = Consumer(stack.kafka.client_options | {"group.id": stack.prefix})
    consumer.commit(offsets=[TopicPartition(stack.topic("lexicon"), 0, offset)], asynchronous=False)
    consumer.close()


def test_a_long_log_loses_its_head_only_after_a_checkpoint_a_while_and_its_events(stack, snapshots, monkeypatch):
    learn(stack.cluster, "図書館", snapshots=snapshots)
    whole = learn(stack.cluster, "美術館", "サーバ").lexicon.fingerprint()
    assert maintain(stack, limit=10**6) == maintain(stack, limit=0) == (0, [])
    assert maintain(stack, limit=100) == (0, [3])
    announce(stack, 3)
    assert maintain(stack, limit=100) == (0, [3])
    monkeypatch.setattr(checkpointer, "GRACE_SECONDS", 0)
    announce(stack, 2)
    assert maintain(stack, limit=100) == (0, [3])
    announce(stack, 3)
    assert maintain(stack, limit=100) == (3, [3])

    assert learn(stack.cluster, snapshots=snapshots).lexicon.fingerprint() == whole
    learn(stack.cluster, "博物館", snapshots=snapshots)
    assert learn(stack.cluster, snapshots=snapshots).ledger.origin == "a snapshot"
    assert list(snapshots.path.parent.glob("*.snapshot")) == [snapshots.path]


def test_checkpoints_that_come_quickly_do_not_put_off_the_trimming(stack, monkeypatch):
    async def write():
        async with LexiconLog(stack.cluster) as log:
            await log.write_checkpoint()

    learn(stack.cluster, "図書館")
    asyncio.run(write())
    between = time.time()
    asyncio.run(write())
    _, (first, second) = maintain(stack, limit=10**6)
    announce(stack, second)
    monkeypatch.setattr(checkpointer, "time", SimpleNamespace(time=lambda: between + checkpointer.GRACE_SECONDS))
    assert maintain(stack, limit=10**6) == (first, [first, second])


def test_a_restore_from_a_copy_warns_on_every_partition_of_the_events(stack, snapshots):
    stack.kafka.create_topic(stack.topic("variants"), 2)
    learn(stack.cluster, "図書館", snapshots=snapshots)
    learn(stack.cluster, "サーバ")
    restore(stack, snapshots.path, "--replace", "--dry-run")
    restore(stack, snapshots.path, "--replace")
    warnings = [(m.partition, m.json["type"], m.json["lexicon_version"]) for m in stack.read("variants")]
    assert sorted(warnings) == [(0, "restored", 1), (1, "restored", 1)]
    watched = nvstream("watch", "variants", "--no-follow", "--human", "--type", "changed", *stack.flags)
    assert "canonical forms may change" in watched.stdout


def test_a_topic_that_expires_records_gets_a_checkpoint_before_it_does(stack):
    learn(stack.cluster, "図書館")
    assert maintain(stack, 10**6, {"retention.ms": "604800000", "retention.bytes": "-1"}) == (0, [])
    assert maintain(stack, 10**6, {"retention.ms": "1", "retention.bytes": "-1"}) == (0, [1])
