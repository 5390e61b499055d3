"""The verdict on a pair of terms: folding, then the dictionary, then vetoes and the SVM."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from nvcore.lexicon.records import Source
from nvcore.pairs.compounds import Speller
from nvcore.pairs.difference import difference
from nvcore.pairs.features import PairFeatures
from nvcore.pairs.model import Model, shipped_model
from nvcore.pairs.vetoes import Vetoes
from nvcore.settings import Settings
from nvcore.text.folding import fold
from nvcore.text.sudachi import Analyzer
from nvcore.text.terms import MAX_TERM_LENGTH
from nvcore.vocabulary.builtin import builtin_vocabulary

FOLDING_REASON = "the same characters in another width or encoding"


class Verdict(NamedTuple):
    label: bool  # whether the two can be one word
    score: float
    action: Literal["merge", "suggest", "keep"]
    reason: str
    source: Source = "classifier"


class Judge:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.model = Model.load(settings.model) if settings.model else shipped_model()
        self.speller = Speller(builtin_vocabulary(), Analyzer(settings.user_dictionary), settings.fold_case)
        self.features = PairFeatures(self.speller, self.model.stacked.margin_of_difference)
        self.veto = Vetoes(self.speller, self.features)
        self.verdict = lru_cache(maxsize=1 << 13)(self._verdict)

    def judge(
        self, pairs: Sequence[tuple[str, str]], similarities: Sequence[float | None] | None = None
    ) -> list[Verdict]:
        similarities = similarities or [None] * len(pairs)
        return [self._verdict(*pair, similarity) for pair, similarity in zip(pairs, similarities, strict=True)]

    def _verdict(self, first: str, second: str, similarity: float | None = None) -> Verdict:
        first, second = fold(first), fold(second)
        if first == second:
            return Verdict(True, 1.0, "merge", FOLDING_REASON, "folding")
        if not (first and second) or max(len(first), len(second)) > MAX_TERM_LENGTH:
            return Verdict(False, 0.0, "keep", f"only terms of 1 to {MAX_TERM_LENGTH} characters are compared")
        one, other = self.speller.spell_alone(first), self.speller.spell_alone(second)
        if one.standard == other.standard:
            return Verdict(True, 1.0, "merge", f"both are spellings of {one.standard}", "dictionary")
        veto = self.veto(first, second)
        if veto and veto.certain:
            return Verdict(False, 0.0, "keep", veto.reason)
        if not veto and one.by_words == other.by_words:
            return Verdict(True, 1.0, "merge", "their parts are spellings of the same words", "dictionary")
        score = self.model.score(self.features(first, second, similarity))
        reason = describe_difference(first, second)
        if score < self._settings.suggest_threshold:
            return Verdict(score >= 0.5, score, "keep", veto.reason if veto else f"{reason}, as different words do")
        if veto:
            return Verdict(score >= 0.5, score, "suggest", f"{reason}, but {veto.reason}")
        if score < self._settings.apply_threshold:
            return Verdict(score >= 0.5, score, "suggest", f"{reason}, but the score is below the apply threshold")
        return Verdict(score >= 0.5, score, "merge", f"{reason}, as variants do")


def describe_difference(first: str, second: str) -> str:
    part = difference(first, second)
    if first.lower() == second.lower():
        return "they differ in letter case"
    return (
        f"they differ in {part.left}/{part.right}"
        if part.left and part.right
        else f"they differ by {part.left + part.right}"
    )
