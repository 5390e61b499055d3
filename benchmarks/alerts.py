"""`python -m benchmarks.alerts TEXT...`: keyword alerts on nvstream's keys, beside Sudachi's normalized forms.

A line should raise a word's alert if it holds one of the spellings in alerts.tsv, outside the patterns listed there
as other words and outside longer katakana. Each spelling in turn is the keyword.
It hits a line that holds its keys in a row.
"""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import click
import sudachipy

from nvcore import Normalizer
from nvcore.text.scripts import is_katakana
from streams.cli.options import EXISTING_FILE

Method = Callable[[Sequence[str]], list[str]]  # each text as a string, in which a keyword's is looked for


class Alert(NamedTuple):
    spellings: list[str]
    not_the_word: str

    def lines_among(self, lines: Sequence[str]) -> set[int]:
        whole = (f"(?<![ァ-ー]){each}(?![ァ-ー])" if is_katakana(each) else each for each in self.spellings)
        word, others = re.compile("|".join(whole)), re.compile(self.not_the_word or "(?!)")
        return {at for at, line in enumerate(lines) if word.search(line) and word.search(others.sub(" ", line))}


class Score(NamedTuple):
    found: int
    missed: int
    others: int  # hits on other lines: wrong ones, or spellings that the table lacks


def read_alerts(path: Path) -> list[Alert]:
    rows = [line.split("\t") for line in path.read_text("utf-8").splitlines()[1:]]
    return [Alert(spellings.split(), others) for spellings, others in rows]


def methods() -> dict[str, Method]:
    def sudachi(mode: str) -> Method:
        tokenize = sudachipy.Dictionary().tokenizer(mode=mode).tokenize
        return lambda texts: [_in_a_row([each.normalized_form().lower() for each in tokenize(text)]) for text in texts]

    def nvstream(texts: Sequence[str]) -> list[str]:
        return [_in_a_row([word.key for word in result.words]) for result in frozen.normalize_many(texts)]

    frozen = Normalizer().freeze()
    return {
        "The text as written": list,
        "Sudachi, longest units": sudachi("C"),
        "Sudachi, shortest units": sudachi("A"),
        "nvstream's keys": nvstream,
    }


def score(method: Method, lines: Sequence[str], alerts: Sequence[tuple[Alert, set[int]]]) -> Score:
    documents, found, missed, others = method(lines), 0, 0, 0
    for alert, wanted in alerts:
        for keyword in method(alert.spellings):
            hits = {at for at, document in enumerate(documents) if keyword in document}
            found, missed, others = found + len(hits & wanted), missed + len(wanted - hits), others + len(hits - wanted)
    return Score(found, missed, others)


def _in_a_row(keys: list[str]) -> str:
    return "\0".join(["", *keys, ""])


@click.command(help=__doc__)
@click.argument("texts", nargs=-1, required=True, type=EXISTING_FILE)
@click.option("--words", type=EXISTING_FILE, default=Path(__file__).with_suffix(".tsv"), help="In place of alerts.tsv.")
def main(texts: tuple[Path, ...], words: Path) -> None:
    lines = [line[:8000] for path in texts for line in path.read_text("utf-8").split("\n") if line]
    alerts = [(alert, alert.lines_among(lines)) for alert in read_alerts(words)]
    if not any(wanted for _, wanted in alerts):
        raise click.ClickException("no line holds any of the keywords")
    click.echo("| Matched on | Alerts raised | Missed | Hits on other lines |\n|---|---|---|---|")
    for name, method in methods().items():
        found, missed, others = score(method, lines, alerts)
        click.echo(f"| {name} | {found / (found + missed):.1%} | {missed:,} | {others:,} |")


if __name__ == "__main__":
    main()
