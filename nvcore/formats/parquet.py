"""A Parquet file that passes through with columns added, a row group at a time. It needs the `parquet` extra."""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate

import pyarrow as pa
import pyarrow.parquet as pq

from nvcore.errors import InputError
from nvcore.formats.columns import Row
from nvcore.formats.headers import added_columns, place_of

# These restate the schema, and their readers would believe them and miss the new columns.
_OTHER_SCHEMAS = (b"org.apache.spark.sql.parquet.row.metadata", b"parquet.avro.schema", b"avro.schema")
_CODECS = ("SNAPPY", "GZIP", "BROTLI", "ZSTD", "LZ4")


class ParquetTable:
    """As `Table`, in bytes: the output is `head`, the `line` of each row in order, and `tail()`.

    A row's `line` counts rows from 1. It gives no bytes until its row group is complete. A null stays a null.
    """

    def __init__(
        self, stream: io.BufferedIOBase, columns: Sequence[str], suffixes: Sequence[str] = ("_normalized",)
    ) -> None:
        with _reading():
            # The index is at the end, so a pipe is read whole. Nanoseconds could not hold Spark's year 9999.
            source = stream if stream.seekable() else io.BytesIO(stream.read())
            self._file = pq.ParquetFile(source, coerce_int96_timestamp_unit="us")
        schema, metadata = self._file.schema_arrow, self._file.metadata
        added = added_columns(columns, suffixes, schema.names)
        self._names = [_text_column(schema.field(place_of(name, schema.names))) for name in columns]
        self._sources = [name for name in self._names for _ in suffixes]
        groups = [metadata.row_group(number) for number in range(metadata.num_row_groups)]
        self._starts = list(accumulate((group.num_rows for group in groups), initial=1))
        self._group = 0
        self._answered: dict[int, Sequence[str]] = {}  # by the row's place in that group

        notes = {key: value for key, value in (schema.metadata or {}).items() if key not in _OTHER_SCHEMAS}
        self._schema = pa.schema([*schema, *(pa.field(name, pa.string()) for name in added)], notes)
        codec = groups[0].column(0).compression if groups else None
        self._output = io.BytesIO()
        self._writer = pq.ParquetWriter(
            self._output,
            self._schema,
            compression=codec if codec in _CODECS else "SNAPPY",
            use_deprecated_int96_timestamps=any(column.physical_type == "INT96" for column in self._file.schema),
        )
        self.head = self._written()

    def rows(self, _refuse: Callable[[int, InputError], None]) -> Iterator[Row]:
        for number, start in enumerate(self._starts[:-1]):
            with _reading():
                group = self._file.read_row_group(number, list(dict.fromkeys(self._names)))
                columns = [group[name].to_pylist() for name in self._names]
            for line, texts in enumerate(zip(*columns, strict=True), start):
                yield Row(line, "", "", [text or "" for text in texts])

    def line(self, row: Row, results: Sequence[str]) -> bytes:
        """Takes a result for each of the row's texts and each suffix."""
        while row.line >= self._starts[self._group + 1]:
            self._write_group()
        self._answered[row.line - self._starts[self._group]] = results
        return self._written()

    def tail(self) -> bytes:
        self._write_group()
        self._writer.close()
        return self._written()

    def _write_group(self) -> None:
        if self._answered:
            with _reading():
                group = self._file.read_row_group(self._group)
            if len(self._answered) < len(group):  # some were refused
                group = pa.concat_tables(group.slice(place, 1) for place in self._answered)
            results = [
                pa.array(cells, pa.string(), mask=group[name].is_null().to_numpy())
                for name, cells in zip(self._sources, zip(*self._answered.values(), strict=True), strict=True)
            ]
            self._writer.write_table(pa.Table.from_arrays([*group.columns, *results], schema=self._schema), len(group))
        self._group, self._answered = self._group + 1, {}

    def _written(self) -> bytes:
        written = self._output.getvalue()
        self._output.seek(0)
        self._output.truncate()
        return written


def _text_column(field: pa.Field) -> str:
    kind = field.type.value_type if pa.types.is_dictionary(field.type) else field.type
    if str(kind) not in ("string", "large_string", "string_view", "null"):
        raise InputError(f"the column {field.name!r} holds {kind}; name one that holds text")
    return str(field.name)


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        raise InputError(f"it cannot be read as Parquet: {error}") from None
