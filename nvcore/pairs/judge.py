"""The verdict on a pair of terms: folding, then the dictionary, then vetoes and the SVM."""

import hashlib
import zlib
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple, Self

from nvcore.context.model import ContextModel
from nvcore.dictionary.builtin import builtin_dictionary
from nvcore.pairs.difference import difference
from nvcore.pairs.features import PairFeatures
from nvcore.pairs.model import Model, shipped_model
from nvcore.pairs.vetoes import Vetoes, changes_a_sound
from nvcore.reasons import FOLDING_REASON, Source
from nvcore.settings import Settings
from nvcore.spelling.speller import Speller
from nvcore.spelling.words import Scope
from nvcore.text.folding import fold
from nvcore.text.scripts import is_katakana
from nvcore.text.sudachi import analyzer_with
from nvcore.text.terms import MAX_TERM_LENGTH

# Cosines of two spellings' contexts in a stream: above the first they lift a veto that yields, and below the second
# they speak for two words. docs/accuracy.md says how they were chosen.
LIKE_CONTEXTS, UNLIKE_CONTEXTS = 0.1, 0.015

_PAIRS_AT_ONCE = 1000
_DECIDING = (
    *(f"{name}/*.py" for name in "text numbers dictionary context lookup spelling pairs rules".split()),
    "rewriting.py",
    "answers.py",
    "data/cues.tsv",
    "data/word_lists.tsv",
)


class Verdict(NamedTuple):
    label: bool  # whether the two can be one word
    score: float
    action: Literal["merge", "suggest", "keep"]
    reason: str
    source: Source = "classifier"
    needs_sentence: bool = False  # each sentence decides, so the two form no group
    joins_keys: bool = False  # it is only suggested for the text, but sure enough for the keys


