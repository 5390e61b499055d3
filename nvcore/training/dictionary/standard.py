"""Sorts the links into those that are applied on sight and those that wait for the stream.

A canonical form must be a spelling that people write. For common words the frequency table shows which that is.
For rare ones it does not, and a dictionary's headword may be as odd as 針土竜; their groups stay open, and take
their canonical form from the spellings that actually arrive.
"""

import re
from collections import defaultdict
from collections.abc import Container, Iterator
from typing import NamedTuple

from nvcore.dictionary.tables import juman, variant_kanji
from nvcore.text.keys import as_b_sounds, as_native_sounds, large_kana, loanword_key, spelling_key, vowel_key
from nvcore.text.scripts import has_kanji, is_hiragana, is_katakana, kanji_of
from nvcore.text.sudachi import Analyzer
from nvcore.training.dictionary.links import Links, without_chains
from nvcore.training.dictionary.meanings import Meanings
from nvcore.training.dictionary.senses import SenseTable

# Levels are ten times the base-10 logarithm of occurrences in a billion words.
_COMMON, _VERY_COMMON, _CLEAR_LEAD = 26, 36, 5
_FEWEST_SIGHTINGS = 2
_LONGEST_DOUBTFUL, _IN_USE, _ESTABLISHED = 5, 20, 30
_LAST_R = re.compile("(?<=[カサタナハマヤラガザダバパャ])ー$")
_IN_PLACE_NAMES = str.maketrans("ヶヵがガッ", "ケケケケツ")


class Standards(NamedTuple):
    fixed: Links  # rewritten on sight, the same everywhere
    waiting: Links  # one word, but rewritten only to a spelling that has been seen
    open: set[str]  # the spellings whose canonical form the stream decides
    reviewed: frozenset[str] = frozenset()  # those of `fixed` that the review linked

    def with_fixed(self, fixed: Links) -> "Standards":
        decided = {*fixed, *fixed.values()}
        waiting = {word: fixed.get(best, best) for word, best in self.waiting.items() if word not in decided}
        return self._replace(fixed=fixed, waiting=waiting, open=self.open - decided)


def choose_standards(links: Links, meanings: Meanings, by_rule: Container[str], analyzer: Analyzer) -> Standards:
    """`by_rule` are the spellings that the style chose over a commoner one."""
    doubtful = {spelling for spelling, best in links.items() if _is_doubtful(spelling, best, meanings)}
    links = {spelling: best for spelling, best in links.items() if spelling not in doubtful}
    fixed = {
        spelling: best for spelling, best in links.items() if _is_evident(spelling, best, meanings, best in by_rule)
    }
    fixed = {spelling: best for spelling, best in fixed.items() if not meanings.is_set_noun(spelling, best)}
    anchors = {*fixed.values(), *(each for pair in links.items() if meanings.is_set_noun(*pair) for each in pair)}
    links = without_chains(links | dict(_composed(links, fixed, anchors, analyzer)))
    waiting = {spelling: best for spelling, best in links.items() if spelling not in fixed}
    fixed = {spelling: links[spelling] for spelling in fixed if spelling in links}
    anchors.update(best for best in waiting.values() if _level(best, meanings) >= _VERY_COMMON)
    waiting = {s: best for s, best in waiting.items() if best in anchors or _is_safe_while_open(s, best, meanings)}
    fixed = without_chains(fixed | dict(_with_prefixes(fixed | waiting, meanings.table)))
    waiting = {spelling: fixed.get(best, best) for spelling, best in waiting.items() if spelling not in fixed}
    return Standards(
        fixed | dict(_names_in_latin(meanings.table)),
        waiting,
        {*waiting, *waiting.values(), *filter(is_katakana, doubtful)} - anchors,
    )


def _with_prefixes(links: Links, table: SenseTable) -> Iterator[tuple[str, str]]:
    """The dictionary lists お問い合せ and lacks お問い合わせ, since that one is no more than its parts."""
    for word in table.uses:
        best = word[0] + links.get(word[1:], "") if word[0] in "おご" else ""
        if len(best) > len(word) and kanji_of(best) == kanji_of(word) != "" and best not in table.uses:
            yield word, best


