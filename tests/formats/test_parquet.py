import io
from datetime import UTC, date, datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from nvcore.errors import InputError
from nvcore.formats.parquet import ParquetTable

ORDERS = pa.table(
    {
        "id": pa.array([2**63, 1, None, 3, 4], pa.uint64()),
        "品名": ["ab", None, "", "=cd", "e\nf"],
        "shop": pa.array(["x", "y", None, "x", "y"]).dictionary_encode(),
        "price": pa.array([Decimal("1.10")] * 5, pa.decimal128(7, 2)),
        "day": [date(2020, 2, 29)] * 5,
        "time": pa.array([1, 2, 3, 4, 5], pa.timestamp("ns", "Asia/Tokyo")),
        "tags": [["a"], [], None, ["b", None], ["c"]],
        "size": [{"cm": 1.5}] * 5,
        "photo": [b"\xff"] * 5,
    }
).replace_schema_metadata({"owner": "sales"})


def saved(table, **options):
    pq.write_table(table, stream := io.BytesIO(), **options)
    return io.BytesIO(stream.getvalue())


def parts(table, without=()):
    """The output, with each text in capitals."""
    rows = (row for row in table.rows(pytest.fail) if row.line not in without)
    return [table.head, *(table.line(row, [text.upper() for text in row.texts]) for row in rows), table.tail()]


def passed(stream, *columns, without=()):
    return pq.ParquetFile(io.BytesIO(b"".join(parts(ParquetTable(stream, columns), without))))


def test_other_columns_keep_their_types_and_values_and_a_null_stays_one():
    source = saved(ORDERS, row_group_size=2, compression="zstd")
    result = passed(source, "品名", "ＳＨＯＰ")
    table = result.read()
    assert table.select(ORDERS.column_names).equals(pq.read_table(source), check_metadata=True)
    assert table["品名_normalized"].to_pylist() == ["AB", None, "", "=CD", "E\nF"]
    assert table["ＳＨＯＰ_normalized"].to_pylist() == ["X", "Y", None, "X", "Y"]
    assert (result.num_row_groups, result.metadata.row_group(0).column(0).compression) == (3, "ZSTD")


def test_a_row_group_leaves_when_the_next_begins():
    written = parts(ParquetTable(saved(ORDERS, row_group_size=2), ["品名"]))
    assert list(map(bool, written[1:])) == [False, False, True, False, True, True]


@pytest.mark.parametrize(("without", "ids"), [({1, 5}, [1, None, 3]), ({3, 4}, [2**63, 1, 4]), ({1, 2, 3, 4, 5}, [])])
def test_a_refused_row_shifts_no_result(without, ids):
    table = passed(saved(ORDERS, row_group_size=2), "品名", without=without).read()
    assert table["id"].to_pylist() == ids
    assert table["品名_normalized"].to_pylist() == [text and text.upper() for text in table["品名"].to_pylist()]


def test_each_column_gets_each_suffix():
    table = ParquetTable(saved(pa.table({"a": ["x"], "b": [None]})), ["a", "b"], ("_normalized", "_key"))
    [row] = table.rows(pytest.fail)
    output = table.head + table.line(row, ["1", "2", "3", "4"]) + table.tail()
    added = {"a_normalized": "1", "a_key": "2", "b_normalized": None, "b_key": None}
    assert pq.read_table(io.BytesIO(output)).to_pylist() == [{"a": "x", "b": None} | added]


def test_a_table_without_rows_gains_the_column():
    assert passed(saved(ORDERS.slice(0, 0)), "品名").schema_arrow.names[-1] == "品名_normalized"


def test_a_pipe_is_read():
    class Pipe(io.BytesIO):
        def seekable(self):
            return False

    assert passed(Pipe(saved(ORDERS).getvalue()), "品名").metadata.num_rows == 5


def test_sparks_timestamps_keep_their_type_and_its_old_schema_is_dropped():
    until = pa.array([datetime(9999, 12, 31, tzinfo=UTC)], pa.timestamp("us"))
    table = pa.table({"a": ["x"], "until": until}, metadata={"org.apache.spark.sql.parquet.row.metadata": "{}"})
    output = b"".join(parts(ParquetTable(saved(table, use_deprecated_int96_timestamps=True), ["a"])))
    result = pq.ParquetFile(io.BytesIO(output), coerce_int96_timestamp_unit="us")
    assert result.schema.column(1).physical_type == "INT96"
    assert result.read()["until"].to_pylist() == until.to_pylist()
    assert b"spark" not in b"".join(result.metadata.metadata)


@pytest.mark.parametrize(
    ("stream", "column", "cause"),
    [
        (saved(ORDERS), "名前", "no column '名前': the header has 'id', '品名'"),
        (saved(ORDERS), "id", "holds uint64"),
        (saved(pa.table({"a": ["x"], "a_normalized": ["x"]})), "a", "already has a column a_normalized"),
        (io.BytesIO(saved(ORDERS).getvalue()[:-20]), "品名", "cannot be read as Parquet"),
        (io.BytesIO(), "品名", "cannot be read as Parquet"),
        (saved(pa.table({"a": pa.array([b"\xff"]).view(pa.string())})), "a", "cannot be read as Parquet"),
    ],
)
def test_bad_input_is_told_why(stream, column, cause):
    with pytest.raises(InputError, match=cause):
        passed(stream, column)
