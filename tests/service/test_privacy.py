"""On Kafka, users' sentences are in the input and the output, and nowhere else."""

import asyncio
import shutil
from pathlib import Path

from confluent_kafka import TopicPartition

from nvcore.discovery.tally import decode_tally
from nvcore.discovery.usage import Usage
from nvcore.lexicon.snapshot import read_snapshot
from nvcore.session import reading_engine
from nvcore.settings import Settings
from streams.kafka.lexicon_log import LexiconLog
from streams.kafka.record_reader import RecordReader
from streams.kafka.snapshots import Snapshots
from streams.kafka.usage_log import UsageTopic
from streams.worker import checkpointer
from tests.service.lexicons import learn
from tests.support.waiting import wait_for

RELEASE_2 = Path(__file__).parents[1] / "upgrade" / "release2" / "state"
SECRET = "ズンダリンガ"


def stored(stack, *topics):
    return b"".join(message.value for topic in topics for message in stack.read(topic))


def places(stack, word):
    UsageTopic(stack.cluster).load(usage := Usage())
    return usage.places(word)


def read_back(stack, wanted):
    async def read():
        async with RecordReader(stack.cluster) as reader:
            return [record.offset for record in await reader.read(wanted)]

    return asyncio.run(read())


def test_an_example_is_a_place_in_the_input_and_lasts_no_longer_than_it(stack):
    worker, tokens = stack.worker(), stack.topic("tokens")
    stack.send([b"{", None, {"text": "前の文。カード4111111111111111で申込をします。"}, {"text": "秘密の申込だ。"}])
    assert "example" not in stack.read("variants", 1)[0].json
    found = wait_for(lambda: len(known := places(stack, "申込")) == 2 and sorted(known), "the places", interval=1)
    assert found == [(tokens, 0, 2), (tokens, 0, 3)]
    assert read_back(stack, [*found, (stack.topic("normalized"), 0, 0)]) == [2, 3]
    [deletion] = stack.kafka.admin.delete_records([TopicPartition(tokens, 0, 3)]).values()
    deletion.result()
    assert read_back(stack, found) == [3]

    assert worker.stop() == 0
    kept = stored(stack, "usage", "variants", "lexicon") + b"".join(f.read_bytes() for f in worker.folder.iterdir())
    assert [text for text in ("4111111111111111", "申込をします", "秘密の") if text.encode() in kept] == []


def test_forget_reaches_every_worker_usage_snapshots_and_the_log(stack, monkeypatch):
    workers = [stack.worker("--partitions", 2, "--examples") for _ in range(2)]
    for partition in range(2):
        stack.send([{"text": f"{SECRET}と{SECRET}ーのサーバ。"}] * 2, partition=partition)
    stack.read("normalized", 4)
    wait_for(lambda: SECRET.encode() in stored(stack, "usage"), "the counts to be shared", interval=1)
    stack.send([{"text": f"{SECRET}は速い。"}], partition=1)  # its count is not shared yet
    stack.read("normalized", 5)

    assert stack.run("forget", SECRET).stdout.split() == [SECRET, f"{SECRET}ー"]
    for worker in workers:
        wait_for(lambda worker=worker: SECRET not in worker.get("/api/events")[1], "the worker to forget")
        [snapshot] = worker.snapshots.glob("*.snapshot")
        assert (SECRET.encode() in snapshot.read_bytes(), snapshot.stat().st_mode & 0o777) == (False, 0o600)
    monkeypatch.setattr(checkpointer, "GRACE_SECONDS", 0)

    async def maintain():
        async with LexiconLog(stack.cluster) as log:
            options = {"group": stack.topic("workers"), "limit": 10**9, "settings": {}}
            await checkpointer.Checkpointer(log=log, cluster=stack.cluster, **options).maintain()

    wait_for(lambda: asyncio.run(maintain()) or SECRET.encode() not in stored(stack, "lexicon"), "a trim", interval=1)
    assert [worker.stop() for worker in workers] == [0, 0]  # each shares what it has left
    assert (SECRET.encode() in stored(stack, "usage"), "サーバ".encode() in stored(stack, "usage")) == (False, True)
    lexicon = learn(stack.cluster).lexicon
    assert (SECRET in lexicon, lexicon.canonical("サーバ")) == (False, "サーバー")


def test_a_worker_rewrites_the_usage_of_release_2_without_its_numbers_and_sentences(stack):
    older = (RELEASE_2 / "usage").read_bytes()
    stack.kafka.create_topic(stack.topic("usage"))
    stack.send([older], "usage")
    assert b"4111111111111111" in older
    stack.worker()
    wait_for(lambda: b"4111111111111111" not in stored(stack, "usage"), "the rewrite", interval=1)
    UsageTopic(stack.cluster).load(usage := Usage(keeps_examples=True))
    assert (usage.whole().counts, usage.whole().examples) == (decode_tally(older).counts, {})


def test_the_snapshot_that_an_older_release_wrote_of_the_same_lexicon_is_deleted(tmp_path):
    older = shutil.copy(RELEASE_2 / "lexicon.snapshot", tmp_path / "nv.lexicon.snapshot")
    lexicon = reading_engine(Settings(), read_snapshot(older)[0]).lexicon
    (snapshots := Snapshots(tmp_path, "nv.lexicon")).belong_to("cluster")
    snapshots.save(lexicon, 99)
    assert [path.name for path in tmp_path.glob("*.snapshot")] == ["nv.lexicon.cluster.snapshot"]
