"""`python -m benchmarks.spellings jamdict.db TEXT...`: do a word's spellings in this text share a key, and no other's?

JMdict says which spellings are one word. A spelling counts if the text has it twice as a token, and if it belongs to
one entry only. Each is paired with the commonest spelling of its entry, and each entry with the commonest other one
that has its reading.
"""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

import click

from benchmarks.alerts import methods
from nvcore.text.folding import fold
from nvcore.text.scripts import has_kanji, is_katakana, to_hiragana
from nvcore.text.sudachi import core_analyzer
from streams.cli.options import EXISTING_FILE

Pair = tuple[str, str]

_FEWEST_OCCURRENCES = 2


def pairs_in(database: Path, counts: Counter[str]) -> tuple[list[Pair], list[Pair]]:
    """The spellings of one word, and the homophones."""
    with closing(sqlite3.connect(database)) as jmdict:
        kanji, kana = (
            jmdict.execute(f"SELECT idseq, text FROM {name} ORDER BY ID").fetchall() for name in ("Kanji", "Kana")
        )
    entries = defaultdict(set)
    for entry, spelling in kanji + kana:
        entries[spelling].add(entry)
    words = defaultdict(list)
    for spelling, count in counts.most_common():
        # Hiragana that JMdict lists once are often an inflected form or a piece of another word.
        if (
            count >= _FEWEST_OCCURRENCES
            and len(entries[spelling]) == 1
            and (has_kanji(spelling) or is_katakana(spelling))
        ):
            words[min(entries[spelling])].append(spelling)
    readings, sounds = dict(reversed(kana)), defaultdict(list)
    for entry, (commonest, *_) in words.items():
        sounds[to_hiragana(readings[entry])].append(commonest)
    return _with_the_first(words.values()), _with_the_first(sounds.values())


def _with_the_first(groups: Iterable[list[str]]) -> list[Pair]:
    return [(first, other) for first, *others in groups for other in others]


@click.command(help=__doc__)
@click.argument("database", type=EXISTING_FILE)
@click.argument("texts", nargs=-1, required=True, type=EXISTING_FILE)
@click.option(
    "--without", multiple=True, type=EXISTING_FILE, help="A table whose first two columns are pairs to leave out."
)
def main(database: Path, texts: tuple[Path, ...], without: tuple[Path, ...]) -> None:
    lines = (fold(line) for path in texts for line in path.read_text("utf-8").split("\n"))
    counts = Counter(token for line in lines for token in core_analyzer().split(line))
    seen = {frozenset(row.split("\t")[:2]) for path in without for row in path.read_text("utf-8").splitlines()}
    variants, others = ([pair for pair in pairs if frozenset(pair) not in seen] for pairs in pairs_in(database, counts))
    if not (variants and others):
        raise click.ClickException("the text has too few words")
    click.echo(
        f"| One key by | {len(variants):,} pairs of spellings | {len(others):,} pairs of homophones |\n|---|---|---|"
    )
    for name, method in methods().items():
        shares = (sum(len(set(method(pair))) == 1 for pair in pairs) / len(pairs) for pairs in (variants, others))
        click.echo(f"| {name} | {' | '.join(f'{share:.1%}' for share in shares)} |")


if __name__ == "__main__":
    main()
