"""A worker with a large vocabulary: its memory, and its restart from a snapshot and from the log."""

import json
import time
from collections.abc import Iterator
from itertools import islice
from statistics import median

import click
import msgspec

from benchmarks.cluster import Pipeline, local_broker
from benchmarks.measuring import cpu_seconds, note, peak_megabytes, peer, run
from benchmarks.results import Result, Target
from benchmarks.workload import Workload

_TERMS = 1_000_000
_TERMS_A_DOCUMENT = 20
_STARTS = ("From the snapshot", "From the log")


def restart(work: Workload) -> Result:
    wanted = work.scaled(_TERMS)
    fresh = work.compounds(3 * wanted + 10_000)
    with local_broker(work.folder / "restart") as broker, Pipeline(broker, "nv") as pipeline:
        held, learning_peak = _teach(work, pipeline, fresh, wanted)
        runs: dict[str, list[list[float]]] = {start: [] for start in _STARTS}
        for turn in range(work.repeats):
            for start, snapshots in zip(_STARTS, ("snapshots", f"empty-{turn}"), strict=True):
                note(f"{start}, run {turn + 1} of {work.repeats}")
                restored = _restore(work, pipeline, from_snapshot=snapshots == "snapshots")
                runs[start].append([restored["cpu"], restored["wall"], *_start(pipeline, snapshots, fresh)])
    snapshot, log = ([median(figures) for figures in zip(*runs[start], strict=True)] for start in _STARTS)
    return Result(
        "A large vocabulary",
        f"A worker learned {held:,} generated compounds, with a peak of {learning_peak:,.0f} MB. The whole start "
        "runs from the launch to the output of a document with new terms.",
        ["Start", "Lexicon, CPU s", "Lexicon, wall s", "Whole start, CPU s", "Whole start, wall s", "Peak MB"],
        [[_STARTS[0], *snapshot], [_STARTS[1], *log]],
        [
            Target("Peak GB", max(learning_peak, snapshot[4], log[4]) / 1000, at_most=1),
            Target("Restoring the lexicon: the log's CPU, times the snapshot's", log[0] / snapshot[0], at_least=10),
            Target("The whole start: the log's CPU, times the snapshot's", log[2] / snapshot[2], at_least=10),
        ],
    )


def _teach(work: Workload, pipeline: Pipeline, fresh: Iterator[str], wanted: int) -> tuple[int, float]:
    """Numbers and the like are not learned, so send terms until the lexicon holds enough."""
    worker = pipeline.start(pipeline.broker.worker(pipeline.prefix))
    held = 0
    while held < wanted:
        note(f"teaching {wanted - held:,} terms")
        documents = _documents(fresh, wanted - held + wanted // 50)
        if not documents:
            raise click.ClickException(f"the input gives only {held:,} terms to learn; lower --scale")
        pipeline.pump(documents)
        held = int(_restore(work, pipeline, from_snapshot=False)["terms"])
    peak = peak_megabytes(worker.process)
    pipeline.stop()
    return held, peak


def _restore(work: Workload, pipeline: Pipeline, from_snapshot: bool) -> dict[str, float]:
    folder = pipeline.broker.folder / "snapshots" if from_snapshot else ""
    run(peer("restore", pipeline.broker.address, pipeline.prefix, folder), output := work.folder / "restore.json")
    figures: dict[str, float] = json.loads(output.read_text())
    return figures


def _start(pipeline: Pipeline, snapshots: str, fresh: Iterator[str]) -> list[float]:
    started = time.perf_counter()
    worker = pipeline.start(pipeline.broker.worker(pipeline.prefix, snapshots))
    pipeline.pump([msgspec.json.encode({"tokens": list(islice(fresh, _TERMS_A_DOCUMENT))})])
    figures = [cpu_seconds([worker.process]), time.perf_counter() - started, peak_megabytes(worker.process)]
    pipeline.stop()
    return figures


def _documents(terms: Iterator[str], count: int) -> list[bytes]:
    tokens = list(islice(terms, count))
    starts = range(0, len(tokens), _TERMS_A_DOCUMENT)
    return [msgspec.json.encode({"tokens": tokens[start : start + _TERMS_A_DOCUMENT]}) for start in starts]
