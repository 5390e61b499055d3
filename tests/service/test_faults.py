"""The short form of the soak: every fault once, on three brokers, in both modes of delivery."""

import re

import pytest

from streams.kafka.cluster import Topics
from tests.service.faults import faults
from tests.service.faults.audit import BREACHES, audit
from tests.service.faults.load import POISON, Load
from tests.service.faults.run import run_trial
from tests.support.kafka import Kafka
from tests.support.stack import Stack
from tests.support.waiting import wait_for

pytestmark = pytest.mark.timeout(1800)


AT_LEAST_ONCE = [*faults.REPEATABLE, faults.freeze_the_leader("the lexicon's leader"), faults.upgrade_the_model]
EXACTLY_ONCE = [
    faults.kill_and_restart_with_an_empty_disk,
    faults.kill_between_append_and_publish,
    faults.refuse_sends,
    faults.freeze_past_the_timeout,
    faults.freeze_the_leader("the transactions' coordinator"),
    faults.kill_the_leader("an output's leader"),
]


@pytest.fixture(scope="module")
def three_brokers(can_run_kafka, tmp_path_factory):
    with Kafka(tmp_path_factory.mktemp("cluster"), nodes=3) as kafka:
        yield kafka


def struck(kafka, folder, schedule, exactly_once):
    with Stack(kafka, folder) as stack:
        load = Load(stack, rate=200, words=10_000, words_a_second=3, limit=300_000)
        trial, findings = run_trial(stack, load, schedule, exactly_once)
        return trial, findings, {name: stack.read(name) for name in Topics._fields}


@pytest.fixture(scope="module")
def outcome(three_brokers, tmp_path_factory):
    return struck(three_brokers, tmp_path_factory.mktemp("faults"), AT_LEAST_ONCE, exactly_once=False)


@pytest.fixture(scope="module")
def outcome_in_transactions(three_brokers, tmp_path_factory):
    return struck(three_brokers, tmp_path_factory.mktemp("faults"), EXACTLY_ONCE, exactly_once=True)


both_modes = pytest.mark.parametrize("mode", ["outcome", "outcome_in_transactions"])


@both_modes
@pytest.mark.parametrize("breach", BREACHES)
def test_no_guarantee_is_broken(request, mode, breach):
    _, findings, _ = request.getfixturevalue(mode)
    assert findings.counts[breach] == 0, findings.examples[breach]


@both_modes
def test_output_resumes_soon_after_a_failover(request, mode):
    trial, _, _ = request.getfixturevalue(mode)
    assert max(strike.recovery for strike in trial.strikes if strike.recovery) < faults.FAILOVER_SECONDS


def test_the_faults_struck_work_in_flight(outcome):
    trial, findings, _ = outcome
    assert len({strike.fault for strike in trial.strikes if strike.in_flight}) == 13
    assert findings.counts["input"] == trial.load.sent
    assert findings.counts["duplicated"] > 0, "no worker died with published work uncommitted"
    assert findings.counts["ignored lexicon records"] > 1, "no two writers raced"
    assert findings.counts["dead letters"] > 0
    assert findings.counts["events"] >= len(trial.load.words) > 0


def test_the_faults_struck_transactions(outcome_in_transactions):
    trial, findings, topics = outcome_in_transactions
    assert len(trial.strikes) == len(EXACTLY_ONCE)
    assert findings.counts["input"] == trial.load.sent == len(topics["normalized"]) + len(topics["dead"])
    assert findings.counts["events"] == len(topics["variants"]) > 0


@pytest.mark.parametrize(
    ("topic", "breach"), [("normalized", "repeated"), ("dead", "repeated"), ("variants", "events repeated")]
)
def test_the_audit_notices_a_repeat(outcome_in_transactions, topic, breach):
    topics = dict(outcome_in_transactions[2])
    topics[topic] = [*topics[topic], topics[topic][-1]]
    assert set(audit(topics.__getitem__, POISON, exactly_once=True).examples) == {breach}


def without_the_first_record(topics):
    source = topics["normalized"][0].headers["nvstream-source"]
    topics["normalized"] = [m for m in topics["normalized"] if m.headers["nvstream-source"] != source]


def reversed_output(topics):
    topics["normalized"] = topics["normalized"][::-1]


def without_events(topics):
    topics["variants"] = []


def with_another_answer(topics):
    last = next(m for m in reversed(topics["normalized"]) if m.value and '"normalized":["東京"'.encode() in m.value)
    wrong = last.value.replace('"normalized":["東京"'.encode(), '"normalized":["東亰"'.encode())
    topics["normalized"] = [*topics["normalized"], last._replace(value=wrong)]


@pytest.mark.parametrize(
    ("damage", "breaches"),
    [
        (without_the_first_record, {"lost"}),
        (reversed_output, {"out of order"}),
        (without_events, {"events lost", "rewritten without an event"}),
        (with_another_answer, {"disagreeing", "changed without an event"}),
    ],
)
def test_the_audit_notices_damage(outcome, damage, breaches):
    topics = dict(outcome[2])
    damage(topics)
    assert breaches <= set(audit(topics.__getitem__, POISON).examples)


def test_only_a_dead_letter_may_come_out_behind_later_records_of_its_key(outcome):
    topics = dict(outcome[2])
    first = next(m for m in topics["normalized"] if m.value)
    source = first.headers["nvstream-source"]
    topics["normalized"] = [*(m for m in topics["normalized"] if m.headers["nvstream-source"] != source), first]
    topics["dead"] = [m for m in topics["dead"] if m.headers["nvstream-source"] != source]
    assert set(audit(topics.__getitem__, POISON).examples) == {"out of order"}

    [original] = [m for m in topics["tokens"] if source.endswith(b":%d:%d" % (m.partition, m.offset))]
    headers = {"nvstream-source": source, "nvstream-cause": b"the topic refused a record"}
    topics["dead"] = [*topics["dead"], original._replace(headers=headers)]
    assert audit(topics.__getitem__, POISON).examples == {}


def test_a_first_start_with_a_broker_down_warns_of_the_missing_copies(three_brokers, tmp_path):
    three_brokers.kill(3)
    wait_for(lambda: all(len(three_brokers.view_of(node).brokers) == 2 for node in (1, 2)), "the broker to be missed")
    with Stack(three_brokers, tmp_path) as stack:
        log = stack.worker().log()
    three_brokers.start(3)
    three_brokers.wait_until_in_sync()
    assert re.search(r"Only 2 of the brokers are up, so .*lexicon has only 2 copies; add copies with", log)
