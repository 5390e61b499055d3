"""An upgrade changes no canonical form, and `rejudge` changes them with events."""

import json
import random

import pytest

from nvcore.engine import Engine
from nvcore.lexicon.records import Rule
from nvcore.lexicon.state import Lexicon
from nvcore.lexicon.store import decide_and_commit
from nvcore.settings import Settings
from tests.service.faults.load import invented_word
from tests.service.other_release import ITS_SPELLING, OTHER_DICTIONARY, OUR_SPELLING, other_model
from tests.support.processes import run_nvstream
from tests.support.waiting import wait_for

SHORT, LONG = invented_word(random.Random(1))
NEW_SHORT, NEW_LONG = invented_word(random.Random(2))


@pytest.fixture
def doubting(tmp_path):
    """The flags of a release whose classifier merges nothing."""
    return ["--model", other_model(tmp_path, doubt=100)]


def changes(done):
    assert done.returncode == 0, done.stderr
    events = map(json.loads, done.stdout.splitlines())
    return [(e["variant"], e["previous"], e["canonical"]) for e in events if e["type"] == "changed"]


@pytest.fixture
def normalized(stack):
    def through(*words):
        count = len(stack.read("normalized"))
        stack.send({"tokens": [word]} for word in words)
        return [message.json["normalized"][0] for message in stack.read("normalized", count + len(words))[count:]]

    return through


def test_another_model_on_a_broker(stack, normalized, doubting):
    old = stack.worker()
    assert normalized(LONG, SHORT) == [LONG, LONG]
    new = stack.worker(*doubting)
    assert old.stop() == 0
    assert normalized(SHORT, NEW_LONG, NEW_SHORT) == [LONG, NEW_LONG, NEW_SHORT]

    log = stack.read("lexicon")
    assert changes(stack.run("rejudge", "--dry-run", *doubting)) == [(SHORT, LONG, SHORT)]
    assert stack.read("lexicon") == log

    version = new.metric("nvstream_lexicon_version")
    assert changes(stack.run("rejudge", *doubting)) == [(SHORT, LONG, SHORT)]
    wait_for(lambda: new.metric("nvstream_lexicon_version") > version, "the worker to follow")
    assert normalized(SHORT) == [SHORT]
    assert stack.read("variants", until=lambda message: message.json["type"] == "changed")[-1].key == SHORT.encode()
    assert changes(stack.run("rejudge", *doubting)) == []


def test_another_dictionary_on_a_broker(stack, normalized):
    old = stack.worker()
    assert normalized(ITS_SPELLING) == [OUR_SPELLING]
    new = stack.worker(program=OTHER_DICTIONARY)
    assert old.stop() == 0
    assert normalized(ITS_SPELLING, OUR_SPELLING, "ｻｰﾊﾞ") == [OUR_SPELLING] * 3  # the last is new, and its group is not

    version = new.metric("nvstream_lexicon_version")
    moved = changes(stack.run("rejudge", program=OTHER_DICTIONARY))
    assert sorted(moved) == [(word, OUR_SPELLING, ITS_SPELLING) for word in (ITS_SPELLING, OUR_SPELLING, "ｻｰﾊﾞ")]
    wait_for(lambda: new.metric("nvstream_lexicon_version") > version, "the worker to follow")
    assert normalized(ITS_SPELLING, OUR_SPELLING, "ｻｰﾊﾞ") == [ITS_SPELLING] * 3


def test_another_model_in_a_folder(tmp_path, doubting):
    state = ["--state", tmp_path / "state"]

    def normalized(*flags):
        done = run_nvstream("normalize", "--format", "wakati", *state, *flags, input=f"{LONG}\n{SHORT}\n")
        return [json.loads(line)["normalized"][0] for line in done.stdout.splitlines()]

    assert normalized() == [LONG, LONG]
    assert changes(run_nvstream("rejudge", "--dry-run", *state, *doubting)) == [(SHORT, LONG, SHORT)]
    assert normalized(*doubting) == [LONG, LONG]
    assert changes(run_nvstream("rejudge", *state, *doubting)) == [(SHORT, LONG, SHORT)]
    assert normalized(*doubting) == [LONG, SHORT]


def test_rejudge_needs_one_lexicon_that_exists(tmp_path):
    assert run_nvstream("rejudge").returncode == 2
    assert run_nvstream("rejudge", "--state", tmp_path, "--broker", "127.0.0.1:1").returncode == 2
    done = run_nvstream("rejudge", "--state", tmp_path / "mistyped", env={"NVSTREAM_BROKER": "127.0.0.1:1"})
    assert (done.returncode, "holds no lexicon" in done.stderr) == (1, True)


class BusyStore:
    """A lexicon in which another writer gets in before each commit, for as long as it has something to write."""

    def __init__(self, model, *interruptions):
        self.lexicon = Lexicon()
        self._other = Engine(Settings(), self.lexicon)
        self._interruptions = list(interruptions)
        self.lexicon.apply(self._other.process([[LONG], [SHORT]]))
        self._rejudging = Engine(Settings(model=model), self.lexicon)

    def rejudge(self):
        return decide_and_commit(self._rejudging.rejudging(), self)

    def commit(self, record):
        if self._interruptions:
            assert self.lexicon.apply(self._interruptions.pop(0)(self._other))
        return self.lexicon.apply(record)


def learning(word):
    return lambda engine: engine.process([[word]])


def test_rejudge_is_not_starved_by_workers_that_learn_other_words(doubting):
    store = BusyStore(doubting[1], *(learning(invented_word(random.Random(seed))[1]) for seed in range(10, 40)))
    [event] = [event for event in store.rejudge().events if event.type == "changed"]
    assert (event.variant, event.canonical, store.lexicon.canonical(SHORT)) == (SHORT, SHORT, SHORT)


def test_rejudge_reaches_a_spelling_that_joins_a_group_meanwhile(doubting):
    newcomer = SHORT[:-1] + "ﾀ"
    store = BusyStore(doubting[1], learning(newcomer))
    store.rejudge()
    assert store.lexicon.group(SHORT) == [SHORT, newcomer]


def test_rejudge_obeys_a_rule_that_arrives_meanwhile(doubting):
    store = BusyStore(doubting[1], lambda engine: engine.propose_rules([Rule("merge", (SHORT, LONG))]))
    store.rejudge()
    assert store.lexicon.canonical(SHORT) == store.lexicon.canonical(LONG)
