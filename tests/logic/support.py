import functools
from pathlib import Path

from click.testing import CliRunner

from nvcore.logic import conversions
from nvcore.logic.calculus.notation import parse_term, show
from nvcore.logic.grammar.categories import parse_category
from nvcore.logic.grammar.lexicon import Entry, Example, Lexicon
from nvcore.logic.learning.learner import learn
from nvcore.logic.storage.models import load_lexicons, load_model
from nvcore.logic.storage.tables import read_examples, read_overrides
from nvcore.logic.translation.translator import Translator
from streams.cli import main

DATA = Path(__file__).with_name("data")
THEORY = Path(conversions.__file__).with_name("norms.lp")


def lexicon(*entries, overrides=()):
    return Lexicon(
        [Entry(word, parse_category(category), parse_term(meaning)) for word, category, meaning in entries],
        [(word, parse_category(category)) for word, category in overrides],
    )


def pairs(*rows):
    return [Example(tuple(sentence.split()), parse_term(form), line) for line, (sentence, form) in enumerate(rows, 1)]


@functools.cache
def legal(language):
    """What is learned from the twelve training clauses."""
    supplied = load_lexicons([DATA / f"{language}_lexicon.tsv"], read_overrides(DATA / f"{language}_syntax.tsv"))
    return learn(read_examples(DATA / f"{language}_train.tsv"), supplied)


@functools.cache
def starter(language):
    return Translator(load_model(f"contracts-{language}"))


def answer(translator, sentence):
    """The printed form, or the reason why there is none."""
    translation = translator.translate(sentence)
    return show(translation.form) if translation.form else translation.reason


def logic(*arguments, input=None):
    return CliRunner().invoke(main, ["logic", *map(str, arguments)], input=input, catch_exceptions=False)
