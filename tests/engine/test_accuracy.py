"""Floors under the whole engine's accuracy on the tables that ship.

The shipped model was trained on these rows, so this catches a regression and is no score: docs/accuracy.md has those.
A word in hiragana alone may be a reading and stays, so the text unifies fewer of these pairs than the keys do.
"""

import pytest

from nvcore.dictionary.tables import DATA
from nvcore.formats.tables import read_pairs
from nvcore.training.pairs import labelled
from tests.engine.tiny import Rig


@pytest.mark.parametrize(
    ("table", "as_text", "unified", "merged"),
    [
        ("confusable", False, 0.66, 0.005),
        ("confusable", True, 0.64, 0.005),
        ("kinds", False, 0.82, 0),
        ("kinds", True, 0.7, 0),
        ("natural", False, 0.49, 0.001),
    ],
)
def test_a_stream_of_a_tables_words_unifies_its_variants_and_few_others(table, as_text, unified, merged):
    rows, rig = labelled(read_pairs(DATA / "pairs" / f"{table}.tsv", labelled=True)), Rig()
    words = list(dict.fromkeys(word for row in rows for word in row[:2]))
    documents = [rig.engine.tokenize(word)[0] if as_text else [word] for word in words]
    rig.stream(*documents)
    forms = dict(zip(words, rig.stream(*documents), strict=True))
    together = {
        label: [forms[row.word_a] == forms[row.word_b] for row in rows if row.label == label] for label in (True, False)
    }
    assert sum(together[True]) / len(together[True]) >= unified
    assert sum(together[False]) / len(together[False]) <= merged
