"""`nvstream normalize`: the worker's engine over files, with no broker."""

import contextlib
import gc
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, TypeVar

import click
import msgspec

from nvcore.formats.documents import DocumentDecoder, encode_documents
from nvcore.formats.emitting import Emitter
from nvcore.lexicon.records import Event
from nvcore.normalized import Normalized
from nvcore.settings import Settings
from streams.cli.inputs import (
    INPUT_FILE,
    Refusals,
    column_option,
    emit_option,
    input_options,
    open_table,
    read_documents,
    read_rows,
)
from streams.cli.options import engine_options, setting

if TYPE_CHECKING:
    from nvcore.session import Session

T = TypeVar("T")


@click.command()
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
    from nvcore.session import open_session

    if variants and variants.exists() and any(file.exists() and variants.samefile(file) for file in files):
        raise click.UsageError(f"--variants would overwrite the input file {variants}")
    if frozen and two_pass:
        raise click.UsageError("--two-pass learns and --frozen does not; pass one of them")
    if columns and (shape or fields or set(emit) - {"words"} or len(files) > 1):
        raise click.UsageError(
            "--column reads one table and writes it again, with no --format or --field, and no --emit but words"
        )
    refusals = Refusals()
    gc.set_threshold(50_000)  # by default the collector walks each batch many times, and finds no cycle
    with contextlib.ExitStack() as stack:
        events: BinaryIO | None = None

        def announce(found: list[Event]) -> None:
            if events:
                events.write(msgspec.json.Encoder().encode_lines(found))
                events.flush()

        path = files[0] if files else Path("-")
        table = stack.enter_context(open_table(path, encoding, columns, emit)) if columns else None
        session = stack.enter_context(open_session(settings, state, frozen, announce))
        engine, emitter = session.engine, Emitter(session.engine, emit)
        if mismatch := engine.pin_mismatch():
            click.echo(mismatch, err=True)
        engine.warm_up()
        events = stack.enter_context(variants.open("wb")) if variants else None
        if table:
            _write(table.head.encode())
            for rows, tokens, results in _answered(
                session, read_rows(table, path, refusals, emitter.tokenize), two_pass
            ):
                cells = iter(emitter.cells(tokens, results))
                lines = (table.line(row, [cell for _ in row.texts for cell in next(cells)]) for row in rows)
                _write("".join(lines).encode())
        else:
            batches = read_documents(files, shape, encoding, refusals, DocumentDecoder(emitter.tokenize, fields, emit))
            tokenized = ((batch, [document.tokens for document in batch]) for batch in batches)
            for documents, _, results in _answered(session, tokenized, two_pass):
                _write(b"\n".join(encode_documents(documents, results, emitter)), b"\n")
        session.review()
    refusals.finish()


def _answered(
    session: "Session", batches: Iterable[tuple[T, Sequence[list[str]]]], two_pass: bool
) -> Iterator[tuple[T, Sequence[list[str]], list[Normalized]]]:
    """Each batch, with its lists of tokens and their answers."""
    if two_pass:
        batches = list(batches)
        session.learn_all([tokens for _, documents in batches for tokens in documents])
    return ((batch, documents, session.normalize(documents)) for batch, documents in batches)


def _write(*parts: bytes) -> None:
    sys.stdout.buffer.writelines(parts)
    sys.stdout.buffer.flush()
