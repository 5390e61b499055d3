"""Lays the model-labelled review of the commonest links over what the dictionaries gave.

No dictionary says that をもって is not 持って, or that 適確 is always 的確. docs/how-it-works.md says which pairs
were reviewed. A row about a verb or an adjective holds for its inflected forms too.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from nvcore.dictionary.joyo import swaps_everyday_kanji
from nvcore.dictionary.tables import ReviewedPair
from nvcore.text.keys import reading_key
from nvcore.text.scripts import has_kanji, is_katakana, kanji_of, without_voicing
from nvcore.text.sudachi import Analyzer
from nvcore.training.dictionary.links import without_chains
from nvcore.training.dictionary.meanings import Meanings
from nvcore.training.dictionary.standard import Standards

_SHORTEST_KANA_FORM = 3  # よま is too many things to follow よむ


def apply_review(
    standards: Standards, review: Sequence[ReviewedPair], meanings: Meanings, analyzer: Analyzer
) -> Standards:
    fixed, waiting = (
        {spelling: best for spelling, best in links.items() if not _needs_review(spelling, best, analyzer)}
        for links in (standards.fixed, standards.waiting)
    )
    pairs = list(with_inflections(review, meanings))
    for links in (fixed, waiting):
        for spelling, other, label in pairs:
            if label != "1" and links.get(spelling) == links.get(other, other):
                del links[spelling]
            elif label != "1" and links.get(other) == spelling and is_katakana(spelling):
                del links[other]
    accepted = {pair.spelling: pair.other for pair in pairs if pair.is_safe}
    for other in accepted.values():
        fixed.pop(other, None)  # the review names the canonical form, and may turn a link around
    fixed = without_chains(fixed | accepted)
    decided = {*accepted, *accepted.values()}
    waiting = {spelling: fixed.get(best, best) for spelling, best in waiting.items() if spelling not in decided}
    return Standards(fixed, waiting, standards.open - decided, frozenset(accepted))


def _needs_review(spelling: str, best: str, analyzer: Analyzer) -> bool:
    """Many such pairs are two words: 太師 and 大師; 読み書き and 読書, which is read otherwise without its kana."""
    if not (len(best) > 1 and kanji_of(best) == best and "" != kanji_of(spelling) != spelling):
        return swaps_everyday_kanji(spelling, best)
    readings = ("".join(each.reading for each in analyzer.analyze(word)) for word in (spelling, best))
    return len({without_voicing(reading_key(reading)) for reading in readings}) > 1


def with_inflections(review: Sequence[ReviewedPair], meanings: Meanings) -> Iterator[ReviewedPair]:
    lemmas = {pair.spelling for pair in review}
    forms: dict[str, set[str]] = defaultdict(set)
    for spelling, senses in meanings.table.uses.items():
        for use in (use for uses in senses.values() for use in uses if use.inflects and use.lemma in lemmas):
            forms[use.lemma].add(spelling)
    for pair in review:
        stem, other_stem = pair.spelling[:-1], pair.other[:-1]
        for form in sorted(forms[pair.spelling] - lemmas):
            inflected = ReviewedPair(form, other_stem + form.removeprefix(stem), pair.label)
            if form.startswith(stem) and (not pair.is_safe or _is_only_a_form_of(inflected, pair.spelling, meanings)):
                yield inflected
    yield from review


def _is_only_a_form_of(pair: ReviewedPair, lemma: str, meanings: Meanings) -> bool:
    uses = meanings.table.uses
    if pair.other not in uses or len(pair.spelling) < (2 if has_kanji(pair.spelling) else _SHORTEST_KANA_FORM):
        return False
    senses = (uses[pair.spelling][sense] for sense in meanings.plausible(pair.spelling))
    return all({use.lemma for use in each if use.inflects} == {lemma} for each in senses)
