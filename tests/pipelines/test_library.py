"""Learn once, apply anywhere."""

import multiprocessing
import pickle
import shutil
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

from nvcore import Normalizer, Settings, StorageError
from nvcore.pairs.model import MODEL_FILE
from tests.review.tools import ROOT, build_sudachi, canonical_forms, json_lines, nvstream

STEMS = [f"ズ{a}{b}ペリンガ" for a in "カキクケコサシスセソ" for b in "マミムメモラリルレロ"]
TEXTS = [f"{stem}{ending}とｻｰﾊﾞの申込は三件出来た" for ending in ("", "ー") for stem in STEMS]


@pytest.fixture
def state(tmp_path):
    """A folder that has learned a word and holds a rule."""
    canonical_forms(tmp_path / "state", "ズンダリンガー", "ズンダリンガ")
    nvstream("rule", "canonical", "サーバ", "--state", tmp_path / "state")
    return tmp_path / "state"


def text_of(normalizer, text="ズンダリンガとサーバー"):
    return normalizer.normalize_text(text).text


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_loaded_folder_answers_with_its_rules_and_is_only_read(state):
    before = contents(state)
    normalizer = Normalizer.load(str(state))
    assert text_of(normalizer) == text_of(normalizer.freeze()) == "ズンダリンガーとサーバ"
    assert contents(state) == before


def test_a_mistyped_folder_is_not_an_empty_lexicon(tmp_path):
    with pytest.raises(StorageError, match="holds no lexicon"):
        Normalizer.load(tmp_path / "typo")
    assert "holds no lexicon" in nvstream("normalize", "--frozen", "--state", tmp_path / "typo", status=1).stderr
    assert not list(tmp_path.iterdir())


def test_settings_that_the_lexicon_overrules_are_warned_of(state):
    with pytest.warns(UserWarning, match="keeps its own settings"):
        Normalizer.load(state, Settings(phrases=False))


def test_the_commands_go_on_from_what_the_library_saved(state):
    normalizer = Normalizer.load(state)
    for word in ("ゾルペリンガー", "ヂャブリンガー"):
        normalizer.normalize([word])
        normalizer.save(state)
    assert canonical_forms(state, "ゾルペリンガ", "ヂャブリンガ", "サーバー") == [
        "ゾルペリンガー",
        "ヂャブリンガー",
        "サーバ",
    ]
    nvstream("rule", "undo", "1", "--state", state)
    assert text_of(Normalizer.load(state)) == "ズンダリンガーとサーバー"


def test_a_folder_of_release_1_is_saved_with_its_keys(tmp_path):
    old = ROOT / "tests" / "upgrade" / "release1"
    Normalizer.load(old / "state").save(tmp_path)
    frozen = Normalizer.load(tmp_path).freeze()
    assert [frozen.normalize([word]).text for word in ("サーバー", "ズンダリンガ")] == ["サーバ", "ズンダリンガー"]


@pytest.mark.parametrize(
    "change", [["rule", "protect", "申込"], ["rule", "undo", "1"], ["normalize", "--format", "wakati"]], ids=" ".join
)
def test_a_save_never_loses_what_another_writer_did(state, change):
    normalizer = Normalizer.load(state)
    nvstream(*change, "--state", state, input="ゾルペリンガー\n")
    for stem in STEMS[:5]:  # so that its version is the later one
        normalizer.normalize([stem])
    log = (state / "lexicon.log").read_bytes()
    with pytest.raises(StorageError, match="changes that this one lacks"):
        normalizer.save(state)
    assert (state / "lexicon.log").read_bytes() == log


def test_a_save_never_replaces_another_lexicon(state):
    with pytest.raises(StorageError, match="another lexicon"):
        Normalizer().save(state)


def test_a_frozen_normalizer_learns_nothing_and_its_source_goes_on(state):
    normalizer = Normalizer.load(state)
    frozen = normalizer.freeze()
    for each in (normalizer, frozen):
        each.normalize(["ゾルペリンガー"])
    assert text_of(normalizer, "ゾルペリンガ") == "ゾルペリンガー"
    result = frozen.normalize_text("ゾルペリンガの申込")
    assert (result.text, result.discoveries) == ("ゾルペリンガの申し込み", [])


def test_the_frozen_command_answers_like_the_library_and_writes_nothing(state):
    before, frozen = contents(state), Normalizer.load(state).freeze()
    output = nvstream("normalize", "--frozen", "--emit", "text,terms", "--state", state, input="\n".join(TEXTS)).stdout
    assert [(d["normalized_text"], d["terms"], d["lexicon_version"]) for d in json_lines(output)] == [
        (result.text, result.terms, result.lexicon_version) for result in map(frozen.normalize_text, TEXTS)
    ]
    assert contents(state) == before


def test_threads_and_processes_give_the_single_runs_answers(state):
    expected = list(map(Normalizer.load(state).freeze().normalize_text, TEXTS))
    frozen = Normalizer.load(state).freeze()
    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(frozen.normalize_text, TEXTS * 5)) == expected * 5
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as processes:
        assert list(processes.map(frozen.normalize_text, TEXTS[::-1], chunksize=50)) == expected[::-1]


def test_a_pickled_normalizer_that_is_not_frozen_goes_on_learning():
    normalizer = Normalizer()
    normalizer.normalize(["ゾルペリンガー"])
    [event] = pickle.loads(pickle.dumps(normalizer)).normalize(["ゾルペリンガ"]).discoveries
    assert event.canonical == "ゾルペリンガー"


def test_a_frozen_pickle_holds_no_sentence_of_the_users():
    normalizer = Normalizer(Settings(examples=True))
    normalizer.normalize_text("内緒のｻｰﾊﾞです")
    assert "内緒のｻｰﾊﾞ".encode() in pickle.dumps(normalizer)
    assert "内緒のｻｰﾊﾞ".encode() not in pickle.dumps(normalizer.freeze())


@pytest.mark.slow
def test_an_executor_needs_none_of_the_drivers_files_and_builds_nothing(state, tmp_path, monkeypatch):
    files = tmp_path / "files"
    files.mkdir()
    nvstream("export", "sudachi", "--state", state, "-o", files / "user.csv")
    settings = Settings(
        model=shutil.copy(MODEL_FILE, files / "model.npz"), user_dictionary=build_sudachi(files / "user.csv")
    )
    normalizer = Normalizer(settings)
    assert text_of(normalizer, "ズンダリンガ") == "ズンダリンガー"
    received = pickle.loads(pickle.dumps(normalizer.freeze()))
    shutil.rmtree(files)
    monkeypatch.setenv("NVSTREAM_CACHE", str(tmp_path / "cache"))
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        result = executor.submit(received.normalize_text, "ズンダリンガの申込").result()
    assert result.terms == ["ズンダリンガー", "の", "申し込み"]
    assert not (tmp_path / "cache").exists()
