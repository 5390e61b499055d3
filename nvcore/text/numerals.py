"""Numbers: 二十五条, 25条 and ２５条 are one term, while 六本木 and 十分 hold no number at all.

A number is rewritten only in front of a counter. Its standard form is plain digits, except for round
myriads (2万円, 1億2000万人) and the few that the language writes in kanji (一つ, 一人, 二人, 第一).
"""

import re
from collections.abc import Callable

KANJI_DIGITS = "〇一二三四五六七八九"
_PLACES = {"十": 10, "百": 100, "千": 1000}
_MYRIADS = {"兆": 10**12, "億": 10**8, "万": 10**4}
UNIT_CHARACTERS = "".join([*_PLACES, *_MYRIADS])
NUMERAL_CHARACTERS = "0123456789" + KANJI_DIGITS + UNIT_CHARACTERS
_MAX_LENGTH = 32
_TO_DIGITS = str.maketrans(KANJI_DIGITS, "0123456789")

# Counters of an amount, where 20000 and 2万 are the same.
_AMOUNTS = """
    円 銭 ドル ユーロ ポンド ウォン 元 人 名 個 枚 台 頭 羽 匹 冊 件 本 軒 隻 機 基 棟 票 席 発 社 校 株 世帯 部 両 倍
    点 語 字 文字 種 種類 品目 画素 坪 歩 回 回転 年 年間 日 日間 時間 週 週間 分 分間 秒 秒間 歳 才 度 割 曲 杯 通 組
    泊 周 桁 行 列 色 面 段 か月 か月間 か所 か国 か国語 か年 か条 か日 キロ キロメートル キログラム キロワット メートル
    センチ センチメートル ミリ ミリメートル ミリグラム ミリリットル グラム トン リットル ヘクタール 平方メートル
    立方メートル 平方キロメートル マイル インチ フィート ノット パーセント ポイント ページ ビット バイト ボルト ワット
    カロリー % 人前 人組 人分 日分 年分 円玉 円札 部屋 店舗 項目 単位 区画 路線 系統 箱 袋 皿 缶 問 艘 滴 粒 品 チーム
    セット クラス
"""
# Counters of a position or a name, whose digits stay digits: 第10000号.
_POSITIONS = """
    月 時 年度 年代 年生 年目 年末 月末 日目 回目 度目 人目 番目 代目 つ目 回戦 世紀 四半期 段階 次元 丁目 番地 番 番線
    号 号線 号機 号車 号館 条 項 章 節 編 款 巻 話 期 世 代 位 次 級 等 勝 敗 戦 軍 審 課 者 階 階建 階建て 学期 親等
    連勝 連敗 連覇 周年 試合 打数 安打 得点 車線 気筒 軸 部門 作品 作目 時限 塁 着 層 党 類 版 幕 楽章 世代 弾 区 つ
"""
_AMOUNT_COUNTERS = frozenset(_AMOUNTS.split())
# Alone, these are words or names first and numbers second; 第 in front makes them numbers.
_IDIOMS = frozenset(
    """
    一時 一分 一度 一部 一番 一種 一段 一面 一杯 一通 一行 一色 一等 一層 一着 一代 一次 一節 一巻 一歩 一字 一語
    一元 一発 一類 一党 一者 一戦 一席 一月 一世 一幕 一品 一粒 一滴 十分 十二分 五分 八分 二分 三分 九分 二次 三次
    二元 三元 五色 七色 八色 十色 千色 七種 千種 千歳 千代 八代 三代 五代 八千代 千本 千頭 八頭 千両 百両 十両 九段
    八字 十字 九字 四面 八面 三面 三位 二世 三世 百世 千世 三軍 百戦 百語 千語 五節 八巻 三軒 百日 千日 百名 百部
    五十部 十代 二者 三者 一条 二条 三条 四条 五条 六条 七条 八条 九条 十条
    """.split()
)
# These only name a thing after 第: 第二党, but 二党制.
_ORDINAL_ONLY = frozenset("党 類 版 幕 弾 区 層".split())
# 第三者 is a third party, whatever the count.
_ORDINAL_IDIOMS = frozenset({"第三者"})

_KA = "[かカヵケヶ箇個](?=[月所国年条日])"
_COUNTER = "|".join(
    re.escape(counter).replace("か", _KA) for counter in sorted((_AMOUNTS + _POSITIONS).split(), key=len, reverse=True)
)
_NUMERAL = f"(?!四半期)[{NUMERAL_CHARACTERS}]"
_NUMBER = f"{_NUMERAL}(?:{_NUMERAL}|[,.、・〜~](?={_NUMERAL}))*+"
_COUNTED = re.compile(f"(?P<number>{_NUMBER})(?P<counter>{_COUNTER})?")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3})+")
_BELOW_MYRIAD = re.compile("(?:([1-9]?)(千))?(?:([1-9]?)(百))?(?:([1-9]?)(十))?([1-9]?)")
_BY_MYRIAD = re.compile("(?:([^兆億万]+)(兆))?(?:([^兆億万]+)(億))?(?:([^兆億万]+)(万))?([^兆億万]*)")
_CAPITAL_KILO = re.compile("(?<=[0-9])K(?=(?:bps|m|g|Hz|W|Wh|cal)(?![A-Za-z]))")  # kilo has no rival prefix
_BRANCH = re.compile(f"[{NUMERAL_CHARACTERS}](?:分|[条項号章節款](?:の[{NUMERAL_CHARACTERS}]+)*)の$")
_VAGUE = re.compile("(?<=[数何幾])[かカヵケヶ箇個](?=[月所国年条])")

