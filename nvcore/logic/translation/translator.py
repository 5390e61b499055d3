"""Translates a sentence with a model, or says why it will not."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from nvcore.logic.calculus.notation import show
from nvcore.logic.calculus.terms import Term
from nvcore.logic.grammar.lexicon import Entry
from nvcore.logic.grammar.links import misplaced_name
from nvcore.logic.grammar.model import Model, context_features
from nvcore.logic.parsing.chart import Leaf, Parser, TooComplex, uncovered
from nvcore.logic.parsing.derivation import Derivation, best_derivation
from nvcore.logic.parsing.generalization import Generalizer, known_leaves
from nvcore.logic.parsing.words import Word, read_sentence


@dataclass(frozen=True)
class Translation:
    """A form with its derivation, or else the reason why there is none."""

    form: Term | None = None
    reason: str = ""
    probability: float = 0.0
    derivation: Derivation | None = None
    guessed: tuple[Entry, ...] = ()  # entries that Generalization made for this sentence


class Translator:
    def __init__(self, model: Model) -> None:
        self.model = model
        self._parser = Parser(model.grammar, model.weights)
        self._generalizer = Generalizer(model.lexicon, compounds=model.compounds)

    def translate(self, sentence: str | Sequence[str]) -> Translation:
        """The sentence is raw text or a list of tokens."""
        try:
            return self._translate(read_sentence(sentence, self.model.lexicon))
        except TooComplex as error:
            return Translation(reason=str(error))

    def _translate(self, words: list[Word]) -> Translation:
        if not words:
            return Translation(reason="the sentence is empty")
        tokens = [word.text for word in words]
        known = list(known_leaves(words, self.model.lexicon))
        guesses = self._guesses(words)
        leaves = known + guesses
        if unknown := uncovered(len(words), leaves):
            return Translation(reason=f"no meaning for {', '.join(dict.fromkeys(tokens[p] for p in unknown))}")
        if self.model.grammar.relaxed:
            leaves = [replace(x, features=context_features(tokens, x.start, x.end, x.entry)) for x in leaves]
        chart = self._parser.parse(len(words), leaves)
        if not chart.readings:
            return Translation(reason="the words do not combine into a sentence")
        best, *others = chart.readings
        probability = chart.probability(best)
        derivation = best_derivation(best, tokens)
        if probability < self.model.threshold:
            reason = f"ambiguous: {show(derivation.meaning)} (probability {probability:.2f}) or "
            return Translation(reason=reason + show(best_derivation(others[0], tokens).meaning))
        # A relaxed grammar puts a name somewhere even when it knows no place for it.
        if self.model.grammar.relaxed and (doubt := misplaced_name(best.meaning, self.model.weights)):
            return Translation(reason=doubt)
        made = {leaf.entry.key for leaf in guesses}
        guessed = tuple(dict.fromkeys(entry for entry in derivation.entries() if entry.key in made))
        if not any(entry in self.model.lexicon for entry in derivation.entries()):
            return Translation(reason="none of the words is known")
        return Translation(derivation.meaning, "", probability, derivation, guessed)

    def _guesses(self, words: list[Word]) -> list[Leaf]:
        generalizer = self._generalizer
        return list(generalizer.cautious_guesses(words) if self.model.grammar.relaxed else generalizer.guesses(words))
