"""Which script a character or a word is written in."""

import re
import unicodedata
from functools import lru_cache

HIRAGANA = "ぁ-ゖゝゞ"
KATAKANA = "ァ-ヺヽヾ"
KANJI = "々〆〇\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"

KANJI_CHARACTER = re.compile(f"[{KANJI}]")
KANA_REPEAT = re.compile("([ぁ-ゖ])([ゝゞ])|([ァ-ヺ])([ヽヾ])")
KATAKANA_RUN = re.compile(f"[{KATAKANA}][{KATAKANA}ー]*")
LATIN_RUN = re.compile("[A-Za-z]+")

has_kanji = KANJI_CHARACTER.search
is_katakana = re.compile(f"[{KATAKANA}][{KATAKANA}ー・=]*").fullmatch
is_hiragana = re.compile(f"[{HIRAGANA}][{HIRAGANA}ー]*").fullmatch
is_japanese = re.compile(f"[{HIRAGANA}{KATAKANA}{KANJI}ー・=]+").fullmatch
has_japanese = re.compile(f"[{HIRAGANA}{KATAKANA}{KANJI}]").search

_SCRIPT = re.compile(
    f"(?P<hiragana>[{HIRAGANA}])|(?P<katakana>[{KATAKANA}])|(?P<long>ー)|(?P<kanji>[{KANJI}])"
    "|(?P<latin>[A-Za-z])|(?P<digit>[0-9])"
)
_has_hiragana = re.compile("[ぁ-ゖ]").search
_TO_KATAKANA = {code: code + ord("ァ") - ord("ぁ") for code in range(ord("ぁ"), ord("ゖ") + 1)}
_TO_HIRAGANA = {katakana: hiragana for hiragana, katakana in _TO_KATAKANA.items()}


@lru_cache(maxsize=1 << 14)
def script(character: str) -> str:
    """One of hiragana, katakana, long (the long-vowel mark), kanji, latin, digit, symbol and none."""
    if not character:
        return "none"
    match = _SCRIPT.match(character)
    return (match and match.lastgroup) or "symbol"


@lru_cache(maxsize=1 << 12)
def scripts(text: str) -> str:
    """The scripts that occur in the text, as one label."""
    return "+".join(sorted(set(map(script, text)))) or "none"


def to_katakana(text: str) -> str:
    return text.translate(_TO_KATAKANA) if _has_hiragana(text) else text  # a search is far quicker


def to_hiragana(text: str) -> str:
    return text.translate(_TO_HIRAGANA)


def without_voicing(kana: str) -> str:
    return unicodedata.normalize("NFD", kana).replace("\u3099", "").replace("\u309a", "")


def kanji_of(text: str) -> str:
    """The word without its kana: 申し込み gives 申込."""
    return "".join(KANJI_CHARACTER.findall(text))


def is_subsequence(short: str, long: str) -> bool:
    rest = iter(long)
    return all(character in rest for character in short)


def with_kana_repeated(text: str) -> str:
    """Each repeat mark as the kana that it stands for: すすむ for すゝむ, つづく for つゞく."""
    return KANA_REPEAT.sub(lambda match: match[0][0] + _repeated(*match[0]), text)


def _repeated(kana: str, mark: str) -> str:
    plain = without_voicing(kana)
    return unicodedata.normalize("NFC", plain + "\u3099")[0] if mark in "ゞヾ" else plain
