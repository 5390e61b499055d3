"""Gives English -er, -or and -ar their long vowel, in a word on its own and in each compound that holds it."""

import re
from collections import defaultdict

from nvcore.text.keys import loses_long_vowel
from nvcore.text.scripts import KATAKANA_RUN, is_katakana
from nvcore.text.sudachi import Analyzer
from nvcore.training.dictionary.links import Links, without_chains
from nvcore.training.dictionary.meanings import Meanings
from nvcore.training.dictionary.standard import Standards

_ENDS_IN_R = re.compile("[a-z]{2,}[eoa]r").fullmatch
_BY_SCRIPT = re.compile("[ァ-ヺー]+|[^ァ-ヺー]+")
_SHORTEST_PART = 3


def with_long_vowels(standards: Standards, meanings: Meanings, analyzer: Analyzer) -> Standards:
    table = meanings.table
    in_r = {use.headword for english, uses in table.latin.items() if _ENDS_IN_R(english.lower()) for use in uses}
    groups = defaultdict(list)
    for spelling, best in (standards.waiting | standards.fixed).items():
        groups[best].append(spelling)
    longer: Links = {}
    for best, variants in groups.items():
        headwords = {use.headword for uses in table.uses.get(best, {}).values() for use in uses}
        long = best.removesuffix("ー") + "ー"
        is_english = (long in headwords and not long.endswith("チャー")) or not in_r.isdisjoint(headwords)
        if {long, long[:-1]} <= {best, *variants} and loses_long_vowel(long, long[:-1]) and is_english:
            longer |= dict.fromkeys([best, *variants] if long != best else [long[:-1]], long)
    fixed = _turned(standards.fixed, longer)
    return standards.with_fixed(_turned(fixed, _by_parts(fixed, standards.waiting, meanings, analyzer)))


def _turned(fixed: Links, better: Links) -> Links:
    """The links with `better` laid over them. Its spellings stay, though they were variants."""
    kept = set(better.values())
    return without_chains({word: best for word, best in (fixed | better).items() if word not in kept})


def _by_parts(fixed: Links, waiting: Links, meanings: Meanings, analyzer: Analyzer) -> Links:
    """A loanword is spelled in a listed compound as it is on its own."""

    def standard(part: str) -> str:
        is_loanword = len(part) >= _SHORTEST_PART and is_katakana(part) and is_katakana(fixed.get(part, ""))
        return fixed[part] if is_loanword else part

    def compose(word: str) -> str:
        parts = [run for part in analyzer.parts(word) for run in _BY_SCRIPT.findall(part)]
        return "".join(map(standard, parts)) if len(parts) > 1 else word

    better: Links = {}
    for word in meanings.table.uses:
        if len(word) > _SHORTEST_PART and KATAKANA_RUN.search(word) and not meanings.is_only_a_name(word):
            best = fixed.get(word) or waiting.get(word, word)
            composed = compose(best)
            if composed != best or (word != best and compose(word) == best):
                better |= dict.fromkeys([word, best], composed)
    return better
