"""How near two kana are in sound, so that the classifier can generalize from the few edits that it has seen."""

import unicodedata

from nvcore.pairs.difference import Difference
from nvcore.text.keys import large_kana
from nvcore.text.scripts import without_voicing

_MARKS = frozenset("ーッ")
_GLIDES = frozenset({"", "Y", "W"})
_NEAR_CONSONANTS = tuple(map(frozenset, (("B", "V"), ("H", "V"), ("G", "Z"), ("H", "K"), ("H", "G"), ("D", "Z"))))


def kind_of_edit(part: Difference) -> str:
    left, right = sorted(map(large_kana, (part.left, part.right)), key=len)
    if len(right) != 1:
        return "longer edit"
    if left == right:
        return "size"
    marks = "".join(sorted(_MARKS & {part.left, part.right}))
    if not left:
        return f"added {marks or ('vowel' if not _syllable(right)[0] else 'syllable')}"
    if marks:
        other = part.left if part.right in _MARKS else part.right
        return f"{marks} for a {'syllable' if _syllable(large_kana(other))[0] else 'vowel'}"
    if without_voicing(left) == without_voicing(right):
        return "voicing"
    (one, one_vowel), (other, other_vowel) = _syllable(left), _syllable(right)
    if one == other:
        return "other vowel" if one else "other bare vowel"
    if {left, right} == {"ン", "ム"} or (one_vowel == other_vowel and {one, other} <= _GLIDES):
        return "glide or nasal"
    if one_vowel == other_vowel:
        return "near consonant" if {one, other} in _NEAR_CONSONANTS else "other consonant"
    return "other syllable"


def _syllable(katakana: str) -> tuple[str, str]:
    """Its consonant and vowel, from the character's name: KATAKANA LETTER KA."""
    romanized = unicodedata.name(katakana, "").rpartition(" ")[2]
    return (romanized[:-1], romanized[-1:]) if romanized != "N" else ("N", "")
