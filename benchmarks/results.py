"""What a benchmark found, printed as Markdown."""

import os
import platform
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import psutil


@dataclass(frozen=True)
class Target:
    name: str
    measured: float
    at_least: float | None = None
    at_most: float | None = None

    @property
    def met(self) -> bool:
        too_low = self.at_least is not None and self.measured < self.at_least
        too_high = self.at_most is not None and self.measured > self.at_most
        return not (too_low or too_high)

    def row(self) -> list[str | float]:
        bounds = [
            f"{sign} {bound:,g}" for sign, bound in (("≥", self.at_least), ("≤", self.at_most)) if bound is not None
        ]
        return [self.name, self.measured, " and ".join(bounds), "met" if self.met else "missed"]


@dataclass(frozen=True)
class Result:
    title: str
    workload: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str | float]]
    targets: Sequence[Target]

    def markdown(self) -> str:
        figures = table(self.columns, self.rows)
        targets = table(["Target", "Measured", "Wanted", ""], [target.row() for target in self.targets])
        return "\n".join([f"## {self.title}", "", self.workload, "", *figures, "", *targets, ""])


def describe_machine() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    processor = next((line.partition(": ")[2] for line in lines if line.startswith("model name")), platform.machine())
    return (
        f"nvstream {version('nvstream')}, Python {platform.python_version()}, {platform.system()}, "
        f"{os.cpu_count()} cores of {processor}, {psutil.virtual_memory().total / 1e9:.0f} GB. "
        f"Load average at the start: {os.getloadavg()[0]:.1f}.\n"
    )


def table(columns: Sequence[str], rows: Sequence[Sequence[str | float]]) -> Iterator[str]:
    for row in (columns, ["---"] * len(columns), *rows):
        yield "| " + " | ".join(map(_cell, row)) + " |"


def _cell(value: str | float) -> str:
    if isinstance(value, str):
        return value
    return f"{value:,.0f}" if abs(value) >= 100 or isinstance(value, int) else f"{value:#.3g}"
