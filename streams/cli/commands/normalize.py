"""`nvstream normalize`: the worker's engine over files, with no broker."""

import contextlib
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import tee
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import click
import msgspec

from nvcore.errors import InputError
from nvcore.formats.columns import Row, Table
from nvcore.formats.emitting import column_suffixes
from nvcore.formats.limits import check_length
from nvcore.lexicon.records import Event
from nvcore.settings import Settings
from streams.cli.inputs import (
    INPUT_FILE,
    Refusals,
    column_option,
    emit_option,
    input_options,
    open_table,
    read_batches,
    read_rows,
)
from streams.cli.options import engine_options, setting

if TYPE_CHECKING:
    from nvcore.formats.batches import Decoded
    from nvcore.formats.parquet import ParquetTable
    from nvcore.session import Session
    from streams.cli.answering import Answerer, Records

_SHORT_CELL = 1000  # characters, so far under the limit on tokens that another process may tokenize it


@click.command(short_help="Normalize files, standard input or the columns of a table.")
@click.argument("files", nargs=-1, type=INPUT_FILE)
@setting(
    "--state",
    type=click.Path(file_okay=False, path_type=Path),
    help="Keep what is learned in this folder, and start from what it holds.",
)
@setting(
    "--variants",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write this run's discoveries to this file, as JSON Lines.",
)
@setting("--frozen", is_flag=True, help="Answer from --state, learning and writing nothing.")
@setting("--two-pass", is_flag=True, help="Learn from all the files, then answer at one version, whatever their order.")
@setting("--jobs", default=1, type=click.IntRange(1, 256), help="Processes that answer, with --frozen or --two-pass.")
@column_option
@emit_option
@input_options
@engine_options
def command(
    files: tuple[Path, ...],
    state: Path | None,
    variants: Path | None,
    frozen: bool,
    two_pass: bool,
    jobs: int,
    columns: tuple[str, ...],
    emit: tuple[str, ...],
    shape: str | None,
    fields: tuple[str, ...],
    encoding: str,
    settings: Settings,
) -> None:
    """Normalize FILES, or standard input, to JSON Lines; or the columns of a table.

    \b
      echo 'ｻｰﾊﾞの申込' | nvstream normalize
      nvstream normalize --state lexicon --variants found.jsonl documents.jsonl
      nvstream normalize --column 品名 --encoding cp932 orders.csv > clean.csv
    """
    from nvcore.parallel import collect_seldom
    from nvcore.session import open_session
    from streams.cli.answering import Answerer

    if variants and variants.exists() and any(file.exists() and variants.samefile(file) for file in files):
        raise click.UsageError(f"--variants would overwrite the input file {variants}")
    if frozen and two_pass:
        raise click.UsageError("--two-pass learns and --frozen does not; pass one of them")
    if jobs > 1 and not (frozen or two_pass):
        raise click.UsageError("--jobs needs --frozen or --two-pass, since one process learns")
    if not columns and (parquet := next(filter(_is_parquet, files), None)):
        raise click.UsageError(f"{parquet} is a Parquet file; name a column of it with --column")
    if columns and (shape or fields or set(emit) - {"words"} or len(files) > 1):
        raise click.UsageError(
            "--column reads one table and writes it again, with no --format or --field, and no --emit but words"
        )
    refusals = Refusals()
    collect_seldom()
    with contextlib.ExitStack() as stack:
        events: BinaryIO | None = None

        def announce(found: list[Event]) -> None:
            if events:
                events.write(msgspec.json.Encoder().encode_lines(found))
                events.flush()

        path = files[0] if files else Path("-")
        table = stack.enter_context(_open_table(path, encoding, columns, emit)) if columns else None
        session = stack.enter_context(open_session(settings, state, frozen, announce))
        engine, answerer = session.engine, Answerer(session, fields, emit)
        if mismatch := engine.pin_mismatch():
            click.echo(mismatch, err=True)
        engine.warm_up()
        events = stack.enter_context(variants.open("wb")) if variants else None
        learner = session if two_pass else None
        if table:
            output = _table(table, path, answerer, refusals, learner, jobs)
        else:
            output = _documents(
                read_batches(files, shape, encoding, refusals, fields), answerer, refusals, learner, jobs
            )
        for piece in output:
            sys.stdout.buffer.write(piece)
            sys.stdout.buffer.flush()
        session.review()
    refusals.finish()


def _documents(
    batches: Iterable["Records"], answerer: "Answerer", refusals: Refusals, learner: "Session | None", jobs: int
) -> Iterator[bytes]:
    """`learner` first learns from all of them."""
    decoded: Iterable[tuple[Decoded, list[str]]] = map(answerer.decode, batches)
    if learner:
        batches = list(batches)
        decoded = list(map(answerer.decode, batches))
        learner.learn_all([tokens for batch, _ in decoded for tokens in batch.tokens])
    answered: Iterable[tuple[bytes, list[str]]] = ((answerer.encode(each), refused) for each, refused in decoded)
    if jobs > 1:
        answered = answerer.in_processes(type(answerer).lines, batches, jobs)
    for lines, refused in answered:
        for message in refused:
            refusals(message)
        yield lines


def _table(
    table: "Table | ParquetTable",
    path: Path,
    answerer: "Answerer",
    refusals: Refusals,
    learner: "Session | None",
    jobs: int,
) -> Iterator[bytes]:
    def tokenize(text: str) -> tuple[list[str], list[tuple[int, int]]]:
        check_length(text, answerer.emitter.names)
        is_put_off = jobs > 1 and not learner and len(text) <= _SHORT_CELL
        return ([text], []) if is_put_off else answerer.emitter.tokenize(text)

    yield _bytes(table.head)
    read: Iterable[tuple[list[Row], list[list[str]]]] = read_rows(table, path, refusals, tokenize)
    if learner:
        read = list(read)
        learner.learn_all([tokens for _, documents in read for tokens in documents])
    batches, tasks = tee(read)
    answered: Iterable[list[tuple[str, ...]]] = (answerer.cells(documents) for _, documents in tasks)
    if jobs > 1:
        texts = ([text for row in rows for text in row.texts] for rows, _ in tasks)
        answered = answerer.in_processes(type(answerer).cells_of_texts, texts, jobs)
    for cells, (rows, _) in zip(map(iter, answered), batches, strict=True):
        yield b"".join(_bytes(table.line(row, [cell for _ in row.texts for cell in next(cells)])) for row in rows)
    if not isinstance(table, Table):
        yield table.tail()


@contextlib.contextmanager
def _open_table(
    path: Path, encoding: str, columns: Sequence[str], emit: Sequence[str]
) -> Iterator["Table | ParquetTable"]:
    if not _is_parquet(path):
        with open_table(path, encoding, columns, emit) as table:
            yield table
        return
    if sys.stdout.isatty():
        raise click.UsageError("the output is a Parquet file; send it to one with > NAME.parquet")
    try:
        from nvcore.formats.parquet import ParquetTable
    except ImportError:
        raise click.ClickException("Parquet needs pyarrow; install nvstream with its extra `parquet`") from None
    with path.open("rb") as stream:
        try:
            yield ParquetTable(stream, columns, column_suffixes(emit))
        except InputError as error:
            raise InputError(f"{path}: {error}") from None


def _is_parquet(path: Path) -> bool:
    """Reading the first bytes of a pipe would take them away."""
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return path.suffix.lower() == ".parquet" or stream.read(5) == b"PAR1\x15"


def _bytes(piece: str | bytes) -> bytes:
    return piece.encode() if isinstance(piece, str) else piece
