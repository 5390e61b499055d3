"""The Jōyō table (常用漢字表): which kanji, and which of their readings, a standard text may use."""

from functools import cache, lru_cache

from nvcore.dictionary.tables import DATA, variant_kanji
from nvcore.text.keys import reading_key
from nvcore.text.scripts import has_kanji, kanji_of, to_katakana, without_voicing

_LONGEST_WORD = 5  # of the table's appendix, which lists words such as 今日 whole
_SAME_SOUND = str.maketrans("チツ", "シス")  # voiced, each pair sounds alike


@cache
def _table() -> dict[str, str]:
    rows = (line.partition("\t") for line in (DATA / "joyo.tsv").read_text("utf-8").splitlines()[1:])
    return {spelling: readings for spelling, _, readings in rows}


@lru_cache(maxsize=1 << 14)
def _readings(spelling: str) -> list[str]:
    return list(map(_plain, _table().get(spelling, "").split()))


def _plain(kana: str) -> str:
    """Without the voicing that compounds add."""
    return without_voicing(reading_key(kana)).translate(_SAME_SOUND)


def brings_in_kanji(spelling: str, other: str) -> bool:
    """Whether `other` has a kanji from outside the table that `spelling` lacks, in any shape."""
    own = {*spelling, *spelling.translate(variant_kanji()), "々"}
    return any(kanji not in own and kanji not in _table() for kanji in kanji_of(other))


def swaps_everyday_kanji(spelling: str, other: str) -> bool:
    """Whether two words in kanji alone differ only in kanji of the table, each of which has a sense of its own."""
    if not (1 < len(spelling) == len(other) and kanji_of(spelling + other) == spelling + other):
        return False
    swapped = [kanji for pair in zip(spelling, other, strict=True) if pair[0] != pair[1] for kanji in pair]
    return bool(swapped) and all(kanji in _table() for kanji in swapped)


def is_joyo(spelling: str, reading: str) -> bool:
    """Whether each kanji is in the table, with the reading that it has in this word."""
    written = "".join(spelling[at - 1] if each == "々" and at else each for at, each in enumerate(spelling))
    return _reads(written, _plain(reading))


def _reads(spelling: str, reading: str) -> bool:
    if not has_kanji(spelling):
        return not reading if not spelling else bool(reading)
    if not has_kanji(spelling[0]) and reading.startswith(_plain(spelling[0])) and _reads(spelling[1:], reading[1:]):
        return True
    return any(
        _reads(spelling[size:], reading[length:])
        for size in range(1, min(len(spelling), _LONGEST_WORD) + 1)
        for listed in _readings(spelling[:size])
        for length in range(1, min(len(listed) + 1, len(reading)) + 1)
        if _is_read_so(listed, reading[:length], _plain(to_katakana(spelling[size : size + 1])))
    )


def _is_read_so(listed: str, sound: str, following: str) -> bool:
    """The table gives a verb with its okurigana, which a word may write out, inflect or drop."""
    rest = listed.removeprefix(sound)
    if rest != listed:
        return not rest or rest[0] == following or (len(rest) == 1 and rest in "ウクスヌフムルイ")
    is_inflected = len(sound) == len(listed) > 1 and sound[:-1] == listed[:-1]
    return (is_inflected and sound[-1] in "ッイキシニヒミリ") or sound == listed + "ッ"
