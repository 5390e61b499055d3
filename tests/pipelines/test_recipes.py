"""The manual's recipes that need no server."""

import re
import shutil
import sys

import pytest

from nvcore import Normalizer
from tests.pipelines.manual import block, check_examples
from tests.review.tools import ROOT, json_lines, nvstream

STEMS = [f"ズ{a}{b}ペリンガ" for a in "カキクケコ" for b in "マミムメモ"]


@pytest.mark.parametrize(
    ("page", "count"),
    [("README.ja.md", 4), ("docs/guide.ja.md", 2), ("docs/how-it-works.md", 1), ("docs/pipelines.md", 5)],
)
def test_the_examples_give_what_they_show(page, count, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert check_examples(page, tmp_path) == count


def test_the_japanese_readme_links_to_files():
    links = re.findall(r"\]\(([^)]+)\)", (ROOT / "README.ja.md").read_text("utf-8"))
    assert links
    assert [link for link in links if not (ROOT / link).is_file()] == []


@pytest.fixture
def spark(tmp_path, monkeypatch):
    if not shutil.which("java"):
        pytest.skip("Spark needs Java 17 on PATH")
    from pyspark.sql import SparkSession

    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    monkeypatch.setenv("PYSPARK_PYTHON", sys.executable)
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.memory": "512m",
        "spark.driver.extraJavaOptions": "-XX:+UseSerialGC -XX:TieredStopAtLevel=1",
        "spark.python.authenticate.socketTimeout": "300s",
        "spark.local.dir": str(tmp_path),
        "spark.ui.enabled": "false",
    }
    session = SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()
    jvm = session.sparkContext._gateway.proc
    yield session
    session.stop()
    jvm.kill()
    jvm.wait()


def test_any_partitioning_in_spark_gives_the_single_runs_output(spark, tmp_path):
    texts = [f"{stem}{ending}のｻｰﾊﾞを申込" for ending in ("", "ー") for stem in STEMS]
    state = tmp_path / "lexicon"
    nvstream("rule", "canonical", "サーバ", "--state", state)
    output = nvstream("normalize", "--two-pass", "--emit", "text", "--state", state, input="\n".join(texts)).stdout
    expected = [document["normalized_text"] for document in json_lines(output)]
    assert expected[: len(STEMS)] == expected[len(STEMS) :]
    assert Normalizer().freeze().normalize_text(texts[-1]).text != expected[-1]

    recipe = {"__name__": "__main__"}
    exec(block("docs/pipelines.md", "python", "mapInPandas"), recipe)
    frame = spark.createDataFrame(list(enumerate([*texts, None])), "id int, body string")
    for partitioned in (frame.coalesce(1), frame.repartition(4), frame.repartitionByRange(3, "body")):
        rows = sorted(recipe["with_normalized"](spark, partitioned, "body", state).collect())
        assert [row.body_normalized for row in rows] == [*expected, None]
    [row] = recipe["with_normalized"](spark, frame.where("body is null").coalesce(1), "body", state).collect()
    assert row.body_normalized is None
