"""The recipe for GiNZA in docs/keys.md, and the benchmark that the page quotes."""

import pytest
from click.testing import CliRunner

from benchmarks import alerts
from tests.manual.blocks import block, shell


@pytest.mark.slow
def test_ginza_takes_the_keys_in_an_environment_of_its_own(tmp_path):
    (tmp_path / "with_keys.py").write_text(block("docs/keys.md", "python", "ja_ginza"), "utf-8")
    output = shell(block("docs/keys.md", "sh", "ginza"), tmp_path, {"PYTHONUTF8": "1"})
    assert all(pair in output for pair in ("('渡辺', ", "('サーバー', 'obj')", "('直す', 'ROOT')"))


def test_the_alert_benchmark_counts_each_spelling_as_a_keyword(tmp_path):
    (text := tmp_path / "text.txt").write_text("部屋がカビ臭い\n黴が生えた\n星が浮かび上がる\n", "utf-8")
    rows = CliRunner().invoke(alerts.main, [str(text)], catch_exceptions=False).output.splitlines()
    assert rows[2] == "| The text as written | 33.3% | 4 | 1 |"
    assert rows[-1] == "| nvstream's keys | 100.0% | 0 | 0 |"
