"""Counters: the words whose presence after a numeral shows that it counts something."""

import re
from functools import lru_cache

from nvcore.text.scripts import has_kanji
from nvcore.text.sudachi import core_analyzer

MAX_COUNTER_LENGTH = 12

# These number a position, whose digits stay digits: 第10000号.
_POSITIONS = frozenset(
    """
    月 時 番 号 条 項 章 節 編 款 巻 話 期 世 代 位 次 級 等 段 勝 敗 戦 軍 審 課 階 塁 着 軸
    年度 年代 世紀 四半期 段階 次元 丁目 番地 番線 番町 号線 号機 号車 号館
    学期 親等 時限 楽章 世代 作目 階建 階建て 番丁
    """.split()
)
# Sudachi lets too many lone kanji count (一切, 一方), so the dependable ones are named, with the words that it misses.
_AMOUNTS = frozenset(
    """
    円 銭 元 人 名 個 枚 台 頭 羽 匹 冊 件 本 軒 隻 機 基 棟 票 席 発 社 校 株 部 両 倍 点 語 字 種 坪 歩 回 年 日 週
    分 秒 歳 才 度 割 曲 杯 通 組 泊 周 桁 行 列 色 面 箱 袋 皿 缶 問 艘 滴 粒 品 つ %
    室 輪 重 世帯 文字 種類 品目 画素 回転 か国語 部屋 店舗 項目 単位
    区画 路線 系統 チーム セット クラス 議席 人称 進数 進法
    連勝 連敗 連覇 連休 試合 打数 安打 得点 車線 気筒 部門 作品 等分 学年 円玉 円札 教科 科目 種目
    """.split()
)
_LATIN_UNITS = frozenset("mm cm m km mg g kg t ml mL L cc Hz kHz MHz GHz W kW kWh V KB MB GB TB kcal".split())
_CALENDAR = re.compile("[年月日時週分秒]|か[月年]")
_KA = re.compile("^([数何]?)[かカヵケヶ箇個](?=[月所国年条日])")
_HIRAGANA = re.compile("[ぁ-ゖ]")
_DERIVED = re.compile("(.+)[目間分末]")  # 回目, 日間, 人分, 月末

has_ka = _KA.match


def standard_spelling(counter: str) -> str:
    return "階建て" if counter == "階建" else _KA.sub(r"\1か", counter)


def standard_counter(word: str) -> str | None:
    """か月 for ヶ月 and its like. 箇所 is also a word of its own, so it waits for a number."""
    counter = word.lstrip("数何")
    return standard_spelling(word) if _KA.match(word) and word[0] not in "箇個" and is_counter(counter) else None


def is_listed(word: str) -> bool:
    """Whether it is one of the counters that need no dictionary."""
    return word in _AMOUNTS or word in _POSITIONS or word in _LATIN_UNITS


@lru_cache(maxsize=1 << 14)
def is_counter(word: str) -> bool:
    """Whether a numeral before this word is a count, unless the two are a word of their own."""
    word = standard_spelling(word)
    if is_listed(word) or (len(word) == 2 and _KA.match(word)):
        return True
    if not 1 < len(word) <= MAX_COUNTER_LENGTH or word.isascii():
        return False
    if (derived := _DERIVED.fullmatch(word)) and word != "部分" and is_counter(derived[1]):
        return _CALENDAR.match(word) is not None or word[-1] in "目分"
    return may_count(word) and (is_counter(word[0]) or not has_kanji(word[-1]))  # 回戦, キロ, but not 角形


@lru_cache(maxsize=1 << 14)
def may_count(word: str) -> bool:
    """Whether Sudachi knows the word as a counter."""
    return not _HIRAGANA.search(word) and any("助数詞" in entry.pos[2] for entry in core_analyzer().lookup(word))


def is_position(counter: str) -> bool:
    return counter in _POSITIONS or counter.endswith("目") or counter.startswith(("号", "番"))


def is_calendar(counter: str) -> bool:
    return _CALENDAR.match(standard_spelling(counter)) is not None
