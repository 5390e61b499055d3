import pytest

from nvcore import Normalizer
from nvcore.text.folding import fold

REWRITTEN = {
    "counted": "二十五条>25条 第二十八条>第28条 25,000円>25000円 三箇月>3か月 五km>5km",
    "dated": "四月一日>4月1日 三時十五分から>3時15分から",
    "large": "20000円>2万円 10,929,500円>1092万9500円 一億二千万人>1億2000万人 第10000号>第10000号 20,000Hz>20000Hz",
    "scaled": "7.5万円>75000円 1.5億円>1億5000万円 6.4千円>6400円 1,200百万円>12億円",
    "newspaper": "一、五〇〇円>1500円 三・五パーセント>3.5パーセント 昭和四五年>昭和45年 二割五分>2割5分",
    "formal": "金壱萬円>金1万円 手数料は零円>手数料は0円",
    "branch": "三分の一>3分の1 十分の一>10分の1 第五十七条の十六>第57条の16",
    "range": "十〜二十人>10〜20人 二、三日>2、3日 1,000〜2,000円>1000〜2000円 5000〜10000円>5000〜1万円",
    "address": "北1条西二丁目>北1条西2丁目 千代田区3番町>千代田区3番町",
    "after a noun in 数": "座席数百二十席>座席数120席 社員数千五百人>社員数1500人",
    "compound": "三次関数を解く>3次関数を解く 第2外国語>第2外国語",
    "native": "一人で行く>1人で行く ふたりで行く>2人で行く 2人乗り>二人乗り 三つ買う>3つ買う",
    "in its sentence": "午後一時に>午後1時に 徒歩十分>徒歩10分 二階に住む>2階に住む 百万円かかる>100万円かかる",
}
KEPT = {
    "fused": "月一500円 週三90分 A4百枚 USB三本 PS5十台 1-5十条ビル 本町2-7千歳ハイツ F1人気",
    "list": "民法709,710条 201,202号室 60,120分コース 30,60,90日 100,200円",
    "shared multiplier": "2-3千円 4か5千円 2または3千円 4か、5千円 二から三百人 五、六十人 3〜40000円 1.5〜2万円",
    "blank": "令和〇年〇月〇日 第〇条 202〇年 〇万円 △千円 X千円",
    "vague": "死者数十人 総額数百万円 うん百万円 何千円 十数万円 二三日 四五人 1〜2人",
    "heading": "人口（千人） 単位：百万円 金額[千円]",
    "word": "一時2000戸が停電 関東一円に 例の一件 十分な量 第三者 同一名の 国を二分する 二度と来ない",
    "digits that make no word": "1番ホーム 8重洲 3味線",
    "name": "十勝港 二階俊博氏 二階幹事長 十時さん 八月一日さん 田中一社長 山田一二三八段 壁村耐三編集長 二月堂",
    "idiom": "五十歩百歩 十人十色 一日千秋 三位一体 二枚舌 二番煎じ 一件落着 百万石",
}


@pytest.fixture(scope="module")
def normalizer():
    return Normalizer().freeze()


@pytest.mark.parametrize("kind", REWRITTEN)
def test_a_quantity_takes_its_standard_form_and_keeps_it(normalizer, kind):
    expected = dict(pair.split(">") for pair in REWRITTEN[kind].split())
    expected |= {form: form for form in expected.values()}
    assert {text: normalizer.normalize_text(text).text for text in expected} == expected


@pytest.mark.parametrize("kind", KEPT)
def test_what_is_no_whole_quantity_stays(normalizer, kind):
    texts = KEPT[kind].split()
    assert [normalizer.normalize_text(text).text for text in texts] == list(map(fold, texts))


def test_a_number_is_never_announced():
    result = Normalizer().normalize_text("二階に百万円と三十円がある")
    assert (result.text, result.discoveries) == ("2階に100万円と30円がある", [])


@pytest.mark.parametrize("unit", ["一", "1,", "一円", "1〜", "三条の"])
def test_a_flood_of_numerals_keeps_its_values(normalizer, unit):
    assert normalizer.normalize([*unit] * 8000).text in (
        unit * 8000,
        unit.translate(str.maketrans("一三", "13")) * 8000,
    )
