"""The examples of Gaur, Vo, Kashihara and Baral, "Translating Simple Legal Text to Formal Representations"."""

import json

import pytest

from nvcore.logic.calculus.notation import parse_term
from nvcore.logic.conversions import to_action_law, to_realm
from nvcore.logic.grammar.model import Model
from nvcore.logic.learning.learner import learn
from nvcore.logic.translation.translator import Translator
from tests.logic.support import DATA, lexicon, pairs

EXAMPLES = json.loads((DATA / "worked_examples.json").read_text("utf-8"))["examples"]
REALM_NAMES = {"verify": "DoInputF", "a_customer_record": "a.customer.record"}


@pytest.mark.parametrize("overridden", [True, False], ids=["overrides", "inferred"])
@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example["id"])
def test_it_learns_the_listed_meanings_and_derives_the_forms(example, overridden):
    supplied = lexicon(*example["initial_lexicon"], overrides=example["syntax_overrides"] if overridden else ())
    sentence = " ".join(example["tokens"])
    if example["phase"] == "learn":
        learned = learn(pairs((sentence, example["target"])), supplied)
        translation, new = Translator(learned.model).translate(sentence), learned.entries
    else:
        translation = Translator(Model(supplied)).translate(sentence)
        new = translation.guessed

    expected = {(word, category, parse_term(term), method) for word, category, term, method in example["must_learn"]}
    assert {(entry.word, entry.category.text, entry.meaning, entry.method) for entry in new} == expected
    assert translation.form == parse_term(example["target"])
    if "realm" in example["id"]:
        assert to_realm(translation.form, REALM_NAMES) == example["final_form"]
    elif "final_form" in example:
        assert to_action_law(translation.form) == example["final_form"]