class Judge:
    def __init__(self, speller: Speller, model: Model, settings: Settings) -> None:
        self.speller, self.model, self._settings = speller, model, settings
        self.features = PairFeatures(self.speller, self.model.stacked.margin_of_names)
        self.veto = Vetoes(self.speller, self.features)
        self.verdict = lru_cache(maxsize=1 << 13)(self._verdict)

    @classmethod
    def of(cls, settings: Settings) -> Self:
        """With the release's dictionaries."""
        scope = Scope(settings.fold_case, settings.fold_names, settings.keep)
        context_model = ContextModel.load(settings.context_model) if settings.context_model else None
        speller = Speller(builtin_dictionary(), analyzer_with(settings.user_dictionary), scope, context_model)
        return cls(speller, Model.load(settings.model) if settings.model else shipped_model(), settings)

    def under(self, scope: Scope) -> "Judge":
        """With the same dictionaries and model, rewriting what that scope allows."""
        speller = self.speller
        if scope == speller.scope:
            return self
        return Judge(
            Speller(speller.dictionary, speller.analyzer, scope, speller.words.model), self.model, self._settings
        )

    @cached_property
    def digest(self) -> str:
        """Equal for two judges that give the same verdicts."""
        settings, speller, model = self._settings, self.speller, self.model
        thresholds = settings.apply_threshold, settings.key_threshold, settings.suggest_threshold
        of_model = model.calibration, model.svm.intercept, sum(model.svm.weights.values()), len(model.patterns)
        parts = (
            _code_digest(),
            speller.dictionary.digest,
            speller.words.model.digest,
            tuple(speller.scope),
            thresholds,
            of_model,
        )
        own_words = settings.user_dictionary.read_bytes() if settings.user_dictionary else b""
        return hashlib.blake2b(repr(parts).encode() + own_words, digest_size=6).hexdigest()

    def is_doubly_doubtful(self, first: str, second: str) -> bool:
        """Vetoed and not even sure without the veto. Most such pairs are two words, and would only fill the queue."""
        return self.verdict(first, second).score < self._settings.key_threshold and bool(self.veto(first, second))

    def judge(
        self, pairs: Sequence[tuple[str, str]], similarities: Sequence[float | None] | None = None
    ) -> list[Verdict]:
        rows, verdicts = zip(pairs, similarities or [None] * len(pairs), strict=True), []
        while some := list(islice(rows, _PAIRS_AT_ONCE)):
            terms = dict.fromkeys(fold(term) for pair, _ in some for term in pair)
            self.speller.spell_ahead([term for term in terms if 0 < len(term) <= MAX_TERM_LENGTH])
            verdicts += [self._verdict(*pair, similarity) for pair, similarity in some]
        return verdicts

    def _verdict(self, first: str, second: str, similarity: float | None = None) -> Verdict:
        first, second = fold(first), fold(second)
        if first == second:
            return Verdict(True, 1.0, "merge", FOLDING_REASON, "folding")
        if not (first and second) or max(len(first), len(second)) > MAX_TERM_LENGTH:
            return Verdict(False, 0.0, "keep", f"only terms of 1 to {MAX_TERM_LENGTH} characters are compared")
        one, other = self.speller.spell_alone(first), self.speller.spell_alone(second)
        if one.standard == other.standard:
            return Verdict(True, 1.0, "merge", f"both are spellings of {one.standard}", "dictionary")
        if not self.speller.allows(first, second):
            return Verdict(False, 0.0, "keep", "they differ in a kind of variation that is kept")
        veto = self.veto(first, second)
        if veto and veto.certain:
            score = self.model.score(self.features(first, second, similarity)) if veto.spares_label else 0.0
            return Verdict(score >= 0.5, score, "keep", veto.reason)
        can_be_linked = not (self.speller.is_builtin(one.standard) and self.speller.is_builtin(other.standard))
        shared = self._forms(one.standard) & self._forms(other.standard)
        if not veto and one.by_words == other.by_words and (can_be_linked or not shared):
            return Verdict(True, 1.0, "merge", "their parts are spellings of the same words", "dictionary")
        if shared:
            return Verdict(True, 1.0, "merge", f"each is {min(shared)} where its sentence allows", "dictionary", True)
        score = self.model.score(self.features(first, second, similarity))
        reason = describe_difference(first, second)
        if score < self._settings.suggest_threshold:
            return Verdict(score >= 0.5, score, "keep", veto.reason if veto else f"{reason}, as different words do")
        is_seen_alike = similarity is not None and similarity >= LIKE_CONTEXTS
        if is_seen_alike:
            reason += " and stand beside the same words"
            veto = None if veto and veto.yields else veto
        if veto:
            return Verdict(score >= 0.5, score, "suggest", f"{reason}, but {veto.reason}")
        settings = self._settings
        needed = settings.apply_threshold
        if needed < 1 and (is_seen_alike or first.lower() == second.lower()):  # capitals make no other word
            needed = min(needed, settings.key_threshold)
        doubt = "the score is below the apply threshold" if score < needed else ""
        if not (doubt or is_seen_alike) and changes_a_sound(first, second):
            doubt = "another sound may make another name"
        pieces = filter(is_katakana, (*one.pieces, *other.pieces))
        if not (doubt or self.speller.scope.fold_names) and any(map(self.speller.is_brand, pieces)):
            doubt = "one may be a name, whose spelling is its own"
        if doubt:
            joins_keys = score >= settings.key_threshold
            return Verdict(score >= 0.5, score, "suggest", f"{reason}, but {doubt}", joins_keys=joins_keys)
        return Verdict(score >= 0.5, score, "merge", f"{reason}, as variants do")

    def _forms(self, word: str) -> set[str]:
        return {word, *self.speller.options(word)[:1]}


@cache
def _code_digest() -> int:
    """Of all the code that an answer follows from, so that a fix to a veto is seen without a new version number."""
    paths = sorted(path for name in _DECIDING for path in Path(__file__).parents[1].glob(name))
    return zlib.crc32(b"".join(path.read_bytes() for path in paths))


def describe_difference(first: str, second: str) -> str:
    part = difference(first, second)
    if first.lower() == second.lower():
        return "they differ in letter case"
    return (
        f"they differ in {part.left}/{part.right}"
        if part.left and part.right
        else f"they differ by {part.left + part.right}"
    )
