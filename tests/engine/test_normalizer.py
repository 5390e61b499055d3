"""The guarantees about meaning, first sight and stable keys, through the public API."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nvcore import InputError, Normalizer, Phrase, Settings

PIECES = "ｻｰﾊﾞ サーバ ハード ・ ディスク 申込 書 一 二十 1 ２ , 000 万 円 条 第 の 分 ヶ月".split()
PIECES += "ー - ゛ お 御 Option option 國 々 \u200b".split()
TOKENS = st.lists(
    st.sampled_from(PIECES) | st.text(max_size=6) | st.text("サバーヴァッｶﾞか申込み國1一,・Aa", max_size=6)
)


@pytest.fixture
def normalizer():
    return Normalizer()


@pytest.fixture(scope="module")
def seasoned():
    return Normalizer()


def terms(normalizer, *words):
    """What each word, a document of its own, comes out as once all of them have been seen."""
    for word in words:
        normalizer.normalize([word])
    return [normalizer.normalize([word]).normalized[0] for word in words]


def text(normalizer, written):
    return "".join(normalizer.normalize_text(written).terms)


def test_the_first_document_is_already_normalized(normalizer):
    result = normalizer.normalize(["ｻｰﾊﾞ", "を", "ハード", "・", "ディスク", "に"])
    assert result.normalized == ["サーバー", "を", "ハード", "・", "ディスク", "に"]
    assert result.phrases == [Phrase(2, 5, "ハードディスク")]
    found = {(event.variant, event.canonical, event.source) for event in result.discoveries}
    assert found >= {("ｻｰﾊﾞ", "サーバー", "folding"), ("ハード・ディスク", "ハードディスク", "dictionary")}
    again = normalizer.normalize(result.tokens)
    assert (again.discoveries, again.lexicon_version) == ([], result.lexicon_version)


def test_a_variant_that_no_dictionary_lists_is_normalized_at_first_sight(normalizer):
    normalizer.normalize(["モニャリスター"])
    result = normalizer.normalize(["モニャリスタ"])
    [event] = result.discoveries
    assert (result.normalized, event.type, event.source) == (["モニャリスター"], "discovered", "classifier")


def test_a_better_spelling_takes_over_only_with_an_event(normalizer):
    assert normalizer.normalize(["スロットル・レバー"]).normalized == ["スロットル・レバー"]
    [event] = normalizer.normalize(["スロットルレバー"]).discoveries
    assert (event.type, event.previous, event.canonical) == (
        "changed",
        "スロットル・レバー",
        "スロットルレバー",
    )


@pytest.mark.parametrize(
    "spellings",
    [
        "ヴァイオリン バイオリン",
        "二十五条 25条 ２５条",
        "取り扱い説明書 取扱説明書",
        "ユーザ・インタフェース ユーザーインターフェイス",
        "青山一丁目 青山1丁目",
        "民法七百九条 民法709条",
        "第二十八条 第28条",
        "1万2000円 12,000円",
        "3ヶ月 三カ月 3か月",
        "茅ケ崎 茅ヶ崎",
        "\u2ed1崎県 長崎県",
        "カ゛ラス ガラス",
        "デ-タ データ",
        "Github GitHub",
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_spellings_of_one_word_are_unified(normalizer, spellings, order):
    words = spellings.split()[::order]
    assert len(set(terms(normalizer, *words))) == 1
    assert len({text(normalizer, word) for word in words}) == 1


@pytest.mark.parametrize("spellings", ["叛意 反意", "邸跡 屋敷跡", "按察 按察使", "土壙 土坑", "多武峯 多武峰"])
@pytest.mark.parametrize("order", [1, -1])
def test_the_stream_never_teaches_the_text_another_kanji(spellings, order):
    normalizer, words = Normalizer(), spellings.split()[::order]
    documents = [[words[0], "と", str(number)] for number in range(40)] + [[words[1]], [words[0]]]
    results = [normalizer.normalize(document) for document in documents]
    assert [result.text for result in results[-2:]] == words[::-1]
    assert normalizer.keys(words[0]) == normalizer.keys(words[1])


@pytest.mark.parametrize(
    "words",
    [
        "ビル ビール ヴィル",
        "同時 同じ",
        "行く 行け 良い 快い 言っ 酔い いっ",
        "帰る 変える かえる 蛙",
        "5mW 5MW",
        "Co CO",
        "it IT",
        "十分条件 10分条件",
        "1〜2日 12日",
        "サーバー サーバント",
        "ハードリンク ハードリング",
        "伊藤 伊東",
        "マーシア王国 マーシャ王国",
        "石油・ガス 石油ガス",
        "物理・化学 物理化学",
        "製造・販売 製造販売",
        "Option option",
        "北・東斜面 北東斜面",
        "ラ・イル ライル",
        "エクステント エクステンド",
    ],
)
def test_different_words_stay_apart(normalizer, words):
    assert len(set(terms(normalizer, *words.split()))) == len(words.split())


@pytest.mark.parametrize(
    "written",
    [
        "1〜2日",
        "センター5階",
        "六本木",
        "千四五",
        "サーバント",
        "快い",
        "十分に休む",
        "一番の一部",
        "第三者",
        "書面をもって行う",
        "休んでる",
    ],
)
def test_text_that_other_normalizers_damage_is_unchanged(normalizer, written):
    assert text(normalizer, written) == written


@pytest.mark.parametrize(
    ("spellings", "canonical"),
    [
        ("椎名林檎", "椎名林檎"),
        ("ウェスティ", "ウェスティ"),
        ("Falcotnet FalcotNet", "FalcotNet"),
        ("linux Linux", "Linux"),
        ("ファンゴッホ ファン・ゴッホ", "ファン・ゴッホ"),
        ("トローンボーン トロンボーン", "トロンボーン"),
    ],
)
def test_a_canonical_form_is_a_spelling_that_people_write(normalizer, spellings, canonical):
    assert set(terms(normalizer, *spellings.split())) == {canonical}
    assert text(normalizer, canonical) == canonical


@pytest.mark.parametrize(
    ("tokens", "canonical"),
    [("三 分 の 一", "3分の1"), ("1 , 000 円", "1000円"), ("第 二十八 条", "第28条")],
)
def test_a_run_of_tokens_is_reported_as_a_phrase(normalizer, tokens, canonical):
    result = normalizer.normalize(["、", *tokens.split(), "の"])
    assert result.phrases == [Phrase(1, 1 + len(tokens.split()), canonical)]


@pytest.mark.parametrize("tokens", ["十 分 条件", "六 本木", "売り 掛け 金"])
def test_a_piece_is_not_rewritten_against_its_whole(normalizer, tokens):
    assert normalizer.normalize(tokens.split()).normalized == tokens.split()


def test_markup_is_never_a_canonical_form(normalizer):
    assert terms(normalizer, "商品</div>", "商品") == ["商品</div>", "商品"]


def test_case_folding_and_phrases_can_be_turned_off():
    plain = Normalizer(Settings(fold_case=False, phrases=False))
    assert terms(plain, "Option", "option", "Youtube") == ["Option", "option", "Youtube"]
    assert plain.normalize(["ハード", "・", "ディスク"]).phrases == []


def test_past_the_vocabulary_limit_folding_and_built_in_words_still_apply():
    full = Normalizer(Settings(max_vocabulary=0))
    assert terms(full, "ｻｰﾊﾞ", "モニャリスター", "モニャリスタ") == ["サーバー", "モニャリスター", "モニャリスタ"]


@pytest.mark.parametrize(
    ("tokens", "message"), [("サーバ", "normalize_text"), ([1], "strings"), (["\ud800"], "Unicode")]
)
def test_bad_input_names_its_cause(normalizer, tokens, message):
    with pytest.raises(InputError, match=message):
        normalizer.normalize(tokens)


@settings(max_examples=300)
@given(tokens=TOKENS)
def test_any_tokens_keep_their_count_and_normalizing_twice_changes_nothing(seasoned, tokens):
    result = seasoned.normalize(tokens)
    assert len(result.normalized) == len(tokens)
    edges = [edge for phrase in result.phrases for edge in (phrase.start, phrase.end)]
    assert edges == sorted(edges)
    assert seasoned.normalize(result.normalized).normalized == result.normalized


@given(written=st.text())
def test_any_text_is_tokenized_whole(seasoned, written):
    assert "".join(seasoned.normalize_text(written).tokens) == written
