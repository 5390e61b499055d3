import random

import pytest

from nvcore.mining import candidates
from nvcore.mining.candidates import find_candidates
from nvcore.mining.patterns import Pattern, learn_patterns
from nvcore.mining.vocabulary import Vocabulary

ALPHABET = "aアー𠮷\0\n"


def pairs_found(terms, patterns):
    vocabulary = Vocabulary((term, None) for term in terms)
    return [words for found in find_candidates(vocabulary, patterns) for words in found.words]


def brute_force(terms, patterns):
    order = list(dict.fromkeys(terms))
    rewritten = (
        (term, term[:at] + new + term[at + len(old) :])
        for term in order
        for pattern in patterns
        for old, new in (pattern, pattern[::-1])
        for at in range(len(term) + 1)
        if term.startswith(old, at)
    )
    return {tuple(sorted(pair, key=order.index)) for pair in rewritten if pair[1] in order}


@pytest.mark.parametrize("seed", range(10))
def test_candidates_equal_those_of_rewriting_the_strings(seed, monkeypatch):
    monkeypatch.setattr(candidates, "SLOTS_AT_ONCE", 100)
    rng = random.Random(seed)

    def word(shortest, longest):
        return "".join(rng.choices(ALPHABET, k=rng.randint(shortest, longest)))

    terms = [word(1, 5) for _ in range(400)]
    patterns = learn_patterns((word(0, 3), word(0, 2)) for _ in range(15))
    found = pairs_found(terms, patterns)
    assert found
    assert sorted(found) == sorted(brute_force(terms, patterns))


def test_a_repeated_term_counts_once_with_the_sum_of_its_counts():
    vocabulary = Vocabulary([("サーバ", 2), ("サーバー", None), ("サーバ", 3)])
    [found] = find_candidates(vocabulary, [Pattern("ー", "")])
    assert len(vocabulary) == 2
    assert found.words == [("サーバ", "サーバー")]
    assert vocabulary.counts[found.numbers].tolist() == [[5, 0]]


def test_an_empty_vocabulary_has_no_candidates():
    assert pairs_found([], [Pattern("ー", "")]) == []


def test_terms_all_one_edit_apart_give_only_the_pairs_of_a_pattern():
    crowd = [f"型番{chr(0x4E00 + number)}" for number in range(20_000)]
    assert pairs_found(crowd, [Pattern("一", "丁")]) == [("型番一", "型番丁")]


def test_a_pattern_is_the_differing_part_in_either_order():
    learned = learn_patterns([("サーバ", "サーバー"), ("ユーザー", "ユーザ"), ("バイオリン", "ヴァイオリン")])
    assert sorted(map(str, learned)) == ["ヴァ/バ", "ー/"]


def test_several_examples_teach_their_family_and_one_does_not():
    assert learn_patterns([("Option", "option")]) == {Pattern("O", "o")}
    learned = learn_patterns([("Option", "option"), ("Github", "GitHub")])
    assert Pattern("Z", "z") in learned
    assert len(learned) == 26
