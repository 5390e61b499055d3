"""The lexicon's log on Apache Kafka: races, damage and snapshots."""

import asyncio
import json
import random
from contextlib import suppress
from itertools import count

import pytest

from nvcore.engine import Engine
from nvcore.errors import StorageError
from nvcore.lexicon.records import LOG_FORMAT, Record, encode_record
from nvcore.settings import Settings
from streams.kafka.cluster import BrokerError
from streams.kafka.lexicon_log import LexiconLog
from streams.kafka.publisher import Outgoing
from streams.kafka.snapshots import Snapshots
from streams.kafka.writer_queue import LONGEST_TURN, WriterQueue, claim
from tests.service.faults.load import invented_word
from tests.service.lexicons import delete_head, learn


@pytest.fixture
def cluster(stack):
    return stack.cluster


@pytest.fixture
def snapshots(cluster, kafka, tmp_path):
    def new():
        (made := Snapshots(tmp_path, cluster.topics.lexicon)).belong_to(kafka.admin.list_topics(timeout=60).cluster_id)
        return made

    return new


def test_of_two_records_on_one_version_exactly_one_is_accepted(cluster):
    async def race():
        async with LexiconLog(cluster, create=True) as one, LexiconLog(cluster) as other:
            records = [Engine(Settings(), one.lexicon).process([[term]]) for term in ("図書館", "美術館")]
            outcomes = await asyncio.gather(one.commit(records[0]), other.commit(records[1]))
            assert sorted(outcomes) == [False, True]
            assert ["図書館" in other.lexicon, "美術館" in other.lexicon] == outcomes
            assert one.lexicon.fingerprint() == other.lexicon.fingerprint()

    asyncio.run(race())


def test_a_tail_whose_client_stops_fetching_fails_and_does_not_go_stale(cluster, monkeypatch):
    async def follow():
        async with LexiconLog(cluster, create=True) as log:
            monkeypatch.delattr("aiokafka.consumer.fetcher.Fetcher._get_actions_per_node")
            await asyncio.wait_for(log.following, 20)

    with pytest.raises(BrokerError, match="stopped fetching"):
        asyncio.run(follow())


def test_a_slow_writer_gets_its_turn_beside_a_quick_one(cluster):
    async def chatter(log):
        engine = Engine(Settings(), log.lexicon)
        for seed in count():
            await log.commit(engine.process([[invented_word(random.Random(seed))[1]]]))

    async def race():
        async with LexiconLog(cluster, create=True) as quick, LexiconLog(cluster) as slow:
            engine = Engine(Settings(), slow.lexicon)
            engine.warm_up()
            chattering = asyncio.create_task(chatter(quick))
            outcomes = []
            while True not in outcomes and len(outcomes) < 5:
                record = engine.process([["図書館"]])
                with suppress(TimeoutError):  # it thinks until it is overtaken, unless the other holds back
                    async with asyncio.timeout(1 if outcomes else None):
                        while quick.lexicon.version <= record.base:
                            await asyncio.sleep(0.01)
                outcomes.append(await slow.commit(record))
            chattering.cancel()
            return outcomes

    outcomes = asyncio.run(race())
    assert (outcomes[0], outcomes[-1]) == (False, True)


def test_turns_go_in_order_and_end_by_a_record_a_withdrawal_or_the_clock():
    now = 0
    queue = WriterQueue(lambda: now)
    for writer, seconds in [(b"writes", 2), (b"withdraws", 2), (b"dies", 3600), (b"last", 2)]:
        queue.note(claim(writer, seconds), accepted=False)
    queue.note(Outgoing(b"writes", b"a stale record"), accepted=False)
    assert queue.first() == b"writes"
    queue.note(Outgoing(b"writes", b"a record"), accepted=True)
    assert queue.first() == b"withdraws"
    queue.note(claim(b"withdraws", 0), accepted=False)
    assert queue.first() == b"dies"
    now += LONGEST_TURN
    assert queue.first() == b"last"
    now += 2
    assert queue.first() is None


