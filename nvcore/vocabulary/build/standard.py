"""Sorts the links into those that are applied on sight and those that wait for the stream.

A canonical form must be a spelling that people write. For common words the frequency table shows which that is.
For rare ones it does not, and a dictionary's headword may be as odd as 針土竜; their groups stay open, and take
their canonical form from the spellings that actually arrive.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from nvcore.text.keys import spelling_key
from nvcore.text.scripts import has_kanji, is_hiragana, is_katakana
from nvcore.text.sudachi import Analyzer
from nvcore.vocabulary.build.links import Links, without_chains
from nvcore.vocabulary.build.meanings import Meanings
from nvcore.vocabulary.build.senses import SenseTable
from nvcore.vocabulary.tables import variant_kanji

# Levels are ten times the base-10 logarithm of occurrences in a billion words.
_COMMON, _VERY_COMMON, _CLEAR_LEAD = 26, 36, 5
_SHORTEST_NAME_IN_CAPITALS = 6
_MARKS_ALONE = str.maketrans("ヶヵ", "ケケ", "・")


class Standards(NamedTuple):
    fixed: Links  # rewritten on sight, the same everywhere
    waiting: Links  # one word, but rewritten only to a spelling that has been seen
    open: set[str]  # the spellings whose canonical form the stream decides
    reviewed: frozenset[str] = frozenset()  # those of `fixed` that the review linked


def choose_standards(links: Links, meanings: Meanings, analyzer: Analyzer) -> Standards:
    fixed = {spelling: best for spelling, best in links.items() if _is_evident(spelling, best, meanings)}
    anchors = set(fixed.values())
    links = without_chains(links | dict(_composed(links, fixed, anchors, analyzer)))
    waiting = {spelling: best for spelling, best in links.items() if spelling not in fixed}
    fixed = {spelling: links[spelling] for spelling in fixed if spelling in links}
    anchors.update(best for best in waiting.values() if _level(best, meanings) >= _VERY_COMMON)
    waiting = {s: best for s, best in waiting.items() if best in anchors or _is_safe_while_open(s, best, meanings)}
    return Standards(fixed | dict(_names_in_latin(meanings.table)), waiting, {*waiting, *waiting.values()} - anchors)


def _is_safe_while_open(spelling: str, best: str, meanings: Meanings) -> bool:
    """Of two spellings that were counted alike either may become the canonical one, so that must be safe too."""
    uses, zipf = meanings.table.uses, meanings.table.usage.zipf
    if zipf.get(best, 0) > zipf.get(spelling, 0) or uses[spelling].keys().isdisjoint(uses[best]):
        return True
    if spelling_key(spelling, variant_kanji()) == spelling_key(best, variant_kanji()):
        return True
    return all(meanings.may_replace(best, spelling, sense) for sense in meanings.plausible(best))


def _level(spelling: str, meanings: Meanings) -> int:
    """How often the spelling, or else its dictionary form, was really counted."""
    zipf, uses = meanings.table.usage.zipf, meanings.table.uses[spelling]
    return zipf.get(spelling) or max(
        zipf.get(use.lemma, 0) for sense in meanings.plausible(spelling) for use in uses[sense]
    )


def _is_evident(spelling: str, best: str, meanings: Meanings) -> bool:
    own, theirs = _level(spelling, meanings), _level(best, meanings)
    senses = meanings.plausible(spelling)
    if best.startswith("御") and not spelling.startswith("御"):
        return False
    if not own and theirs >= _COMMON and spelling.translate(_MARKS_ALONE) == best.translate(_MARKS_ALONE):
        return True  # ハード・ディスク, 茅ケ崎
    if theirs < (_VERY_COMMON if all(sense.is_name for sense in senses) else _COMMON):
        return False
    if own:
        return theirs >= _VERY_COMMON or theirs - own >= _CLEAR_LEAD
    # The table lacks the spellings that its tokenizer cuts in two, common as they may be.
    if spelling.translate(variant_kanji()) == best or (theirs >= _VERY_COMMON and has_kanji(spelling)):
        return True
    if is_hiragana(spelling):
        return theirs >= _VERY_COMMON and not is_katakana(best)
    is_standard = any(meanings.is_headword(spelling, sense) for sense in senses)
    return not is_standard and meanings.frequency(spelling) * 10 <= meanings.frequency(best)


def _composed(links: Links, fixed: Links, anchors: set[str], analyzer: Analyzer) -> Iterator[tuple[str, str]]:
    """Fix the rare katakana compounds of common words, as the same words are fixed in any other compound."""
    groups = defaultdict(list)
    for spelling, best in links.items():
        if best not in anchors and is_katakana(best):
            groups[best].append(spelling)
    for best, variants in groups.items():
        spellings = [best, *variants]
        for spelling in spellings:
            parts = [fixed.get(part, part) for part in analyzer.parts(spelling) if part != "・"]
            if len(parts) > 1 and anchors.issuperset(parts[-1:]) and (composed := "".join(parts)) in spellings:
                anchors.add(composed)
                fixed.update(dict.fromkeys(spellings, composed))
                yield from ((other, composed) for other in spellings)
                break


def _names_in_latin(table: SenseTable) -> Iterator[tuple[str, str]]:
    """The dictionary knows the case of iPhone and Linux. That of other words is left to the stream."""
    groups = defaultdict(list)
    for spelling in table.latin:
        groups[spelling.lower()].append(spelling)
    for lower, spellings in groups.items():
        headwords = {use.headword for spelling in spellings for use in table.latin[spelling]}
        names = [s for s in spellings if s in headwords and s != lower and not s.isupper()]
        if any(name.istitle() and name not in table.usage.latin_names for name in names):
            continue  # also an ordinary word
        if len(names) == 1 and len(lower) > 3 and not headwords & {lower, lower.upper()} and lower.isalpha():
            others = {lower, lower.title(), *([lower.upper()] if len(lower) >= _SHORTEST_NAME_IN_CAPITALS else [])}
            yield from ((other, names[0]) for other in sorted(others) if other != names[0])
