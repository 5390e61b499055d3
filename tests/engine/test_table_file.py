"""A state folder's table saves work, and changes no answer."""

import shutil

import pytest

from nvcore import Normalizer
from nvcore.lexicon.records import Rule
from nvcore.lexicon.store import decide_and_commit
from nvcore.session import open_session
from nvcore.settings import Settings

FIRST = [["ズンダリンガ", "の", "申込"], ["ｻｰﾊﾞ", "を", "使う"], ["ズンダリンガ", "管理"], ["会員", "4111111111111111"]]
LATER = [["ズンダリンガー", "を", str(number)] for number in range(40)]


@pytest.fixture
def state(tmp_path):
    answers(tmp_path / "state", FIRST)
    return tmp_path / "state"


def answers(state, documents, is_frozen=False):
    with open_session(Settings(), state, is_frozen) as session:
        written = session.normalize(documents).written
        session.review()
    return written


def without_table(state):
    return shutil.copytree(state, state.with_name("copy"), ignore=shutil.ignore_patterns("table"))


def test_a_run_starts_from_the_rows_of_the_last(state):
    with open_session(Settings(), state) as session:
        assert "申込" in session.engine.scan([]).table.ids
    assert b"4111111111111111" not in (state / "table").read_bytes()


def test_rows_from_before_a_word_moved_give_its_new_spelling(state):
    older, before = (state / "table").read_bytes(), answers(state, FIRST, is_frozen=True)
    answers(state, LATER)
    (state / "table").write_bytes(older)
    assert before != answers(state, FIRST, is_frozen=True) == answers(without_table(state), FIRST, is_frozen=True)


def test_rows_from_before_a_rule_give_its_spelling(state):
    older = (state / "table").read_bytes()
    with open_session(Settings(), state) as session:
        decide_and_commit(lambda: session.engine.propose_rules([Rule("protect", ("申込",))]), session.store)
    (state / "table").write_bytes(older)
    assert "申込" in answers(state, FIRST)


def test_a_damaged_table_is_worked_out_again(state):
    expected = answers(without_table(state), FIRST)
    (state / "table").write_bytes((state / "table").read_bytes().replace("申し込み".encode(), "申し込め".encode()))
    assert answers(state, FIRST) == expected


def test_the_library_saves_its_rows_too(tmp_path):
    normalizer = Normalizer()
    normalizer.normalize_many(FIRST)
    normalizer.save(tmp_path / "state")
    with open_session(Settings(), tmp_path / "state", is_frozen=True) as session:
        assert "申込" in session.engine.scan([]).table.ids
    assert b"4111111111111111" not in (tmp_path / "state/table").read_bytes()


def test_saved_rows_join_the_tokens_of_a_term_that_a_rule_names(state):
    with open_session(Settings(), state) as session:
        session.normalize(document := [["管理", "会員"]])
        rule = Rule("merge", ("管理会員", "運営者"))
        decide_and_commit(lambda: session.engine.propose_rules([rule]), session.store)
        assert session.normalize(document).phrases[0][0].canonical == "運営者"
    assert Normalizer.load(state).freeze().normalize(document[0]).text == "運営者"
