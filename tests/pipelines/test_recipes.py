"""The manual's recipe for Spark."""

import shutil
import sys

import pytest

from nvcore import Normalizer
from tests.manual.blocks import block
from tests.review.tools import json_lines, nvstream

STEMS = [f"ズ{a}{b}ペリティ" for a in "カキクケコ" for b in "マミムメモ"]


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
