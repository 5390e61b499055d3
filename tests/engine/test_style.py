"""The style of the text, and guarantees 11 to 13."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nvcore import Normalizer, Settings
from nvcore.dictionary.builtin import builtin_dictionary
from nvcore.dictionary.inflection import inflect
from nvcore.dictionary.joyo import brings_in_kanji
from nvcore.dictionary.tables import usage
from nvcore.text.sudachi import core_analyzer
from tests.engine.tiny import Rig

FROZEN = Normalizer().freeze()


def normalized(text):
    return FROZEN.normalize_text(text).text


STYLE = {
    "no kanji from outside the table": "綺麗な海>きれいな海 電話が繋がる>電話がつながる 胃がんの検診 あいにくの雨",
    "function words in kana": "出かける時は>出かけるときは 予約出来る>予約できる 待って下さい>待ってください",
    "a content word keeps its kanji": "そう言った 休みを取る 時が経つ 店に行った",
    "digits stay digits": "客が1人いる 箱を3つ買う 第2会場へ 客が一人いる>客が1人いる 1人暮らしだ>一人暮らしだ",
    "-er keeps its long vowel": "プロバイダに聞く>プロバイダーに聞く ユーザ名を書く>ユーザー名を書く",
}


@pytest.mark.parametrize("rule", STYLE)
def test_a_rule_of_the_style(rule):
    expected = {case.split(">")[0]: case.split(">")[-1] for case in STYLE[rule].split()}
    assert {text: normalized(text) for text in expected} == expected


def test_no_common_word_is_offered_a_kanji_from_outside_the_table():
    entries = {word: entry for word in usage().zipf if (entry := builtin_dictionary().entry(word))}
    offered = [
        (word, each)
        for word, entry in entries.items()
        for each in (entry.canonical, *(o.spelling for o in entry.options))
    ]
    assert len(offered) > 50_000
    assert [pair for pair in offered if brings_in_kanji(*pair)] == []


def test_a_learned_group_takes_the_long_vowel_whatever_the_counts():
    rig = Rig()
    rig.stream(*[["ズンダリンガ"]] * 50)
    assert rig.stream(["ズンダリンガー"], ["ズンダリンガ"]) == ["ズンダリンガー"] * 2


NOUNS = {
    "サーバー": "サーバ",
    "コンピューター": "コンピュータ",
    "ユーザー": "ユーザ",
    "子供": "子ども",
    "インターフェース": "インタフェース",
}
BEFORE, AFTER = ["", "新しい", "海外", "ウェブ"], ["", "向け", "たち", "管理", "用品"]


@given(st.sampled_from(list(NOUNS.items())), st.sampled_from(BEFORE), st.sampled_from(AFTER), st.booleans())
def test_a_noun_is_spelled_alike_on_its_own_and_in_compounds(word, before, after, is_one_token):
    for spelling in word:
        compound = before + spelling + after
        tokens = [compound] if is_one_token else core_analyzer().split(compound)
        assert (
            FROZEN.normalize(["昨日", "、", *tokens, "を", "調べ", "た"]).text
            == f"昨日、{before}{word[0]}{after}を調べた"
        )


VERBS = {
    "行なう": "行う",
    "繋がる": "つながる",
    "分かる": "わかる",
    "終る": "終わる",
    "美味しい": "おいしい",
    "現われる": "現れる",
}
ENDINGS = {"わ": "ない", "ら": "ない", "い": "ます", "り": "ます", "っ": "た", "かっ": "た", "く": "ない", "": "ます"}


@given(st.sampled_from(list(VERBS.items())), st.data())
def test_a_verb_is_spelled_alike_in_each_form(pair, data):
    own, standard = (inflect(word, core_analyzer()) for word in pair)
    ending = data.draw(
        st.sampled_from(sorted(ending for ending in own.keys() & ENDINGS.keys() if ending or own[""][-1] == "れ"))
    )
    assert normalized(f"それは{own[ending]}{ENDINGS[ending]}。") == f"それは{standard[ending]}{ENDINGS[ending]}。"


WORDS = st.sampled_from(["サーバ", "申込", "ｻｰﾊﾞ", "問合せ", "第三章", "ＡＢＣ", "子ども", "出来る"])
NOT_PROSE = [
    "https://example.com/{}/a.html",
    "/var/www/{}/",
    "C:\\docs\\{}\\a.txt",
    "{}.xlsx",
    "{}_2024",
    "{}@example.jp",
    "@{}",
    "#{}",
    '<a title="{}">',
    "<code>{}</code>",
    "`{}`",
    "[x](./{}.md)",
]


@given(st.sampled_from(NOT_PROSE), WORDS, st.sampled_from(["", "ユーザは ", "今日、"]), st.booleans())
def test_what_is_not_prose_stays_as_written(frame, word, before, is_text):
    text = f"{before}{frame.format(word)} をユーザに送る"
    result = (
        FROZEN.normalize_text(text)
        if is_text
        else FROZEN.normalize(
            [before, *frame.partition("{}")[:1], word, frame.partition("{}")[2], " ", "を", "ユーザ", "に", "送る"]
        )
    )
    assert result.text.endswith(f"{frame.format(word)} をユーザーに送る")


@given(
    st.sampled_from(["たまご", "きゅうしゅう", "ひとり", "でんわ", "やまだ　はなこ"]),
    st.sampled_from(["漢字（{}）を書く", "漢字《{}》を書く", "<ruby>漢字<rt>{}</rt></ruby>", "{}"]),
)
def test_a_reading_stays(reading, frame):
    assert reading in normalized(frame.format(reading))


@pytest.mark.parametrize(
    "text", ["「ｺﾝﾋﾟｭｰﾀ」とも書く", "プリンタはプリンターとも表記する", "「申込」ではなく「申し込み」と書きます"]
)
def test_a_spelling_that_the_sentence_is_about_stays(text):
    assert normalized(text) == text


PIECES = "美味 なる 華 時 は 三 人 の ( たまご ) 「 」 て 見る サーバ ・ https://a.jp/".split()
PIECES += "株式会社 とも 書く 4 か 5 千 円 。".split()


@settings(max_examples=300)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=7), min_size=2, max_size=5))
def test_an_answer_depends_on_no_other_document_of_its_batch(documents):
    assert RIG.answers(*documents) == [RIG.answers(document)[0] for document in documents]


RIG = Rig()


@pytest.mark.parametrize("text", ["お問い合わせください", "美味なる華", "取り扱い説明書を読んだ時、三人で笑った"])
def test_a_full_lexicon_gives_the_same_answer(text):
    assert Normalizer(Settings(max_vocabulary=0)).normalize_text(text).text == Normalizer().normalize_text(text).text
