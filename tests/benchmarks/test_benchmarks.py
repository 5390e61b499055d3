"""That the benchmarks run and count correctly. Nothing here asserts a speed."""

import sys

import click
import pytest
from click.testing import CliRunner

from benchmarks.__main__ import BENCHMARKS, main
from benchmarks.measuring import run
from benchmarks.peers.lookup import METHODS
from benchmarks.restart import in_small_records
from benchmarks.results import Target
from nvcore.engine import Engine
from nvcore.lexicon.state import Lexicon
from nvcore.settings import Settings
from tests.support.kafka import missing_tool

ON_KAFKA = {"throughput", "latency", "scaling", "learning", "requests", "restart"}
PLACES = ["東京", "大阪", "京都", "神戸", "横浜", "札幌", "仙台", "福岡"]
THINGS = ["サーバー", "コンピュータ", "コンピューター", "申込", "申し込み", "工場", "図書館", "研究所"]


@pytest.mark.slow
@pytest.mark.parametrize("name", BENCHMARKS)
def test_each_benchmark_runs_alone_and_reports_its_targets(name, tmp_path):
    if name in ON_KAFKA and missing_tool():
        pytest.skip(missing_tool())
    text = tmp_path / "text.txt"
    text.write_text("".join(f"{place}の{thing}は{place}{thing}だ。\n" for place in PLACES for thing in THINGS), "utf-8")
    result = CliRunner().invoke(main, [str(text), "--only", name, "--repeats", "1", "--scale", "0.0002"])
    assert result.exit_code == 0, (result.output, result.exception)
    assert result.stdout.count("## ") == 1
    assert result.stdout.rstrip().endswith(("| met |", "| missed |"))


def test_the_peers_of_the_index_find_the_same_neighbours():
    terms = [place + thing for place in PLACES for thing in THINGS] + ["東京工房", "東京"]
    answers = [list(map(sorted, METHODS[name](terms)(terms))) for name in ("scan", "batched", "singly", "symspell")]
    assert any(answers[0])
    assert answers == [answers[0]] * 4


def test_a_record_cut_small_makes_the_same_lexicon():
    engine, copy = Engine(Settings()), Lexicon()
    record = engine.propose_terms([place + thing for place in PLACES for thing in THINGS])
    engine.lexicon.apply(record)
    assert all(copy.apply(part) for part in in_small_records(record, 0))
    assert copy.version > 10
    for table in ("pins", "terms", "canonicals", "keys", "suggestions"):
        assert getattr(copy, table) == getattr(engine.lexicon, table)


def test_peak_memory_is_the_programs_own():
    ballast = b"x" * 300_000_000
    idle = run([sys.executable, "-c", "pass"]).peak_megabytes
    busy = run([sys.executable, "-c", "b'x' * 100_000_000"]).peak_megabytes
    assert idle < len(ballast) / 1e6 / 3
    assert busy - idle == pytest.approx(100, abs=10)


def test_a_program_that_fails_is_not_timed():
    with pytest.raises(click.ClickException, match="no such thing"):
        run([sys.executable, "-c", "raise SystemExit('no such ' + 'thing')"])


def test_a_target_is_missed_on_the_wrong_side_of_its_bound():
    assert [Target("", 2, at_least=bound).met for bound in (2, 3)] == [True, False]
    assert [Target("", 2, at_most=bound).met for bound in (2, 0)] == [True, False]
