"""A report as Markdown for people, and as plain data for programs."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from nvcore.evaluation.experiments import Outcome, Report

SUMMARY_FORMAT = 1
SIGNIFICANT = 0.95


def as_markdown(report: Report) -> str:
    proposed = report.comparisons[0]
    methods = [
        [
            f"{outcome.method.name}: {outcome.method.description}",
            *(f"{figure:.3f}" for figure in asdict(outcome.measures).values()),
            *(["", ""] if outcome is proposed else _shares(outcome)),
        ]
        for outcome in report.comparisons
    ]
    ablations = [
        [
            outcome.method.name,
            f"{outcome.measures.f_measure:.3f}",
            f"{outcome.measures.f_measure - proposed.measures.f_measure:+z.3f}",
            *_shares(outcome),
        ]
        for outcome in report.ablations
    ]
    sizes = report.fold_sizes
    return "\n".join(
        [
            f"{len(report.labels):,} pairs, {report.labels.sum():,} of them variants, in {report.groups:,} groups "
            f"that share no word; {len(sizes)} folds of {min(sizes):,} to {max(sizes):,} pairs.",
            "",
            *_table(["Method", "Recall", "Precision", "F-measure", "Worse", "Better"], methods),
            "",
            *_table(["Left out", "F-measure", "Change", "Worse", "Better"], ablations),
            "",
            f"Worse, Better: the share of {report.resamples:,} paired bootstrap resamples with an F-measure below or",
            f"above the proposed method's. * marks a share over {SIGNIFICANT}, the paper's test of significance.",
        ]
    )


def as_data(report: Report) -> dict[str, Any]:
    def entry(outcome: Outcome) -> dict[str, Any]:
        contest = outcome.against_proposed
        return {**asdict(outcome.measures), "worse": contest.losses, "better": contest.wins}

    return {
        "format": SUMMARY_FORMAT,
        "pairs": len(report.labels),
        "variants": int(report.labels.sum()),
        "groups": report.groups,
        "fold_sizes": report.fold_sizes,
        "resamples": report.resamples,
        "methods": {outcome.method.name: entry(outcome) for outcome in report.comparisons},
        "left_out": {outcome.method.name: entry(outcome) for outcome in report.ablations},
    }


def _shares(outcome: Outcome) -> list[str]:
    contest = outcome.against_proposed
    return [f"{share:.4f}{'*' if share > SIGNIFICANT else ''}" for share in (contest.losses, contest.wins)]


def _table(columns: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(columns, *rows, strict=True)]
    for row in (columns, ["-" * width for width in widths], *rows):
        yield "| " + " | ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)) + " |"
