"""Guarantee 12 in running text: a spelling that the sentence is about stays, and so does a name in katakana."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nvcore import Normalizer, Settings
from tests.engine.tiny import Rig

PAIRS = [
    ("サーバ", "サーバー"),
    ("ライヴ", "ライブ"),
    ("申込", "申し込み"),
    ("ギリシア神話", "ギリシャ神話"),
    ("問合せ", "問い合わせ"),
    ("メールサーバ", "メールサーバー"),
    ("刺戟", "刺激"),
]
COMPARISONS = [
    "{}または{}は同じ語だ。",
    "{}あるいは{}で検索する。",
    "{}、{}とは次の意味である。",
    "{}({})を説明する。",
    "{}を{}に直す。",
    "{}ではなく{}です。",
    "{}と{}の違いを知りたい。",
    "{}→{}",
]
MENTIONS = ["これは{}と呼ばれる。", "昔は{}、古物などとも称した。", "札には{}と書いてある。", "{}とも言う。"]


@pytest.fixture(scope="module")
def frozen():
    return Normalizer().freeze()


@given(st.sampled_from(PAIRS).flatmap(st.permutations), st.sampled_from(COMPARISONS))
def test_spellings_that_a_sentence_compares_stay(frozen, pair, sentence):
    text = sentence.format(*pair)
    assert frozen.normalize_text("ユーザの話。" + text).text == "ユーザーの話。" + text


@given(st.sampled_from(PAIRS), st.sampled_from(MENTIONS))
def test_a_spelling_that_a_sentence_gives_as_a_name_stays(frozen, pair, sentence):
    text = sentence.format(pair[0])
    assert frozen.normalize_text(pair[0]).text == pair[1]
    assert frozen.normalize_text(text).text == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("サーバとサーバーを再起動する", "サーバーとサーバーを再起動する"),
        ("サーバまたはプリンタは対象外だ", "サーバーまたはプリンターは対象外だ"),
        ("サーバの設定またはサーバーの再起動", "サーバーの設定またはサーバーの再起動"),
        ("ユーザは、これを本体と呼ぶ", "ユーザーは、これを本体と呼ぶ"),
        ("富士通サーバを導入した", "富士通サーバーを導入した"),
        ("㈱青木商店のサーバ", "(株)青木商店のサーバー"),
    ],
)
def test_a_word_that_is_only_used_is_rewritten(frozen, text, expected):
    assert frozen.normalize_text(text).text == expected


NAMES = [
    "アクメ・コンピュータ・ホールディングスが上場した。",
    "ホシノプリンタ社の新製品です。",
    "ソニー・コンピュータ・ラボが発表した。",
    "株式会社ネクスト・ユーザ・ラボに入社した。",
    "ディズニー・デジタル・エンターテイメント・コンテンツの部門だ。",
    "全国コンピュータ協会に入る。",
    "ワーナー・ミュージック・グループと契約した。",
]


@pytest.mark.parametrize("text", [*NAMES, "綺麗(きれい)な石鹸(せっけん)を買う。", "はがき(葉書、端書)は軽い。"])
def test_a_company_in_katakana_and_a_word_before_its_reading_stay(text):
    assert Normalizer().normalize_text(text).text == text


def test_a_company_in_katakana_is_folded_on_request():
    normalizer = Normalizer(Settings(fold_names=True))
    assert all("コンピューター" in normalizer.normalize_text(NAMES[at]).text for at in (0, 2))


def test_a_rule_reaches_into_a_list_of_spellings():
    rig = Rig()
    rig.rule("canonical", "サーバ")
    assert rig.stream(["サーバー", "または", "サーバ", "は"]) == ["サーバまたはサーバは"]
