"""Words in their sentences. The rows of reports.tsv are model-written, after faults that normalizers have had."""

import csv
import unicodedata
from pathlib import Path

import pytest

from nvcore import InputError, Normalizer, Settings

with Path(__file__).with_name("reports.tsv").open(encoding="utf-8") as table:
    REPORTS = list(csv.reader(table, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]


def normalized(*texts, **settings):
    """Once all have been seen."""
    normalizer = Normalizer(Settings(**settings))
    for text in texts:
        normalizer.normalize_text(text)
    return [normalizer.normalize_text(text).text for text in texts]


def holds(check, text, other):
    if check == "keep":
        result = unicodedata.normalize("NFKC", normalized(text)[0])
        return any(unicodedata.normalize("NFKC", piece) in result for piece in other.split("|"))
    return len(set(normalized(text, other))) == (1 if check == "same" else 2)


@pytest.mark.parametrize(("check", "most"), [("keep", 2), ("apart", 0), ("same", 6)])
def test_reported_faults_stay_mended(check, most):
    """The model leaves a word unless it is sure, so some spellings do not meet."""
    failing = [text for own, _, text, other in REPORTS if own == check and not holds(check, text, other)]
    assert len(failing) <= most, failing


IN_CONTEXT = [
    "勉強する{時,とき}は静かにする",
    "{他,ほか}に質問はない",
    "誰でも参加{出来,でき}ます",
    "ご連絡{頂き,いただき}ありがとうございます",
    "{是非,ぜひ}お越しください",
    "雨の{為,ため}中止になった",
    "お客{様,さま}に伝える",
    "学生{達,たち}が集まる",
    "天気が{良い,よい}ので出かける",
    "白い{猫,ネコ}が寝ている",
    "少し食べて{見る,みる}",
    "一度やって{見,み}たい",
    "昨夜は夢を{見,み}た",
    "雨が降って{来,き}た",
    "大切な{物,もの}をなくした",
    "早い{方,ほう}がいい",
    "赤い帽子を{被っ,かぶっ}た子",
    "長期間に{渡っ,わたっ}て続いた",
    "税を{含め,ふくめ}て払う",
    "あと{数ヶ月,数か月}かかる",
]


@pytest.mark.parametrize("sentence", IN_CONTEXT)
def test_a_word_is_unified_where_its_sentence_shows_which_it_is(sentence):
    before, spellings, after = sentence.replace("}", "{").split("{")
    first, second = (Normalizer().normalize_text(before + word + after) for word in spellings.split(","))
    assert first.text == second.text
    assert first.text in (before + word + after for word in spellings.split(","))
    assert Normalizer().normalize(first.tokens).normalized == first.normalized


@pytest.mark.parametrize("tokens", ["勉強 する 時 は", "勉強する 時 は", "勉強 す る 時 は"])
def test_the_cut_of_the_neighbours_does_not_matter(tokens):
    assert Normalizer().normalize(tokens.split()).text == "勉強するときは"


@pytest.mark.parametrize(
    "text",
    [
        *"10時に集まる 水玉の模様 不審物を見つけた 身をもって知る 是非を問う 出来が悪い 英語の訳を読む".split(),
        *"事故に遭う 天ぷらを揚げる 新聞に載る テレビで見る 初めて見る 学校に行けない 読んではいけない".split(),
        *"小澤さんが来た 文藝春秋を買う 『なかよし』の付録 『十六夜の煙草』を読む 東洋製鐡に入る みどりの窓口".split(),
        *"ディラーが就任した しらぎの歴史 ひとつだけ 親御様へ お問い合わせはこちら 踏切で止まる".split(),
        *"行ってみます 必ず勝ってみせる 池に放養する 彼は嫌だと言い、帰った 「こどものじかん」を読む".split(),
        *"今晩のおかず できるとおもいます 御役に立つ 事業者とは事業を行う者をいう。 無理っていう人もいる".split(),
        *"強化を図り、もって秩序を保つ 色だまりボタンを押す 『美しい、余りに美しい』を読む".split(),
        *"こんばんはー 帰るわけにはいかない 仲のよい兄妹です".split(),
        *"漁師は深刻な痛手を被った 伯父はペルーに渡った 昨日は過ごしやすかった この曲って誰の歌".split(),
        *"読み込み時にエラーが出る 書き込み時は待つ 支払い時の注意 割り当て時に決まる 乗り換え時の案内".split(),
        *"海で写真をとった ヤッターイヽ(^o^)丿 パフェヾ(^_^) 他チームに移る".split(),
        *"切符を受け取り人に見せた バッファローマンが来た クレータ島の王 未だ見ぬ世界 敵を殺ってしまえ".split(),
        *"髙田さんが来た 濵口さんに聞く 栁沢選手が打った 髙原と申します".split(),
        "Remote Procedure Call と remote host",
        "Option と option",
        *"次に掲げる者が納付する 政令で定めるものとする".split(),
        *"肉をかいとうする しゃないは禁煙です それはカンベンしてほしい".split(),
        "github.com と /etc/openvpn と debian パッケージ",
    ],
)
def test_other_words_names_and_pieces_of_words_stay(text):
    assert normalized(text) in ([text], [text.replace("ひとつ", "一つ")])


DOUBTFUL_KANA = {
    "another verb": "制服は{きます}か 元気で{いれる}といい この服はまだ{きれる} 新聞に{のって}いた",
    "kanji of two readings": "カレーが{からい} 早起きが{つらい}",
    "a particle first": "反対する人{はいる}らしい マヨネーズ{であえ}た 悪い{ことし}まくった どう{なのって}聞いた",
    "two words": "{もうとう}の昔に終わった {まじか}よ 見る{ものいい}ですね",
    "the end of a word": "お{しいれ}は狭い お{いで}ください 先生に怒ら{える}ぞ",
    "no ending": "まあ{まいっ}か ぎんなん、{もち}、はんぺん 一番は{しめさ}ばです",
    "a given name": "{みどり}ちゃんと遊ぶ {つばさ}くんは元気だ {ゆうり}さんと話す",
}


@pytest.mark.parametrize("sentence", " ".join(DOUBTFUL_KANA.values()).split())
def test_kana_that_may_be_another_word_gain_no_kanji(sentence):
    before, kana, after = sentence.replace("}", "{").split("{")
    assert kana in normalized(before + kana + after)[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("手紙がきた", "手紙が来た"),
        ("水をのむ", "水を飲む"),
        ("犬がはしっている", "犬が走っている"),
        ("今朝はパンをたべた", "今朝はパンを食べた"),
        ("みなさんと話す", "皆さんと話す"),
    ],
)
def test_kana_that_are_surely_one_word_gain_its_kanji(text, expected):
    assert normalized(text) == [expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("詳細は販売元に問合せること", "詳細は販売元に問い合わせること"),
        ("家族と待合せた", "家族と待ち合わせた"),
        ("旅行を申込んだ", "旅行を申し込んだ"),
        ("預金を引出す", "預金を引き出す"),
        ("保険の申し込み書が届く", "保険の申込書が届く"),
        ("小包の受け取り人が不在", "小包の受取人が不在"),
        ("山道をすゝむ", "山道を進む"),
        ("この學生は", "この学生は"),
        ("エンコーダの出力", "エンコーダーの出力"),
    ],
)
def test_okurigana_repeat_marks_and_regular_variants_are_unified(text, expected):
    assert normalized(text) == [expected]
    assert Normalizer().freeze().normalize_text(text).text == expected


