import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nvcore.formats.columns import Table
from nvcore.formats.limits import MAX_RECORD_BYTES
from tests.review.tools import nvstream


def clean(table, *flags, status=0, column="品名"):
    data = table if isinstance(table, bytes) else table.encode()
    result = nvstream("normalize", "--column", column, *flags, input=data, status=status)
    return (result.stdout_bytes.decode(), result.stderr) if status else result.stdout_bytes.decode()


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("delimiter", ",\t;")
def test_every_other_character_stays(delimiter, end):
    rows = ['id|"品名"|note', "007|ｻｰﾊﾞの申込| 1.10 ", f'"1e5"|ハード・ディスク|"ｻｰﾊﾞ""|{end}x"', "=A1||"]
    added = ["品名_normalized", "サーバーの申し込み", "ハードディスク", ""]
    table = "".join(row + end for row in rows).replace("|", delimiter)
    expected = "".join(f"{row}|{cell}{end}" for row, cell in zip(rows, added, strict=True)).replace("|", delimiter)
    assert clean(table) == expected


@given(st.lists(st.lists(st.text("a\"',;\t\r\n あ", max_size=5), min_size=3, max_size=3)), st.sampled_from(",\t;"))
def test_any_table_is_read_back_with_its_cells(rows, delimiter):
    written = io.StringIO()
    csv.writer(written, delimiter=delimiter).writerows([["x", "y", "z"], *rows])
    table = Table(io.BytesIO(written.getvalue().encode()), "utf-8", ["y"])
    output = table.head + "".join(table.line(row, row.texts) for row in table.rows(pytest.fail))
    _, *found = csv.reader(io.StringIO(output, newline=""), delimiter=delimiter)
    assert found == [[*row, row[1]] for row in rows]


def test_several_columns_come_in_the_order_named(monkeypatch):
    table, expected = "a,b c\n申込,ｻｰﾊﾞ\n", "a,b c,b c_normalized,a_normalized\n申込,ｻｰﾊﾞ,サーバー,申し込み\n"
    assert clean(table, "--column", "a", column="b c") == expected
    monkeypatch.setenv("NVSTREAM_COLUMN", "b c,a")
    assert nvstream("normalize", input=table).stdout == expected


@pytest.mark.parametrize("encoding", ["cp932", "utf-16", "utf-8-sig"])
def test_a_file_from_excel_comes_out_as_excel_reads_it(encoding):
    flags = ["--encoding", encoding.removesuffix("-sig")]
    output = clean("品名,番号\r\n①ｻｰﾊﾞ,007\r\n".encode(encoding), *flags)
    assert output == "\ufeff品名,番号,品名_normalized\r\n①ｻｰﾊﾞ,007,①サーバー\r\n"


def test_a_forgotten_encoding_is_named():
    output, message = clean("品名\nｻｰﾊﾞ\n".encode("cp932"), status=1)
    assert (output, "--encoding" in message) == ("", True)


@pytest.mark.parametrize(
    ("cell", "result"),
    [
        ("＝１＋１", "'=1+1"),
        ("＋ａ", "'+a"),
        ("－ａ", "'-a"),
        ("＠ ａ", "'@ a"),
        ("\u200b=a", "'=a"),
        (" ＝ａ", "' =a"),
        ("=ａ（）", "'=a()"),
        ("=a", "=a"),
        ("-5", "-5"),
        ("-ｻｰﾊﾞ", "-サーバー"),
        ("ａ，＝ｂ", '"a,=b"'),
        ("＂＝ａ", '"""=a"'),
    ],
)
def test_a_result_starts_no_formula_that_its_input_did_not(cell, result):
    assert clean(f"品名\n{cell}\n") == f"品名,品名_normalized\n{cell},{result}\n"


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("注文 一覧\n\nid,品名\n1,ｻｰﾊﾞ", "注文 一覧\n\nid,品名,品名_normalized\n1,ｻｰﾊﾞ,サーバー\n"),
        ("品名,x\nｻｰﾊﾞ\n\nｻｰﾊﾞ,1,,\n", "品名,x,品名_normalized\nｻｰﾊﾞ,,サーバー\n\nｻｰﾊﾞ,1,サーバー\n"),
        ('id, 品名 \n1, "ｻｰﾊﾞ,a" \n', 'id, 品名 ,品名_normalized\n1, "ｻｰﾊﾞ,a" ,"サーバー,a"\n'),
        ('x\t品名\n"a\tｻｰﾊﾞ\nb\tｻｰﾊﾞ"\n', 'x\t品名\t品名_normalized\n"a\tｻｰﾊﾞ\tサーバー\nb\tｻｰﾊﾞ"\tサーバー"\n'),
        ("品名\n", "品名,品名_normalized\n"),
    ],
)
def test_untidy_tables_keep_the_results_under_their_heading(table, expected):
    assert clean(table) == expected


def test_bad_rows_are_numbered_and_the_rest_is_written():
    table = 'id,品名\n1,"ｻｰﾊﾞ\n2,ｻｰﾊﾞ\n3,a,b\n4,BAD\n5,LONG\n6,"申込"\n'.encode()
    output, message = clean(table.replace(b"BAD", b"\xff").replace(b"LONG", b"a" * MAX_RECORD_BYTES), status=1)
    assert output == 'id,品名,品名_normalized\n2,ｻｰﾊﾞ,サーバー\n6,"申込",申し込み\n'
    for cause in (":2: a quote is not closed", ":4: 3 cells", ":5: not valid UTF-8", ":6: the record is too large"):
        assert cause in message


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("id,name\n1,a\n", "no column '品名': the header has 'id', 'name'"),
        ("品名,品名\n", "2 columns named"),
        ("品名,品名_normalized\n", "already has"),
        ("", "empty"),
    ],
)
def test_a_wrong_header_writes_nothing(table, cause, tmp_path):
    output, message = clean(table, "--state", tmp_path / "state", status=1)
    assert (output, cause in message, list(tmp_path.iterdir())) == ("", True, [])


@pytest.mark.parametrize("flags", [["--format", "text"], ["--field", "a"], ["--emit", "text"], ["-", "-"]])
def test_a_table_takes_no_flag_of_documents(flags):
    assert "--column" in clean("品名\n", *flags, status=2)[1]


def test_two_passes_give_a_column_one_spelling():
    output = clean("品名\nズンダリンガ\n" + "ズンダリンガー\n" * 12, "--two-pass")
    assert {line.split(",")[1] for line in output.splitlines()[1:]} == {"ズンダリンガー"}
