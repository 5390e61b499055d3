import csv
import io
import shutil
import subprocess
from pathlib import Path

import pytest

from nvcore.lexicon.folder import StateFolder
from nvcore.lexicon.records import LOG_FORMAT, Record
from tests.review.tools import build_sudachi, json_lines, nvstream, sudachi_normalizer

LUCENE = Path(__file__).with_name("lucene")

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
UNSAFE_IN_SUDACHI = {"行なっ": "行っ", "一丁目": "1丁目", "ｍＷ": "mW", "1人": "一人", "嶋": "島"}
ALL = WORDS | SYNTAX | UNSEARCHABLE | FORMULAS | UNSAFE_IN_SUDACHI


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    """The lexicon is written directly, so that it can hold what the engine would never learn."""
    folder = tmp_path_factory.mktemp("export")
    roles = dict.fromkeys([*ALL, *ALL.values()], "n")
    with StateFolder(folder / "state") as state:
        state.commit(Record(format=LOG_FORMAT, id="first", base=0, roles=roles, canonicals=ALL))

    def run(kind):
        result = nvstream("export", kind, "--output", folder / f"{kind}.txt", "--state", folder / "state")
        return folder / f"{kind}.txt", result.stderr

    return run


@pytest.fixture(scope="module")
def lucene(tmp_path_factory):
    if not (shutil.which("java") and shutil.which("mvn")):
        pytest.skip("Lucene needs java and mvn on PATH")
    folder = tmp_path_factory.mktemp("lucene")
    fetch = ["mvn", "--quiet", "--batch-mode", "dependency:copy-dependencies", f"-DoutputDirectory={folder}"]
    subprocess.run(fetch, cwd=LUCENE, check=True)

    def analyze(tokenizer, synonyms, texts):
        (folder / "texts").write_text("\n".join(texts), "utf-8")
        command = ["java", "-cp", f"{folder}/*", LUCENE / "Analyze.java", tokenizer, synonyms, folder / "texts"]
        output = subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout
        return dict(zip(texts, (line.replace("\t", "") for line in output.splitlines()), strict=True))

    return analyze


def test_lucene_reads_every_synonym_as_it_was_meant(export, lucene):
    path, notes = export("synonyms")
    expected = WORDS | SYNTAX | FORMULAS | UNSAFE_IN_SUDACHI | {"1": "1", "000円": "000円", "a": "a"}
    assert lucene("whitespace", path, list(expected)) == expected
    assert f"safely: {len(UNSEARCHABLE)} " in notes


def test_kuromoji_loads_the_synonyms(export, lucene):
    expected = {
        "関西國際空港のサーバー": "関西国際空港のサーバ",
        "ハード・ディスクを申込": "ハードディスクを申し込み",
        "1個": "1個",
    }
    assert lucene("kuromoji", export("synonyms")[0], list(expected)) == expected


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


def test_json_lines_hold_everything(export):
    rows = json_lines(export("jsonl")[0].read_text("utf-8"))
    assert {row["variant"]: row["canonical"] for row in rows} == ALL


def test_the_csv_has_a_bom_and_no_cell_that_excel_would_run_or_convert(export):
    content = export("csv")[0].read_bytes()
    assert content.startswith(b"\xef\xbb\xbfvariant,canonical\r\n")
    rows = dict(list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))[1:])
    guarded = {f"'{variant}": f"'{canonical}" for variant, canonical in FORMULAS.items()}
    assert rows == {variant: form for variant, form in ALL.items() if variant not in FORMULAS} | guarded
