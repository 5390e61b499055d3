"""Work on a vocabulary: looking up neighbours, and mining."""

import json
import random
from statistics import median

from joblib import cpu_count

from benchmarks.measuring import NVSTREAM, Cost, note, peer, run
from benchmarks.results import Result, Target
from benchmarks.workload import Workload

_QUERIES = 50_000
_SCANNED_QUERIES = 1_000
_MINED_TERMS = (3_000_000, 30_000_000)
_LOOKUPS = {
    "batched": "nvstream, 1,000 words a call",
    "singly": "nvstream, one word a call",
    "symspell": "symspellpy",
    "scan": "RapidFuzz scan",
}


def lookup(work: Workload) -> Result:
    terms = work.write("terms.txt", work.terms)
    count = work.scaled(_QUERIES)
    queries = work.write("queries.txt", random.Random(0).choices(work.terms, k=count))
    output = work.folder / "lookup.json"
    runs: dict[str, list[dict[str, float]]] = {method: [] for method in ("nothing", *_LOOKUPS)}
    for turn in range(work.repeats):
        for method, measured in runs.items():
            note(f"{method}, run {turn + 1} of {work.repeats}")
            asked = work.scaled(_SCANNED_QUERIES) if method == "scan" else count
            cost = run(peer("lookup", method, terms, queries, asked), output)
            measured.append(json.loads(output.read_text()) | {"peak": cost.peak_megabytes})
    middle = {method: {key: median(one[key] for one in all_) for key in all_[0]} for method, all_ in runs.items()}
    memory = {method: max(0.0, figures["peak"] - middle["nothing"]["peak"]) for method, figures in middle.items()}
    return Result(
        "Neighbour look-up",
        f"{count:,} random terms of the {len(work.terms):,} indexed (the scan gets the first "
        f"{work.scaled(_SCANNED_QUERIES):,}). Memory is the peak above that of holding the list of terms.",
        ["Index", "Build, CPU s", "Look-ups a CPU second", "Neighbours a look-up", "MB"],
        [
            [name, *(middle[method][key] for key in ("build", "rate", "found")), memory[method]]
            for method, name in _LOOKUPS.items()
        ],
        [
            Target("Times symspellpy's rate", middle["batched"]["rate"] / middle["symspell"]["rate"], at_least=5),
            Target("Share of its memory", memory["batched"] / max(memory["symspell"], 0.1), at_most=0.25),
        ],
    )


def mine(work: Workload) -> Result:
    run([NVSTREAM, "normalize", work.one_line])
    output = work.folder / "mined.tsv"
    rows: list[list[str | float]] = []
    costs = []
    for size in map(work.scaled, _MINED_TERMS):
        note(f"mining {size:,} terms")
        terms = work.write("compounds.txt", work.compounds(size))
        cost = Cost.median([run([NVSTREAM, "mine", terms], output) for _ in range(work.repeats)])
        with terms.open("rb") as listed, output.open("rb") as found:
            counts = sum(1 for _ in listed), sum(1 for _ in found) - 1
        terms.unlink()
        rows.append([*counts, cost.cpu_seconds, cost.wall_seconds, cost.peak_megabytes])
        costs.append(cost)
    small, large = costs
    return Result(
        "Mining",
        f"Generated compounds: the {len(work.terms):,} real terms, then all of them behind one real word after "
        "another. Memory is that of all processes together.",
        ["Terms", "Pairs found", "CPU s", "Wall s", "Peak MB"],
        rows,
        [
            Target("Ten times the terms, times the CPU", large.cpu_seconds / small.cpu_seconds, at_most=13),
            Target("Ten times the terms, times the wall clock", large.wall_seconds / small.wall_seconds, at_most=13),
            Target("Peak GB", large.peak_megabytes / 1000, at_most=16),
            Target("Cores busy", large.cpu_seconds / large.wall_seconds, at_least=0.8 * min(2, cpu_count())),
        ],
    )
