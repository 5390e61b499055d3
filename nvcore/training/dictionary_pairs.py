"""Pairs one edit apart that Sudachi's dictionary labels, for F12 and for the patterns."""

import random
from collections import defaultdict

from nvcore.index.neighbours import NeighbourIndex
from nvcore.text.folding import fold
from nvcore.text.scripts import is_japanese
from nvcore.text.sudachi import Analyzer
from nvcore.training.dictionary.senses import Sense, sense_of
from nvcore.training.pairs import LabelledPair

_POSITIVES = 26_000  # as many as the paper took from JUMAN
_NEGATIVES_PER_POSITIVE = 3


def dictionary_pairs(seed: int) -> list[LabelledPair]:
    senses: dict[str, set[Sense]] = defaultdict(set)
    for entry in Analyzer().entries():
        word = fold(entry.surface)
        is_word = not entry.is_name and entry.surface == entry.lemma
        if is_word and len(word) > 1 and is_japanese(word):
            senses[word].add(sense_of(entry))
    words = sorted(senses)
    index = NeighbourIndex(words)
    generator = random.Random(seed)
    generator.shuffle(words)
    positives: list[LabelledPair] = []
    negatives: list[LabelledPair] = []
    for start in range(0, len(words), 1000):
        batch = words[start : start + 1000]
        for word, neighbours in zip(batch, index.neighbours_of(batch), strict=True):
            others = [other for other in neighbours if senses[word].isdisjoint(senses[other])]
            positives += (
                LabelledPair(word, other, True) for other in sorted({*neighbours} - {*others}) if word < other
            )
            chosen = generator.sample(others, min(len(others), _NEGATIVES_PER_POSITIVE))
            negatives += (LabelledPair(word, other, False) for other in chosen)
        if len(positives) >= _POSITIVES:
            break
    return positives + negatives[: len(positives) * _NEGATIVES_PER_POSITIVE]
