import csv
import io

import pytest

from nvcore import Normalizer
from nvcore.formats.exports import synonyms
from nvcore.lexicon.folder import StateFolder, read_folder
from nvcore.lexicon.records import LOG_FORMAT, Record
from tests.review.tools import build_sudachi, canonical_forms, json_lines, nvstream, sudachi_normalizer

WORDS = {
    "サーバー": "サーバ",
    "ｻｰﾊﾞｰ": "サーバ",
    "申込": "申し込み",
    "ズンダリンガ": "ズンダリンガー",
    "Github": "GitHub",
    "関西國際空港": "関西国際空港",
    "ハード・ディスク": "ハードディスク",
    "ダイアログエディター": "ダイアログエディタ",
}
SYNTAX = {"1,000円": "1000円", "a=>b": "a⇒b", "#タグ": "♯タグ", "c\\d": "c¥d", 'ぬる,"ぽ/が': 'ヌル,"ポ/ガ'}
UNSEARCHABLE = {"！": "!", "〜": "～", "改\n行": "改行", "\u3000": " "}
FORMULAS = {"＝cmd": "=cmd", "＋８１": "+81", "－Ａ": "-A", "＠sum": "@sum", "００７": "007"}
UNSAFE_IN_SUDACHI = {"行なっ": "行っ", "３１人": "31人", "ｍＷ": "mW", "１人": "1人", "嶋": "島"}
BY_SENTENCE = {"十分": "10分", "時": "とき"}
ALL = WORDS | SYNTAX | UNSEARCHABLE | FORMULAS | UNSAFE_IN_SUDACHI


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    """The lexicon is written directly, so that it can hold what the engine would never learn."""
    folder = tmp_path_factory.mktemp("export")
    terms = [*ALL, *ALL.values(), *BY_SENTENCE, *BY_SENTENCE.values()]
    with StateFolder(folder / "state") as state:
        state.commit(Record(format=LOG_FORMAT, id="first", base=0, terms=terms, canonicals=ALL | BY_SENTENCE))

    def run(kind):
        result = nvstream("export", kind, "--output", folder / f"{kind}.txt", "--state", folder / "state")
        return folder / f"{kind}.txt", result.stderr

    return run


@pytest.mark.slow
def test_sudachi_builds_the_dictionary_and_gives_our_canonical_forms(export):
    path, notes = export("sudachi")
    normalize = sudachi_normalizer(build_sudachi(path))
    nouns = WORDS | {'ぬる,"ぽ/が': 'ヌル,"ポ/ガ'}
    for variant, canonical in nouns.items():
        assert normalize(f"{variant}を")[:-1] == [canonical]
        assert normalize(f"{canonical}を")[:-1] == [canonical]
    assert normalize("サーバント") == ["サーバント"]
    assert "".join(normalize("十一丁目")) == "11丁目"
    assert normalize("乗客31人") == ["乗客", "31", "人"]
    assert normalize("鹿嶋家")[0] == "鹿嶋"
    assert "mW" not in normalize("出力はMWで")
    assert "left out" in notes


def test_an_empty_sudachi_dictionary_is_refused_and_replaces_nothing(tmp_path):
    nvstream("normalize", "--state", tmp_path, input="")
    (tmp_path / "user.csv").write_text("old")
    assert "empty" in nvstream("export", "sudachi", "-o", tmp_path / "user.csv", "--state", tmp_path, status=1).stderr
    assert (tmp_path / "user.csv").read_text() == "old"


def test_json_lines_hold_all_that_holds_everywhere(export):
    rows = json_lines(export("jsonl")[0].read_text("utf-8"))
    assert {row["variant"]: row["canonical"] for row in rows} == ALL


def test_the_csv_has_a_bom_and_no_cell_that_excel_would_run_or_convert(export):
    content = export("csv")[0].read_bytes()
    assert content.startswith(b"\xef\xbb\xbfvariant,canonical\r\n")
    rows = dict(list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))[1:])
    guarded = {f"'{variant}": f"'{canonical}" for variant, canonical in FORMULAS.items()}
    assert rows == {variant: form for variant, form in ALL.items() if variant not in FORMULAS} | guarded


