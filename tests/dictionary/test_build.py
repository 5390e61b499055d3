"""The builds take minutes, so pytest's cache remembers what they gave. One runs again only when an input changes."""

import hashlib
import lzma
import subprocess
import sys
import zlib
from importlib.metadata import distributions
from pathlib import Path

import pytest

from nvcore.dictionary.builtin import DICTIONARY_FOLDER
from nvcore.dictionary.tables import DATA
from nvcore.words.headwords import HEADWORDS_FILE

pytestmark = pytest.mark.timeout(2400)

LIST_MODULES = """
import importlib, sys
importlib.import_module(sys.argv[1])
for name, module in sys.modules.items():
    if name.startswith("nvcore"):
        print(module.__file__)
"""
# In a process of its own, which gives the memory back.
PRINT_HEADWORDS = """
import sys, msgspec
from nvcore.training.keys import build_headwords
sys.stdout.buffer.write(msgspec.json.encode(build_headwords()))
"""
# These belong to the two models, which are trained after these builds.
LATER = {"context.npz", "model.npz", "occurrences.tsv", "pairs"}


@pytest.fixture
def built(cache):
    """What a build gives. Its inputs are the code that it imports, the data, and the versions of all else."""

    def result_of(module, build):
        listing = subprocess.run([sys.executable, "-c", LIST_MODULES, module], capture_output=True, check=True).stdout
        data = (path for path in DATA.rglob("*") if path.is_file() and LATER.isdisjoint(path.relative_to(DATA).parts))
        digest = hashlib.sha256(repr((sys.version, sorted((d.name, d.version) for d in distributions()))).encode())
        for path in sorted([*map(Path, listing.decode().splitlines()), *data]):
            digest.update(path.read_bytes())
        if not (result := cache.get(key := f"nvstream/{digest.hexdigest()}", None)):
            cache.set(key, result := build())
        return result

    return result_of


def contents(folder):
    """zlib's own bytes may differ from one build of it to another."""
    files = {path.name: path.read_bytes() for path in folder.iterdir()}
    files = {name: zlib.decompress(data) if name.endswith(".zlib") else data for name, data in files.items()}
    return {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}


def test_the_shipped_vocabulary_is_what_the_build_gives(built, tmp_path):
    def build():
        subprocess.run([sys.executable, "-m", "nvcore.training.dictionary", tmp_path], check=True)
        return contents(tmp_path)

    shipped = contents(DICTIONARY_FOLDER)
    assert built("nvcore.training.dictionary.__main__", build) == shipped, "run `python -m nvcore.training.dictionary`"


def test_the_shipped_table_of_keys_is_what_the_build_gives(built):
    def build():
        return hashlib.sha256(subprocess.check_output([sys.executable, "-c", PRINT_HEADWORDS])).hexdigest()

    shipped = hashlib.sha256(lzma.decompress(HEADWORDS_FILE.read_bytes())).hexdigest()
    assert built("nvcore.training.keys", build) == shipped, "run `python -m nvcore.training.keys`"
