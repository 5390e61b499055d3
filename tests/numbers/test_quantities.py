import time

import pytest

from nvcore import Normalizer
from nvcore.dictionary.builtin import builtin_dictionary
from nvcore.spelling.speller import Scope, Speller
from nvcore.text.folding import fold
from nvcore.text.sudachi import core_analyzer

REWRITTEN = {
    "counted": "二十五条>25条 第二十八条>第28条 25,000円>25000円 三箇月>3か月 二階建>2階建て 五km>5km",
    "dated": "四月一日>4月1日 三時十五分から>3時15分から",
    "large": "20000円>2万円 10,929,500円>1092万9500円 一億二千万人>1億2000万人 第10000号>第10000号 20,000Hz>20000Hz",
    "scaled": "7.5万円>75000円 1.5億円>1億5000万円 6.4千円>6400円 1,200百万円>12億円",
    "newspaper": "一、五〇〇円>1500円 三・五パーセント>3.5パーセント 昭和四五年>昭和45年 二割五分>2割5分",
    "formal": "金壱萬円>金1万円 手数料は零円>手数料は0円",
    "branch": "三分の一>3分の1 十分の一>10分の1 第五十七条の十六>第57条の16",
    "range": "十〜二十人>10〜20人 二、三日>2、3日 1,000〜2,000円>1000〜2000円 5000〜10000円>5000〜1万円",
    "address": "北一条西二丁目>北1条西2丁目 南三条西五丁目>南3条西5丁目 千代田区3番町>千代田区三番町",
    "compound": "四輪駆動>4輪駆動 三次関数>3次関数 二ドア>2ドア 3輪車>三輪車 2重構造>二重構造 第2外国語>第二外国語",
    "a digit inside a word": "第1子>第一子 週5日制>週五日制",
    "native": "1人で>一人で ふたりで>二人で 2人乗り>二人乗り ひとり旅>一人旅 ふたつ>二つ 3つ>三つ",
    "adverb": "1番好き>一番好き もう1度>もう一度 2度と来ない>二度と来ない",
    "in its sentence": "午後一時に>午後1時に 徒歩十分>徒歩10分 二階に住む>2階に住む 百万円かかる>100万円かかる",
}
KEPT = {
    "fused": "月一500円 週三90分 A4百枚 USB三本 PS5十台 1-5十条ビル 本町2-7千歳ハイツ F1人気",
    "list": "民法709,710条 201,202号室 60,120分コース 30,60,90日 100,200円",
    "shared multiplier": "2-3千円 4か5千円 2または3千円 4か、5千円 二から三百人 五、六十人 3〜40000円 1.5〜2万円",
    "blank": "令和〇年〇月〇日 第〇条 202〇年 〇万円 △千円 X千円",
    "vague": "うん百万円 何千円 十数万円 二三日 四五人 1〜2人",
    "heading": "人口（千人） 単位：百万円 金額[千円]",
    "word": "一時2000戸が停電 関東一円に 例の一件 十分な量 第三者 同一名の 国を二分する 二度と来ない",
    "digits that make no word": "1番ホーム 8重洲 3味線",
    "name": "十勝港 二階俊博氏 二階幹事長 十時さん 八月一日さん 田中一社長 山田一二三八段 壁村耐三編集長 二月堂",
    "idiom": "五十歩百歩 十人十色 一日千秋 三位一体 二枚舌 二番煎じ 一件落着 百万石",
}


@pytest.fixture(scope="module")
def normalizer():
    return Normalizer().freeze()


def speller(**scope):
    return Speller(builtin_dictionary(), core_analyzer(), Scope(**scope))


@pytest.mark.parametrize("kind", REWRITTEN)
def test_a_quantity_takes_its_standard_form_and_keeps_it(normalizer, kind):
    expected = dict(pair.split(">") for pair in REWRITTEN[kind].split())
    expected |= {form: form for form in expected.values()}
    assert {text: normalizer.normalize_text(text).text for text in expected} == expected


@pytest.mark.parametrize("kind", KEPT)
def test_what_is_no_whole_quantity_stays(normalizer, kind):
    texts = KEPT[kind].split()
    assert [normalizer.normalize_text(text).text for text in texts] == list(map(fold, texts))


def test_a_rewrite_that_needs_its_sentence_is_not_announced():
    result = Normalizer().normalize_text("二階に百万円と三十円がある")
    assert result.text == "2階に100万円と30円がある"
    assert [event.canonical for event in result.discoveries] == ["30円"]


def test_a_lexicon_of_release_1_keeps_plain_digits():
    spell = speller(folding=1).spell
    assert [spell(term).standard for term in ("1092万9500円", "20000円", "百万円")] == [
        "10929500円",
        "2万円",
        "100万円",
    ]


@pytest.mark.parametrize("unit", ["一", "1,", "一円", "1〜", "三条の"])
def test_a_flood_of_numerals_takes_linear_time(unit):
    quantities = speller().quantities

    def seconds(count):
        started = time.process_time()
        quantities.standardize([*unit] * count)
        return time.process_time() - started

    assert seconds(8000) < 30 * seconds(1000) + 0.05
