"""The flags that say how input is read, and the reading of files and standard input into documents."""

import io
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate, repeat
from pathlib import Path
from typing import TYPE_CHECKING

import click

from nvcore.errors import InputError
from nvcore.formats.columns import Row, Table
from nvcore.formats.documents import Tokenize
from nvcore.formats.emitting import EMITTED_FIELDS, column_suffixes
from nvcore.formats.fields import check_path
from nvcore.formats.limits import check_token_count
from nvcore.formats.lines import Lines, open_input, read_lines, source_name
from nvcore.formats.shapes import JSON_SHAPES, SHAPES
from streams.cli.options import REPEATED, combined, setting

if TYPE_CHECKING:
    from nvcore.formats.parquet import ParquetTable

INPUT_FILE = click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)

_BATCH_CHARACTERS = 256 * 1024
_LEAST_ROW_CHARACTERS = 16  # so that a batch of empty cells ends too


def _distinct(_context: click.Context, _option: click.Parameter, names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(names))


def _valid_paths(context: click.Context, option: click.Parameter, paths: tuple[str, ...]) -> tuple[str, ...]:
    try:
        return _distinct(context, option, tuple(map(check_path, paths)))
    except InputError as error:
        raise click.BadParameter(str(error)) from None


def _known_encoding(_context: click.Context, _option: click.Parameter, name: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), name)
    except LookupError:
        raise click.BadParameter(f"{name!r} is not a text encoding; try utf-8, cp932, euc-jp or utf-16") from None
    return name


def _emitted(_context: click.Context, _option: click.Parameter, names: tuple[str, ...]) -> tuple[str, ...]:
    emit = tuple(dict.fromkeys(filter(None, map(str.strip, ",".join(names).split(",")))))
    if unknown := [name for name in emit if name not in EMITTED_FIELDS]:
        raise click.BadParameter(f"{unknown[0]!r} cannot be emitted; name one or more of {', '.join(EMITTED_FIELDS)}")
    return emit


column_option = setting(
    "--column",
    "columns",
    type=REPEATED,
    multiple=True,
    metavar="NAME",
    callback=_distinct,
    help="Read a CSV or TSV table, and write it with a last column NAME_normalized. Repeatable.",
)
fields_option = setting(
    "--field",
    "fields",
    type=REPEATED,
    multiple=True,
    metavar="PATH",
    callback=_valid_paths,
    help="Where a document holds its text or tokens, such as payload.after.body. Repeatable.",
)
emit_option = setting(
    "--emit",
    type=REPEATED,
    multiple=True,
    metavar="text,terms,edits,words",
    callback=_emitted,
    help="Add `normalized_text`, its `terms`, the `edits` that lead to it, or the `words` with their keys.",
)
encoding_option = setting(
    "--encoding", default="utf-8", callback=_known_encoding, help="The input's encoding; cp932 reads Shift_JIS."
)
format_option = setting(
    "--format",
    "shape",
    type=click.Choice(list(SHAPES), case_sensitive=False),
    help="The input's shape. Without it, jsonl for a .jsonl file or with --field, and otherwise text.",
)
input_options = combined(format_option, fields_option, encoding_option)


class Refusals:
    """Reports each piece of bad input on standard error, so that the rest can still be processed."""

    def __init__(self) -> None:
        self.count = 0

    def __call__(self, message: str) -> None:
        self.count += 1
        click.echo(message, err=True)

    def finish(self) -> None:
        """End the command with status 1 if anything was refused."""
        if self.count:
            raise click.ClickException(f"{self.count:,} {'record was' if self.count == 1 else 'records were'} refused")


def read_records(
    paths: Sequence[Path], shape: str | None, encoding: str, refusals: Refusals, fields: Sequence[str] = ()
) -> Iterator[list[tuple[str, int, str]]]:
    """Batches of (file, line number, one line of JSON), as soon as they arrive. No paths means standard input."""
    for name, batch in read_batches(paths, shape, encoding, refusals, fields):
        yield list(zip(repeat(name), batch.numbers, batch.texts))


def read_batches(
    paths: Sequence[Path], shape: str | None, encoding: str, refusals: Refusals, fields: Sequence[str] = ()
) -> Iterator[tuple[str, Lines]]:
    """The same, with the file named once for each batch."""
    for name, batch in _json_batches(paths, shape, encoding, fields):
        for number, error in batch.errors:
            refusals(f"{name}:{number}: {error}")
        if batch.texts:
            yield name, batch


