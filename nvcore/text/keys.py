"""Match keys: strings that variants share. A key is for finding candidates and is never shown as a word."""

import re
from collections.abc import Mapping

from nvcore.text.scripts import KANJI, KATAKANA, LATIN_RUN, has_kanji, kanji_of, to_hiragana, to_katakana

# In shorter katakana words one mark tells two words apart: ビル/ビール, ファン/フアン, ヴィラ/ビラ.
MIN_LOOSE_KATAKANA = 5

_REPEATED = re.compile(f"([{KANJI}])々|([ぁ-ゖ])ゝ|([ァ-ヺ])ヽ")
_JOINING_DOT = re.compile(f"(?<=[{KATAKANA}ー])[・=](?=[{KATAKANA}])")
_PLACE_KE = re.compile(f"(?<=[{KANJI}])[ヶヵがガ](?=[{KANJI}])")
PLACE_TSU = re.compile(f"(?<=[{KANJI}])ッ(?=[{KANJI}])")
_LONG_KATAKANA = re.compile(f"[{KATAKANA}][{KATAKANA}ー]{{{MIN_LOOSE_KATAKANA - 2},}}")
_VERY_LONG_KATAKANA = re.compile(f"[{KATAKANA}][{KATAKANA}ー]{{{MIN_LOOSE_KATAKANA},}}")
_SHORT_KATAKANA = re.compile(f"(?<![{KATAKANA}ー])[ァ-ヶ]{{1,3}}(?![{KATAKANA}ー])")
_V_SOUND = re.compile("ヴ[ァィェォ]?")
_B_SOUNDS = {"ヴァ": "バ", "ヴィ": "ビ", "ヴェ": "ベ", "ヴォ": "ボ", "ヴ": "ブ"}
_NATIVE_SOUNDS = {"ツィ": "チ", "ティ": "チ", "ディ": "ジ", "トゥ": "ツ", "フォ": "ホ"}
_FOREIGN_SOUND = re.compile("|".join(_NATIVE_SOUNDS))
_OKURIGANA = re.compile(f"(?<=[{KANJI}])[いえきけぎげしせちてっびべみめりれ](?=[{KANJI}]|$)")
_SAME_SOUND = str.maketrans("ァィゥェォヂヅヰヱ", "アイウエオジズイエ")
_LARGE = str.maketrans("ァィゥェォッャュョヮヵヶ", "アイウエオツヤユヨワカケ")
_LENGTHENING = re.compile(
    "[ーッ・=]|(?<=[エケセテネヘメレゲゼデベペェ])[イエ]|(?<=[オコソトノホモヨロゴゾドボポョォ])[ウオ]"
    "|(?<=[アカサタナハマヤラワガザダバパャァ])ア|(?<=[イキシチニヒミリギジビピィ])イ|(?<=[ウクスツヌフムユルグズブプュ])ウ"
)
_WRITTEN_VOWEL = re.compile("(?<=[エケセテネヘメレゲゼデベペ])イ|(?<=[オコソトノホモヨロゴゾドボポョ])ウ(?![アイエオ])")
_SHU = re.compile("シュ(?![ーウ])")
_GLIDE = re.compile("(?<=[イキシチニヒミリギジビピエケセテネヘメレゲゼデベペ])[ヤャ]")
_LAST_R = re.compile("(?<=[ァ-ヺー]{2}[カガサザタダナハバパマヤャラワァ])ー(?![ァ-ヺ])")
_CASED_UNITS = frozenset("Cal Gal Mpa Mev Mhz Mwh Msv Mol Mmol Mbar Mbit Mbps".split())
# Most terms are all kanji, and one search spares them several substitutions.
_has_kana = re.compile("[ぁ-ヾ]").search
_has_katakana_or_mark = re.compile("[々ゝがァ-ヾ]").search
_SHORT_WORD = re.compile("[A-Za-z][a-z]{2,3}|[ei][A-Z][a-z]{2}").fullmatch


def as_b_sounds(katakana: str) -> str:
    return _V_SOUND.sub(lambda match: _B_SOUNDS[match[0]], katakana)


def as_native_sounds(katakana: str) -> str:
    """As it was transcribed before kana for foreign sounds came into use: マーチン for マーティン."""
    return _FOREIGN_SOUND.sub(lambda match: _NATIVE_SOUNDS[match[0]], as_b_sounds(katakana))


