"""`release1/` holds what release 1 wrote for its documents.txt: a state folder, a topic, a model and their answers."""

import json
import shutil
from pathlib import Path

import pytest

from nvcore.lexicon.folder import read_folder
from nvcore.lexicon.records import decode_record
from nvcore.pairs.judge import Judge
from nvcore.settings import Settings
from tests.review.tools import canonical_forms, json_lines, nvstream
from tests.support.waiting import wait_for

OLD = Path(__file__).with_name("release1")
OLD_DOCUMENTS = json_lines((OLD / "normalized.jsonl").read_text("utf-8"))
OLD_VARIANTS = {row["variant"]: row["canonical"] for row in json_lines((OLD / "variants.jsonl").read_text("utf-8"))}


@pytest.fixture(params=["with its snapshot", "from its log"])
def state(tmp_path, request):
    shutil.copytree(OLD / "state", tmp_path / "state")
    if request.param == "from its log":
        (tmp_path / "state" / "lexicon.snapshot").unlink()
    return tmp_path / "state"


def answers(documents):
    return [(document["normalized"], document["phrases"]) for document in documents]


def normalize(state):
    return json_lines(nvstream("normalize", "--state", state, OLD / "documents.txt").stdout)


def keys(state):
    lexicon = read_folder(state)
    return {term: lexicon.canonical(term) for term in lexicon.roles}


def test_a_state_folder_opens_with_the_same_rules_keys_and_answers(state):
    assert nvstream("rule", "list", "--state", state).stdout == (OLD / "rules.tsv").read_text("utf-8")
    assert answers(normalize(state)) == answers(OLD_DOCUMENTS)
    assert read_folder(state).canonicals.items() >= OLD_VARIANTS.items()


def test_until_rejudge_new_words_follow_its_rules_and_groups_in_records_that_release_1_reads(state):
    words = "サーバー監視", "ｽﾞﾝﾀﾞﾘﾝｶﾞ", "ズンダリンガ製"
    assert canonical_forms(state, *words) == ["サーバ監視", "ズンダリンガー", "ズンダリンガー製"]
    lines = (state / "lexicon.log").read_bytes().splitlines()
    assert {decode_record(line.partition(b" ")[2]).format for line in lines} == {1}


def test_rejudge_announces_each_move_once_and_keeps_rules_and_learned_groups(state):
    before = keys(state)
    events = json_lines(nvstream("rejudge", "--state", state).stdout)
    moves = [(e["variant"], e["previous"], e["canonical"]) for e in events if e["type"] == "changed"]
    now = keys(state)
    assert sorted(moves) == sorted((term, key, now[term]) for term, key in before.items() if now[term] != key)
    assert ("小澤", "小沢", "小澤") in moves
    ruled = "サーバー ズンダリンガ モニャリスタ ヴェトナム ずんだ君 食感違い 占い見 電子メールサーバ".split()
    expected = "サーバ ズンダリンガー モニャリスタ ヴェトナム ズンダクン 食感違い 占い見 電子メールサーバ".split()
    assert canonical_forms(state, *ruled) == expected
    assert nvstream("rejudge", "--state", state).stdout == ""


@pytest.mark.parametrize("is_rejudged", [False, True])
def test_its_rules_can_be_undone(state, is_rejudged):
    if is_rejudged:
        nvstream("rejudge", "--state", state)
    for rule_id in (1, 2, 3, 5):
        nvstream("rule", "undo", rule_id, "--state", state)
    words = "ｻｰﾊﾞ メールサーバー モニャリスタ ヴェトナム ずんだ君".split()
    assert canonical_forms(state, *words) == ["サーバー", "メールサーバー", "モニャリスター", "ベトナム", "ずんだ君"]


def test_its_model_still_judges():
    judge = Judge.of(Settings(model=OLD / "model.npz"))
    assert judge.verdict("ズンダリンガ", "ズンダリンガー")[:3] == (True, pytest.approx(0.9994, abs=1e-4), "merge")
    assert judge.verdict("ビル", "ビール").action == "keep"


def test_an_upgrade_on_kafka(stack):
    topic = stack.topic("lexicon")
    stack.kafka.create_topic(topic, config={"retention.ms": "-1"})
    stack.send((OLD / "topic.jsonl").read_bytes().splitlines(), "lexicon")
    worker = stack.worker()
    assert "nvstream rejudge" in worker.log()
    texts = [{"text": document["text"]} for document in OLD_DOCUMENTS]

    def through():
        count = len(stack.read("normalized"))
        stack.send(texts)
        found = {message.json["text"]: message.json for message in stack.read("normalized", count + len(texts))[count:]}
        return [found[document["text"]] for document in texts]

    assert answers(through()) == answers(OLD_DOCUMENTS)
    version = worker.metric("nvstream_lexicon_version")
    moved = [json.loads(line) for line in stack.run("rejudge").stdout.splitlines()]
    last = max(event["lexicon_version"] for event in moved)
    wait_for(lambda: worker.metric("nvstream_lexicon_version") >= last > version, "the worker to follow")
    announced = stack.read("variants", until=lambda message: message.json["id"] == moved[-1]["id"])
    assert {event["id"] for event in moved} <= {message.json["id"] for message in announced}
    assert [document["normalized"][0] for document in through()[:8:7]] == ["サーバ", "小澤"]
