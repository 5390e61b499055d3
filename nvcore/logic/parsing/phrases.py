"""Parses words with a model: its entries, the guesses that Generalization adds, and its weights."""

import math
from collections.abc import Sequence
from dataclasses import replace

from nvcore.logic.grammar.categories import Category
from nvcore.logic.grammar.lexicon import Spans
from nvcore.logic.grammar.model import Model, context_features
from nvcore.logic.grammar.rules import fills
from nvcore.logic.parsing.chart import Chart, Leaf, Parser, log_sum, uncovered
from nvcore.logic.parsing.derivation import Derivation, best_derivation
from nvcore.logic.parsing.generalization import Generalizer, known_leaves
from nvcore.logic.parsing.words import Word


class PhraseParser:
    def __init__(self, model: Model) -> None:
        self.model = model
        self._parser = Parser(model.grammar, model.weights)
        self._generalizer = Generalizer(model.lexicon, compounds=model.compounds)

    def leaves(self, words: Sequence[Word]) -> list[Leaf]:
        known = list(known_leaves(words, self.model.lexicon))
        if not self.model.grammar.relaxed:
            return [*known, *self._generalizer.guesses(words)]
        tokens, leaves = [word.text for word in words], [*known, *self._generalizer.cautious_guesses(words)]
        return [replace(x, features=context_features(tokens, x.start, x.end, x.entry)) for x in leaves]

    def chart(self, length: int, leaves: Sequence[Leaf], spans: Spans = None) -> Chart:
        return self._parser.parse(length, leaves, spans=spans)

    def phrase(self, words: Sequence[Word], category: Category) -> Derivation | None:
        """The words as one phrase of this category, if they have one reading that is likely enough."""
        leaves = self.leaves(words)
        if not words or uncovered(len(words), leaves):
            return None
        cell = self.chart(len(words), leaves).cells[0, len(words)]
        items = [item for found, items in cell.items() if fills(found, category) for item in items]
        if not items:
            return None
        best = max(items, key=lambda item: item.rank)
        own = log_sum([item.rank for item in items if item.meaning == best.meaning])
        is_sure = math.exp(own - log_sum([item.rank for item in items])) >= self.model.threshold
        return best_derivation(best, [word.text for word in words]) if is_sure else None
