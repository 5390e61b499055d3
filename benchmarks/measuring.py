"""Runs a program and reports what it cost."""

import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import click
import psutil

ROOT = Path(__file__).parent.parent
NVSTREAM = str(Path(sys.executable).with_name("nvstream"))
MEGABYTE = 1e6

Call = Sequence[str | Path | int]

_SAMPLE_SECONDS = 0.25
# A process starts with the peak memory of its parent, so the parent must be a small one.
_LAUNCHER = """
import os, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[2], sys.argv[2:], os.environ), 0)
peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
with open(sys.argv[1], "w") as report:
    print(usage.ru_utime + usage.ru_stime, time.perf_counter() - started, peak, file=report)
sys.exit(status != 0)
"""


@dataclass(frozen=True)
class Cost:
    """Of a process and its children, from start to exit."""

    cpu_seconds: float
    wall_seconds: float
    peak_megabytes: float

    @classmethod
    def median(cls, costs: Sequence["Cost"]) -> Self:
        return cls(
            statistics.median(cost.cpu_seconds for cost in costs),
            statistics.median(cost.wall_seconds for cost in costs),
            statistics.median(cost.peak_megabytes for cost in costs),
        )


def peer(name: str, *arguments: str | Path | int) -> Call:
    return [sys.executable, "-m", f"benchmarks.peers.{name}", *arguments]


def environment() -> dict[str, str]:
    """Default settings whatever the caller has exported, and no idle BLAS threads on anyone's bill."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("NVSTREAM_")}
    return kept | {"OMP_NUM_THREADS": "1", "PYTHONPATH": str(ROOT)}


def run(call: Call, output: Path = Path(os.devnull)) -> Cost:
    """Run a program to its end. One that fails has no cost worth reporting, and stops the benchmark."""
    with tempfile.NamedTemporaryFile("r") as report, tempfile.TemporaryFile() as log, output.open("wb") as out:
        launcher = [sys.executable, "-S", "-c", _LAUNCHER, report.name, *map(str, call)]
        process = psutil.Popen(launcher, stdin=subprocess.DEVNULL, stdout=out, stderr=log, env=environment())
        together = 0
        while process.poll() is None:
            with suppress(psutil.Error):  # a process may end between the listing and the reading
                together = max(together, sum(child.memory_info().rss for child in process.children(recursive=True)))
            time.sleep(_SAMPLE_SECONDS)
        if process.returncode:
            log.seek(0)
            raise click.ClickException(
                f"{' '.join(map(str, call))} failed:\n{log.read()[-2000:].decode(errors='replace')}"
            )
        cpu, wall, largest = map(float, report.read().split())
    return Cost(cpu, wall, max(largest, together) / MEGABYTE)


def run_in_turns(calls: Mapping[str, Call], repeats: int) -> dict[str, Cost]:
    """The median cost of each program. They take turns, so that a busy spell of the machine falls on all."""
    costs: dict[str, list[Cost]] = {name: [] for name in calls}
    for turn in range(repeats):
        for name, call in calls.items():
            note(f"{name}, run {turn + 1} of {repeats}")
            costs[name].append(run(call))
    return {name: Cost.median(measured) for name, measured in costs.items()}


def cpu_seconds(processes: Iterable[psutil.Process]) -> float:
    """Used so far by running processes."""
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def peak_megabytes(process: psutil.Process) -> float:
    """Of a running process. Only Linux tells the peak; elsewhere this is what it holds now."""
    status = Path(f"/proc/{process.pid}/status")
    peak = re.search(r"VmHWM:\s*(\d+) kB", status.read_text()) if status.exists() else None
    return float(1024 * int(peak[1]) if peak else process.memory_info().rss) / MEGABYTE


def note(message: str) -> None:
    click.echo(f"{time.strftime('%X')} {message}", err=True)
