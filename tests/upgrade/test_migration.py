"""`release1/` and `release2/` hold what each release wrote for its documents.txt: a state folder and a topic."""

import shutil
from pathlib import Path

import pytest

from nvcore import Normalizer
from nvcore.engine import Engine
from nvcore.lexicon.folder import BEFORE_MIGRATION, StateFolder, read_folder
from nvcore.lexicon.store import decide_and_commit
from nvcore.pairs.judge import Judge
from nvcore.settings import Settings
from tests.review.tools import canonical_forms, json_lines, nvstream

RELEASES = [Path(__file__).with_name(name) for name in ("release1", "release2")]
RULED = {
    "サーバー": "サーバ",
    "電子メールサーバー": "電子メールサーバ",
    "モニャリスタ": "モニャリスタ",
    "ヴェトナム": "ヴェトナム",
    "ずんだ君": "ズンダクン",
}
LEARNED = {"ズンダリンガ": "ズンダリンガー"}


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def old(request):
    return request.param


@pytest.fixture(params=["with its snapshot", "from its log"])
def state(old, tmp_path, request):
    shutil.copytree(old / "state", tmp_path / "state")
    if request.param == "from its log":
        (tmp_path / "state" / "lexicon.snapshot").unlink()
    return tmp_path / "state"


def keys(state):
    lexicon = read_folder(state)
    return {term: lexicon.canonical(term) for term in lexicon.terms}


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file() and "lock" not in path.name}


def test_the_first_writer_keeps_rules_and_learned_variants_and_announces_each_move(old, state, tmp_path):
    before, events = keys(state), tmp_path / "events"
    nvstream("normalize", "--state", state, "--variants", events, input="\n")
    now, changes = keys(state), [e for e in json_lines(events.read_text("utf-8")) if e["type"] == "changed"]
    moves = [(term, key, now[term]) for term, key in before.items() if now.get(term, key) != key]
    assert sorted((e["variant"], e["previous"], e["canonical"]) for e in changes) == sorted(moves) != []
    assert [
        term for term in before.keys() - now.keys() if not any(map(str.isnumeric, term)) and term[-1] not in "様君ん"
    ] == []
    assert nvstream("rule", "list", "--state", state).stdout == (old / "rules.tsv").read_text("utf-8")
    assert canonical_forms(state, *RULED, *LEARNED) == [*RULED.values(), *LEARNED.values()]
    assert nvstream("rejudge", "--state", state).stdout == ""


def test_the_answers_are_those_of_a_lexicon_that_this_release_started(old, state, tmp_path):
    def normalized(folder):
        return [
            each["normalized_text"]
            for each in json_lines(
                nvstream("normalize", "--state", folder, "--emit", "text", old / "documents.txt").stdout
            )
        ]

    nvstream("rule", "import", old / "rules.tsv", "--state", tmp_path / "new")
    normalized(tmp_path / "new")
    assert normalized(state) == normalized(tmp_path / "new")


def test_a_folder_keeps_a_copy_of_what_it_held(state):
    before = files(state)
    canonical_forms(state, "サーバー")
    assert files(state / BEFORE_MIGRATION) == before


def test_a_reader_migrates_in_memory(state):
    before, words = files(state), [*RULED, *LEARNED, "小澤", "コンピュータ"]
    frozen = Normalizer.load(state).freeze()
    answers = canonical_forms(state, *words, flags=["--frozen"])
    assert [frozen.normalize([word]).text for word in words] == answers
    assert "ズンダリンガ → ズンダリンガー" in nvstream("explain", "ズンダリンガ", "--state", state).stdout
    assert files(state) == before
    assert canonical_forms(state, *words) == answers


@pytest.mark.parametrize("records", [1, 2, 3])
def test_another_writer_finishes_a_migration_that_was_cut_off(state, tmp_path, records):
    whole = shutil.copytree(state, tmp_path / "whole")
    with StateFolder(state) as folder:
        engine = Engine(Settings(), folder.lexicon)
        for _ in range(records):
            if record := engine.propose_settling():
                folder.commit(record)
    for path in (state, whole):
        with StateFolder(path) as folder:
            decide_and_commit(Engine(Settings(), folder.lexicon).propose_settling, folder)
    assert keys(state) == keys(whole)


def test_its_rules_can_be_undone(state):
    for rule_id in (1, 2, 3, 5):
        nvstream("rule", "undo", rule_id, "--state", state)
    words = "ｻｰﾊﾞ メールサーバー モニャリスタ ヴェトナム ずんだ君".split()
    assert canonical_forms(state, *words) == ["サーバー", "メールサーバー", "モニャリスター", "ベトナム", "ずんだ君"]


def test_the_migration_drops_numbers_and_people_that_release_2_stored(tmp_path):
    state = shutil.copytree(RELEASES[1] / "state", tmp_path / "state")
    private = [text.encode() for text in ("1234", "5678", "鈴木花子様", "青山一丁目", "4111111111111111")]
    assert all(any(text in data for data in files(state).values()) for text in private)
    nvstream("normalize", "--state", state, "--no-examples", input="会議\n")
    assert [text.decode() for text in private if any(text in data for data in files(state).values())] == []


def test_a_pair_model_of_release_1_still_judges():
    judge = Judge.of(Settings(model=RELEASES[0] / "model.npz"))
    assert judge.verdict("ズンダリンガ", "ズンダリンガー")[:3] == (True, pytest.approx(0.9994, abs=1e-4), "merge")
    assert judge.verdict("ビル", "ビール").action == "keep"


def test_the_first_worker_migrates_a_topic(stack, old):
    stack.kafka.create_topic(stack.topic("lexicon"), config={"retention.ms": "-1"})
    stack.send((old / "topic.jsonl").read_bytes().splitlines(), "lexicon")
    stack.worker()
    expected = RULED | LEARNED | {"小澤": "小澤", "コンピュータ": "コンピューター"}
    stack.send({"tokens": [word]} for word in expected)
    answers = {
        message.json["tokens"][0]: message.json["normalized"][0] for message in stack.read("normalized", len(expected))
    }
    assert answers == expected
    assert stack.read("variants", until=lambda message: message.json["type"] == "changed")
