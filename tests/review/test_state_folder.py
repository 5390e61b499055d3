import signal
import subprocess
import sys
import uuid
import zlib

import pytest

from nvcore.errors import StorageError
from nvcore.lexicon.folder import StateFolder
from nvcore.lexicon.records import LOG_FORMAT, Record, encode_record
from tests.review.tools import ROOT


def learning(folder, term, format=LOG_FORMAT):
    return Record(format=format, id=uuid.uuid4().hex, base=folder.lexicon.version, terms=[term])


def learn(path, terms):
    with StateFolder(path) as folder:
        for term in terms:
            while not folder.commit(learning(folder, term)):
                pass
            print(term, flush=True)


def terms_in(path):
    with StateFolder(path) as folder:
        return list(folder.lexicon.terms)


def writer(path, name, count):
    code = (
        "import sys, pathlib; from tests.review.test_state_folder import learn;"
        f"learn(pathlib.Path(sys.argv[1]), (f'{name}{{n}}' for n in range({count})))"
    )
    return subprocess.Popen([sys.executable, "-c", code, path], cwd=ROOT, stdout=subprocess.PIPE, text=True)


@pytest.fixture
def log(tmp_path):
    learn(tmp_path, "abc")
    assert (tmp_path / "lexicon.snapshot").exists()
    return tmp_path / "lexicon.log"


def test_the_loser_of_a_race_writes_nothing_and_catches_up(tmp_path):
    heard = []
    with StateFolder(tmp_path) as first, StateFolder(tmp_path, on_record=heard.append) as second:
        won, lost = learning(first, "a"), learning(second, "b")
        assert first.commit(won)
        assert not second.commit(lost)
        assert heard == [won]
        assert second.commit(learning(second, "b"))
        first.refresh()
        assert first.lexicon.fingerprint() == second.lexicon.fingerprint()
    assert terms_in(tmp_path) == ["a", "b"]


def test_processes_that_write_at_once_lose_nothing(tmp_path):
    writers = [writer(tmp_path, name, 150) for name in "xyz"]
    written = [term for process in writers for term in process.communicate()[0].split()]
    assert len(written) == 450
    assert sorted(terms_in(tmp_path)) == sorted(written)


def test_a_kill_keeps_all_that_was_committed(tmp_path):
    for name in "xyz":
        with writer(tmp_path, name, 10**9) as process:
            committed = [process.stdout.readline().strip() for _ in range(30)]
            process.kill()
        assert process.returncode == -signal.SIGKILL
        assert set(committed) <= set(terms_in(tmp_path))


def test_a_half_written_record_is_dropped(tmp_path, log):
    with log.open("ab") as file:
        file.write(b'0badf00d {"format":1,"id":"' + b"x" * 500)
    learn(tmp_path, "d")
    (tmp_path / "lexicon.snapshot").unlink()
    assert terms_in(tmp_path) == list("abcd")
    assert log.read_bytes().endswith(b"}\n")


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-5], lambda data: data[:-1] + b"\xa5"])
def test_a_damaged_snapshot_is_rebuilt(tmp_path, log, damage, caplog):
    snapshot = tmp_path / "lexicon.snapshot"
    snapshot.write_bytes(damage(snapshot.read_bytes()))
    assert terms_in(tmp_path) == terms_in(tmp_path) == list("abc")
    assert caplog.text.count("Rebuilding") == 1


def test_another_logs_snapshot_is_not_used(tmp_path, log):
    learn(tmp_path / "other", "xyz")
    (tmp_path / "other" / "lexicon.snapshot").replace(tmp_path / "lexicon.snapshot")
    assert terms_in(tmp_path) == list("abc")


@pytest.mark.parametrize(
    ("kept", "has_snapshot", "cause"),
    [
        ([1, 2], True, "lost its first records"),
        ([1, 2], False, "lost its first records"),
        ([0, 2], True, "lost records"),
        ([0, 2], False, "lost records"),
        ([0, 1], True, "lost records"),
        ([], True, "is empty"),
    ],
)
def test_a_log_that_lost_records_is_refused(tmp_path, log, kept, has_snapshot, cause):
    lines = log.read_bytes().splitlines(keepends=True)
    log.write_bytes(b"".join(lines[number] for number in kept))
    if not has_snapshot:
        (tmp_path / "lexicon.snapshot").unlink()
    with pytest.raises(StorageError, match=cause):
        terms_in(tmp_path)


def test_a_missing_log_is_refused(tmp_path, log):
    log.unlink()
    with pytest.raises(StorageError, match="is missing"):
        terms_in(tmp_path)


def test_a_changed_byte_is_refused(tmp_path, log):
    (tmp_path / "lexicon.snapshot").unlink()
    log.write_bytes(log.read_bytes().replace(b'"b"', b'"q"'))
    with pytest.raises(StorageError, match="damaged"):
        terms_in(tmp_path)


def test_a_newer_format_is_refused_and_left_as_it_is(tmp_path, log):
    with StateFolder(tmp_path) as folder:
        payload = encode_record(learning(folder, "d", LOG_FORMAT + 1))
    content = log.read_bytes() + b"%08x %b\n" % (zlib.crc32(payload), payload)
    log.write_bytes(content)
    with pytest.raises(StorageError, match="upgrade"):
        terms_in(tmp_path)
    assert log.read_bytes() == content


def test_a_reader_creates_no_folder(tmp_path):
    with pytest.raises(StorageError, match="holds no lexicon"), StateFolder(tmp_path / "typo", create=False):
        pass
    assert not (tmp_path / "typo").exists()
