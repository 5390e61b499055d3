import json
import random

import pytest
from click.testing import CliRunner

from nvcore.numbers.numerals import KANJI_DIGITS
from streams.cli import main

THINGS = ["丁目", "号線", "番線", "年度", "世紀", "階建", "段階", "周年", "年生", "回戦"]
PLACES = ["青山", "赤坂", "銀座", "新宿"]


@pytest.fixture
def table(tmp_path):
    """Only the value of the numbers tells these rows apart."""
    rng = random.Random(0)
    rows = []
    for number, (place, thing) in enumerate((place, thing) for place in PLACES for thing in THINGS):
        tens, units, other = rng.sample(range(2, 10), 3)
        label = (number + number // len(THINGS)) % 2
        kanji = f"{KANJI_DIGITS[tens]}十{KANJI_DIGITS[units if label else other]}"
        rows.append(f"{place}{tens}{units}{thing}\t{place}{kanji}{thing}\t{label}\n")
    path = tmp_path / "pairs.tsv"
    path.write_text("word_a\tword_b\tlabel\n" + "".join(rows) + "変わっ\t代わっ\t?\n", encoding="utf-8")
    return path


def evaluate(*arguments, status=0):
    result = CliRunner().invoke(main, ["evaluate", "--folds", "4", *map(str, arguments)])
    assert result.exit_code == status, result.output
    return result


def test_every_method_and_every_feature_group_is_measured(table):
    report = json.loads(evaluate(table, "--json").stdout)
    assert (report["pairs"], report["variants"], report["fold_sizes"]) == (40, 20, [10] * 4)
    assert list(report["methods"]) == ["Proposed", "nvstream", *"ABCDEF"]
    assert list(report["left_out"]) == [f"F{number}" for number in range(1, 13)]
    methods = report["methods"]
    assert (methods["A"]["recall"], methods["A"]["precision"]) == (1, 0.5)
    assert methods["E"]["f_measure"] == methods["F"]["f_measure"] == 1
    assert methods["Proposed"]["f_measure"] > 0.9
    assert methods["A"]["worse"] > 0.95
    assert report == json.loads(evaluate(table, "--json").stdout)


def test_prints_tables_and_draws_the_plot(table, tmp_path):
    printed = evaluate(table, "--plot", tmp_path / "curves.svg").stdout
    [row] = [line for line in printed.splitlines() if line.startswith("| A:")]
    assert [cell.strip() for cell in row.split("|")[2:5]] == ["1.000", "0.500", "0.667"]
    assert "A: every pair is a variant (0.67)" in (tmp_path / "curves.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("rows", "cause"),
    [("", "no row labelled"), ("サーバ\tサーバー\t1\n", "fewer --folds"), ("サーバ\tサーバー\n", "the label is")],
)
def test_a_table_that_cannot_be_evaluated_says_why(table, rows, cause):
    table.write_text(rows, encoding="utf-8")
    assert cause in evaluate(table, status=1).stderr


def test_a_plot_that_cannot_be_written_is_refused_before_the_work(table):
    assert ".png" in evaluate(table, "--plot", "curves.txt", status=2).stderr
