import json
import pickle
from itertools import pairwise

import pytest

from nvcore import InputError, Normalizer, Word
from nvcore.engine import Engine
from nvcore.settings import Settings
from nvcore.words.keys import Keyer
from tests.review.tools import json_lines, nvstream


@pytest.fixture(scope="module")
def frozen():
    return Normalizer().freeze()


def keys(normalizer, text):
    return [word.key for word in normalizer.normalize_text(text).words]


def holds(normalizer, text, keyword):
    return f" {' '.join(keys(normalizer, keyword))} " in f" {' '.join(keys(normalizer, text))} "


@pytest.mark.parametrize(
    ("keyword", "text"),
    [
        ("貸切", "貸切風呂"),
        ("貸切", "貸し切り風呂がある"),
        ("貸し切り", "貸切り風呂"),
        ("貸切", "店を貸し切りで使えた"),
        ("ご飯", "朝ごはんが楽しみ"),
        ("おすすめ", "オススメします"),
        ("お勧め", "おススメの宿です"),
        ("おすすめ", "お薦めします"),
        ("おすすめ", "おススメします"),
        ("カビ", "部屋がカビ臭い"),
        ("埃", "棚にほこりがたまっていた"),
        ("ホコリ", "ほこりっぽい部屋"),
        ("すし", "回転寿司に行く"),
        ("ゴミ", "ごみ箱がない"),
        ("風呂", "朝風呂に入る"),
        ("匂い", "よいにおいがする"),
        ("書く", "字が書けない"),
        ("取り出し", "データの取出しが遅い"),
        ("サーバー", "ｻｰﾊﾞが落ちた"),
        ("サーバー", "サー\u200bバーが落ちた"),
        ("葛城", "葛\U000e0100城市に住む"),
        ("旧字体", "舊字體で書く"),
        ("25件", "二十五件あった"),
        ("第4条", "第四条による"),
        ("綺麗", "『きれいな花』を読む"),
        ("掛ける", "声をかけた"),
        ("義務付ける", "法律で義務づけた"),
        ("埋め合せ", "埋め合わせをする"),
        ("十分", "時間は充分ある"),
        ("有限会社", "(有)高橋に頼む"),
        ("化", "作業の自動化を進める"),
        ("ほう", "こちらのほうが安い"),
        ("もの", "甘いものが好きだ"),
        ("六月", "6月に行く"),
        ("2人組", "二人組の男"),
        ("youtube", "ＹｏｕＴｕｂｅを見る"),
    ],
)
def test_a_keyword_finds_its_other_spellings(frozen, keyword, text):
    assert holds(frozen, text, keyword)


@pytest.mark.parametrize(
    ("keyword", "text"),
    [
        ("会う", "事故に遭った"),
        ("取る", "ビタミンを摂る"),
        ("10分", "十分条件を示す"),
        ("誇り", "棚に埃がたまる"),
        ("赤", "赤ちゃんが泣く"),
        ("丈夫", "大丈夫です"),
        ("入る", "水を入れる"),
        ("関心", "感心した"),
        ("飲む", "食べ過ぎに注意"),
        ("C", "C#とC++で書く"),
        ("v1.1", "v1.10を出す"),
        ("right", "light を点ける"),
        ("中継", "中継ぎの投手"),
        ("勝ち負け", "勝負に出る"),
        ("持つ", "これを以って終わる"),
        ("無い", "失い"),
        ("ビル", "ビールを飲む"),
    ],
)
def test_different_words_keep_different_keys(frozen, keyword, text):
    assert not holds(frozen, text, keyword)


def test_words_have_offsets_and_tags_and_no_punctuation(frozen):
    assert frozen.normalize_text("「ｻｰﾊﾞ」を、 確認している。").words == [
        Word(1, 5, "サーバー", "NOUN"),
        Word(6, 7, "を", "ADP"),
        Word(9, 11, "確認", "NOUN"),
        Word(11, 12, "する", "AUX"),
        Word(12, 13, "て", "SCONJ"),
        Word(13, 15, "いる", "AUX"),
    ]


@pytest.mark.parametrize("text", ["朝ごはんと貸し切り風呂…㍿山田", "ﾊｰﾄﾞ･ﾃﾞｨｽｸを申込む", "長い文です。" * 700])
def test_tokens_have_the_words_of_their_text(frozen, text):
    whole = frozen.normalize_text(text)
    assert Keyer(Engine(Settings())).tokenize(text) == whole.tokens
    assert frozen.normalize(list(text)).words == whole.words
    assert all(before.end <= after.start or before.start == after.start for before, after in pairwise(whole.words))


def test_latin_tokens_are_not_run_together(frozen):
    assert [(word.start, word.end) for word in frozen.normalize(["abc", "xyz", "を"]).words] == [(0, 3), (3, 6), (6, 7)]


def test_a_document_has_the_same_words_in_any_batch(frozen):
    texts = ["貸し", "切り", "風呂", "C", "#", "食べて", "いる", "", "十", "分"]
    assert [each.words for each in frozen.normalize_many(texts)] == [frozen.normalize_text(t).words for t in texts]


