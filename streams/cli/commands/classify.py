"""`nvstream classify`: judge the pairs of a table."""

import csv
import sys
from pathlib import Path

import click

from nvcore.settings import Settings
from streams.cli.inputs import INPUT_FILE, Refusals, encoding_option
from streams.cli.options import engine_options


@click.command(short_help="Say for each pair in a table whether it is one word.")
@click.argument("file", type=INPUT_FILE)
@encoding_option
@engine_options
def command(file: Path, encoding: str, settings: Settings) -> None:
    """Say for each pair of words in FILE whether they are variants.

    `label` is 1 if the two can be one word. `action` is what the stream would do: merge, suggest or keep.
    """
    from nvcore.formats.tables import read_pairs
    from nvcore.pairs.judge import Judge

    judge, refusals = Judge.of(settings), Refusals()
    table = csv.writer(sys.stdout, delimiter="\t", lineterminator="\n")
    table.writerow(["word_a", "word_b", "label", "score", "action"])
    for row in read_pairs(file, encoding, refusals):
        verdict = judge.verdict(row.word_a, row.word_b, row.similarity)
        action = "suggest" if settings.suggest_only and verdict.action == "merge" else verdict.action
        table.writerow([row.word_a, row.word_b, int(verdict.label), f"{verdict.score:.3f}", action])
    refusals.finish()
