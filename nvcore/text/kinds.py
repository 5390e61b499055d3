"""The kinds of variation between two spellings, by the names that `--keep` takes."""

from rapidfuzz.distance import Levenshtein

from nvcore.text.scripts import has_kanji, is_subsequence, kanji_of, script


def kinds_between(first: str, second: str) -> set[str]:
    """Width and numbers are not among them: those are steps of their own."""
    kinds = {"case"} if first.isascii() or (first != second and first.lower() == second.lower()) else set()
    first, second = first.lower(), second.lower()
    fewer, more = sorted((kanji_of(first), kanji_of(second)), key=len)
    if fewer != more:
        return kinds | {"kana" if is_subsequence(fewer, more) and "々" not in more else "kanji"}
    for edit in Levenshtein.opcodes(first, second):
        left, right = first[edit.src_start : edit.src_end], second[edit.dest_start : edit.dest_end]
        scripts = set(map(script, left + right))
        if edit.tag == "equal":
            continue
        if "hiragana" not in scripts:
            kinds.add("katakana")
        else:
            kinds.add("okurigana" if has_kanji(first) and not (left and right) else "kana")
    return kinds
