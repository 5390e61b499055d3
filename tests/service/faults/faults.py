"""The faults. Each finds two working workers, proves that it did what its name says, and leaves two."""

import asyncio
import random
import signal
import sys
from pathlib import Path

from nvcore.engine import Engine
from nvcore.errors import RuleConflict
from nvcore.lexicon.records import Rule, decode_record
from nvcore.settings import Settings
from streams.kafka.cluster import Cluster, Topics
from streams.kafka.lexicon_log import LexiconLog
from tests.service.faults.load import LARGE_BYTES, invented_word
from tests.service.other_release import other_model
from tests.support.waiting import wait_for

DYING = (sys.executable, str(Path(__file__).with_name("dying_worker.py")))


def kill_and_restart_with_an_empty_disk(trial):
    trial.strike("kill -9, then an empty disk")
    trial.workers.pop().kill()
    [worker] = trial.add_workers()
    assert "from its log" in worker.log()


def kill_between_append_and_publish(trial):
    trial.stop_worker(trial.workers[-1])
    doomed = trial.start_worker(program=DYING)
    doomed.wait_for_log("Ready|Dying")
    trial.strike("kill -9 between append and publish")

    def dead():
        for partition in (0, 1):  # whichever it has, and even if the load brings no more new words
            trial.load.interject(partition, list(invented_word(random.Random(trial.load.sent + partition))))
        return not doomed.alive

    wait_for(dead, "the worker to discover a variant", interval=0.5)
    assert doomed.process.returncode == -signal.SIGKILL, doomed.log()
    event = doomed.wait_for_log(r"Dying after event (\S+)")[1]
    trial.add_workers()
    trial.stack.read("variants", until=lambda message: message.json["id"] == event)


def sigterm_and_restart_from_a_snapshot(trial):
    old = trial.workers[-1]
    trial.strike("SIGTERM, then a snapshot")
    trial.stop_worker(old)
    [worker] = trial.add_workers(snapshots=old.snapshots)
    assert "from a snapshot" in worker.log()


def freeze_past_the_timeout(trial):
    other, frozen = trial.workers
    trial.strike("frozen past its timeout")
    frozen.signal(signal.SIGSTOP)
    wait_for(lambda: other.metric("nvstream_assigned_partitions") == 2, "the other worker to take over")
    trial.wait_until_committed(trial.load.acknowledged)
    frozen.signal(signal.SIGCONT)


def scale_up_and_down(trial):
    trial.stop_worker(trial.workers[-1])
    trial.wait_until_working()
    trial.strike("from 1 worker to 3, on 2 partitions")
    trial.add_workers(2)
    trial.wait_until_working()
    assert sorted(worker.metric("nvstream_assigned_partitions") for worker in trial.workers) == [0, 1, 1]
    trial.strike("from 3 workers to 1")
    for worker in trial.workers[1:]:
        trial.stop_worker(worker)
    trial.wait_until_working()
    trial.add_workers()


def kill_the_broker(trial):
    trial.strike("kill -9 of the broker")
    trial.kafka.kill()
    for worker in trial.workers:
        wait_for(lambda worker=worker: worker.get("/readyz") == (503, "no broker answers\n"), "/readyz to fail")
    trial.kafka.start()


def refuse_sends(trial):
    def refusals():
        return sum(b"refused a record" in letter.headers["nvstream-cause"] for letter in trial.stack.scan("dead"))

    topic, before = trial.stack.topic("normalized"), refusals()
    limit = trial.kafka.config(topic)["max.message.bytes"]
    trial.strike("sends that the broker refuses")
    trial.kafka.configure(topic, "max.message.bytes", LARGE_BYTES - 1)
    wait_for(lambda: refusals() >= before + 3, "refused sends")
    trial.kafka.configure(topic, "max.message.bytes", limit)


def contradict_at_once(trial):
    words = invented_word(random.Random(trial.load.sent))[0], invented_word(random.Random(-1 - trial.load.sent))[1]
    cluster = Cluster(trial.kafka.address, trial.stack.prefix, Topics.under(trial.stack.prefix))

    async def insist(log, engine, kind):
        try:
            while not await log.commit(engine.propose_rules([Rule(kind, words)])):
                pass
        except RuleConflict:
            return "refused"
        return "accepted"

    async def race():
        async with LexiconLog(cluster) as one, LexiconLog(cluster) as other:
            engines = [Engine(Settings(), log.lexicon) for log in (one, other)]
            return await asyncio.gather(insist(one, engines[0], "merge"), insist(other, engines[1], "apart"))

    trial.strike("two contradictory rules at once")
    assert sorted(asyncio.run(race())) == ["accepted", "refused"]


def append_a_record_twice(trial):
    latest = [message.value for message in trial.stack.scan("lexicon") if decode_record(message.value).events][-1]
    trial.strike("a record appended twice")
    trial.stack.send([latest], topic="lexicon")


def upgrade_the_model(trial):
    trial.flags = ["--model", other_model(trial.stack.folder)]
    trial.strike("a rolling upgrade to another model")
    for old in list(trial.workers):
        trial.stop_worker(old)
        trial.add_workers(snapshots=old.snapshots)
        trial.wait_until_working()
    trial.strike("re-judging the vocabulary")
    done = trial.stack.run("rejudge", *trial.flags)
    assert done.returncode == 0, done.stderr


REPEATABLE = [
    kill_and_restart_with_an_empty_disk,
    contradict_at_once,
    kill_between_append_and_publish,
    refuse_sends,
    freeze_past_the_timeout,
    append_a_record_twice,
    sigterm_and_restart_from_a_snapshot,
    kill_the_broker,
    scale_up_and_down,
]
