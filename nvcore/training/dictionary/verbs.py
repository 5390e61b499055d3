"""Spells a verb as the noun that is made from it: 問合せる is 問い合わせる, since 問合せ is 問い合わせ."""

from nvcore.text.scripts import is_subsequence, kanji_of
from nvcore.training.dictionary.senses import SenseTable
from nvcore.training.dictionary.standard import Standards

_ENDINGS = "るれ"  # in its other forms such a verb is spelled as the noun is


def with_clipped_verbs(standards: Standards, table: SenseTable) -> Standards:
    verbs = {}
    for noun, best in standards.fixed.items():
        is_clipped = len(kanji_of(noun)) > 1 and noun[-1] == best[-1] and is_subsequence(noun, best)
        senses = table.uses.get(best + "る", {}) if is_clipped else {}
        if any(use.pos[4].startswith("下一段") for uses in senses.values() for use in uses):
            for verb, full in ((noun + ending, best + ending) for ending in _ENDINGS):
                is_same = full in table.uses and table.uses.get(verb, {}).keys() <= table.uses[full].keys()
                if is_same and verb not in standards.fixed and full not in standards.fixed:
                    verbs[verb] = full
    taken = set(standards.fixed.values())
    return standards.with_fixed(standards.fixed | {verb: full for verb, full in verbs.items() if verb not in taken})
