"""Templates, on questions about a library. Only the names are supplied."""

import random

import pytest

from nvcore.logic.calculus.notation import parse_term
from nvcore.logic.learning.learner import learn
from nvcore.logic.storage.models import load_model, save_model
from nvcore.logic.translation.translator import Translator
from tests.logic.support import answer, lexicon, pairs

AUTHORS = ["austen", "borges", "calvino", "dickens", "eco", "frost"]
OPENINGS = ["show me", "list", "i want", "please find"]
KINDS = {"novels": "novel", "poems": "verse", "essays": "essay"}
RELATIONS = {"by": "wrote({1},{0})", "about": "topic({0},{1})", "not by": "not(wrote({1},{0}))"}
EXTREMES = {"oldest": ("most", "age"), "newest": ("least", "age"), "thickest": ("most", "pages")}


def questions():
    for kind, predicate in KINDS.items():
        for relation, pattern in RELATIONS.items():
            for author in AUTHORS:
                things = f"#x.{predicate}(x) ∧ {pattern.format('x', f'{author}_p')}"
                yield f"{OPENINGS[len(author) % 4]} {kind} {relation} {author}", things
                yield f"how many {kind} {relation} {author} are there", f"tally({things})"
                for word, (select, measure) in EXTREMES.items():
                    yield f"what is the {word} of the {kind} {relation} {author}", f"{select}({things},#x.{measure}(x))"
        for year in (1850, 1901, 1977):
            yield f"list {kind} from {year}", f"#x.{predicate}(x) ∧ published(x,{year})"


@pytest.fixture(scope="module")
def split():
    rows = list(questions())
    random.Random(0).shuffle(rows)
    return rows[:150], rows[150:]


@pytest.fixture(scope="module")
def translator(split, tmp_path_factory):
    learned = learn(pairs(*split[0]), lexicon(*[(name, "NP", f"{name}_p") for name in [*AUTHORS, "gogol"]]))
    assert learned.model.grammar.relaxed
    assert learned.blocked == []
    path = tmp_path_factory.mktemp("induction") / "model"
    save_model(learned.model, path)
    return Translator(load_model(path))


def test_held_out_questions_are_translated(split, translator):
    assert [sentence for sentence, form in split[1] if translator.translate(sentence).form != parse_term(form)] == []


@pytest.mark.parametrize(
    ("sentence", "form"),
    [
        ("list poems by gogol", "#x.verse(x) ∧ wrote(gogol_p,x)"),
        ("list poems from 2001", "#x.verse(x) ∧ published(x,2001)"),
        ("list poem by eco", "#x.verse(x) ∧ wrote(eco_p,x)"),
        ("list essays by eco about borges", "#x.essay(x) ∧ wrote(eco_p,x) ∧ topic(x,borges_p)"),
    ],
)
def test_new_names_numbers_inflections_and_combinations(translator, sentence, form):
    assert translator.translate(sentence).form == parse_term(form)


def test_an_unknown_word_is_never_skipped(translator):
    assert answer(translator, "list poems never by eco") == "no meaning for never"


def test_a_name_is_not_put_where_none_like_it_has_been(translator):
    assert translator.translate("list poems by 1850").form is None
