"""`nvstream normalize`: its speed beside Sudachi's, its memory on more input, and its start."""

import json
import random
import re
import shutil
import subprocess
import sys
from itertools import islice, pairwise
from pathlib import Path

from benchmarks.measuring import NVSTREAM, Call, environment, peer, run, run_in_turns
from benchmarks.results import Result, Target
from benchmarks.workload import Workload

_SHORTEST_SECONDS = 0.01  # on a tiny input the difference is noise
_ENDLESS_LIMIT = 100_000
_RULES, _KANJI_WORD = 500, re.compile("[丁-鿿]{2,}").fullmatch
_HEAVY_MODULES = ("faust", "sklearn")


def normalize(work: Workload) -> Result:
    corpus, state = work.corpus, work.learned
    line = work.write("line.jsonl", ['{"tokens": ["ｻｰﾊﾞ", "と", "ウォームアップー"]}'])
    learned: list[str | Path] = [NVSTREAM, "normalize", "--state", state]
    ruled: list[str | Path] = [NVSTREAM, "normalize", "--state", _with_rules(work)]
    keyed = [*learned, "--frozen", "--emit", "words"]
    pairs: dict[str, tuple[Call, Call]] = {
        "SudachiPy": (peer("sudachi", corpus.text), peer("sudachi", work.one_line)),
        "normalize, vocabulary learned": ([*learned, corpus.documents], [*learned, line]),
        "normalize, from an empty state": ([NVSTREAM, "normalize", corpus.documents], [NVSTREAM, "normalize", line]),
        "normalize, raw text, learned": ([*learned, corpus.text], [*learned, work.one_line]),
        "normalize, learned, 500 rules": ([*ruled, corpus.documents], [*ruled, line]),
        "normalize --emit words, raw text": ([*keyed, corpus.text], [*keyed, work.one_line]),
        "A bare dictionary look-up": (peer("dictionary", corpus.documents), peer("dictionary", line)),
    }
    costs = run_in_turns({name: whole for name, (whole, _) in pairs.items()}, work.repeats)
    starts = run_in_turns({name: start for name, (_, start) in pairs.items()}, work.repeats)
    seconds = {name: max(costs[name].cpu_seconds - starts[name].cpu_seconds, _SHORTEST_SECONDS) for name in pairs}
    sudachi, known, empty, text, with_rules, words, _ = seconds.values()
    return Result(
        "Normalizing files",
        f"{corpus.lines:,} documents, {corpus.tokens:,} tokens. Each program's time on one line is left out.",
        ["Program", "CPU s", "Tokens a CPU second", "Beside Sudachi", "Peak MB"],
        [[name, cpu, corpus.tokens / cpu, sudachi / cpu, costs[name].peak_megabytes] for name, cpu in seconds.items()],
        [
            Target("Vocabulary learned, times Sudachi's rate", sudachi / known, at_least=3),
            Target("From an empty state, times Sudachi's rate", sudachi / empty, at_least=0.7),
            Target("Raw text, times Sudachi's rate", sudachi / text, at_least=0.7),
            Target("With the rules, times the rate without them", known / with_rules, at_least=0.9),
            Target("Keys, times Sudachi's rate", sudachi / words, at_least=0.5),
        ],
    )


def _with_rules(work: Workload) -> Path:
    """A copy of the learned folder, in which words of the text and compounds of two tokens are protected."""
    pairs = (pair for line in work.records(20_000) for pair in pairwise(json.loads(line)["tokens"]))
    nouns = sorted({pair for pair in pairs if all(map(_KANJI_WORD, pair))})
    chosen = random.Random(0).sample(nouns, min(len(nouns), _RULES))
    words = ("".join(pair[: 1 + at % 2]) for at, pair in enumerate(chosen))
    state = Path(shutil.copytree(work.learned, work.folder / "ruled"))
    run([NVSTREAM, "rule", "import", "--state", state, work.write("rules.tsv", (f"protect\t{w}" for w in words))])
    run([NVSTREAM, "normalize", "--state", state, work.corpus.documents])
    return state


def jobs(work: Workload) -> Result:
    call: list[str | Path] = [NVSTREAM, "normalize", "--frozen", "--state", work.learned, work.corpus.text]
    costs = run_in_turns({f"--jobs {count}": [*call, "--jobs", count] for count in (1, 2)}, work.repeats)
    one, two = (cost.wall_seconds for cost in costs.values())
    return Result(
        "Several processes",
        f"`normalize --frozen` on {work.corpus.lines:,} lines of raw text, start-up included.",
        ["Flag", "CPU s", "Wall s"],
        [[name, cost.cpu_seconds, cost.wall_seconds] for name, cost in costs.items()],
        [Target("Two processes, times the rate of one", one / two, at_least=1.7)],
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
        "On one line.",
        ["Command", "CPU s", "Wall s", "Peak MB"],
        [[name, cost.cpu_seconds, cost.wall_seconds, cost.peak_megabytes] for name, cost in costs.items()],
        [
            Target("One line, CPU seconds", costs["normalize, one line"].cpu_seconds, at_most=2),
            Target(
                "Of Faust and scikit-learn, imported by `--help`", len(imported.intersection(_HEAVY_MODULES)), at_most=0
            ),
        ],
    )


def endless(work: Workload) -> Result:
    """Ten times the vocabulary limit in terms that come once, and then a pair of variants."""
    limit, state = work.scaled(_ENDLESS_LIMIT), work.folder / "endless"
    call: list[str | Path] = [NVSTREAM, "normalize", "--state", state, "--max-vocabulary", str(limit)]
    rng, kanji = random.Random(0), [chr(code) for code in range(ord("栄"), ord("栄") + 2000)]
    terms = iter(lambda: "".join(rng.choices(kanji, k=4)), None)
    rows: list[list[str | float]] = []
    for fifth in range(1, 6):
        documents = (json.dumps({"tokens": [term, "、"]}) for term in islice(terms, 2 * limit))
        streamed = run([*call, work.write("endless.jsonl", documents)])
        restart = run([*call, work.one_line])
        size = sum(path.stat().st_size for path in state.glob("lexicon.*")) / 1e6
        rows.append([2 * fifth * limit, streamed.peak_megabytes, size, restart.cpu_seconds])
    events = work.folder / "endless-events.jsonl"
    run([*call, "--variants", events, work.write("pair.txt", ["ズンダリンガー", "ズンダリンガ"])])
    found = sum(json.loads(line)["type"] == "discovered" for line in events.read_text("utf-8").splitlines())
    return Result(
        "An endless stream",
        f"One-off terms under --max-vocabulary {limit:,}, in five runs on one state folder.",
        ["Terms so far", "Peak MB", "Lexicon on disk, MB", "Restart, CPU s"],
        rows,
        [Target("Variants discovered in the last pair", found, at_least=1)],
    )
