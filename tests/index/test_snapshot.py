import os

import pytest

from nvcore.errors import StorageError
from nvcore.lexicon import snapshot
from nvcore.lexicon.records import LOG_FORMAT, Event, PinnedSettings, Record, Rule
from nvcore.lexicon.snapshot import read_snapshot, write_snapshot
from nvcore.lexicon.state import Lexicon

SUGGESTION = Event(
    id="1",
    type="suggested",
    variant="𠮷田",
    canonical="吉田",
    score=0.7,
    source="classifier",
    reason="a name",
    lexicon_version=1,
    time="",
)


@pytest.fixture
def lexicon():
    lexicon = Lexicon()
    record = Record(
        format=LOG_FORMAT,
        id="first",
        base=0,
        pins=PinnedSettings(folding=1, max_vocabulary=100, phrases=True, suggest_only=False),
        terms=["サーバー", "サーバ", "𠮷田", "", "\n", "\0"],
        canonicals={"サーバ": "サーバー"},
        keys={"吉田": "𠮷田"},
        rules=[Rule("protect", ("𠮷田",), id=1)],
        events=[SUGGESTION],
    )
    assert lexicon.apply(record)
    return lexicon


@pytest.fixture
def path(tmp_path, lexicon):
    write_snapshot(tmp_path / "snapshot", lexicon, 42)
    return tmp_path / "snapshot"


def test_a_restored_lexicon_is_the_same_and_goes_on_alike(path, lexicon):
    restored, position = read_snapshot(path)
    assert position == 42
    assert list(restored.terms) == list(lexicon.terms)
    for each in (lexicon, restored):
        each.apply(Record(format=LOG_FORMAT, id="next", base=1, terms=["ｻｰﾊﾞ"], canonicals={"ｻｰﾊﾞ": "サーバー"}))
    assert restored.fingerprint() == lexicon.fingerprint()
    assert restored.group("サーバ") == ["サーバー", "サーバ", "ｻｰﾊﾞ"]


def test_an_empty_lexicon_is_restored(tmp_path):
    write_snapshot(tmp_path / "snapshot", Lexicon(), 0)
    assert read_snapshot(tmp_path / "snapshot")[0].fingerprint() == Lexicon().fingerprint()


def test_a_change_to_any_byte_and_a_cut_anywhere_are_refused(path):
    whole = path.read_bytes()
    for at in range(len(whole)):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
            path.write_bytes(damaged)
            with pytest.raises(StorageError):
                read_snapshot(path)


def test_a_newer_format_asks_for_an_upgrade(path, lexicon, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(snapshot, "SNAPSHOT_FORMAT", snapshot.SNAPSHOT_FORMAT + 1)
        write_snapshot(path, lexicon, 42)
    with pytest.raises(StorageError, match="upgrade nvstream"):
        read_snapshot(path)


def test_a_failed_write_leaves_the_old_snapshot_and_no_litter(path, lexicon, monkeypatch):
    def full(_descriptor):
        raise OSError("No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        write_snapshot(path, lexicon, 43)
    assert read_snapshot(path)[1] == 42
    assert not list(path.parent.glob("*.partial"))
