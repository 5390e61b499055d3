import struct
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import f1_score
from sklearn.model_selection import GroupKFold

from nvcore.dictionary.tables import DATA
from nvcore.errors import InputError, StorageError
from nvcore.formats.tables import read_pairs
from nvcore.pairs.judge import Judge
from nvcore.pairs.model import MODEL_FILE, Model, shipped_model
from nvcore.settings import Settings
from nvcore.training.fitting import featurize, fit_model, make_classifier, weights_of
from nvcore.training.mecab import Row, read_dictionary
from nvcore.training.pairs import LabelledPair, bundled_pairs, connected_groups, labelled


@pytest.fixture(scope="module")
def natural():
    pairs = labelled(read_pairs(DATA / "pairs" / "natural.tsv", labelled=True))
    return pairs, featurize(pairs), [pair.label for pair in pairs]


@pytest.mark.slow
def test_the_labels_of_classify_reach_an_f1_of_095_in_cross_validation(natural):
    pairs, features, labels = natural
    speller, found = Judge.of(Settings()).speller, [False] * len(pairs)
    others = sorted(set(bundled_pairs()) - set(pairs), key=lambda pair: pair[:3])
    rows = list(zip([*pairs, *others], [*features, *featurize(others)], strict=True))
    for _, tested in GroupKFold(5).split(features, groups=connected_groups(pairs)):
        words = {word for at in tested for word in pairs[at][:2]}
        seen, their_features = zip(*(row for row in rows if words.isdisjoint(row[0][:2])), strict=True)
        svm = weights_of(make_classifier().fit(their_features, [pair.label for pair in seen]))
        judge = Judge(speller, replace(shipped_model(), svm=svm), Settings())
        for at in tested:
            found[at] = judge.verdict(*pairs[at][:2]).label
    assert f1_score(labels, found) >= 0.95


def test_plain_weights_score_as_the_pipeline_does(natural):
    _, features, labels = natural
    pipeline = make_classifier().fit(features[::2], labels[::2])
    margins = list(map(weights_of(pipeline).margin, features[1::2]))
    assert margins == pytest.approx(pipeline.decision_function(features[1::2]))


def test_one_seed_gives_one_model_which_survives_saving(tmp_path):
    pairs, others = bundled_pairs()[::12], bundled_pairs()[1::12]
    model = fit_model(pairs, others, seed=3)
    assert model == fit_model(pairs, others, seed=3)
    model.save(tmp_path / "model.npz")
    loaded, features = Model.load(tmp_path / "model.npz"), featurize(others, model.stacked)
    assert list(map(loaded.score, features)) == pytest.approx(list(map(model.score, features)), abs=1e-4)
    assert loaded.patterns == model.patterns


@pytest.mark.slow
def test_the_shipped_model_was_trained_on_this_releases_pairs_and_features():
    pairs = bundled_pairs()
    features = featurize(pairs)
    refitted = make_classifier().fit(features, [pair.label for pair in pairs]).decision_function(features)
    assert list(map(shipped_model().svm.margin, features)) == pytest.approx(refitted, abs=0.05)
    assert {name.partition(":")[0] for each in features for name in each} >= {f"F{n}" for n in range(1, 13)}


def test_training_needs_both_labels():
    with pytest.raises(InputError, match="at least 10 pairs"):
        fit_model([LabelledPair("サーバ", "サーバー", True)] * 30, [])


@pytest.mark.parametrize(
    ("change", "message"),
    [({"format": np.array([2, 1])}, "upgrade nvstream"), ({"patterns": np.array([print], object)}, "damaged")],
    ids=["newer", "pickled"],
)
def test_a_newer_or_pickled_model_is_refused(tmp_path, change, message):
    np.savez(tmp_path / "model.npz", **{**np.load(MODEL_FILE), **change})
    with pytest.raises(StorageError, match=message):
        Model.load(tmp_path / "model.npz")


def test_a_cut_off_model_is_refused(tmp_path):
    (tmp_path / "model.npz").write_bytes(MODEL_FILE.read_bytes()[:5000])
    with pytest.raises(StorageError, match="damaged"):
        Model.load(tmp_path / "model.npz")


def test_pairs_that_share_a_word_share_a_fold():
    pairs = [LabelledPair(*words, True) for words in ("ab", "cd", "be", "ef")]
    first, apart, *linked = connected_groups(pairs)
    assert linked == [first, first] != [apart, apart]


def test_a_mecab_dictionary_is_listed(tmp_path):
    units = [(0, 0)] * 201
    units[0], units[1 + ord("a") + 1], units[200] = (1, 0), (200, 1), (-2, 200)  # "a" has one token, the first
    trie = b"".join(struct.pack("<iI", *unit) for unit in units)
    token = struct.pack("<HHHhII", 7, 7, 0, 1234, 0, 0)
    header = struct.pack("<10I32s", *[0] * 6, len(trie), len(token), 0, 0, b"utf-8")
    (tmp_path / "sys.dic").write_bytes(header + trie + token + "名詞\0".encode())
    assert list(read_dictionary(tmp_path / "sys.dic")) == [Row("a", 7, 1234, "名詞")]
