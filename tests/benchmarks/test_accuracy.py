from benchmarks.accuracy import figures, split
from nvcore.training.pairs import LabelledPair, bundled_pairs


def words_of(rows):
    return {word for row in rows for word in row[:2]}


def test_each_row_is_scored_once_by_a_model_that_saw_neither_word_nor_an_outside_row():
    bundled = bundled_pairs()
    outside = [LabelledPair(bundled[0].word_a, "よそ", False), LabelledPair("よそ", bundled[900].word_b, True)]
    scored = []
    for training, held_out in split({"bundled": bundled, "outside": outside}, 3):
        rows = held_out["bundled"] + held_out["outside"]
        assert len(training) == len(bundled) - len(held_out["bundled"])
        assert words_of(training).isdisjoint(words_of(rows))
        scored += rows
    assert sorted(row[:3] for row in scored) == sorted(row[:3] for row in bundled + outside)


def test_figures_are_shares_of_the_right_rows():
    scored = [(True, True)] * 3 + [(True, False)] + [(False, True)] * 2 + [(False, False)] * 6
    assert figures(scored) == [12, "0.750", "0.250", "0.600", "0.667"]
