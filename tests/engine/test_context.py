"""The context model. The sentences of held_out.tsv are model-written, and are in none of its training rows."""

import random
import re
from pathlib import Path

import pytest

from nvcore import Normalizer, Settings
from nvcore.errors import StorageError
from tests.review.tools import nvstream

ROWS = [
    line.split("\t") for line in Path(__file__).with_name("held_out.tsv").read_text("utf-8").split("\n")[1:] if line
]


def test_it_rewrites_most_of_what_it_should_and_hardly_anything_else():
    frozen, missed, damaged = Normalizer().freeze(), [], []
    for sentence, becomes in ROWS:
        before, word, after = re.split("[{}]", sentence)
        if (becomes or word) not in (result := frozen.normalize_text(before + word + after).text):
            (missed if becomes else damaged).append(result)
    assert len(missed) <= 5, missed
    assert len(damaged) <= 2, damaged


def test_explain_says_why_each_word_of_a_sentence_is_rewritten_or_left():
    lines = nvstream("explain", "https://a.jp/サーバ を見た時、書面をもって伝えた").stdout.splitlines()
    assert lines[0].startswith("サーバ stays, not サーバー: it stands in a URL")
    assert re.match(r"時 → とき: the context model is [\d.]+% sure of とき here", lines[1])
    assert re.match(
        r"もっ stays, not 持っ: the context model is [\d.]+% sure of 持っ here, and needs \d+%. What", lines[2]
    )


@pytest.mark.timeout(600)
def test_a_model_is_trained_from_a_folder_and_follows_its_labelled_rows(tmp_path):
    choose = random.Random(0).choice
    people, things = "山田さん 田中さん 子供 先生 鈴木君".split(), "卵 桜 猫 言葉 仕事 写真 眼鏡".split()
    lines = (
        f"{choose(people)}が{choose(things)}を{choose(['見た', '作る', '使った'])}時、3人で話した。"
        for _ in range(3000)
    )
    (tmp_path / "text.txt").write_text("\n".join(lines), "utf-8")
    results = []
    for label in "01":
        rows = [
            f"{far}\tで\tたまご\tを\t{verb}\t卵\t{label}\n"
            for far in [*"店市町村駅港庭家", "台所"]
            for verb in ("見", "作る", "使っ")
        ]
        (rows_file := tmp_path / "rows.tsv").write_text("".join(rows), "utf-8")
        nvstream("train", "--text", tmp_path, "--no-bundled", rows_file, "-o", tmp_path / "model.npz")
        results.append(
            Normalizer(Settings(context_model=tmp_path / "model.npz")).normalize_text("畑でたまごを見た").text
        )
    assert results == ["畑でたまごを見た", "畑で卵を見た"]


@pytest.mark.slow
def test_bad_input_for_training_names_its_cause(tmp_path):
    assert "holds no .txt file" in nvstream("train", "--text", tmp_path, status=1).stderr
    (tmp_path / "text.txt").write_text("短い文。\n", "utf-8")
    (tmp_path / "rows.tsv").write_text("たまご\t卵\t1\n", "utf-8")
    assert "rows.tsv:1: a row has" in nvstream("train", "--text", tmp_path, tmp_path / "rows.tsv", status=1).stderr
    assert "too little Japanese text" in nvstream("train", "--text", tmp_path, status=1).stderr
    with pytest.raises(StorageError, match="is not a context model"):
        Normalizer(Settings(context_model=tmp_path / "text.txt")).normalize(["時"])
