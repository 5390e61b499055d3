"""Words that their neighbours decide: a verb that is a noun or an auxiliary here, and the sign of C++."""

import re
from functools import lru_cache
from itertools import compress, count
from operator import attrgetter

import msgspec

from nvcore.normalized import Word
from nvcore.text.folding import fold
from nvcore.text.scripts import is_katakana, kanji_of
from nvcore.text.word_lists import word_list
from nvcore.words.units import NOTHING, Unit, Units, is_continuative

_LIGHT_VERBS = word_list("light verbs")
_AFTER_NOUNS = ("だ", "です", "ぽい", *_LIGHT_VERBS)
_SIGNED = re.compile(r"[A-Za-z](?:#|\+\+)(?![A-Za-z#+])")


def fit_to_neighbours(tokens: list[str], units: list[Unit], table: Units) -> None:
    """The lists start and end with two tokens that are no words."""
    for at in compress(count(), map(attrgetter("leans"), units)):
        before, unit, after = units[at - 1 : at + 2]
        if unit.pos[0] != "動詞":
            if name := _SIGNED.match(fold("".join(tokens[at - 1 : at + 3])[:5])):
                units[at - 1] = Unit((Word(0, name.end(), name[0].lower(), "NOUN"),))
        elif unit.pos[1] == "非自立可能" and _is_auxiliary(before, unit):
            units[at] = _as_auxiliary(unit)
        elif not is_continuative(unit):
            continue
        elif after.pos[1] in ("名詞的", "普通名詞") and (noun := table.noun(tokens[at] + tokens[at + 1])):
            units[at : at + 2] = noun, NOTHING  # Sudachi cuts 貸し/切り in some sentences
        elif _follows_nouns(after) or (after.headword == "に" and units[at + 2].headword in ("為る", "成る")):
            joins = is_continuative(before) or before.headword == "御"
            if joins and (noun := table.noun(tokens[at - 1] + tokens[at])):
                units[at - 1 : at + 1] = noun, NOTHING
            elif before.pos[0] != "動詞" and _may_be_noun(before, unit, after):
                units[at] = table.as_noun(unit, tokens[at])


def _may_be_noun(before: Unit, verb: Unit, after: Unit) -> bool:
    """Before a noun or する a simple verb is mostly a verb still: 鞄を持ち家に帰る. So are お持ち and 必要あり."""
    if is_katakana(verb.lemma[:-1]):
        return True
    if before.headword == "御" or (verb.pos[1] == "非自立可能" and not after.words):
        return False
    if after.pos[0] in ("助詞", "助動詞", "接尾辞"):
        return True
    return before.headword not in ("を", "に") and (len(kanji_of(verb.headword)) > 1 or not after.words)


def _is_auxiliary(before: Unit, verb: Unit) -> bool:
    if before.pos[1] == "接続助詞":
        return before.headword in ("て", "で")
    return verb.headword in _LIGHT_VERBS and before.pos[2].startswith("サ変")


@lru_cache(maxsize=1 << 10)
def _as_auxiliary(unit: Unit) -> Unit:
    words = tuple(Word(each.start, each.end, each.key, "AUX") for each in unit.words)
    return msgspec.structs.replace(unit, words=words)


def _follows_nouns(unit: Unit) -> bool:
    if unit.pos[0] == "助詞":
        return unit.pos[1] in ("格助詞", "係助詞", "副助詞") and unit.headword not in ("に", "たり")
    if not unit.words:
        return unit.pos[1] != "読点"
    return unit.headword in _AFTER_NOUNS or (unit.pos[0] == "名詞" and unit.pos[1] != "助動詞語幹")
