"""The build takes minutes, so pytest's cache remembers what it gave, and it runs again only when an input changes."""

import hashlib
import subprocess
import sys
import zlib
from importlib.metadata import distributions
from pathlib import Path

import pytest

from nvcore.dictionary.builtin import DICTIONARY_FOLDER
from nvcore.dictionary.tables import DATA

BUILD = "nvcore.training.dictionary"
LIST_MODULES = f"""
import sys, {BUILD}.__main__
for name, module in sys.modules.items():
    if name.startswith("nvcore"):
        print(module.__file__)
"""
# These belong to the two models, which are trained after the dictionary is built.
LATER = {"context.npz", "model.npz", "occurrences.tsv"}


def digest_of_inputs():
    """Of the code that the build imports, the tables, and the versions of Python and of every package."""
    modules = subprocess.run([sys.executable, "-c", LIST_MODULES], capture_output=True, text=True, check=True).stdout
    tables = (path for path in DATA.iterdir() if path.is_file() and path.name not in LATER)
    digest = hashlib.sha256(repr((sys.version, sorted((d.name, d.version) for d in distributions()))).encode())
    for path in sorted([*map(Path, modules.splitlines()), *tables]):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def contents(folder):
    """zlib's own bytes may differ from one build of it to another."""
    files = {path.name: path.read_bytes() for path in folder.iterdir()}
    files = {name: zlib.decompress(data) if name.endswith(".zlib") else data for name, data in files.items()}
    return {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}


@pytest.mark.timeout(2400)
def test_the_shipped_vocabulary_is_what_the_build_gives(cache, tmp_path):
    key = f"nvstream/dictionary/{digest_of_inputs()}"
    if not (built := cache.get(key, None)):
        subprocess.run([sys.executable, "-m", BUILD, tmp_path], check=True)
        cache.set(key, built := contents(tmp_path))
    assert built == contents(DICTIONARY_FOLDER), f"run `python -m {BUILD}`"