def test_synonyms_hold_only_whole_words(export):
    path, notes = export("synonyms")
    lines = (line.split(" => ") for line in path.read_text("utf-8").splitlines())
    found = {variant: canonical for variants, canonical in lines for variant in variants.split(", ")}
    assert found.items() <= ALL.items()
    assert {"サーバー", "ｻｰﾊﾞｰ", "申込", "ズンダリンガ", "Github"} <= found.keys()
    assert found.keys().isdisjoint({*SYNTAX, *UNSEARCHABLE, *FORMULAS, "ハード・ディスク", "行なっ", "１人"})
    assert f"safely: {len(ALL) - len(found)} " in notes


def test_spellings_that_the_analyzer_cannot_tell_apart_get_no_synonyms_that_disagree():
    left_out = []
    lines = synonyms({"Zunda": "ズンダ", "ZUNDA": "ズンダー", "サーバ": "サーバー"}, left_out.append)
    assert (list(lines), left_out) == (["サーバ => サーバー\n"], ["ZUNDA", "Zunda"])


def exported(state, *flags):
    rows = json_lines(nvstream("export", "jsonl", "--state", state, *flags).stdout)
    return {row["variant"]: row["canonical"] for row in rows}


def test_all_adds_the_spellings_of_words_seen_and_obeys_rules(tmp_path):
    assert canonical_forms(tmp_path, "ブドウ", "サーバー") == ["ブドウ", "サーバー"]
    assert exported(tmp_path) == {}
    everything = exported(tmp_path, "--all")
    assert (everything["葡萄"], everything["サーバ"]) == ("ブドウ", "サーバー")
    assert set(everything.values()) == {"ブドウ", "サーバー"}
    nvstream("rule", "canonical", "葡萄", "--state", tmp_path)
    nvstream("rule", "protect", "サーバ", "--state", tmp_path)
    ruled = exported(tmp_path, "--all")
    assert ruled["ブドウ"] == "葡萄"
    assert ruled.keys().isdisjoint({"葡萄", "サーバ"})
    assert canonical_forms(tmp_path, *ruled) == list(ruled.values())


def test_a_rewrite_that_depends_on_its_sentence_is_not_exported(tmp_path):
    nvstream("normalize", "--state", tmp_path, input="困った時は、念の為に是非連絡して下さい。\n時は金なり。\nｻｰﾊﾞ\n")
    found = exported(tmp_path, "--all")
    assert "ｻｰﾊﾞ" in found
    assert found.keys().isdisjoint({"時", "為", "是非"})


def test_a_saved_state_is_brought_up_to_date_unless_it_has_changes_of_its_own(tmp_path):
    source, copy = tmp_path / "source", tmp_path / "copy"
    save = ["export", "state", "--state", source, "-o", copy]
    for word in ("ｻｰﾊﾞ", "申込"):
        canonical_forms(source, word)
        nvstream(*save)
        assert read_folder(copy).fingerprint() == read_folder(source).fingerprint()
    nvstream("rule", "protect", "申込", "--state", copy)
    for word in ("ユーザ", "取扱", "ﾃｽﾄ"):
        canonical_forms(source, word)
    assert "changes that this one lacks" in nvstream(*save, status=1).stderr
    Normalizer.load(copy).save(copy)
    assert "changes that this one lacks" in nvstream(*save, status=1).stderr
    assert canonical_forms(copy, "申込") == ["申込"]


def test_a_state_needs_a_folder_and_the_others_a_file(tmp_path):
    assert "folder" in nvstream("export", "state", "--state", tmp_path, status=2).stderr
    assert "name a file" in nvstream("export", "csv", "--state", tmp_path, "-o", tmp_path, status=2).stderr
