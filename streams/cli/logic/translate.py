"""`nvstream logic translate`."""

from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import click

from nvcore.errors import InputError
from nvcore.formats.lines import open_input, read_lines, source_name
from streams.cli.inputs import INPUT_FILE, Refusals, encoding_option
from streams.cli.logic.flags import MODEL, counted
from streams.cli.options import EXISTING_FILE, combined, setting

if TYPE_CHECKING:
    from nvcore.logic.calculus.terms import Term

Converter = Callable[["Term", int], str]  # a form and its number

conversion_options = combined(
    setting(
        "--to",
        "language",
        type=click.Choice(["lambda", "fol", "temporal", "deontic", "realm", "asp"], case_sensitive=False),
        default="lambda",
        help="The form as learned, first-order logic, temporal obligations, action laws, REALM or answer-set rules.",
    ),
    setting("--realm-names", type=EXISTING_FILE, help="For --to realm: each verb's predicate and constant's path."),
)


def converter(language: str, realm_names: Path | None, encoding: str = "utf-8") -> Converter:
    from nvcore.logic import conversions
    from nvcore.logic.calculus.notation import show

    if realm_names and language != "realm":
        raise click.UsageError("--realm-names goes with --to realm")
    names = conversions.read_realm_names(realm_names, encoding) if realm_names else {}
    converters: dict[str, Converter] = {
        "lambda": lambda form, _: show(form),
        "fol": lambda form, _: conversions.to_first_order(form),
        "temporal": lambda form, _: conversions.to_temporal(form),
        "deontic": lambda form, _: conversions.to_action_law(form),
        "realm": lambda form, _: conversions.to_realm(form, names),
        "asp": conversions.to_asp,
    }
    return converters[language]


@click.command("translate")
@click.argument("model", type=MODEL)
@click.argument("file", type=INPUT_FILE, default="-")
@conversion_options
@setting("--frames", is_flag=True, help="Print a line of JSON for each sentence, with the parts of each norm.")
@setting(
    "--table", is_flag=True, help="Read a whole contract, and print who must do what, when, and on which condition."
)
@setting("--derivation", is_flag=True, help="Draw each derivation on standard error.")
@encoding_option
def command(
    model: str,
    file: Path,
    language: str,
    realm_names: Path | None,
    frames: bool,
    table: bool,
    derivation: bool,
    encoding: str,
) -> None:
    """Translate sentences into forms, frames or a table.

    FILE, or standard input, holds raw or tokenized text; of a .tsv file the first column is read.
    MODEL is a learned model or a starter grammar: contracts-en or contracts-ja. Each line gives a line with its form.
    Where it abstains the line is empty, and standard error says why.
    """
    from nvcore.logic.storage import load_model
    from nvcore.logic.translation import Translator
    from streams.cli.logic.printing import Printer

    if frames and table:
        raise click.UsageError("choose either --frames or --table")
    convert = converter(language, realm_names, encoding)
    printer = Printer(Translator(load_model(model)), convert, source_name(file), draws=derivation)
    refusals = Refusals()
    write = printer.table if table else printer.frames if frames else printer.forms
    for line in write(_lines(file, encoding, refusals)):
        click.echo(line)
    if printer.translated < printer.sentences:
        click.echo(f"Translated {printer.translated:,} of {counted(printer.sentences, 'sentence')}", err=True)
    refusals.finish()


def _lines(file: Path, encoding: str, refusals: Refusals) -> Iterator[tuple[int, str]]:
    """A line that cannot be read is refused, and keeps its place as an empty one."""
    with open_input(file) as stream:
        for number, line in chain.from_iterable(read_lines(stream, encoding)):
            if isinstance(line, InputError):
                refusals(f"{source_name(file)}:{number}: {line}")
                yield number, ""
            else:
                yield number, line.split("\t")[0] if file.suffix.lower() == ".tsv" else line
