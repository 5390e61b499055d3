"""From pairs and an initial lexicon to a model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from nvcore.errors import InputError
from nvcore.logic.chunking.cues import Cues, has_chunks
from nvcore.logic.grammar.lexicon import Entry, Example, Lexicon
from nvcore.logic.grammar.links import starting_weights
from nvcore.logic.grammar.model import Model
from nvcore.logic.grammar.rules import Grammar
from nvcore.logic.learning.blame import Blocked, blocked_by
from nvcore.logic.learning.chunked import PairReader, actors, new_modals
from nvcore.logic.learning.induction import Induction
from nvcore.logic.learning.loop import LearningLoop, Sentence
from nvcore.logic.learning.weights import Progress, fit_weights
from nvcore.logic.parsing.chart import TooComplex, uncovered
from nvcore.logic.parsing.generalization import known_leaves

Method = Literal["auto", "inverse", "templates"]

EPOCHS = 10
TRIAL_PAIRS = 100  # templates need at least this many pairs, and the choice is made on this many
TRIAL_SHARE = 0.6
TRIAL_STEPS = 20_000


@dataclass(frozen=True)
class Learned:
    model: Model
    entries: list[Entry]  # the new ones, each with its method
    blocked: list[Blocked]


def learn(
    examples: Sequence[Example],
    supplied: Model | Lexicon,
    method: Method = "auto",
    progress: Progress = lambda stage, done, total: None,
) -> Learned:
    """`inverse` is the paper's loop, and gives a strict grammar; `templates` gives a relaxed one."""
    if not examples:
        raise InputError("there are no pairs to learn from")
    start = supplied if isinstance(supplied, Model) else Model(supplied)
    if has_chunks(start.lexicon) and method != "templates":
        start = replace(start, lexicon=start.lexicon.with_entries(start.lexicon, new_modals(examples, start)))
    sentences, blocked = [], []
    reader = PairReader(start, chunks=method != "templates")
    for example in examples:
        try:
            sentences.append(reader.sentence(example))
        except TooComplex as error:
            blocked.append(Blocked(example, (), str(error)))
    if method == "templates" or (method == "auto" and _needs_templates(sentences, start, progress)):
        model, failures = _by_templates(sentences, start, progress)
    else:
        model, failures = _by_inverse(sentences, start, progress)
    underivable = {(failure.example.line, failure.example.form) for failure in blocked + failures}
    derived = [example for example in examples if (example.line, example.form) not in underivable]
    model.pairs = list({pair.tokens: pair for pair in (*start.pairs, *derived)}.values())
    if has_chunks(model.lexicon):
        for entry in actors(derived, Cues(model.lexicon)):
            model.lexicon.add(entry)
    entries = [entry for entry in model.lexicon if entry not in start.lexicon]
    return Learned(model, entries, sorted(blocked + failures, key=lambda failure: failure.example.line))


def _needs_templates(sentences: Sequence[Sentence], start: Model, progress: Progress) -> bool:
    """Whether what the paper's loop learns from some of the pairs fails to carry over to others.

    That it derives the pairs it learns from says little: Inverse-Lambda can give one word whatever is missing.
    """
    if len(sentences) < TRIAL_PAIRS or has_chunks(start.lexicon):
        return False
    sample = [sentences[n * len(sentences) // TRIAL_PAIRS] for n in range(TRIAL_PAIRS)]
    taught, held_out = [s for n, s in enumerate(sample) if n % 4], sample[::4]
    loop = LearningLoop(start.lexicon, compounds=start.compounds, steps=TRIAL_STEPS)
    loop.run(taught, lambda _stage, done, total: progress("Trying Inverse-Lambda", done, total))
    return sum(map(loop.derives, held_out)) < TRIAL_SHARE * len(held_out)


def _by_inverse(sentences: Sequence[Sentence], start: Model, progress: Progress) -> tuple[Model, list[Blocked]]:
    loop = LearningLoop(start.lexicon, compounds=start.compounds)
    blocked = loop.run(sentences, progress)
    underivable = {failure.example for failure in blocked}
    derived = [
        (example, [replace(leaf, features=(leaf.entry.key,)) for leaf in known_leaves(words, loop.lexicon)])
        for example, words in sentences
        if example not in underivable
    ]
    links = starting_weights([example.form for example, _ in derived], open_vocabulary=True)
    weights = fit_weights(grammar := Grammar(), links, derived, EPOCHS, progress)
    entries = [replace(entry, weight=entry.weight + weights.get(entry.key, 0.0)) for entry in loop.lexicon]
    links = {link: weights.get(link, weight) for link, weight in links.items()}
    return Model(loop.lexicon.with_entries(entries), grammar, links, compounds=start.compounds), blocked


def _by_templates(sentences: Sequence[Sentence], start: Model, progress: Progress) -> tuple[Model, list[Blocked]]:
    induction = Induction([sentence.example for sentence in sentences], start.lexicon, progress)
    model = induction.learn()
    underivable = set(induction.underivable)
    return model, [
        blocked_by(example, [words[p].text for p in uncovered(len(words), known_leaves(words, model.lexicon))])
        for example, words in sentences
        if example in underivable
    ]
