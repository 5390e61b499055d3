"""Fits the model: F12's classifier on dictionary pairs, then the SVM and its calibration on labelled pairs."""

from collections import Counter
from collections.abc import Sequence

from scipy.sparse import csr_array
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import LinearSVC

from nvcore.dictionary.builtin import builtin_dictionary
from nvcore.errors import InputError
from nvcore.pairs.difference import difference
from nvcore.pairs.features import Features, PairFeatures, character_features
from nvcore.pairs.model import Linear, Model, shipped_model
from nvcore.spelling.speller import Speller
from nvcore.text.folding import fold
from nvcore.text.scripts import has_kanji, is_japanese
from nvcore.text.sudachi import Analyzer
from nvcore.training.pairs import LabelledPair, connected_groups

_SOFT_MARGIN = 0.1
_FOLDS = 5
_FEWEST_OF_A_LABEL = 10
_SMALLEST_STACKED_WEIGHT = 0.03
_FEWEST_DICTIONARY_EXAMPLES = 3  # of a pattern


def make_classifier(seed: int = 0) -> Pipeline:
    """An unfitted linear SVM over feature dictionaries."""
    svm = LinearSVC(C=_SOFT_MARGIN, random_state=seed, max_iter=10_000)
    return make_pipeline(DictVectorizer(), FunctionTransformer(_with_narrow_indices), svm)


def _with_narrow_indices(matrix: csr_array) -> csr_array:
    """DictVectorizer writes 64-bit indices, and liblinear takes only 32-bit ones."""
    return csr_array((matrix.data, matrix.indices.astype("int32"), matrix.indptr.astype("int32")), matrix.shape)


def featurize(pairs: Sequence[LabelledPair], stacked: Linear | None = None) -> list[Features]:
    stacked = stacked or shipped_model().stacked
    features = PairFeatures(Speller(builtin_dictionary(), Analyzer()), stacked.margin_of_names)
    return [features(pair.word_a, pair.word_b, pair.similarity) for pair in pairs]


def weights_of(pipeline: Pipeline, smallest: float = 0.0) -> Linear:
    names, weights = pipeline[0].get_feature_names_out().tolist(), pipeline[-1].coef_[0].tolist()
    kept = {name: weight for name, weight in zip(names, weights, strict=True) if abs(weight) > smallest}
    return Linear(kept, float(pipeline[-1].intercept_[0]))


def fit_stacked(from_dictionary: Sequence[LabelledPair], seed: int) -> Linear:
    features = [dict.fromkeys(character_features(difference(*pair[:2])), 1.0) for pair in from_dictionary]
    pipeline = make_classifier(seed).fit(features, [pair.label for pair in from_dictionary])
    return weights_of(pipeline, _SMALLEST_STACKED_WEIGHT)


def fit_model(pairs: Sequence[LabelledPair], from_dictionary: Sequence[LabelledPair], seed: int = 0) -> Model:
    labels = [pair.label for pair in pairs]
    if min(labels.count(True), labels.count(False)) < _FEWEST_OF_A_LABEL:
        raise InputError(f"training needs at least {_FEWEST_OF_A_LABEL} pairs labelled 1 and as many labelled 0")
    stacked = fit_stacked(from_dictionary, seed)
    features = featurize(pairs, stacked)
    # The sigmoid is fitted on margins of pairs that the SVM did not see, or it would be too sure.
    folds = GroupKFold(_FOLDS).split(features, groups=connected_groups(pairs))
    margins = cross_val_predict(make_classifier(seed), features, labels, cv=list(folds), method="decision_function")
    sigmoid = LogisticRegression(C=100).fit(margins.reshape(-1, 1), labels)
    return Model(
        svm=weights_of(make_classifier(seed).fit(features, labels)),
        stacked=stacked,
        calibration=(float(sigmoid.coef_[0, 0]), float(sigmoid.intercept_[0])),
        patterns=sorted(_patterns(pairs, 1) | _patterns(from_dictionary, _FEWEST_DICTIONARY_EXAMPLES)),
    )


def _patterns(pairs: Sequence[LabelledPair], fewest: int) -> set[tuple[str, str]]:
    """The edits worth looking for in a stream. One kanji for another is the dictionary's to decide."""
    parts = (difference(fold(pair.word_a), fold(pair.word_b)) for pair in pairs if pair.label)
    edits = Counter((min(part.left, part.right), max(part.left, part.right)) for part in parts)
    return {
        (left, right)
        for (left, right), count in edits.items()
        if count >= fewest and len(left) <= 1 and len(right) == 1 and is_japanese(left + right)
        if not (has_kanji(right) and (not left or has_kanji(left)))
    }
