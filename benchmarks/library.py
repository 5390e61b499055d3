"""The library's calls, each in turns with SudachiPy on the same lines."""

import time
from collections.abc import Callable, Sequence

from sudachipy import Dictionary

from benchmarks.measuring import note
from benchmarks.results import Result, Target
from benchmarks.workload import Workload
from nvcore import Normalizer

_LINES_A_TURN = 2000
_SHORT = 40  # characters


def library(work: Workload) -> Result:
    lines = work.corpus.text.read_text("utf-8").split("\n")[:-1]
    short = [line for line in lines if len(line) <= _SHORT] or lines
    note("calling the library")
    learning, loaded, new = Normalizer(), Normalizer.load(work.learned).freeze(), Normalizer().freeze()
    for normalizer in (learning, loaded, new):
        normalizer.keys("ｻｰﾊﾞの申込")
    ratios = {
        "normalize_many, frozen, vocabulary learned": beside_sudachi(loaded.normalize_many, lines),
        "normalize_many, frozen, nothing learned": beside_sudachi(new.normalize_many, lines),
        "normalize_many, learning": beside_sudachi(learning.normalize_many, lines),
        "normalize_text, frozen, a short line a call": beside_sudachi(
            lambda some: list(map(loaded.normalize_text, some)), short
        ),
    }
    batch, _, _, single = ratios.values()
    return Result(
        "The library",
        f"{len(lines):,} lines of raw text, of which {len(short):,} are short.",
        ["Call", "Beside Sudachi"],
        [[name, ratio] for name, ratio in ratios.items()],
        [Target("A frozen batch", batch, at_least=0.8), Target("A short line a call", single, at_least=0.6)],
    )


def beside_sudachi(
    call: Callable[[Sequence[str]], object], lines: Sequence[str], clock: Callable[[], float] = time.process_time
) -> float:
    """Times Sudachi's rate. `clock` tells the CPU time of the process that answers the call."""
    tokenize, sudachi, own = Dictionary().tokenizer().tokenize, 0.0, 0.0
    for first in range(0, len(lines), _LINES_A_TURN):
        some, started = lines[first : first + _LINES_A_TURN], time.process_time()
        for line in some:
            [morpheme.normalized_form() for morpheme in tokenize(line)]
        sudachi += time.process_time() - started
        started = clock()
        call(some)
        own += clock() - started
    return sudachi / max(own, 1e-3)