def test_keys_are_the_content_words_frozen_or_not(frozen):
    text = "お部屋のｻｰﾊﾞが落ちていました"
    assert frozen.keys(text) == Normalizer().keys(text) == ["部屋", "サーバー", "落ちる"]
    assert pickle.loads(pickle.dumps(frozen.keys))(text) == frozen.keys(text)
    with pytest.raises(InputError, match="takes a string"):
        frozen.keys(None)


def test_what_is_learned_reaches_the_keys_unless_a_rule_parts_them(tmp_path):
    normalizer = Normalizer()
    before = keys(normalizer.freeze(), "ズンダリンガーシステム"), keys(normalizer.freeze(), "ズンダ・リンガーシステム")
    normalizer.normalize_many(["ズンダリンガーシステムを使う"] * 3 + ["ズンダ・リンガーシステムを使う"])
    assert before[0] != before[1]
    assert keys(normalizer, "ズンダリンガーシステム") == keys(normalizer, "ズンダ・リンガーシステム")
    normalizer.save(tmp_path)
    parted = ruled(tmp_path, "apart ズンダ・リンガーシステム ズンダリンガーシステム")
    assert keys(parted, "ズンダリンガーシステム") != keys(parted, "ズンダ・リンガーシステム")


def test_a_merge_that_is_too_unsure_for_the_text_reaches_the_keys():
    engine = Engine(Settings())
    engine.lexicon.key_links["ズペギョロガ"] = "ズペギョロゲ"
    [words] = Keyer(engine).words([["ズペギョロガ", "と", "ｽﾞﾍﾟｷﾞｮﾛｶﾞ", "と", "ズペギョロゲ"]])
    assert [word.key for word in words if word.pos != "ADP"] == ["ズペギョロゲ"] * 3


def ruled(state, *rules):
    for rule in rules:
        nvstream("rule", *rule.split(), "--state", state)
    return Normalizer.load(state).freeze()


def test_a_merge_reaches_every_spelling_of_its_word(frozen, tmp_path):
    assert not holds(frozen, "黴が生えた", "真菌")
    normalizer = ruled(tmp_path, "merge カビ 真菌", "merge 買う 購う")
    assert all(holds(normalizer, text, "真菌") for text in ("カビが生えた", "黴が生えた", "かび臭い部屋"))
    assert holds(normalizer, "本を買った", "購う")


def test_a_chosen_spelling_is_the_key(tmp_path):
    normalizer = ruled(tmp_path, "canonical サーバ", "canonical 判る")
    assert normalizer.keys("サーバーとｻｰﾊﾞが分かった") == ["サーバ", "サーバ", "判る"]


@pytest.mark.parametrize("pair", ["渡邊 渡辺", "渡辺 渡邊", "サーバ サーバー", "子ども 子供", "CO Co", "判る 分かる"])
def test_words_that_a_rule_parts_have_two_keys(frozen, tmp_path, pair):
    first, second = (f"{word}と" for word in pair.split())
    assert keys(frozen, first) == keys(frozen, second)
    normalizer = ruled(tmp_path, f"apart {pair}")
    assert keys(normalizer, first) != keys(normalizer, second)


def test_the_command_gives_the_librarys_words(frozen):
    texts = ["貸切風呂をオススメします", "渡邊さんの㍿", ""]
    lines = [json.dumps({"text": text}) for text in texts] + [json.dumps({"tokens": list(text)}) for text in texts]
    output = nvstream("normalize", "--format", "jsonl", "--emit", "words", input="\n".join(lines)).stdout
    found = [[Word(**word) for word in document["words"]] for document in json_lines(output)]
    assert found == [frozen.normalize_text(text).words for text in texts] * 2


@pytest.mark.parametrize(
    ("cells", "count"),
    [
        (["(株)キヤノン", "株式会社　キヤノン", "㈱キヤノン", "（株）ｷﾔﾉﾝ"], 1),
        (["iPhone 15 Pro Max", "iPhone15ProMax", "ＩＰＨＯＮＥ１５ pro max"], 1),
        (["Wi-Fi ルータ", "WiFiルーター"], 1),
        (["渡邊 太郎", "渡辺太郎", "渡邉　太郎"], 1),
        (["(有)高橋", "有限会社 髙橋", "㈲高橋"], 1),
        (["（一財）日本協会", "一般財団法人　日本協会"], 1),
        (["鈴木 一", "鈴木一"], 1),
        (["広瀬 さくら", "廣瀬さくら"], 1),
        (["霞が関三丁目", "霞ヶ関3丁目"], 1),
        (["1-23", "12-3", "123", "-123", "1.23"], 5),
    ],
)
def test_a_key_column_joins_cells(tmp_path, cells, count):
    (table := tmp_path / "in.csv").write_text("\n".join(["名", *cells]), "utf-8")
    header, *rows = nvstream("normalize", "--column", "名", "--emit", "words", table).stdout.splitlines()
    assert header == "名,名_normalized,名_key"
    assert len({row.split(",")[2] for row in rows}) == count