def _json_batches(
    paths: Sequence[Path], shape: str | None, encoding: str, fields: Sequence[str]
) -> Iterator[tuple[str, Lines]]:
    if fields and shape and shape not in JSON_SHAPES:
        raise click.UsageError(f"--field looks inside JSON, which --format {shape} is not")
    for path in paths or [Path("-")]:
        name = source_name(path)
        with open_input(path) as stream:
            batches: Iterable[Lines] = read_lines(stream, encoding)
            chosen = shape or ("jsonl" if fields or path.suffix.lower() == ".jsonl" else "text")
            if shape is None:
                batches = _with_format_hint(batches, name, chosen)
            batches = SHAPES[chosen](batches)
            yield from zip(repeat(name), _evenly(batches) if stream.seekable() else batches)


@contextmanager
def open_table(path: Path, encoding: str, columns: Sequence[str], emit: Sequence[str] = ()) -> Iterator[Table]:
    with open_input(path) as stream:
        is_tsv = path.suffix.lower() in (".tsv", ".tab", ".txt")
        try:
            table = Table(stream, encoding, columns, is_tsv, column_suffixes(emit))
        except InputError as error:
            raise InputError(f"{source_name(path)}: {error}") from None
        yield table


def read_rows(
    table: "Table | ParquetTable", path: Path, refusals: Refusals, tokenize: Tokenize
) -> Iterator[tuple[list[Row], list[list[str]]]]:
    """Batches of the rows that could be read, with the tokens of each of their texts."""

    def refuse(number: int, error: InputError) -> None:
        refusals(f"{source_name(path)}:{number}: {error}")

    rows: list[Row] = []
    documents: list[list[str]] = []
    size = 0
    for row in table.rows(refuse):
        try:
            tokenized = [tokenize(text)[0] for text in row.texts]
            check_token_count(sum(map(len, tokenized)))
        except InputError as error:
            refuse(row.line, error)
            continue
        rows.append(row)
        documents += tokenized
        size += sum(map(len, row.texts)) + _LEAST_ROW_CHARACTERS
        if size >= _BATCH_CHARACTERS:
            yield rows, documents
            rows, documents, size = [], [], 0
    if rows:
        yield rows, documents


def read_text(paths: Sequence[Path], encoding: str, refusals: Refusals) -> Iterator[tuple[int, str]]:
    """The numbered lines of plain text."""
    for path in paths or [Path("-")]:
        with open_input(path) as stream:
            for batch in read_lines(stream, encoding):
                for number, line in batch:
                    if isinstance(line, str):
                        yield number, line
                    else:
                        refusals(f"{source_name(path)}:{number}: {line}")


def _evenly(batches: Iterable[Lines]) -> Iterator[Lines]:
    """Cut a file's batches by content. They decide the lexicon's versions, which must not depend on line ends."""
    numbers: list[int] = []
    texts: list[str] = []
    size = 0
    for lines in batches:
        yield Lines((), [], lines.errors)
        ends, start = list(accumulate(map(len, lines.texts), initial=0)), 0
        while (end := bisect_left(ends, ends[start] + _BATCH_CHARACTERS - size, start)) < len(ends):
            yield Lines([*numbers, *lines.numbers[start:end]], texts + lines.texts[start:end])
            numbers, texts, size, start = [], [], 0, end
        numbers += lines.numbers[start:]
        texts += lines.texts[start:]
        size += ends[-1] - ends[start]
    yield Lines(numbers, texts)


def _with_format_hint(batches: Iterable[Lines], name: str, assumed: str) -> Iterator[Lines]:
    """Say so if the input looks unlike the shape that was assumed for it."""
    for batch in batches:
        if 1 in batch.numbers[:1] and (likely := _likely_shape(batch.texts[0], batch.texts)) not in (None, assumed):
            click.echo(f"{name} is read as {assumed}; if it is not, pass --format {likely}", err=True)
        yield batch


def _likely_shape(first: str, lines: list[str]) -> str | None:
    if first.startswith('{"') and first.rstrip().endswith("}"):
        return "jsonl"
    if first.strip() in ("{", "[") or first.startswith('[{"'):
        return "json"
    if first.startswith(("# sent_id", "# newdoc", "# text =")) or (first.startswith("1\t") and first.count("\t") == 9):
        return "conllu"
    return "mecab" if "\t" in first and "EOS" in lines else None
