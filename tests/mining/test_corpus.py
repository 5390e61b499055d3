import math

import numpy as np
import pytest

from nvcore.mining import corpus
from nvcore.mining.corpus import count_contexts


def terms_of(*lines):
    return dict(count_contexts(lines, None, 1).terms())


def test_terms_are_noun_compounds_and_content_words():
    found = terms_of("青山一丁目駅でハード・ディスクを買った。", "お電話はハード・ディスク・")
    assert found == {"青山一丁目駅": 1, "ハード・ディスク": 2, "買っ": 1, "お電話": 1}


def test_text_without_terms_gives_none():
    counts = count_contexts(["", "。"], None, 1)
    assert counts.terms() == []
    assert counts.vectors().similarities(np.empty((0, 2), int)) == []


@pytest.mark.parametrize("characters_at_once", [1, 1000])
def test_similarity_is_the_cosine_of_ppmi_vectors(monkeypatch, characters_at_once):
    monkeypatch.setattr(corpus, "_CHARACTERS_AT_ONCE", characters_at_once)
    counts = count_contexts(["東京に", "東京へ", "大阪に", "京都と", "京都と", "神戸"], None, 1)
    assert counts.terms() == [("東京", 2), ("大阪", 1), ("京都", 2), ("神戸", 1)]
    # Of five meetings, 東京 has one of the two with に and the only one with へ.
    ni, e = math.log(5 / 4), math.log(5 / 2)
    similarities = counts.vectors().similarities(np.array([[0, 1], [0, 2], [0, 3], [2, 2]]))
    assert similarities == pytest.approx([ni / math.hypot(ni, e), 0, 0, 1])