def test_what_holds_only_in_a_sentence_is_never_announced():
    normalizer = Normalizer()
    results = [normalizer.normalize_text(sentence.replace("{", "").split(",")[0] + "。") for sentence in IN_CONTEXT]
    results.append(normalizer.normalize_text("出来る時に、百万円を払った為だ"))
    assert results[-1].text == "できるときに、100万円を払ったためだ"
    announced = {event.variant for result in results for event in result.discoveries}
    assert announced.isdisjoint("時 他 出来 是非 為 達 言う 見る 物 百万円".split())


@pytest.mark.parametrize(("name", "other"), [("actionSets", "ActionSets"), ("snmpwalk", "SNMPwalk"), ("fred", "Fred")])
def test_a_name_for_machines_gains_no_capital(name, other):
    assert normalized(*[f"{other} の説明"] * 20, f"{name} を使う")[-1] == f"{name} を使う"


def test_names_are_folded_on_request():
    names = "渡邊さんと渡辺さん", "『ヴァージョンの話』"
    assert normalized(*names) == list(names)
    assert normalized(*names, fold_names=True) == ["渡辺さんと渡辺さん", "『バージョンの話』"]


KINDS = {
    "width": ("ＡＢＣ", "ABC"),
    "numbers": ("三十人", "30人"),
    "katakana": ("サーバ", "サーバー"),
    "kana": ("勿論", "もちろん"),
    "okurigana": ("申込", "申し込み"),
    "kanji": ("刺戟", "刺激"),
    "case": ("Youtube", "YouTube"),
}


@pytest.mark.parametrize("kept", KINDS)
def test_keep_leaves_one_kind_of_variation_alone_and_no_other(kept):
    expected = [pair[kind != kept] for kind, pair in KINDS.items()]
    texts = [*(written for written, _ in KINDS.values()), *(usual for _, usual in KINDS.values())]
    assert normalized(*texts, keep=(kept,))[: len(KINDS)] == expected


def test_keep_reaches_words_in_context_and_names_the_kinds():
    assert normalized("出来る時に", keep=("kana",)) == ["出来る時に"]
    with pytest.raises(InputError, match="okurigana"):
        Settings(keep=("okuri",))


@pytest.mark.parametrize("text", ["あ" + "ゝ" * 5000, "ゝゞ", "前へすゝむ… ぱゞ んゞ"])
def test_the_tokens_of_a_text_with_repeat_marks_are_that_text(text):
    assert "".join(Normalizer().normalize_text(text).tokens) == text
