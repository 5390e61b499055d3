"""`METHOD TERMS QUERIES COUNT`: builds one index, looks up the first COUNT queries, and prints JSON."""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import extract
from symspellpy import SymSpell, Verbosity

from nvcore.index.neighbours import NeighbourIndex

Search = Callable[[list[str]], list[list[str]]]

BATCH = 1000


def batched(terms: list[str]) -> Search:
    return NeighbourIndex(terms).neighbours_of


def singly(terms: list[str]) -> Search:
    index = NeighbourIndex(terms)
    return lambda words: [index.neighbours(word) for word in words]


def symspell(terms: list[str]) -> Search:
    index = SymSpell(max_dictionary_edit_distance=1)
    for term in terms:
        index.create_dictionary_entry(term, 1)
    return lambda words: [[hit.term for hit in index.lookup(word, Verbosity.ALL) if hit.distance] for word in words]


def scan(terms: list[str]) -> Search:
    def near(word: str) -> list[str]:
        hits = extract(word, terms, scorer=Levenshtein.distance, score_cutoff=1, limit=None)
        return [term for term, distance, _ in hits if distance]

    return lambda words: [near(word) for word in words]


def nothing(terms: list[str]) -> Search:
    """The memory that all methods need for the interpreter, the libraries and the list of terms."""
    return lambda words: []


METHODS = {method.__name__: method for method in (batched, singly, symspell, scan, nothing)}


def read(path: str) -> list[str]:
    with Path(path).open(encoding="utf-8", newline="\n") as lines:
        return [line.removesuffix("\n") for line in lines]


def main(method: str, terms_path: str, queries_path: str, count: str) -> None:
    terms, queries = read(terms_path), read(queries_path)[: int(count)]
    started = time.process_time()
    search = METHODS[method](terms)
    built = time.process_time()
    found = sum(len(near) for start in range(0, len(queries), BATCH) for near in search(queries[start : start + BATCH]))
    seconds = time.process_time() - built
    print(json.dumps({"build": built - started, "rate": len(queries) / seconds, "found": found / len(queries)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
