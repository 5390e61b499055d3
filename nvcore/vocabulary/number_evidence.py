"""What the text around a number says of it: that it is a piece of something else, a word, a name or a quantity."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from nvcore.text import amounts, counters
from nvcore.text.scripts import KANJI, KATAKANA, has_kanji
from nvcore.text.sudachi import Analyzer, Morpheme
from nvcore.vocabulary.number_spans import NUMERAL, Span

_KANJI_NUMERAL = "[一二三四五六七八九十百千万]"
_JOINS = "[-‐−–─―ー,.、・〜~:/]"
_RANGE = (
    "[ 　]?(?:から|か|や|と|ないし|乃至|又は|または|若しくは|もしくは|あるいは|或いは|or|to|[-‐−–─―、,〜~→ 　])[ 　、]?"
)

# The number goes on to the left: in a model's name (A4百枚), an address (1-5十条) or a blank (○千円).
_CONTINUED = re.compile(f"(?:[A-Za-z○◯●×△□■*?#_.]|{NUMERAL}{_JOINS}?)$")
_CONTINUES = re.compile(f"{_JOINS}?{NUMERAL}|[数何幾余○◯×]")
_VAGUE = re.compile("(?:[数何幾云ン]|うん|なん|いく)$")
_RANGE_START = re.compile(f"({NUMERAL}(?:{NUMERAL}|[,.])*+){_RANGE}$")
_HONORIFIC = re.compile(f"(?:{_KANJI_NUMERAL}+[{KANJI}])?(?:さん|くん|ちゃん|氏(?!名)|君|先生|様(?![式子々]))")
_PLACE = re.compile(f"[堂寺院町村市駅橋山川坂港屋亭荘](?![{KANJI}])|[堂寺]")
_BRANCH = re.compile(f"{NUMERAL}(?:分|[条項号章節款](?:の{NUMERAL}+)*)の$")  # 三分の一, 第三条の二
_TITLE = re.compile(f"[{KANJI}]{{0,4}}[長員手相臣督授](?![{KANJI}])|[派家元前][{KANJI}]{{0,3}}[長相臣]|[派家]")
_HEADING = re.compile(r"(?:単位[:は、 　]*|[(\[【〔<:/][ 　]?)\t(?:[ 　]?[)\]】〕>/、,]|$)|単位[:は、 　]*\t|\t単位")
_POWER = re.compile("[百千]|[十百千][万億]")
_COUPLET_BEFORE = re.compile(f"(?<!第)(?<!{NUMERAL})({_KANJI_NUMERAL}+)(?!{NUMERAL})([{KANJI}])$")
_COUPLET_AFTER = re.compile(f"({_KANJI_NUMERAL}++)([{KANJI}])")
_NOUN = re.compile(f"[{KANJI}{KATAKANA}]")
_COMPASS = tuple("東西南北")
_NO_RATE = re.compile(f"(?![年月週])[{KANJI}]")  # 週一回 counts, though 週一 is a word
_TWO_KANJI = re.compile(f"[{KANJI}]{{2}}")
_BOUND = re.compile("以[上下内]|未満|程度|[半強弱]")
_NOUN_BEFORE = re.compile(f"[{KANJI}{KATAKANA}ーの]$")

# Each shows that the span, which stands for the tab, counts. The counter follows the tab.
_COUNTING = re.compile(
    rf"""
    (?:第|(?<![{KANJI}])[約計各]|合計|徒歩)\t
    | \t[^番](?:以[上下内]|未満|程度|ほど|[当あ]たり|おき)
    | \t[時分月](?:ごろ|[頃半後](?![{KANJI}]))
    | 年\t月 | \t月(?:{NUMERAL}|[上中下]旬) | {NUMERAL}月\t日
    | (?:午[前後]|深夜|[朝夜昼])\t時(?![{KANJI}]|{NUMERAL}) | \t時(?:{NUMERAL}+分|から{NUMERAL}+時)
    | {NUMERAL}時から\t時
    | {NUMERAL}(?:時間?|割)\t分 | \t分(?:の{NUMERAL}|{NUMERAL}+秒)
    | {NUMERAL}丁目\t番 | \t番{NUMERAL}+号 | \t勝{NUMERAL}+敗 | \t丁目 | \t番町
    | [法令則約東西南北]\t条 | \t条(?:の?{NUMERAL}|第|の規定|通)
    | [{KATAKANA}ー]\t世 | \t[次元][{KANJI}]{{2}}(?<=[数式元験選査])
    """,
    re.VERBOSE,
)
# Words first and numbers second, though the dictionary's parts of speech do not show it.
_WORDS = frozenset(
    """
    一分 一月 一通 一行 一色 一等 一着 一代 一節 一巻 一歩 一字 一語 一元 一発 一戦 一席 一世 一品 一期 一種
    五分 八分 二世 三世 二元 三元 三次 五色 七色 十色 十字 三面 四面 八面 十両 千両 百戦 百日 千日 三軍
    二者 三者 十文字 二枚目 三枚目 十八番
    """.split()
)
_NAMING_COUNTERS = "条代段勝世巻"  # in a listed name, these seldom count: 四条, 八代, 九段
_WORDS_AFTER_ORDINAL = ("三者", "一歩")
_WORDS_AFTER_NOUNS = ("一円", "一件")  # 関東一円, 例の一件


class Doubt(Enum):
    """What else a number and its counter can be."""

    NONE = auto()
    WORD = auto()  # more often than a quantity: 一時, 十勝
    NAME = auto()  # less often: 二階
    UNIT = auto()  # of a table's column: 百万円
    FRAGMENT = auto()  # a tokenizer cuts 1人 out of F1人気 and 0.1人


class _Neighbours(NamedTuple):
    previous: Morpheme | None
    own: Morpheme | None  # the one in which the span starts
    following: Morpheme | None


class Evidence:
    def __init__(self, analyzer: Analyzer) -> None:
        self._analyzer = analyzer
        self._listed_as = lru_cache(maxsize=1 << 12)(self._look_up)
        self._neighbours = lru_cache(maxsize=1 << 12)(self._analyze)

    def doubt(self, span: Span) -> Doubt:
        if span.number[0].isascii():
            return Doubt.FRAGMENT if span.written in ("1人", "2人") else Doubt.NONE
        if not span.counter and span.form.isdigit() and "万" not in span.number:
            return Doubt.WORD
        listed = self._listed_as(span.written)
        return Doubt.UNIT if listed is Doubt.NONE and _POWER.fullmatch(span.number) else listed

    def is_continued(self, left: str) -> bool:
        return _CONTINUED.search(left[-2:]) is not None

    def is_piece(self, left: str, span: Span, right: str) -> bool:
        """Whether the span is less than a whole number, so that another form would change what a reader takes away."""
        if self.is_continued(left) or (not span.counter and _CONTINUES.match(right)):
            return True
        if span.number[0] in "十百千" and _VAGUE.search(left[-2:]):
            return True
        if not (start := _RANGE_START.search(left[-16:])):
            return False
        first, form = amounts.amount_of(start[1]), span.form.removesuffix(counters.standard_spelling(span.counter))
        return first is None or any(amounts.may_share_multiplier(first, each) for each in (span.number, form))

    def is_in_name_or_idiom(self, left: str, span: Span, right: str) -> bool:
        if span.number[0].isascii() or span.counter == "丁目" or (span.counter == "条" and left[-1:] in _COMPASS):
            return False
        if left.endswith("第"):
            return span.written in _WORDS_AFTER_ORDINAL
        if _POWER.fullmatch(span.number) and len(span.counter) == 1 and not counters.is_counter(span.counter):
            return True  # 百万石, 千里
        if (
            _PLACE.match(right)
            or left.endswith(("会社", "(株)"))
            or (span.written == "二度" and right.startswith("と"))
        ):
            return True
        if _HONORIFIC.match(right) and span.counter not in ("名", "人", "組", "歳"):
            return True
        if _is_couplet(left, span, right) or (
            span.counter == "分" and span.value < 5 and right[:1] in tuple("さしすせ")
        ):
            return True  # 二分する
        if not (_NOUN.match(left[-1:]) or _NOUN.match(right)):
            return False
        previous, _, following = self._neighbours(left[-6:], span.written, right[:6])
        if previous and span.value < 10 and not counters.is_calendar(span.counter) and self._is_surname(previous):
            return True  # 笹井一個
        if self._has_rival_cut(left, span, right):
            return True
        return following is not None and bool(_NOUN.match(right)) and self._makes_idiom(span, following)

    def shows_counting(self, left: str, span: Span, right: str) -> bool:
        if not span.counter:
            return left.endswith("第") or _BRANCH.search(left[-24:]) is not None
        return _COUNTING.search(f"{left[-6:]}\t{span.counter}{right[:8]}") is not None

    def is_quantity(self, left: str, span: Span, right: str) -> bool:
        """For a whole number that is in no name or idiom."""
        doubt = self.doubt(span)
        if _POWER.fullmatch(span.number) and _HEADING.search(f"{left[-6:]}\t{right[:2] if span.counter else ''}"):
            return False
        if doubt not in (Doubt.WORD, Doubt.NAME) or self.shows_counting(left, span, right):
            return True
        if span.written in _WORDS_AFTER_NOUNS:
            return not _NOUN_BEFORE.match(left[-1:]) or right.startswith(("玉", "単位"))
        if doubt is Doubt.WORD or _TITLE.match(right):
            return False
        _, own, following = self._neighbours(left[-6:], span.written, right[:6])
        return not (_NOUN.match(right) and ((own and own.is_name) or (following and following.pos[2] == "人名")))

    def _has_rival_cut(self, left: str, span: Span, right: str) -> bool:
        """同/一名 is also 同一/名, and 耐三編/集長 is 耐三/編集長."""
        rivals = [left[-1] + "一"] if span.number == "一" and _NO_RATE.match(left[-1:]) else []
        rivals += [span.counter + right[:2]] if len(span.counter) == 1 and _TWO_KANJI.match(right) else []
        return any(not entry.is_name for rival in rivals for entry in self._analyzer.lookup(rival))

    def _is_surname(self, word: Morpheme) -> bool:
        entries = self._analyzer.lookup(word.surface) if word.is_name and has_kanji(word.surface) else []
        return any(entry.pos[3] == "姓" for entry in entries)

    def _makes_idiom(self, span: Span, following: Morpheme) -> bool:
        """Whether a small or round number, its counter and the next word are likely one expression."""
        is_emblem = span.number in ("一", "百", "千")
        if len(span.counter) != 1 or span.counter in "円世" or not (is_emblem or span.value <= 20):
            return False
        is_dated = counters.is_calendar(span.counter)
        if following.pos[0] == "動詞":  # 二番煎じ
            return counters.is_position(span.counter) and not is_dated
        if following.pos[:2] != ("名詞", "普通名詞") or following.pos[2] in ("副詞可能", "助数詞可能"):
            return False
        if _BOUND.fullmatch(following.surface) or span.counter == "回":
            return False
        if len(following.surface) == 1:  # 二枚舌, but a term may end in the stem of a verb: 一匹寝/て
            return all(entry.pos[0] != "動詞" for entry in self._analyzer.lookup(following.surface))
        if counters.is_position(span.counter) or counters.counts_in_compounds(span.counter):
            return False
        if not counters.is_counter(span.counter):
            return True
        is_word = span.written in _WORDS_AFTER_NOUNS or bool(self._analyzer.lookup(span.written))
        return is_emblem and not is_dated and (span.value > 1 or is_word)  # 一件落着, 一本勝負

    def _look_up(self, written: str) -> Doubt:
        if written in _WORDS or written in _WORDS_AFTER_NOUNS:
            return Doubt.WORD
        if written == "二度":  # 二度と
            return Doubt.NAME
        entries = [entry for entry in self._analyzer.lookup(written) if entry.pos[1] != "数詞"]
        if not entries or (len(written) > 2 and written[-1] == "条"):
            return Doubt.NONE
        if any(entry.pos[0] in ("副詞", "形状詞", "感動詞") or "副詞可能" in entry.pos for entry in entries):
            return Doubt.WORD
        is_read_as_name = self._analyzer.analyze(written)[0].is_name
        if written[-1] in "万億兆":
            return Doubt.NONE if entries[0].is_name else Doubt.WORD  # 八百万
        if is_read_as_name and written[0] in "八千":
            return Doubt.WORD
        if any(entry.is_name for entry in entries) and written[-1] in _NAMING_COUNTERS:
            return Doubt.WORD
        return Doubt.NAME if is_read_as_name or any(entry.pos[2] == "人名" for entry in entries) else Doubt.NONE

    def _analyze(self, left: str, written: str, right: str) -> _Neighbours:
        previous = own = following = None
        start, position = len(left), 0
        for morpheme in self._analyzer.analyze(left + written + right):
            end = position + len(morpheme.surface)
            if end == start:
                previous = morpheme
            elif position <= start < end:
                own = morpheme
            elif position == start + len(written):
                following = morpheme
            position = end
        return _Neighbours(previous, own, following)


def _is_couplet(left: str, span: Span, right: str) -> bool:
    """Proverbs pair two numerals (百発百中, 五十歩百歩), where a date or a score has two counters of one scale."""
    if len(span.counter) != 1:
        return False
    for other in filter(None, (_COUPLET_BEFORE.search(left[-5:]), _COUPLET_AFTER.match(right))):
        number, word = other.groups()
        if not (counters.is_counter(word) and counters.is_counter(span.counter)):
            is_rate = counters.may_count(word) and "日" in (word, span.counter)  # 一日三食
            if len(span.number) == len(number) == 1 and word not in "第丁厘" and not (is_rate or span.counter == "厘"):
                return True
        elif word == span.counter or (number == span.number and number in "十百千"):
            return not (counters.is_calendar(word) and counters.is_calendar(span.counter))
    return False