def _katakana_key(match: re.Match[str]) -> str:
    key = as_b_sounds(match[0]).translate(_SAME_SOUND).rstrip("ー")
    return key if len(key) >= MIN_LOOSE_KATAKANA else match[0]


def spelling_key(text: str, variant_kanji: Mapping[int, str]) -> str:
    """The key of differences that never separate two words: old kanji, 々, and ヴ, ・ or a last ー in long katakana."""
    text = text.translate(variant_kanji)
    if not _has_katakana_or_mark(text):
        return text
    text = _REPEATED.sub(lambda match: match[0][0] * 2, text)
    text = PLACE_TSU.sub("ツ", _PLACE_KE.sub("ケ", _JOINING_DOT.sub("", text)))
    return _LONG_KATAKANA.sub(_katakana_key, text)


def match_key(text: str, variant_kanji: Mapping[int, str]) -> str:
    """The spelling key, also blind to okurigana, お or 御, the kana of a short part (ゴミ箱) and long words' vowels."""
    key = spelling_key(text, variant_kanji)
    if len(key) > MIN_LOOSE_KATAKANA:
        key = _VERY_LONG_KATAKANA.sub(lambda match: _GLIDE.sub("ア", vowel_key(match[0])), key)
    if _has_kana(key) and has_kanji(key):
        key = _SHORT_KATAKANA.sub(lambda match: to_hiragana(match[0]), key)
        key = _OKURIGANA.sub("", key) if len(kanji_of(key)) > 2 else key
    return "お" + key[1:] if len(key) > 2 and key[0] in "ご御" and has_kanji(key[1]) else key


def reading_key(reading: str) -> str:
    """A reading without the kana that sound alike: ウナヅク and ウナズク share one."""
    return to_katakana(reading).translate(_SAME_SOUND)


def sound_key(kana: str) -> str:
    """A much looser key, without vowel length or doubled consonants. Different words share it, too."""
    plain = _LENGTHENING.sub("", as_native_sounds(to_katakana(kana))).translate(_SAME_SOUND)
    return _GLIDE.sub("ア", plain)


def vowel_key(katakana: str) -> str:
    """Blind to how a vowel is written (エイ, エー), but not to its length, save at the end."""
    plain = as_b_sounds(katakana.replace("・", "")).translate(_SAME_SOUND)
    return _WRITTEN_VOWEL.sub("ー", plain).rstrip("ー")


def loanword_key(katakana: str) -> str:
    """The longer a loanword is, the more of its sounds may vary without making it another word."""
    key = _SHU.sub("ス", _GLIDE.sub("ア", vowel_key(katakana)))
    loose = sound_key(_SHU.sub("ス", katakana))
    return loose if len(loose) > MIN_LOOSE_KATAKANA else key


def large_kana(text: str) -> str:
    return to_katakana(text).translate(_LARGE)


def case_is_notation(word: str) -> bool:
    """Whether a Latin word is long or plain enough that its case says nothing. MiB, IT and Co are not."""
    if word.isupper():
        return False  # an acronym or a constant
    return len(word) >= 5 or (bool(_SHORT_WORD(word)) and word not in _CASED_UNITS)


def lowers_a_capital(spelling: str, other: str) -> bool:
    letters = zip("".join(LATIN_RUN.findall(spelling)), "".join(LATIN_RUN.findall(other)), strict=False)
    return any(own.isupper() and theirs.islower() for own, theirs in letters)


def case_key(text: str) -> str:
    """The text with its ordinary Latin words in lower case. Letters after a digit are a unit and stay."""
    if not LATIN_RUN.search(text):
        return text

    def lower(match: re.Match[str]) -> str:
        after_digit = text[: match.start()][-1:].isdigit()
        return match[0].lower() if case_is_notation(match[0]) and not after_digit else match[0]

    return LATIN_RUN.sub(lower, text)


def loses_long_vowel(spelling: str, other: str) -> bool:
    """Whether the two differ only in the ー of an English -er, -or or -ar, which `other` lacks."""
    return len(other) < len(spelling) and _LAST_R.sub("", spelling) == _LAST_R.sub("", other)
