"""What a page expects its reader to have, before the `yield`, and what its examples must have done, after it."""

import json
import random
import re
import sys
from contextlib import contextmanager, nullcontext
from pathlib import Path

from tests.manual.blocks import ROOT
from tests.review.tools import build_sudachi, json_lines
from tests.support.installing import copy_of_the_project, virtual_environment

WORKER = "nvstream worker --broker localhost:9092"
SAMPLE = ROOT / "streams" / "demo" / "sample.txt"

_SETTINGS = {}


def setting_of(page, reader):
    return _SETTINGS.get(page, nullcontext)(reader)


def _setting(*pages):
    return lambda steps: _SETTINGS.update(dict.fromkeys(pages, contextmanager(steps)))


def _link(reader, *names):
    for name in names:
        (reader.folder / name).symlink_to(ROOT / name)


def _clone(reader):
    copy_of_the_project(reader.folder)
    own = virtual_environment(reader.folder / ".venv")
    (own / "bin" / "pytest").symlink_to(Path(sys.executable).with_name("pytest"))
    reader.variables.pop("PYTHONPATH", None)
    reader.variables |= {"PATH": f"{own / 'bin'}:{reader.variables['PATH']}", "PIP_DISABLE_PIP_VERSION_CHECK": "1"}
    reader.variables["PYTEST_ADDOPTS"] = "tests/text/test_numerals.py"  # the whole suite cannot run inside itself


def _watch(reader, topic, count):
    return json_lines(reader.run(f"timeout 120 nvstream watch {topic} --broker localhost:9092 --count {count}"))


@_setting("README.md", "README.ja.md")
def _readme(reader):
    _clone(reader)
    yield
    assert reader.run("command -v nvstream").strip() == str(reader.folder / ".venv" / "bin" / "nvstream")
    assert "Discovered by the classifier" in reader.transcript


@_setting("CONTRIBUTING.md")
def _contributing(reader):
    _clone(reader)
    reader.instead["make lint"] = "make --dry-run lint"  # .ci/run runs it just before the tests
    yield
    assert reader.transcript.count(" passed in ") == 2


@_setting("docs/performance.md")
def _performance(reader):
    _clone(reader)
    reader.write("corpus/sample.txt", SAMPLE.read_text("utf-8"))
    command = "python -m benchmarks corpus/*.txt --only normalize"
    reader.instead[command] = f"{command} --repeats 1"
    yield
    assert "Sudachi" in reader.transcript


@_setting("docs/how-it-works.md")
def _how_it_works(reader):
    choose = random.Random(0).choice
    people, things = "山田さん 子供 先生".split(), "卵 桜 猫 言葉 仕事 写真 眼鏡".split()
    lines = (f"{choose(people)}が{choose(things)}を{choose(['見た', '作る'])}時、3人で話した。\n" for _ in range(3000))
    reader.write("texts/diary.txt", "".join(lines))
    yield
    assert "Wrote context.npz: 3,000 lines" in reader.transcript


@_setting("docs/experiments.md")
def _experiments(reader):
    _link(reader, "nvcore")
    reader.write("terms.tsv", "サーバ\t3\nサーバー\t9\n")
    reader.write("articles.txt", "プリンタを買う。\nプリンターを買う。\n")
    yield
    assert (reader.folder / "curves.png").stat().st_size
    page, printed = (ROOT / "docs/experiments.md").read_text("utf-8"), re.sub(" +", " ", reader.transcript)
    scores = re.findall(r"(?m)^\|[^|]*(\|(?: [01]\.\d{3} \|){3})", page.replace("**", ""))
    assert len(scores) == 16
    assert [each for each in scores if each not in printed] == []
    assert "プリンタ\tプリンター\t" in reader.read("pairs.tsv")


@_setting("docs/guide.ja.md")
def _guide(reader):
    yield
    [document] = _watch(reader, "normalized", 1)
    assert (document["normalized_text"], document["words"][0]["key"]) == ("サーバーの申し込み", "サーバー")


@_setting("docs/keys.md")
def _keys(reader):
    import nvcore.spacy_component  # noqa: F401  (a checkout that is not installed has no entry point)

    yield


@_setting("docs/learning.md")
def _learning(reader):
    reader.run(WORKER)
    yield


@_setting("docs/operations.md")
def _operations(reader):
    _link(reader, "deploy")
    yield
    assert _watch(reader, "normalized", 1)[0]["normalized"] == ["サーバー", "の", "申し込み"]
    assert "申し込み" in json.dumps(json_lines(reader.read("lexicon.jsonl")), ensure_ascii=False)
    assert reader.read("changes.jsonl").count('"changed"') == 0


@_setting("docs/page.md")
def _page(reader):
    """tests/web/test_walkthrough.py presses the tour's buttons."""
    _link(reader, "deploy")
    reader.variables["NVSTREAM_WEB_TOKEN"] = "a-token"
    yield
    assert "ズンダリンガー" in reader.read("user.csv")


@_setting("docs/review.md")
def _review(reader):
    reader.write("manuals/setup.txt", "コンピュータを起動する。\nコンピュータを止める。\n")
    reader.run(
        "nvstream rule merge ずんだ君 ズンダクン --state team && nvstream export sudachi --state team -o team.csv"
    )
    build_sudachi(reader.folder / "team.csv")
    yield
    assert "style\tコンピュータ" in reader.run("nvstream rule list --state lexicon")
    assert reader.read("decisions.tsv") == "word_a\tword_b\tlabel\nバッグ\tバック\t0\n"
