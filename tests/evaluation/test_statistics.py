import random

import numpy as np
import pytest
from sklearn.metrics import f1_score, precision_recall_fscore_support

from nvcore.errors import InputError
from nvcore.evaluation.folds import assign_folds, leakless_groups
from nvcore.evaluation.measures import Contest, Measures, paired_bootstrap
from nvcore.evaluation.methods import CrossValidation, aramaki_features, only_groups
from nvcore.training.pairs import LabelledPair


def groups_of(pairs):
    return leakless_groups([LabelledPair(*pair, True) for pair in pairs])


def noisy(labels, share, rng):
    return labels ^ (rng.random(len(labels)) < share)


@pytest.mark.parametrize("seed", range(5))
def test_no_word_is_in_two_folds_and_every_fold_has_both_labels(seed):
    rng = random.Random(seed)
    pairs = [(f"語{rng.randrange(900)}", f"語{rng.randrange(900)}") for _ in range(300)]
    labels = np.array([rng.random() < 0.1 for _ in pairs])
    folds = assign_folds(groups_of(pairs), labels, 5, seed)
    homes = {}
    for pair, fold in zip(pairs, folds, strict=True):
        assert {homes.setdefault(word, fold) for word in pair} == {fold}
    assert all(set(labels[folds == fold]) == {False, True} for fold in range(5))
    assert np.ptp(np.bincount(folds)) < 20


def test_words_that_differ_only_in_width_or_case_link_their_rows():
    groups = groups_of([("サーバ", "サーバー"), ("ｻｰﾊﾞ", "Server"), ("server", "serve"), ("ビル", "ビール")])
    assert groups.tolist() == [0, 0, 0, 1]


def test_too_few_groups_for_the_folds_are_refused():
    with pytest.raises(InputError, match=r"label 1 in at least 3 groups .* has it in 1"):
        assign_folds(np.array([0, 0, 0, 1, 2, 3]), np.array([True] * 3 + [False] * 3), 3, 0)


def test_a_row_is_never_scored_by_a_classifier_that_saw_it():
    labels = np.random.default_rng(0).random(400) < 0.5
    validation = CrossValidation(labels, np.arange(400) % 5, 0)
    memorable = [{f"F1:row {number}": 1.0} for number in range(400)]
    assert ((validation.scores(memorable) > 0) == labels).mean() < 0.6
    assert ((validation.scores([{f"F1:{label}": 1.0} for label in labels]) > 0) == labels).all()


def test_measures_are_scikit_learns():
    rng = np.random.default_rng(1)
    labels = rng.random(200) < 0.2
    answers = noisy(labels, 0.1, rng)
    precision, recall, f_measure, _ = precision_recall_fscore_support(labels, answers, average="binary")
    assert list(vars(Measures.of(labels, answers)).values()) == pytest.approx([recall, precision, f_measure])
    assert Measures.of(labels, np.zeros(200, bool)) == Measures(0, 0, 0)


def test_the_bootstrap_agrees_with_drawing_rows_one_by_one():
    rng = np.random.default_rng(2)
    labels = rng.random(150) < 0.3
    one, other = noisy(labels, 0.1, rng), noisy(labels, 0.13, rng)
    samples = rng.integers(150, size=(4000, 150))
    first, second = (np.array([Measures.of(labels[s], a[s]).f_measure for s in samples]) for a in (one, other))
    assert first[0] == pytest.approx(f1_score(labels[samples[0]], one[samples[0]]))
    contest = paired_bootstrap(labels, one, other, 10_000, 0)
    assert 0.05 < contest.wins < 0.95
    assert (contest.wins, contest.losses) == pytest.approx(((first > second).mean(), (first < second).mean()), abs=0.03)


def test_a_method_ties_with_itself_in_every_resample():
    labels = np.arange(50) % 3 == 0
    answers = noisy(labels, 0.2, np.random.default_rng(3))
    assert paired_bootstrap(labels, answers, answers, 1000, 0) == Contest(0, 0)


def test_choosing_f1_does_not_choose_f10_to_f12():
    assert only_groups([{"F1:a": 1, "F10:same": 1, "F12:score": 2}], ["F1"]) == [{"F1:a": 1}]


def test_aramakis_features_are_the_papers_seven_in_either_order():
    features = aramaki_features("スパゲティ", "スパゲッティ")
    assert features == aramaki_features("スパゲッティ", "スパゲティ")
    assert {"C:part=ッ", "C:before=ゲ", "C:after=テ", "C:part script=katakana"} <= features.keys()
    assert features["C:similarity"] == pytest.approx(1 - 2 / 11)
