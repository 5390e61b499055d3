import pytest
from hypothesis import given
from hypothesis import strategies as st

from nvcore.pairs.difference import difference
from nvcore.pairs.features import FEATURE_GROUPS
from nvcore.pairs.judge import Judge
from nvcore.pairs.sounds import kind_of_edit
from nvcore.settings import Settings
from nvcore.training.pairs import bundled_pairs

WORDS = st.text("サバーッァヴンか申込み取扱い一二1,・Aa国國", max_size=7) | st.text(max_size=5)


@pytest.fixture(scope="module")
def judge():
    return Judge.of(Settings())


@given(first=WORDS, second=WORDS)
def test_any_two_strings_get_the_same_verdict_in_either_order(judge, first, second):
    assert judge.verdict(first, second)[:3] == judge.verdict(second, first)[:3]


def test_real_pairs_get_the_same_verdict_in_either_order(judge):
    for first, second, *_ in bundled_pairs()[::20]:
        assert judge.verdict(first, second)[:3] == judge.verdict(second, first)[:3]


@pytest.mark.parametrize(
    ("first", "second", "feature"),
    [
        ("サーバ", "サーバー", "F1:|ー"),
        ("サーバ", "サーバー", "F2:before ーバ"),
        ("サーバ", "サーバー", "F3:past the end"),
        ("一丁目", "1丁目", "F5:same"),
        ("一丁目", "2丁目", "F5:different"),
        ("ごみ箱", "ゴミ箱", "F6:other syllabary"),
        ("ウィルス", "ウイルス", "F6:small kana"),
        ("Option", "option", "F7:same"),
        ("二十五", "二五", "F8:missing place"),
        ("申し込み", "申込み", "F9:same"),
        ("子供", "子ども", "F10:same"),
        ("國民", "国民", "F11:same"),
        ("取り扱い", "取扱い", "F12:variant"),
    ],
)
def test_each_of_the_papers_features_fires(judge, first, second, feature):
    features = judge.features(first, second)
    assert feature in features
    assert {name.partition(":")[0] for name in features} <= set(FEATURE_GROUPS)


def test_context_similarity_is_a_feature_only_with_a_corpus(judge):
    assert judge.features("サーバ", "サーバー", 0.4)["F4:similarity"] == 0.4
    assert "F4:similarity" not in judge.features("サーバ", "サーバー")


@pytest.mark.parametrize(
    ("first", "second", "kind"),
    [
        ("ベッド", "ベット", "voicing"),
        ("フィルム", "フイルム", "size"),
        ("メール", "メイル", "ー for a vowel"),
        ("ピアノ", "ピヤノ", "glide or nasal"),
        ("ヤコブ", "ヤクブ", "other vowel"),
        ("マゼラン", "マゲラン", "near consonant"),
        ("ポッキー", "トッキー", "other consonant"),
        ("サーバ", "サーバー", "added ー"),
        ("ミレット", "ミナレット", "added syllable"),
    ],
)
def test_edits_are_classed_by_sound(first, second, kind):
    assert kind_of_edit(difference(first, second)) == kind_of_edit(difference(second, first)) == kind


@pytest.mark.parametrize(
    "pair",
    ["ビル ビール", "バッグ バック", "5mW 5MW", "Co CO", "25条 26条", "六本木 6本木", "質量 質・量", "預金 預り金"],
)
def test_no_threshold_overrides_a_veto(pair):
    reckless = Judge.of(Settings(apply_threshold=1e-9, suggest_threshold=1e-9))
    assert reckless.verdict(*pair.split()).action != "merge"


def test_the_thresholds_turn_a_merge_into_a_suggestion_and_then_into_nothing(judge):
    pair = "ズンダリティ", "ズンダリティー"
    verdict = judge.verdict(*pair)
    assert (verdict.action, verdict.source) == ("merge", "classifier")
    assert Judge.of(Settings(apply_threshold=1)).verdict(*pair).action == "suggest"
    assert Judge.of(Settings(apply_threshold=1, suggest_threshold=1)).verdict(*pair).action == "keep"
