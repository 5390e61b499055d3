"""What another release might ship."""

import dataclasses

from nvcore.pairs.model import shipped_model


def other_model(folder, doubt=-0.5):
    """The shipped model with its scores moved: down by `doubt` in log-odds."""
    model = shipped_model()
    slope, offset = model.calibration
    path = folder / "other-model.npz"
    dataclasses.replace(model, calibration=(slope, offset - doubt)).save(path)
    return path
