"""The context model: a small network over counts and traits, which says how likely a rewrite is to be right.

Its inputs and weights are whole numbers, so a score is exact: the same in any batch and on any machine.
"""

import math
import zipfile
import zlib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from nvcore.context.descriptions import TRAITS
from nvcore.context.features import COUNTS, FEATURE_SCHEMA, LABELLED_RIGHT, REASONS, WIDTH, Counts, keys_of
from nvcore.dictionary.tables import DATA
from nvcore.errors import StorageError

CONTEXT_MODEL_FILE = DATA / "context.npz"

_MOST_REASONS = 2
_SMALLEST_PUSH = 0.3  # in log-odds


@dataclass(frozen=True)
class ContextModel:
    counts: Counts
    weights: NDArray[np.float32]  # of the hidden layer: for each count, each trait, and last the bias
    output: NDArray[np.float64]  # of each hidden unit, and last the bias
    scale: float  # turns a score into log-odds

    def weigh(
        self, hashes: NDArray[np.float64], traits: NDArray[np.uint8]
    ) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """For each window its log-odds, and whether a labelled occurrence vouches for its two spellings."""
        inputs = inputs_of(self.counts, hashes, traits)
        return self._log_odds(inputs), inputs[:, LABELLED_RIGHT].astype(bool)

    def reasons(self, hashes: NDArray[np.float64], traits: NDArray[np.uint8], is_for: bool) -> list[str]:
        """For one window, the groups of counts without which it would be least sure of rewriting, or of leaving."""
        groups = list(dict.fromkeys(REASONS))
        inputs = np.repeat(inputs_of(self.counts, hashes, traits), len(groups) + 1, axis=0)
        for row, group in zip(inputs, groups, strict=False):
            row[:COUNTS][[reason == group for reason in REASONS]] = 0
        *without, whole = self._log_odds(inputs).tolist()
        pushes = sorted(
            ((whole - each) * (1 if is_for else -1), group) for each, group in zip(without, groups, strict=True)
        )
        return [group for push, group in reversed(pushes[-_MOST_REASONS:]) if push >= _SMALLEST_PUSH]

    def _log_odds(self, inputs: NDArray[np.float32]) -> NDArray[np.float64]:
        weights, floors, output, bias, scale = self._layers
        hidden = inputs.dot(weights)
        log_odds: NDArray[np.float64] = (np.maximum(hidden, floors, out=hidden).dot(output) + bias) * scale
        return log_odds

    @cached_property
    def _layers(self) -> tuple[NDArray[Any], ...]:
        """The hidden layer's bias is moved to the output, which saves a pass: max(x + b, 0) is max(x, -b) + b."""
        biases, output = self.weights[-1], self.output[:-1]
        return self.weights[:-1], -biases, output, np.array(biases.dot(output) + self.output[-1]), np.array(self.scale)

    @cached_property
    def digest(self) -> int:
        return zlib.crc32(self.weights.tobytes())

    def save(self, path: Path) -> None:
        with path.open("wb") as file:
            np.savez_compressed(
                file,
                schema=FEATURE_SCHEMA,
                cells=self.counts.cells,
                weights=self.weights,
                output=self.output,
                scale=self.scale,
            )

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            with np.load(path, allow_pickle=False) as arrays:
                if arrays["schema"] != FEATURE_SCHEMA:
                    raise StorageError(f"{path} has features that this release does not know; upgrade nvstream")
                return cls(Counts(arrays["cells"]), arrays["weights"], arrays["output"], float(arrays["scale"]))
        except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
            raise StorageError(f"{path} is not a context model ({error}); `nvstream train --text` makes one") from error


def inputs_of(counts: Counts, hashes: NDArray[np.float64], traits: NDArray[np.uint8]) -> NDArray[np.float32]:
    return np.concatenate((counts[keys_of(hashes)], traits.reshape(-1, WIDTH * TRAITS)), axis=1)


def probability(log_odds: float) -> float:
    return 1 / (1 + math.exp(-max(log_odds, -50)))


@cache
def shipped_context_model() -> ContextModel:
    return ContextModel.load(CONTEXT_MODEL_FILE)
