"""What another release might ship. As a program, it is nvstream with a dictionary that prefers another spelling."""

import dataclasses
import sys

from msgspec.structs import replace

from nvcore.dictionary.builtin import Dictionary
from nvcore.pairs.model import shipped_model
from streams.cli import main

OTHER_DICTIONARY = (sys.executable, __file__)
OUR_SPELLING, ITS_SPELLING = "サーバー", "サーバ"


def other_model(folder, doubt=-0.5):
    """The shipped model with its scores moved: down by `doubt` in log-odds."""
    model = shipped_model()
    slope, offset = model.calibration
    path = folder / "other-model.npz"
    dataclasses.replace(model, calibration=(slope, offset - doubt)).save(path)
    return path


def _respelled(read_entry):
    def entry(dictionary, word):
        found = read_entry(dictionary, word)
        if found and (found.canonical or word) == OUR_SPELLING:
            return replace(found, canonical="" if word == ITS_SPELLING else ITS_SPELLING)
        return found

    return entry


if __name__ == "__main__":
    Dictionary._entry = _respelled(Dictionary._entry)
    main()
