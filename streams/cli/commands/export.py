"""`nvstream export`: the lexicon in the formats of other tools."""

from pathlib import Path

import click

from nvcore.formats.exports import EXPORTS, labelled_pairs
from nvcore.settings import Settings
from streams.cli.kafka_options import Location, store_options
from streams.cli.options import engine_options, setting

_EXAMPLES_SHOWN = 5


@click.command(short_help="Write the variants in the format of another tool.")
@click.argument("kind", type=click.Choice([*EXPORTS, "pairs", "state"], case_sensitive=False))
@setting(
    "--output",
    "-o",
    type=click.Path(allow_dash=True),
    default="-",
    help="Write to this file, which is replaced only once the export is whole; for `state`, to this folder.",
)
@setting("--all", "with_unseen", is_flag=True, help="Add the built-in spellings of each word seen, for queries.")
@store_options
@engine_options
def command(kind: str, output: str, with_unseen: bool, store: Location, settings: Settings) -> None:
    """Write the variants found so far, your rules as labelled pairs, or the whole lexicon.

    \b
      synonyms  Solr and Elasticsearch synonyms
      sudachi   the source of a Sudachi user dictionary, for `sudachipy ubuild`
      jsonl     a variant and its canonical form on each line
      csv       the same for Excel
      pairs     the merge and apart rules as labelled pairs, for `nvstream train`
      state     the lexicon as a folder, for `--state` and `Normalizer.load`
    """
    from nvcore.formats.rewrites import exportable_rewrites
    from nvcore.lexicon.folder import copy_to_folder
    from nvcore.session import reading_engine
    from streams.cli.store import open_store

    if kind == "state" and (output == "-" or Path(output).is_file()):
        raise click.UsageError("the state is a folder; name one with --output")
    if kind != "state" and Path(output).is_dir():
        raise click.UsageError(f"--output {output} is a folder; name a file")
    with open_store(store) as opened:
        lexicon = opened.lexicon
    if kind == "state":
        copy_to_folder(Path(output), lexicon)
        click.echo(f"Saved version {lexicon.version:,} of the lexicon in {output}", err=True)
        return
    left_out: list[str] = []
    if kind == "pairs":
        lines = labelled_pairs(lexicon)
    else:
        lines = EXPORTS[kind](exportable_rewrites(reading_engine(settings, lexicon), with_unseen), left_out.append)
    content = "".join(lines).encode()
    is_replaceable = not Path(output).exists() or Path(output).is_file()  # not a pipe or a device
    with click.open_file(output, "wb", atomic=is_replaceable) as file:
        file.write(content)
    if left_out:
        examples = ", ".join(map(repr, left_out[:_EXAMPLES_SHOWN]))
        click.echo(f"Variants left out, which this format cannot hold safely: {len(left_out):,} ({examples})", err=True)
