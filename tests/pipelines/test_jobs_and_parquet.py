import io
import json
import multiprocessing

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.review.tools import nvstream

TEXTS = [
    f"{number}番のズンダリンガ{'ー' * (number % 2)}とｻｰﾊﾞの申込。" + "貸切風呂です。" * 20 for number in range(4000)
]


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["--frozen", "--two-pass"])
@pytest.mark.parametrize(("name", "start"), [("in.jsonl", "fork"), ("in.jsonl", "spawn"), ("in.csv", "fork")])
def test_several_processes_give_the_output_of_one(tmp_path, monkeypatch, name, mode, start):
    monkeypatch.setattr("nvcore.parallel.get_context", lambda _: multiprocessing.get_context(start))
    monkeypatch.setattr("nvcore.parallel._FEWEST_TASKS", 1)
    lines = [json.dumps({"text": text}) for text in TEXTS] if name == "in.jsonl" else ["本文", *TEXTS]
    lines[1500] = "\udcff"
    (path := tmp_path / name).write_text("\n".join(lines), "utf-8", "surrogateescape")
    flags = [mode, "--emit", "words", *(["--column", "本文"] if name == "in.csv" else [])]
    runs = []
    for jobs in (1, 2):
        nvstream("rule", "merge", "サーバー", "ホスト", "--state", state := tmp_path / f"state{jobs}")
        runs.append(nvstream("normalize", *flags, "--state", state, "--jobs", jobs, path, status=1))
    assert runs[0].stdout.count("ホスト") >= len(TEXTS) - 1
    assert runs[0].stdout.splitlines() == runs[1].stdout.splitlines()
    assert runs[0].stderr == runs[1].stderr


def test_several_processes_do_not_learn():
    assert "--frozen or --two-pass" in nvstream("normalize", "--jobs", 2, input="申込", status=2).stderr


@pytest.mark.parametrize("name", ["orders.parquet", "part-00000"])
def test_a_parquet_file_gains_columns_and_keeps_its_own(tmp_path, name):
    table = pa.table({"id": pa.array([7, 8, 9], pa.int16()), "品名": ["ｻｰﾊﾞの申込", None, "㈱山田"]})
    pq.write_table(table, tmp_path / name, row_group_size=2)
    result = nvstream("normalize", "--column", "品名", "--emit", "words", tmp_path / name)
    output = pq.read_table(io.BytesIO(result.stdout_bytes))
    assert output.select(["id", "品名"]) == table
    assert output["品名_key"].to_pylist() == ["サーバーの申し込み", None, "株式会社山田"]
    assert output["品名_normalized"].to_pylist()[:2] == ["サーバーの申し込み", None]
    assert "--column" in nvstream("normalize", tmp_path / name, status=2).stderr


def test_a_damaged_parquet_file_is_named(tmp_path):
    (path := tmp_path / "cut.parquet").write_bytes(b"PAR1")
    assert "cut.parquet: it cannot be read" in nvstream("normalize", "--column", "a", path, status=1).stderr
