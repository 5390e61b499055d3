"""The short form of the soak: every fault once, on a broker of its own."""

import pytest

from tests.service.faults.audit import BREACHES, audit
from tests.service.faults.faults import REPEATABLE, upgrade_the_model
from tests.service.faults.load import POISON, Load
from tests.service.faults.run import run_trial
from tests.support.kafka import Kafka
from tests.support.stack import Stack

pytestmark = pytest.mark.timeout(1800)


@pytest.fixture(scope="module")
def outcome(can_run_kafka, tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    with Kafka(folder / "kafka") as kafka, Stack(kafka, folder) as stack:
        load = Load(stack, rate=200, words=10_000, words_a_second=3, limit=300_000)
        trial, findings = run_trial(stack, load, [*REPEATABLE, upgrade_the_model])
        return (
            trial,
            findings,
            {name: stack.read(name) for name in ("tokens", "normalized", "variants", "dead", "lexicon")},
        )


@pytest.mark.parametrize("breach", BREACHES)
def test_no_guarantee_is_broken(outcome, breach):
    _, findings, _ = outcome
    assert findings.counts[breach] == 0, findings.examples[breach]


def test_the_faults_struck_work_in_flight(outcome):
    trial, findings, _ = outcome
    assert len({strike.fault for strike in trial.strikes if strike.in_flight}) == 12
    assert findings.counts["input"] == trial.load.sent
    assert findings.counts["duplicated"] > 0, "no worker died with published work uncommitted"
    assert findings.counts["ignored lexicon records"] > 1, "no two writers raced"
    assert findings.counts["dead letters"] > 0
    assert findings.counts["events"] >= len(trial.load.words) > 0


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
