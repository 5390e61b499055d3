"""`nvstream mine`: the paper's pattern-based extraction of variant pairs."""

import csv
import sys
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import click

from nvcore.errors import InputError
from nvcore.formats.cells import as_text_cell
from nvcore.settings import Settings
from streams.cli.inputs import INPUT_FILE, Refusals, encoding_option, read_text
from streams.cli.options import EXISTING_FILE, engine_options, setting

if TYPE_CHECKING:
    from nvcore.mining.contexts import ContextVectors
    from nvcore.mining.miner import Candidate
    from nvcore.mining.patterns import Pattern
    from nvcore.mining.vocabulary import Vocabulary
    from nvcore.pairs.judge import Verdict

COLUMNS = ("word_a", "word_b", "score", "pattern", "action", "count_a", "count_b", "similarity")


@click.command(short_help="Find the variant pairs in a list of terms, or in text.")
@click.argument("files", nargs=-1, required=True, type=INPUT_FILE)
@setting("--corpus", is_flag=True, help="FILES are text: extract the terms, and compare their contexts too.")
@setting(
    "--pairs",
    type=EXISTING_FILE,
    help="Learn the patterns from this labelled table, in place of the built-in pairs.",
)
@setting("--min-score", default=0.9, type=click.FloatRange(0, 1), help="Print the pairs that score at least this.")
@setting("--jobs", type=click.IntRange(1, 256), show_default="all cores", help="Processes that judge pairs.")
@encoding_option
@engine_options
def command(
    files: tuple[Path, ...],
    corpus: bool,
    pairs: Path | None,
    min_score: float,
    jobs: int | None,
    encoding: str,
    settings: Settings,
) -> None:
    """Find the variant pairs among the terms in FILES, and print them as TSV.

    The first column of FILES is a term, and the second may be its count. `action` is what the stream would
    do with a pair: `suggest` marks one that is not safe to merge without reading it.

    \b
      nvstream mine terms.tsv > pairs.tsv
      nvstream mine --corpus articles.txt > pairs.tsv
    """
    from joblib import cpu_count

    from nvcore.mining.miner import judge_candidates
    from nvcore.mining.progress import stage
    from nvcore.mining.vocabulary import MAX_TERM_LENGTH
    from nvcore.pairs.judge import Judge
    from nvcore.parallel import collect_seldom

    Judge.of(settings)  # a bad model or dictionary fails now, not after the reading
    collect_seldom()
    jobs = jobs or cpu_count()
    refusals = Refusals()
    patterns = _patterns(pairs, encoding, refusals)
    if corpus:
        vocabulary, contexts = _read_corpus(files, encoding, refusals, settings, jobs)
    else:
        vocabulary, contexts = _read_terms(files, encoding, refusals), None
    if vocabulary.too_long:
        skipped = f"Skipped {vocabulary.too_long:,} terms of over {MAX_TERM_LENGTH} characters"
        click.echo(f"{skipped}; for running text, pass --corpus", err=True)

    table = csv.writer(sys.stdout, delimiter="\t", lineterminator="\n")
    table.writerow(COLUMNS)
    judged = printed = 0
    with stage("Judging", len(vocabulary.terms)) as report:
        for batch, verdicts in judge_candidates(vocabulary, patterns, settings, contexts, jobs):
            rows = [_row(*both) for both in zip(batch.candidates, verdicts, strict=True) if both[1].score >= min_score]
            table.writerows(rows)
            judged, printed = judged + len(verdicts), printed + len(rows)
            report(batch.rows_searched, f"{printed:,} pairs from {judged:,} candidates")
    sys.stdout.flush()
    click.echo(
        f"{len(vocabulary):,} terms, {len(patterns):,} patterns, {judged:,} candidates, {printed:,} pairs", err=True
    )
    refusals.finish()


def _patterns(table: Path | None, encoding: str, refusals: Refusals) -> set["Pattern"]:
    from nvcore.formats.tables import read_pairs
    from nvcore.mining.patterns import learn_patterns
    from nvcore.training.pairs import bundled_pairs

    rows = read_pairs(table, encoding, refusals, labelled=True) if table else bundled_pairs()
    patterns = learn_patterns((row.word_a, row.word_b) for row in rows if row.label)
    if not patterns:
        raise InputError(f"{table} has no pair of two spellings labelled 1, so it teaches no pattern")
    return patterns


def _read_terms(files: Sequence[Path], encoding: str, refusals: Refusals) -> "Vocabulary":
    from nvcore.formats.tables import read_terms
    from nvcore.mining.progress import counted, stage
    from nvcore.mining.vocabulary import Vocabulary

    with stage("Reading") as report:
        rows = chain.from_iterable(read_terms(file, encoding, refusals) for file in files)
        return Vocabulary(counted(rows, "terms", report))


def _read_corpus(
    files: Sequence[Path], encoding: str, refusals: Refusals, settings: Settings, jobs: int
) -> tuple["Vocabulary", "ContextVectors"]:
    from nvcore.mining.corpus import count_contexts
    from nvcore.mining.progress import counted, stage
    from nvcore.mining.vocabulary import Vocabulary

    with stage("Reading") as report:
        lines = (line for _, line in read_text(files, encoding, refusals))
        counts = count_contexts(counted(lines, "lines", report), settings.user_dictionary, jobs)
        return Vocabulary(counts.terms()), counts.vectors()


def _row(candidate: "Candidate", verdict: "Verdict") -> tuple[str | int, ...]:
    return (
        as_text_cell(candidate.word_a),
        as_text_cell(candidate.word_b),
        f"{verdict.score:.3f}",
        as_text_cell(str(candidate.pattern)),
        verdict.action,
        candidate.count_a or "",
        candidate.count_b or "",
        "" if candidate.similarity is None else f"{candidate.similarity:.4f}",
    )
