"""Names the characters by which two spellings differ, where the eye cannot tell them apart."""

import unicodedata
from collections.abc import Iterable

from rapidfuzz.distance import Levenshtein

from nvcore.text.folding import fold

_SHAPES = "ー一―‐‑−–—─-－ｰ カ力 ロ口 ニ二 エ工 タ夕 ト卜 ハ八 ヘへ ベべ ペぺ リり ・·•･ 〜～ 〇○◯".split()
_SHAPE_OF = {character: shape[0] for shape in _SHAPES for character in shape}


def telling_code_points(spelling: str, others: Iterable[str]) -> list[str]:
    """Those of its own characters that alone set it apart from a spelling that looks the same."""
    twins = (other for other in others if other != spelling and _look(other) == _look(spelling))
    places = {edit.src_pos for twin in twins for edit in Levenshtein.editops(spelling, twin) if edit.tag != "insert"}
    return list(dict.fromkeys(f"U+{ord(spelling[at]):04X}" for at in sorted(places)))


def _look(spelling: str) -> str:
    """Width can be seen, so it is not folded."""
    shapes = "".join(_SHAPE_OF.get(character, character) for character in spelling)
    if any(unicodedata.east_asian_width(character) in "FH" for character in shapes):
        return shapes
    return fold(shapes)
