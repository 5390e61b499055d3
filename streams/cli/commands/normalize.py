"""`nvstream normalize`: the worker's engine over files, with no broker."""

import contextlib
import gc
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import click
import msgspec

from nvcore.formats.documents import Document, DocumentDecoder, encode_document
from nvcore.lexicon.records import Record
from nvcore.settings import Settings
from streams.cli.inputs import INPUT_FILE, Refusals, input_options, read_documents
from streams.cli.options import engine_options, setting

if TYPE_CHECKING:
    from nvcore.engine import Engine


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
@input_options
@engine_options
def command(
    files: tuple[Path, ...],
    state: Path | None,
    variants: Path | None,
    shape: str | None,
    field: str | None,
    encoding: str,
    settings: Settings,
) -> None:
    """Normalize FILES, or standard input, to JSON Lines.

    \b
      echo 'ｻｰﾊﾞの申込' | nvstream normalize
      nvstream normalize --state lexicon --variants found.jsonl documents.jsonl
    """
    from nvcore.engine import Engine
    from nvcore.lexicon.folder import StateFolder

    if variants and variants.exists() and any(file.exists() and variants.samefile(file) for file in files):
        raise click.UsageError(f"--variants would overwrite the input file {variants}")
    refusals = Refusals()
    with contextlib.ExitStack() as stack:
        events: BinaryIO | None = None

        def announce(record: Record) -> None:
            if events:
                events.write(msgspec.json.Encoder().encode_lines(record.events))
                events.flush()

        def keep_in_memory(record: Record) -> None:
            engine.lexicon.apply(record)
            announce(record)

        folder = stack.enter_context(StateFolder(state, on_record=announce)) if state else None
        engine = Engine(settings, folder.lexicon if folder else None)
        if mismatch := engine.pin_mismatch():
            click.echo(mismatch, err=True)
        gc.set_threshold(50_000)  # by default the collector walks each batch many times, and finds no cycle
        events = stack.enter_context(variants.open("wb")) if variants else None
        for documents in read_documents(files, shape, encoding, refusals, DocumentDecoder(engine.tokenize, field)):
            if folder:
                folder.refresh()
            sys.stdout.buffer.writelines(_normalize(engine, documents, folder.commit if folder else keep_in_memory))
            sys.stdout.buffer.flush()
    refusals.finish()


def _normalize(engine: "Engine", documents: list[Document], commit: Callable[[Record], object]) -> Iterable[bytes]:
    batch = [document.tokens for document in documents]
    while isinstance(results := engine.process(batch), Record):
        commit(results)
    return b"\n".join(map(encode_document, documents, results)), b"\n"
