"""`nvstream normalize`: the worker's engine over files, with no broker."""

import contextlib
import gc
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

import click
import msgspec

from nvcore.formats.documents import Document, DocumentDecoder, add_emitted, encode_document
from nvcore.lexicon.records import Event
from nvcore.settings import Settings
from streams.cli.inputs import INPUT_FILE, Refusals, emit_option, input_options, read_documents
from streams.cli.options import engine_options, setting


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
@emit_option
@input_options
@engine_options
def command(
    files: tuple[Path, ...],
    state: Path | None,
    variants: Path | None,
    frozen: bool,
    two_pass: bool,
    emit: tuple[str, ...],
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
    from nvcore.session import open_session

    if variants and variants.exists() and any(file.exists() and variants.samefile(file) for file in files):
        raise click.UsageError(f"--variants would overwrite the input file {variants}")
    if frozen and two_pass:
        raise click.UsageError("--two-pass learns and --frozen does not; pass one of them")
    refusals = Refusals()
    gc.set_threshold(50_000)  # by default the collector walks each batch many times, and finds no cycle
    with contextlib.ExitStack() as stack:
        events: BinaryIO | None = None

        def announce(found: list[Event]) -> None:
            if events:
                events.write(msgspec.json.Encoder().encode_lines(found))
                events.flush()

        session = stack.enter_context(open_session(settings, state, frozen, announce))
        engine = session.engine
        if mismatch := engine.pin_mismatch():
            click.echo(mismatch, err=True)
        events = stack.enter_context(variants.open("wb")) if variants else None
        decoder = DocumentDecoder(engine.tokenize, field, emit)
        batches: Iterable[list[Document]] = read_documents(files, shape, encoding, refusals, decoder)
        if two_pass:
            batches = list(batches)
            session.learn_all([document.tokens for documents in batches for document in documents])
        for documents in batches:
            results = session.normalize([document.tokens for document in documents])
            for document, result in zip(documents, results, strict=True) if emit else ():
                add_emitted(document, result, emit, engine.cut)
            sys.stdout.buffer.writelines((b"\n".join(map(encode_document, documents, results)), b"\n"))
            sys.stdout.buffer.flush()
        session.review()
    refusals.finish()
