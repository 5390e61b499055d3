import sqlite3
from contextlib import closing

from click.testing import CliRunner

from benchmarks import spellings

KANJI = [(1, "申し込み"), (1, "申込"), (1, "申込み"), (2, "橋"), (3, "箸"), (4, "端"), (5, "端")]
KANA = [(1, "もうしこみ"), (2, "はし"), (3, "はし"), (4, "はし"), (5, "はた")]


def test_only_repeated_spellings_of_one_entry_are_paired(tmp_path):
    with closing(sqlite3.connect(database := tmp_path / "jamdict.db")) as jmdict, jmdict:
        for name, rows in (("Kanji", KANJI), ("Kana", KANA)):
            jmdict.execute(f"CREATE TABLE {name} (ID INTEGER PRIMARY KEY, idseq, text)")
            jmdict.executemany(f"INSERT INTO {name} (idseq, text) VALUES (?, ?)", rows)
    (text := tmp_path / "text.txt").write_text("申し込みと申込\n橋と箸と端\n" * 2 + "申込み\n", "utf-8")
    rows = CliRunner().invoke(spellings.main, [str(database), str(text)], catch_exceptions=False).output.splitlines()
    assert rows[0] == "| One key by | 1 pairs of spellings | 1 pairs of homophones |"
    assert (rows[2], rows[-1]) == ("| The text as written | 0.0% | 0.0% |", "| nvstream's keys | 100.0% | 0.0% |")

    (seen := tmp_path / "seen.tsv").write_text("申込\t申し込み\t1\n", "utf-8")
    assert "too few" in CliRunner().invoke(spellings.main, [str(database), str(text), "--without", str(seen)]).output
