import pytest
from hypothesis import given
from hypothesis import strategies as st

from nvcore.text.folding import fold
from nvcore.text.terms import is_learnable

TRICKY = "ｶﾞﾊﾟカハか゛゜\u3099\u309aーA1−‐葛\ufe00\U000e0100\u200b\u00ad㌔ﬁ⻑ 　,万"


@pytest.mark.parametrize(
    ("written", "folded"),
    [
        ("ｻｰﾊﾞ", "サーバ"),
        ("ＡＢＣ１２３", "ABC123"),
        ("カ゛ラス", "ガラス"),
        ("カ\u3099ラス", "ガラス"),
        ("\u2ed1崎県", "長崎県"),
        ("葛\U000e0100城", "葛城"),
        ("サー\u200bバー", "サーバー"),
        ("WiーFi", "Wi-Fi"),
        ("㌔", "キロ"),
        ("1～2", "1〜2"),
    ],
)
def test_other_encodings_of_a_character_are_folded(written, folded):
    assert fold(written) == folded


@pytest.mark.parametrize("text", ["5m²", "①", "½", "ー5階", "1〜2日", "ⅠⅡ", "❤\ufe0f", "\u200b", "　", "あ゛", ""])
def test_what_would_change_in_meaning_is_kept(text):
    assert fold(text) == text


@given(st.text() | st.text(TRICKY))
def test_folding_twice_changes_nothing_and_empties_nothing(text):
    once = fold(text)
    assert fold(once) == once
    assert bool(once) == bool(text)


@pytest.mark.parametrize(
    "term", ["商品</div>", "https://example.com/a", "user_123", "20261225093000", "あ" * 65, "a3f9c2e1"]
)
def test_endless_kinds_of_token_are_not_learnable(term):
    assert not is_learnable(term)


@pytest.mark.parametrize("term", ["サーバー", "GitHub", "Wi-Fi", "第25条", "。"])
def test_words_are_learnable(term):
    assert is_learnable(term)


def test_a_run_of_marks_longer_than_any_script_needs_is_not_reordered():
    flood = "\u0301\u0316" * 100_000  # NFC sorts these in quadratic time
    assert fold(f"ｶﾞa{flood}e\u0301") == f"ガa{flood}é"
