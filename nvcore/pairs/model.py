"""The trained classifier as plain arrays, so that scoring needs neither scikit-learn nor a pickle."""

import io
import math
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import repeat
from operator import mul
from pathlib import Path
from typing import Self

import numpy as np

from nvcore.dictionary.tables import DATA
from nvcore.errors import StorageError
from nvcore.pairs.features import FEATURE_SCHEMA

MODEL_FORMAT = 1
MODEL_FILE = DATA / "model.npz"


@dataclass(frozen=True)
class Linear:
    """The weights of a linear SVM."""

    weights: dict[str, float]
    intercept: float

    def margin(self, features: Mapping[str, float]) -> float:
        return self.intercept + sum(map(mul, features.values(), map(self.weights.get, features, repeat(0.0))))

    def margin_of_names(self, names: Iterable[str]) -> float:
        return self.intercept + sum(map(self.weights.get, dict.fromkeys(names), repeat(0.0)))


@dataclass(frozen=True)
class Model:
    svm: Linear
    stacked: Linear  # F12
    calibration: tuple[float, float]  # slope and offset of Platt's sigmoid
    patterns: list[tuple[str, str]]  # the single edits that variants were seen to differ by

    def score(self, features: Mapping[str, float]) -> float:
        """The probability that the pair is one word."""
        slope, offset = self.calibration
        return 0.5 + 0.5 * math.tanh((slope * self.svm.margin(features) + offset) / 2)

    def save(self, path: Path) -> None:
        arrays = {
            "format": np.array([MODEL_FORMAT, FEATURE_SCHEMA]),
            "calibration": np.array(self.calibration),
            "patterns": np.array(self.patterns, dtype=str),
        }
        for name, linear in (("svm", self.svm), ("stacked", self.stacked)):
            arrays[f"{name}_names"] = np.frombuffer("\0".join(linear.weights).encode(), dtype=np.uint8)
            arrays[f"{name}_weights"] = np.array([*linear.weights.values(), linear.intercept], dtype=np.float32)
        buffer = io.BytesIO()
        np.savez_compressed(buffer, allow_pickle=False, **arrays)
        path.write_bytes(buffer.getvalue())

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            arrays = np.lib.npyio.NpzFile(io.BytesIO(path.read_bytes()))
            found = arrays["format"].tolist()
            if found != [MODEL_FORMAT, FEATURE_SCHEMA]:
                raise StorageError(
                    f"{path} has format and feature schema {found}, and this release reads "
                    f"{[MODEL_FORMAT, FEATURE_SCHEMA]}; upgrade nvstream"
                )
            linears = []
            for name in ("svm", "stacked"):
                *weights, intercept = arrays[f"{name}_weights"].tolist()
                names = arrays[f"{name}_names"].tobytes().decode().split("\0")
                linears.append(Linear(dict(zip(names, weights, strict=True)), intercept))
            slope, offset = arrays["calibration"].tolist()
            return cls(linears[0], linears[1], (slope, offset), [(a, b) for a, b in arrays["patterns"].tolist()])
        except (zipfile.BadZipFile, zlib.error, KeyError, ValueError) as error:
            raise StorageError(f"{path} is not a model written by `nvstream train`, or is damaged: {error}") from error


@cache
def shipped_model() -> Model:
    return Model.load(MODEL_FILE)