def _is_doubtful(spelling: str, best: str, meanings: Meanings) -> bool:
    is_abbreviation = "(" in spelling  # (株)
    return (
        is_abbreviation or _respells_a_name(spelling, best, meanings) or _may_be_its_own_word(spelling, best, meanings)
    )


def _may_be_its_own_word(spelling: str, best: str, meanings: Meanings) -> bool:
    """Sudachi files short loanwords under any that sounds alike. One that people write, and JUMAN does not file so,
    is as often a word or a name of its own: ハンチング, クイン."""
    if not (is_katakana(spelling) and is_katakana(best)) or len(spelling) > _LONGEST_DOUBTFUL:
        return False
    if meanings.is_only_a_name(spelling) and as_native_sounds(spelling) == as_native_sounds(best):
        return False  # エジンバラ
    is_vouched_for = juman().get(spelling, [spelling]) == juman().get(best)
    is_written = _IN_USE <= meanings.table.usage.zipf.get(spelling, 0) < _ESTABLISHED
    key = loanword_key if len(spelling) > _LONGEST_DOUBTFUL - 2 else vowel_key
    own, theirs = (key(word.replace("ッ", "").replace("フォ", "ホ").replace("スウ", "ス")) for word in (spelling, best))
    return is_written and not is_vouched_for and own != theirs


def _respells_a_name(spelling: str, best: str, meanings: Meanings) -> bool:
    """小澤 is not 小沢 to the one who bears it, and エリヤ is no エリア. Two transcriptions of a name are variants."""
    if is_katakana(spelling):
        if all(use.pos[1:3] == ("固有名詞", "一般") for uses in meanings.table.uses[spelling].values() for use in uses):
            return True  # a company or a work
        is_person = meanings.names_someone(spelling) and all(sense.is_name for sense in meanings.plausible(spelling))
        if is_person and len(spelling) <= _LONGEST_DOUBTFUL and _LAST_R.sub("", spelling) == _LAST_R.sub("", best):
            return True  # サンドラー is no サンドラ
        is_name = any(sense.is_name for sense in meanings.plausible(spelling))
        is_clipped = len(spelling) < min(len(best), 4)  # タイガ is no タイガー
        is_same = is_katakana(best) and large_kana(spelling).rstrip("ー") == large_kana(best).rstrip("ー")
        if is_same and not (is_name or is_clipped):
            return False  # something is called スパナー, but most are spanners
        is_short = len(spelling) <= _LONGEST_DOUBTFUL and as_b_sounds(spelling) != as_b_sounds(best)
        return is_short and meanings.is_often_a_name(spelling) and not meanings.is_often_a_name(best)
    if not meanings.names_someone(spelling):
        return False
    return spelling.translate(_IN_PLACE_NAMES) != best.translate(_IN_PLACE_NAMES) and meanings.is_mainly_a_name(
        spelling
    )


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


def _is_evident(spelling: str, best: str, meanings: Meanings, is_styled: bool) -> bool:
    own, theirs = _level(spelling, meanings), _level(best, meanings)
    senses = meanings.plausible(spelling)
    if is_styled:
        return True
    if best.startswith("御") and not spelling.startswith("御"):
        return False
    seen, seen_best = (sum(meanings.sightings(each, sense) for sense in senses) for each in (spelling, best))
    if seen_best >= max(_FEWEST_SIGHTINGS, seen) and not all(sense.is_name for sense in senses):
        return True
    if not own and theirs >= _COMMON and spelling.replace("・", "") == best:
        return True  # ハード・ディスク
    if theirs >= max(_COMMON, own + _CLEAR_LEAD) and as_b_sounds(spelling) == best:
        return True  # ネヴァダ
    if has_kanji(best) and spelling.translate(_IN_PLACE_NAMES) == best.translate(_IN_PLACE_NAMES):
        return True  # 茅ケ崎, 霞ヶ関, 四ッ谷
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
        if any(use.pos[2] == "人名" for name in names for use in table.latin[name]):
            continue  # fred is a login name
        if len(names) == 1 and len(lower) > 3 and not headwords & {lower, lower.upper()} and lower.isalpha():
            yield from ((other, names[0]) for other in (lower, lower.title()) if other != names[0])
