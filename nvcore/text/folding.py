"""Folding: characters that are the same character, encoded another way.

This is narrower than NFKC, which also changes meanings (5m² to 5m2, ① to 1).
"""

import re
import unicodedata

from nvcore.text.scripts import KANJI

# Stored lexicons pin this number. Raise it when `fold` changes, and older lexicons are migrated.
FOLDING_VERSION = 3


def _compatibility_forms(first: int, last: int) -> dict[int, str]:
    return {code: unicodedata.normalize("NFKC", chr(code)) for code in range(first, last + 1)}


# The CJK Radicals Supplement has no decompositions; PDF extraction yields these in place of the kanji.
_RADICALS = "⺟母 ⺠民 ⻁虎 ⻄西 ⻆角 ⻑長 ⻘青 ⻝食 ⻣骨 ⻤鬼 ⻨麦 ⻩黄 ⻫斉 ⻭歯 ⻯竜 ⻱龜 ⻲亀 ⻳龟"
_SAME_CHARACTER = {
    **_compatibility_forms(0xFF01, 0xFF5D),  # full-width ASCII
    **_compatibility_forms(0xFF61, 0xFF9F),  # half-width katakana
    **_compatibility_forms(0x2F00, 0x2FD5),  # Kangxi radicals
    **_compatibility_forms(0x3300, 0x3357),  # squared katakana such as ㌔
    **_compatibility_forms(0x337B, 0x337F),  # eras such as ㍻, and ㍿
    **_compatibility_forms(0x32FF, 0x32FF),  # ㋿
    **{code: unit for code, unit in _compatibility_forms(0x3380, 0x33DD).items() if unit.isascii() and unit.isalpha()},
    **_compatibility_forms(0xFB00, 0xFB04),  # Latin ligatures
    **{ord(radical): kanji for radical, kanji in ((pair[0], pair[1]) for pair in _RADICALS.split())},
    ord("⼾"): "戸",  # NFKC gives the Chinese form of these two
    ord("⿊"): "黒",
    ord("～"): "〜",  # a range mark, which "~" is not
    ord("￥"): "¥",
    ord("−"): "-",  # Shift_JIS has one minus sign, which decoders read as this or as －
}
_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff\U000e0100-\U000e01ef]")
_KANJI_SELECTOR = re.compile(f"(?<=[{KANJI}])[\ufe00-\ufe0f]+")  # elsewhere a selector chooses an emoji
_SPACING_MARK = re.compile(
    "[かきくけこさしすせそたちつてとうカキクケコサシスセソタチツテトウはひふへほハヒフヘホ]゛|[はひふへほハヒフヘホ]゜"
)
_DASH_BETWEEN_ASCII = re.compile("(?<=[A-Za-z0-9])[ー‐‑](?=[A-Za-z0-9])|(?<=[0-9])–(?=[0-9])")
_LONE_ROMAN_NUMERAL = re.compile("(?<![A-Za-zⅠ-ⅻ])[Ⅰ-Ⅻⅰ-ⅻ](?![A-Za-zⅠ-ⅻ])")  # 数学ⅠⅡ is no III
_COMBINING_MARKS = str.maketrans("゛゜", "\u3099\u309a")
_is_plain = re.compile("[\x00-\x7fぁ-ゖァ-・、-〕\u4e00-\u9fff]*|[ぁ-ゖァ-ー\u4e00-\u9fff]*").fullmatch
# Marks are not word characters. Unicode's stream-safe text has at most 30 in a row.
_LONG_RUN_OF_MARKS = re.compile(r"([^\w\s\x00-\u02ff]{31,})")


def _composed(text: str) -> str:
    """NFC, which takes quadratic time on a run of combining marks, so a run longer than any script needs is left."""
    parts = _LONG_RUN_OF_MARKS.split(text)
    parts[::2] = [unicodedata.normalize("NFC", part) for part in parts[::2]]
    return "".join(parts)


def fold(text: str) -> str:
    """The text with width, combining marks, selectors, radicals and look-alike hyphens unified."""
    if _is_plain(text):
        return text
    folded = _composed(_INVISIBLE.sub("", text).translate(_SAME_CHARACTER))
    folded = _SPACING_MARK.sub(lambda match: match[0].translate(_COMBINING_MARKS), folded)
    folded = _composed(_KANJI_SELECTOR.sub("", folded))
    if not folded:
        return text  # an invisible token stays a token
    folded = _LONE_ROMAN_NUMERAL.sub(lambda match: unicodedata.normalize("NFKC", match[0]), folded)
    folded = _DASH_BETWEEN_ASCII.sub("-", folded)
    # Removing a selector can bring a mark next to its letter, so repeat until nothing moves.
    return folded if folded == text else fold(folded)
