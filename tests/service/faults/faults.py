"""The faults. Each finds two working workers, proves that it did what its name says, and leaves two."""

import asyncio
import random
import signal
import sys
import time
from functools import partial
from pathlib import Path

from nvcore.engine import Engine
from nvcore.errors import RuleConflict
from nvcore.lexicon.records import Rule, decode_record
from nvcore.settings import Settings
from streams.kafka.lexicon_log import LexiconLog
from tests.service.faults.load import LARGE_BYTES, invented_word
from tests.service.other_release import other_model
from tests.support.waiting import wait_for

DYING = (sys.executable, str(Path(__file__).with_name("dying_worker.py")))
FAILOVER_SECONDS = 30
# Whoever leads the only partition of an internal topic coordinates the group, or the transactions.
ROLES = {
    "the lexicon's leader": "{}.lexicon",
    "an input's leader": "{}.tokens",
    "an output's leader": "{}.normalized",
    "the group's coordinator": "__consumer_offsets",
    "the transactions' coordinator": "__transaction_state",
}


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
        trial.load.interject_new_words()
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


def strike_a_leader(role, number, trial):
    """The broker stays away until the workers have learned a new word and published without it."""
    kafka, topic = trial.kafka, ROLES[role].format(trial.stack.prefix)
    victim = kafka.leader(topic)
    witness = next(node for node in kafka.nodes if node != victim)
    strike = trial.strike(f"{'kill -9' if number == signal.SIGKILL else number.name} of {role}")
    kafka.processes[victim].send_signal(number)
    wait_for(lambda: kafka.leader(topic, asking=witness) != victim, "a new leader", interval=0.2)
    elected = time.monotonic()
    for metric in ("nvstream_lexicon_version", "nvstream_documents_total"):
        before = {worker: worker.metric(metric) for worker in trial.workers}

        def moved(metric=metric, before=before):
            trial.load.interject_new_words()
            busy = [worker for worker in before if worker.metric("nvstream_assigned_partitions")]
            return busy and all(worker.metric(metric) > before[worker] for worker in busy)

        wait_for(moved, lambda: f"output after the failover{trial.stack.logs()}", interval=0.3)
    trial.wait_until_committed(trial.committed() + 1)
    strike.recovery = time.monotonic() - elected
    trial.wait_until_committed(trial.load.acknowledged)
    if number == signal.SIGKILL:
        kafka.kill(victim)
        kafka.start(victim)
    else:
        kafka.processes[victim].send_signal(signal.SIGCONT)
    kafka.wait_until_in_sync()


def kill_the_leader(role):
    return partial(strike_a_leader, role, signal.SIGKILL)


def freeze_the_leader(role):
    return partial(strike_a_leader, role, signal.SIGSTOP)


def kill_every_broker(trial):
    trial.strike("kill -9 of every broker")
    trial.kafka.kill()
    for worker in trial.workers:
        wait_for(lambda worker=worker: worker.get("/readyz") == (503, "no broker answers\n"), "/readyz to fail")
    trial.kafka.start()
    trial.kafka.wait_until_in_sync()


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
    cluster = trial.stack.cluster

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
    kill_every_broker,
    scale_up_and_down,
]
