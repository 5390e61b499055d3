"""`nvstream logic translate`."""

from collections.abc import Callable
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
@setting("--derivation", is_flag=True, help="Draw each derivation on standard error.")
@encoding_option
def command(model: str, file: Path, language: str, realm_names: Path | None, derivation: bool, encoding: str) -> None:
    """Translate sentences, one on each line.

    FILE, or standard input, holds raw or tokenized text; of a .tsv file the first column is read.
    MODEL is a learned model or a starter grammar: contracts-en or contracts-ja. Where it abstains the line is empty,
    and standard error says why.
    """
    from nvcore.logic.storage.models import load_model
    from nvcore.logic.translation.translator import Translator
    from streams.cli.logic.drawing import draw

    convert = converter(language, realm_names, encoding)
    translator = Translator(load_model(model))
    name, refusals = source_name(file), Refusals()
    sentences = translated = 0
    with open_input(file) as stream:
        for number, line in chain.from_iterable(read_lines(stream, encoding)):
            answer = ""
            if isinstance(line, InputError):
                refusals(f"{name}:{number}: {line}")
            elif line.strip():
                sentences += 1
                translation = translator.translate(line.split("\t")[0] if file.suffix.lower() == ".tsv" else line)
                if derivation and translation.form is not None:
                    click.echo("\n".join(draw(translation)), err=True)
                try:
                    if translation.form is None:
                        click.echo(f"{name}:{number}: not translated: {translation.reason}", err=True)
                    else:
                        answer = convert(translation.form, number)
                        translated += 1
                except InputError as error:
                    click.echo(f"{name}:{number}: not converted: {error}", err=True)
            click.echo(answer)
    if translated < sentences:
        click.echo(f"Translated {translated:,} of {counted(sentences, 'sentence')}", err=True)
    refusals.finish()
