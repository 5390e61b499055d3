import random
import tracemalloc

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein

from nvcore.index import neighbours as index_module
from nvcore.index.neighbours import NeighbourIndex
from nvcore.index.packed import EditPatterns, HashFilter

# Few letters, so that neighbours abound: astral ones, both halves of a surrogate pair, NUL and a line break.
ALPHABET = "aアー𠮷😀\U0010ffff\ud842\udfb7\0\n"


def random_words(rng, count):
    return ["".join(rng.choices(ALPHABET, k=rng.randint(0, 5))) for _ in range(count)]


def edit_between(a, b):
    ((kind, i, j),) = Levenshtein.editops(a, b)
    return tuple(sorted(["" if kind == "insert" else a[i], "" if kind == "delete" else b[j]], reverse=True))


def brute_force(terms, word, patterns=None):
    near = [term for term in terms if Levenshtein.distance(word, term) == 1]
    return [term for term in near if patterns is None or edit_between(word, term) in patterns.pairs]


def check_while_adding(rng, index, terms):
    for _ in range(25):
        added = random_words(rng, rng.choice([0, 1, 3, 40, 300]))
        index.add(added)
        terms.update(dict.fromkeys(added))
        words = ["", *random_words(rng, 20)]
        patterns = EditPatterns((rng.choice(ALPHABET), rng.choice(["", "", *ALPHABET])) for _ in range(8))
        for allowed in (None, patterns):
            assert index.neighbours_of(words, allowed) == [brute_force(terms, word, allowed) for word in words]


@pytest.mark.parametrize("seed", range(4))
def test_equals_brute_force_while_terms_are_added(seed):
    check_while_adding(random.Random(seed), NeighbourIndex(), {})


def test_equals_brute_force_across_many_segments_and_chunks(monkeypatch):
    for name, value in {"_SLOTS_AT_ONCE": 16, "_HITS_AT_ONCE": 7, "_SMALL_SEGMENT": 2, "_SEGMENT_RATIO": 2}.items():
        monkeypatch.setattr(index_module, name, value)
    monkeypatch.setattr(index_module, "_LARGE_SEGMENT", 20)
    check_while_adding(random.Random(5), NeighbourIndex(), {})


def test_colliding_hashes_give_no_wrong_neighbour(monkeypatch):
    monkeypatch.setattr(index_module, "_KEY", np.uint64(0xF << 60))
    rng = random.Random(6)
    terms = dict.fromkeys(random_words(rng, 300))
    index = NeighbourIndex(list(terms)[:100])
    index.add(terms)
    words = random_words(rng, 50)
    assert index.neighbours_of(words) == [brute_force(terms, word) for word in words]


def test_the_filter_passes_all_that_was_added_and_little_else():
    added, others = np.random.default_rng(8).integers(2**64, size=(2, 10_000), dtype=np.uint64)
    filed = HashFilter.with_room(12 * len(added))
    filed.add(added)
    assert len(filed.passing(added)) == len(added)
    assert len(filed.passing(others)) < len(others) / 10


def test_a_transposition_and_the_word_itself_are_not_neighbours():
    index = NeighbourIndex(["シミュレーション", "シュミレーション", "シミュレション"])
    assert index.neighbours("シミュレーション") == ["シミュレション"]


def test_patterns_never_touch_a_crowd_of_terms_one_edit_apart():
    crowd = [f"型番{chr(0x4E00 + number)}" for number in range(10_000)]
    index = NeighbourIndex(crowd)
    tracemalloc.start()
    found = index.neighbours_of(crowd, EditPatterns([("一", "丁"), ("ー", "")]))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert [names for names in found if names] == [["型番丁"], ["型番一"]]
    assert peak < 20_000_000  # its 100 million pairs would take 800 MB


def test_a_pattern_of_several_characters_is_refused():
    with pytest.raises(ValueError, match="one character"):
        EditPatterns([("ヴァ", "バ")])
