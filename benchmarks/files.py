"""`nvstream normalize`: its speed beside Sudachi's, its memory on more input, and its start."""

import shutil
import subprocess
import sys

from benchmarks.measuring import NVSTREAM, Call, environment, note, peer, run, run_in_turns
from benchmarks.results import Result, Target
from benchmarks.workload import Workload

_HEAVY_MODULES = ("faust", "sklearn")


def normalize(work: Workload) -> Result:
    corpus, state = work.corpus, work.folder / "state"
    run([NVSTREAM, "normalize", work.one_line])
    note("learning the vocabulary")
    for _ in range(2):  # a canonical form that changes late gives earlier documents a few new phrases
        run([NVSTREAM, "normalize", "--state", state, corpus.documents])
    calls: dict[str, Call] = {
        "SudachiPy": peer("sudachi", corpus.text),
        "normalize, vocabulary learned": [NVSTREAM, "normalize", "--state", state, corpus.documents],
        "normalize, from an empty state": [NVSTREAM, "normalize", corpus.documents],
        "A bare dictionary look-up": peer("dictionary", corpus.documents),
    }
    costs = run_in_turns(calls, work.repeats)
    sudachi, learned, empty, _ = (cost.cpu_seconds for cost in costs.values())
    return Result(
        "Normalizing files",
        f"{corpus.lines:,} documents, {corpus.tokens:,} tokens. Each figure includes the program's start.",
        ["Program", "CPU s", "Tokens a CPU second", "Beside Sudachi", "Peak MB"],
        [
            [name, cost.cpu_seconds, corpus.tokens / cost.cpu_seconds, sudachi / cost.cpu_seconds, cost.peak_megabytes]
            for name, cost in costs.items()
        ],
        [
            Target("Vocabulary learned, times Sudachi's rate", sudachi / learned, at_least=3),
            Target("From an empty state, times Sudachi's rate", sudachi / empty, at_least=0.5),
        ],
    )


def streaming(work: Workload) -> Result:
    once, tenfold = work.corpus.documents, work.folder / "tenfold.jsonl"
    with tenfold.open("wb") as copies:
        for _ in range(10):
            with once.open("rb") as documents:
                shutil.copyfileobj(documents, copies)
    run([NVSTREAM, "normalize", work.one_line])
    costs = run_in_turns(
        {"Once": [NVSTREAM, "normalize", once], "Ten times": [NVSTREAM, "normalize", tenfold]}, work.repeats
    )
    tenfold.unlink()
    growth = costs["Ten times"].peak_megabytes / costs["Once"].peak_megabytes
    return Result(
        "Memory on more input",
        f"`normalize` from an empty state on {work.corpus.lines:,} documents, and on the same ten times over.",
        ["Input", "CPU s", "Peak MB"],
        [[name, cost.cpu_seconds, cost.peak_megabytes] for name, cost in costs.items()],
        [Target("Peak memory on ten times the input, times that on once", growth, at_most=1.05)],
    )


def startup(work: Workload) -> Result:
    calls: dict[str, Call] = {
        "normalize, one line": [NVSTREAM, "normalize", work.one_line],
        "--help": [NVSTREAM, "--help"],
    }
    costs = run_in_turns(calls, work.repeats)
    traced = subprocess.run(
        [sys.executable, "-X", "importtime", NVSTREAM, "--help"], capture_output=True, check=True, env=environment()
    )
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in traced.stderr.decode().splitlines()}
    return Result(
        "Starting",
        "With the caches built.",
        ["Command", "CPU s", "Wall s", "Peak MB"],
        [[name, cost.cpu_seconds, cost.wall_seconds, cost.peak_megabytes] for name, cost in costs.items()],
        [
            Target("One line, CPU seconds", costs["normalize, one line"].cpu_seconds, at_most=2),
            Target(
                "Of Faust and scikit-learn, imported by `--help`", len(imported.intersection(_HEAVY_MODULES)), at_most=0
            ),
        ],
    )
