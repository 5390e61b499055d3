"""PCCG weights: stochastic gradient ascent on the log-probability of each sentence's form."""

import math
import random
from collections import defaultdict
from collections.abc import Callable, Sequence

from nvcore.logic.grammar.lexicon import Example
from nvcore.logic.grammar.rules import Grammar
from nvcore.logic.learning.goal import FormGoal
from nvcore.logic.parsing.chart import Leaf, Parser, TooComplex

RATE = 0.5
SETTLED = 0.98  # a pair whose form is this likely teaches too little to pay for its gradient

Progress = Callable[[str, int, int], None]  # what is being done, how many steps are done, and of how many


def fit_weights(
    grammar: Grammar,
    start: dict[str, float],
    sentences: Sequence[tuple[Example, Sequence[Leaf]]],
    epochs: int,
    progress: Progress,
) -> dict[str, float]:
    """Follow `E[f | sentence, form] - E[f | sentence]`, at a rate that decays for each feature (AdaGrad).

    The result is the mean of the weights after each epoch of the second half, which is steadier than the last.
    """
    weights = dict(start)
    parser = Parser(grammar, weights)
    squares: dict[str, float] = defaultdict(lambda: 0.3)
    mean: dict[str, float] = defaultdict(float)
    order, shuffler = list(sentences), random.Random(0)
    for epoch in range(epochs):
        shuffler.shuffle(order)
        for done, (example, leaves) in enumerate(order, 1):
            for feature, slope in _gradient(parser, example, leaves).items():
                if abs(slope) > 1e-3:
                    squares[feature] += slope * slope
                    weights[feature] = weights.get(feature, 0.0) + RATE * slope / math.sqrt(squares[feature])
            progress("Fitting weights", epoch * len(order) + done, epochs * len(order))
        if epoch >= epochs // 2:
            for feature, weight in weights.items():
                mean[feature] += weight / (epochs - epochs // 2)
    return dict(mean)


def _gradient(parser: Parser, example: Example, leaves: Sequence[Leaf]) -> dict[str, float]:
    length = len(example.tokens)
    try:
        chart = guided = parser.parse(length, leaves, spans=example.spans)
        right = chart.reading_of(example.form)
        if right is not None and chart.probability(right) > SETTLED:
            return {}
        if right is None and parser.grammar.relaxed:  # it may only have fallen off the beam
            goal = FormGoal(example.form, leaves, parser.links, parser.grammar.quantifier)
            guided = parser.parse(length, goal.leaves, goal)
            right = guided.reading_of(example.form)
    except TooComplex:
        return {}
    if right is None or not chart.readings:
        return {}
    gradient = guided.expectation([right])
    for feature, count in chart.expectation(chart.readings).items():
        gradient[feature] = gradient.get(feature, 0.0) - count
    return gradient