has_numeral = re.compile(f"[{NUMERAL_CHARACTERS}]").search
is_number = re.compile(_NUMBER).fullmatch
is_counter = re.compile(_COUNTER).fullmatch
is_counted_number = re.compile(f"第?{_NUMBER}(?:{_COUNTER})?|第").fullmatch


def value_of(number: str) -> int | None:
    """The value of a whole number in any notation, or None if it is malformed (千四五) or padded (007)."""
    if not 0 < len(number) <= _MAX_LENGTH:
        return None
    groups = _BY_MYRIAD.fullmatch(number)
    if not groups:
        return None
    if groups[7] == number:
        return _plain_value(number)
    total = 0
    for digits, unit in ((groups[1], groups[2]), (groups[3], groups[4]), (groups[5], groups[6]), (groups[7], "")):
        if digits:
            value = _plain_value(digits)
            if value is None or value >= 10_000:
                return None
            total += value * _MYRIADS.get(unit, 1)
    return total


def _plain_value(number: str) -> int | None:
    digits = number.translate(_TO_DIGITS)
    if _GROUPED.fullmatch(number):
        return int(number.replace(",", ""))
    if digits.isascii() and digits.isdigit():
        # 二三 means "two or three"; digit by digit, kanji spell a number only as in 二〇 or 一九八四.
        vague = digits != number and len(number) in (2, 3) and "〇" not in number
        return None if vague or (digits[0] == "0" and len(digits) > 1) else int(digits)
    places = _BELOW_MYRIAD.fullmatch(digits)
    if not places:
        return None
    return int(places[7] or 0) + sum(
        int(places[at] or 1) * _PLACES[places[at + 1]] for at in (1, 3, 5) if places[at + 1]
    )


def numbers_in(text: str) -> list[int | str]:
    """Each number of the text: its value, or its spelling where it has no plain value."""
    spellings = (match["number"] for match in _COUNTED.finditer(text))
    return [spelling if (value := value_of(spelling)) is None else value for spelling in spellings]


def _in_myriads(value: int) -> str:
    if value % 10_000 or not 0 < value < 10**16:
        return str(value)
    return "".join(f"{count}{unit}" for unit, size in _MYRIADS.items() if (count := value // size % 10_000))


def _standard(match: re.Match[str], ends_word: bool) -> str:
    """One number and its counter in standard form, or as they were if that is in doubt."""
    number, counter = match["number"], (match["counter"] or "") if ends_word else ""
    end = match.end("number") + len(counter)
    before, after = match.string[max(match.start() - _MAX_LENGTH, 0) : match.start()], match.string[end : end + 4]
    value = value_of(number)
    if value is None or before.endswith(tuple("数何幾.")) or after.startswith(("数", "余")):
        return match[0]
    untouched = match[0][len(number) + len(counter) :]
    ordinal = before.endswith("第")
    if re.match(_KA, counter):
        counter = "か" + counter[1:]
    if counter == "階建":
        counter += "て"
    if not counter:
        return (_without_counter(number, value, before, after) or number) + untouched
    if _is_idiom(number, counter, before, after):
        return match[0]
    if not ordinal and ((counter[0] == "つ" and 0 < value < 10) or (counter[0] == "人" and value in (1, 2))):
        return KANJI_DIGITS[value] + counter
    return (_in_myriads(value) if counter in _AMOUNT_COUNTERS and not ordinal else str(value)) + counter


def _without_counter(number: str, value: int, before: str, after: str) -> str | None:
    if before == "第" and not after:
        return KANJI_DIGITS[value] if 0 < value < 10 else str(value)
    if _BRANCH.search(before) and after[:1] in ("", "の", "第"):  # 三分の一, 第三条の二
        return str(value)
    if _GROUPED.fullmatch(number):  # 100,200 alone may be a list
        return str(value) if after[:1].isalpha() or number.endswith(",000") else None
    if not before and not after and number[-1] in _MYRIADS and number not in ("百万", "千万", "八百万"):
        return _in_myriads(value)
    return None


def _is_idiom(number: str, counter: str, before: str, after: str) -> bool:
    if before.endswith("第"):
        return f"第{number}{counter}" in _ORDINAL_IDIOMS
    if counter in _ORDINAL_ONLY:
        return True
    if number + counter not in _IDIOMS:
        return after.startswith(("氏", "さん", "様", "幹事長")) and counter == "階"
    if counter == "分":
        return not ((after[:1] == "の" and has_numeral(after[1:2])) or before.endswith(("時", "時間")))
    if counter in ("月", "時"):
        return not (before.endswith(("年", "午前", "午後")) or has_numeral(after[:1]))
    if counter == "条":
        return not before.endswith(("法", "令", "則", "約"))
    return not (counter == "世" and "ァ" <= before[-1:] <= "ー")


def standardize_numbers(text: str, is_free: Callable[[int, int], bool], is_boundary: Callable[[int], bool]) -> str:
    """Rewrite the numbers that are not inside a word (`is_free`) and whose counter ends one (`is_boundary`)."""

    def rewrite(match: re.Match[str]) -> str:
        if not (is_free(*match.span("number")) or match["counter"] == "丁目"):
            return match[0]
        return _standard(match, is_boundary(match.end()))

    return _CAPITAL_KILO.sub("k", _COUNTED.sub(rewrite, _VAGUE.sub("か", text)))


def standard_counter(word: str) -> str | None:
    """か月 for ヶ月 and its like. 箇所 is also a word of its own, so it waits for a number."""
    return "か" + word[1:] if word[:1] in "かカヵケヶ" and re.match(_KA, word) and is_counter(word) else None