def test_a_snapshot_resumes_and_what_it_hides_is_still_known_to_be_ignored(stack, cluster, snapshots):
    learn(cluster, "図書館")
    stack.send([stack.read("lexicon")[0].value], topic="lexicon")
    learn(cluster, "美術館", snapshots=snapshots())
    replayed = learn(cluster, "博物館")

    async def resume():
        async with LexiconLog(cluster, snapshots=snapshots()) as log:
            assert log.ledger.resumed_at == 3
            assert log.lexicon.fingerprint() == replayed.lexicon.fingerprint()
            return [await log.was_accepted(offset) for offset in range(4)]

    assert asyncio.run(resume()) == [True, False, True, True]


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:-9], lambda data: data[:-9] + bytes([data[-9] ^ 1]) + data[-8:], lambda _: b""],
    ids=["cut short", "one bit", "empty"],
)
def test_a_damaged_snapshot_is_rebuilt_from_the_log(cluster, snapshots, damage, caplog):
    whole = learn(cluster, "図書館", "美術館", snapshots=snapshots())
    path = snapshots().path
    path.write_bytes(damage(path.read_bytes()))
    rebuilt = learn(cluster, snapshots=snapshots())
    assert (rebuilt.ledger.resumed_at, rebuilt.lexicon.fingerprint()) == (0, whole.lexicon.fingerprint())
    assert "Rebuilding" in caplog.text
    assert learn(cluster, snapshots=snapshots()).ledger.resumed_at == 2


@pytest.mark.parametrize(("kept", "terms"), [(0, ["駅", "空港", "港"]), (1, []), (1, ["駅", "空港"])])
def test_a_snapshot_of_a_log_that_was_replaced_or_restored_is_not_used(stack, cluster, snapshots, kept, terms):
    learn(cluster, "図書館", "美術館", snapshots=snapshots())
    backup = [message.value for message in stack.read("lexicon")[:kept]]
    stack.kafka.delete_topic(cluster.topics.lexicon)
    learn(cluster)
    stack.send(backup, topic="lexicon")
    truth = learn(cluster, *terms)
    assert learn(cluster, snapshots=snapshots()).lexicon.fingerprint() == truth.lexicon.fingerprint()


def test_a_backup_restores_the_same_lexicon(stack, cluster):
    original = learn(cluster, "図書館", "サーバ")
    backup = stack.run("watch", "lexicon", "--no-follow").stdout
    stack.kafka.delete_topic(cluster.topics.lexicon)
    stack.kafka.create_topic(cluster.topics.lexicon, 1, {"retention.ms": "-1"})
    stack.send(backup.encode().splitlines(), topic="lexicon")
    assert learn(cluster).lexicon.fingerprint() == original.lexicon.fingerprint()


def test_a_log_that_lost_its_head_is_refused_even_with_a_snapshot(stack, cluster, snapshots):
    learn(cluster, "図書館", "美術館", snapshots=snapshots())
    delete_head(stack, 1)
    with pytest.raises(StorageError, match="has lost its first 1 records; run `nvstream restore`"):
        learn(cluster, snapshots=snapshots())


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (json.dumps({"format": LOG_FORMAT + 1}).encode(), "offset 1: .* upgrade nvstream"),
        (b"not a record", "offset 1: .* damaged"),
        (encode_record(Record(format=LOG_FORMAT, id="gap", base=5)), "has lost records before offset 1"),
    ],
    ids=["newer", "damaged", "gap"],
)
def test_a_record_that_cannot_be_applied_is_refused(stack, cluster, value, message):
    learn(cluster, "図書館")
    stack.send([value], topic="lexicon")
    with pytest.raises(StorageError, match=message):
        learn(cluster)


def test_a_running_worker_stops_at_a_newer_format(stack):
    worker = stack.worker()
    stack.send([{"format": LOG_FORMAT + 1}], topic="lexicon")
    assert worker.wait() == 1
    assert "upgrade nvstream" in worker.log().splitlines()[-1]


def test_a_running_worker_stops_when_its_log_is_made_anew(stack, cluster):
    learn(cluster, "図書館", "美術館", "博物館")
    worker = stack.worker()
    stack.kafka.delete_topic(cluster.topics.lexicon)
    stack.kafka.create_topic(cluster.topics.lexicon)
    assert worker.wait() == 1
    assert "run `nvstream restore" in worker.log().splitlines()[-1]
