"""`nvstream export`: the lexicon in the formats of other tools."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from nvcore.formats.exports import EXPORTS
from nvcore.settings import Settings
from streams.cli.kafka_options import store_options
from streams.cli.options import setting

if TYPE_CHECKING:
    from streams.kafka.cluster import Cluster

_EXAMPLES_SHOWN = 5


@click.command()
@click.argument("kind", type=click.Choice(list(EXPORTS), case_sensitive=False))
@setting(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, allow_dash=True),
    default="-",
    help="Write to this file, which is replaced only once the export is whole.",
)
@store_options
def command(kind: str, output: str, store: "Path | Cluster | None") -> None:
    """Write the variants found so far, or the curators' decisions.

    \b
      synonyms  Solr and Elasticsearch synonyms
      sudachi   the source of a Sudachi user dictionary, for `sudachipy ubuild`
      jsonl     a variant and its canonical form on each line
      csv       the same for Excel
      pairs     the merge and apart rules as labelled pairs, for `nvstream train`
    """
    from nvcore.engine import Engine
    from streams.cli.store import open_store

    left_out: list[str] = []
    with open_store(store) as opened:
        lexicon = opened.lexicon
    if lexicon.rules:
        lexicon.canonicals = Engine(Settings(), lexicon).rewrites()
    content = "".join(EXPORTS[kind](lexicon, left_out.append)).encode()
    is_replaceable = not Path(output).exists() or Path(output).is_file()  # not a pipe or a device
    with click.open_file(output, "wb", atomic=is_replaceable) as file:
        file.write(content)
    if left_out:
        examples = ", ".join(map(repr, left_out[:_EXAMPLES_SHOWN]))
        click.echo(f"Variants left out, which this format cannot hold safely: {len(left_out):,} ({examples})", err=True)
