import csv
import io

import pytest
from click.testing import CliRunner

from nvcore.mining import miner
from streams.cli import main

TERMS = ["コンピュータ", "ビル", "コンピューター", "ビール", "第1四半期決算", "第2四半期決算", "第一四半期決算"]
PAIRS = {("コンピュータ", "コンピューター"): "ー/", ("第1四半期決算", "第一四半期決算"): "1/一"}


@pytest.fixture
def mine(tmp_path):
    def run(content, *flags, name="terms.tsv", status=0):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        result = CliRunner().invoke(main, ["mine", str(path), *map(str, flags)])
        assert result.exit_code == status, result.output
        return list(csv.DictReader(io.StringIO(result.stdout), delimiter="\t")), result.stderr

    return run


def patterns_by_pair(rows):
    return {(row["word_a"], row["word_b"]): row["pattern"] for row in rows}


def test_prints_variants_with_their_pattern_and_leaves_different_words(mine):
    rows, log = mine("\n".join(TERMS))
    assert patterns_by_pair(rows) == PAIRS
    assert all(float(row["score"]) >= 0.9 for row in rows)
    assert {row["word_a"]: row["action"] for row in rows}["コンピュータ"] == "merge"
    assert "7 terms" in log
    assert "3 candidates, 2 pairs" in log


def test_reads_a_spreadsheet_with_counts(mine):
    sheet = "単語,頻度\r\n" + "".join(f"{term},{count}\r\n" for count, term in enumerate(TERMS, 1))
    rows, _ = mine(sheet.encode("cp932"), "--encoding", "cp932", name="terms.csv")
    assert patterns_by_pair(rows) == PAIRS
    assert {(row["count_a"], row["count_b"]) for row in rows} == {("1", "3"), ("5", "7")}


def test_several_processes_print_what_one_does(mine, monkeypatch):
    monkeypatch.setattr(miner, "_PAIRS_AT_ONCE", 2)
    terms = "\n".join(head + term for head in ("東京", "大阪", "京都", "神戸") for term in TERMS)
    alone, _ = mine(terms, "--jobs", 1)
    assert len(alone) >= 4
    assert mine(terms, "--jobs", 2)[0] == alone


def test_learns_only_from_the_variants_of_the_users_table(mine, tmp_path):
    (table := tmp_path / "labels.tsv").write_text("ユーザ\tユーザー\t1\n1条\t一条\t0\n", encoding="utf-8")
    rows, _ = mine("\n".join(TERMS), "--pairs", table)
    assert list(patterns_by_pair(rows).values()) == ["ー/"]
    table.write_text("1条\t一条\t0\n", encoding="utf-8")
    assert "teaches no pattern" in mine("\n".join(TERMS), "--pairs", table, status=1)[1]


def test_a_corpus_gives_terms_counts_and_similarity(mine):
    text = "このコンピュータを使う。\nこのコンピューターを使う。\nあの店のビールがうまい。\n"
    [row], _ = mine(text, "--corpus")
    assert (row["word_a"], row["word_b"], row["count_a"]) == ("コンピュータ", "コンピューター", "1")
    assert float(row["similarity"]) == pytest.approx(1)


def test_a_bad_line_is_reported_and_the_rest_is_mined(mine):
    rows, log = mine(b"\xff\xfe\xfd\n".join(term.encode() + b"\n" for term in TERMS[0:3:2]), status=1)
    assert len(rows) == 1
    assert "terms.tsv:2" in log


def test_running_text_without_the_flag_gets_a_hint(mine):
    rows, log = mine("これは文です。" * 20)
    assert rows == []
    assert "pass --corpus" in log


def test_a_term_never_becomes_a_spreadsheet_formula(mine):
    [row], _ = mine("@コンピュータ\n@コンピューター\n", "--min-score", 0)
    assert (row["word_a"], row["word_b"]) == ("'@コンピュータ", "'@コンピューター")
