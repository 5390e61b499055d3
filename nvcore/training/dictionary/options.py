"""Lists what each spelling may become in some sentences. Which sentences those are, the context model learns."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import starmap

from nvcore.dictionary.builtin import Option
from nvcore.dictionary.joyo import brings_in_kanji
from nvcore.dictionary.tables import reviewed_pairs, variant_kanji, written
from nvcore.numbers.counters import standard_counter
from nvcore.numbers.numerals import is_counted_number
from nvcore.text.positions import Where
from nvcore.text.scripts import has_kanji, is_hiragana, is_japanese, is_katakana, is_subsequence, kanji_of
from nvcore.training.dictionary.meanings import Meanings
from nvcore.training.dictionary.review import with_inflections
from nvcore.training.dictionary.senses import Sense, Use
from nvcore.training.dictionary.standard import Standards
from nvcore.training.dictionary.style import Style

Options = dict[str, tuple[Option, ...]]

MOST_OPTIONS = 3
_SMALLEST_SHARE = 0.04  # of the words that a spelling can be
_KANA_LEAD = 4  # kana that people write so many times more often than the kanji gain none
_COMMON_LEVEL, _OFTEN = 24, 20


def split_by_context(standards: Standards, meanings: Meanings, style: Style) -> tuple[Standards, Options]:
    """Kana may be a name or a piece of another word, so they change script only in a sentence."""
    links = standards.fixed
    reviewed = list(with_inflections(reviewed_pairs(), meanings))
    refused = {pair[:2] for pair in reviewed if pair.label == "0"}
    finder = _Finder(meanings, style)
    offered: dict[str, dict[str, int]] = defaultdict(dict)
    for spelling in meanings.table.uses:
        for other, where in finder.options(spelling) if spelling not in links and is_japanese(spelling) else ():
            best = links.get(other, other)
            if best != spelling and not brings_in_kanji(spelling, best) and (spelling, other) not in refused:
                offered[spelling][best] = offered[spelling].get(best, 0) | where
    for spelling, other, label in reviewed:
        if label == "?" and (spelling, other) not in refused and _is_written_so(spelling, other, meanings):
            offered[spelling].setdefault(links.get(other, other), Where.ANY)
    links = {word: best for word, best in links.items() if not standard_counter(word)}
    fixed = {word: best for word, best in links.items() if not _needs_a_sentence(word, best)}
    offered |= {word: {best: Where.ANY} for word, best in links.items() if word not in fixed}
    # A word must not come back, and kana that stand for one word must not gain the kanji of another: 埃, ほこり, 誇り.
    arrives: dict[str, int] = defaultdict(int)
    for word, others in (offered | {word: {best: Where.ANY.value} for word, best in fixed.items()}).items():
        for other, where in others.items():
            is_mutual = word in offered.get(other, ())
            is_barred = _yields(word, other) if is_mutual else has_kanji(word) and not has_kanji(other)
            arrives[other] |= where if is_barred else 0
    options = {
        word: tuple(Option(other, int(left)) for other, where in others.items() if (left := where & ~arrives[word]))
        for word, others in offered.items()
    }
    return standards._replace(fixed=fixed), {word: each[:MOST_OPTIONS] for word, each in options.items() if each}


def _is_written_so(spelling: str, other: str, meanings: Meanings) -> bool:
    """Whether both are words of the dictionary, and the first is no odd form of a verb."""
    uses = (use for each in meanings.table.uses.get(spelling, {}).values() for use in each)
    return other in meanings.table.uses and any(_is_plain_form(spelling, use) for use in uses)


def _needs_a_sentence(spelling: str, best: str) -> bool:
    if has_kanji(spelling) or spelling.isascii():
        return len(spelling) == 1
    return bool(has_kanji(best) or is_katakana(spelling)) != bool(is_katakana(best) and not has_kanji(best))


def _yields(spelling: str, other: str) -> bool:
    """Of two spellings that are each offered the other, this one gives way."""
    return (len(kanji_of(spelling)), len(other), spelling) > (len(kanji_of(other)), len(spelling), other)


def _is_plain_form(spelling: str, use: Use) -> bool:
    """Not classical, slurred (来ん), cut short (持と, 辛) or a symbol."""
    conjugation, form = use.pos[4:]
    is_short = (form.startswith("語幹") and len(spelling) < 3) or (form == "意志推量形" and spelling[-1] != "う")
    is_short |= use.inflects and len(spelling) == 1 and not conjugation.startswith(("上一段", "下一段", "カ行"))
    is_slurred = form.endswith("融合") or (spelling[-1] == "ん" and use.lemma[-1] == "る")
    is_shouted = use.inflects and bool(is_katakana(spelling)) and (len(spelling) < 3 or use.pos[0] == "動詞")
    return not (conjugation.startswith("文語") or is_short or is_slurred or is_shouted or "記号" in use.pos[0])


class _Finder:
    def __init__(self, meanings: Meanings, style: Style) -> None:
        self._meanings, self._table, self._style = meanings, meanings.table, style

    def options(self, spelling: str) -> Iterator[tuple[str, int]]:
        """The likeliest first."""
        senses = {sense: uses for sense, uses in self._table.uses[spelling].items() if not sense.is_name}
        is_number = is_counted_number(spelling) or standard_counter(spelling)
        if is_number or all(len(self._table.spellings[sense]) < 2 for sense in senses):
            return
        uses = [(sense, use) for sense in senses for use in senses[sense] if not use.inflects]
        if not has_kanji(spelling) and any(
            each and each.where & Where.KANA for each in starmap(self._style.listed, uses)
        ):
            return  # もの may be 者, but is mostly the formal noun
        weights = {sense: self._meanings.weight_as(spelling, sense) for sense in senses}
        is_grammar = self._is_mostly_grammar(spelling)
        for sense in sorted(senses, key=lambda sense: (-weights[sense], sense)):
            for use in senses[sense]:
                is_listed = self._style.listed(sense, use)
                is_seen = not use.inflects and sum(written().get(use.key, ())) >= _OFTEN
                is_likely = (weights[sense] >= _SMALLEST_SHARE * sum(weights.values()) or is_seen) and not is_grammar
                if (is_likely or is_listed) and _is_plain_form(spelling, use):
                    yield from self._options_as(spelling, sense, use)

    def _options_as(self, spelling: str, sense: Sense, use: Use) -> Iterator[tuple[str, int]]:
        where: int = Where.ANY
        if function_word := self._style.as_function_word(spelling, sense, use):
            where &= ~function_word.where
            if use.lemma == function_word.word and function_word.standard != spelling:
                yield function_word.standard, function_word.where
        standard = self._style.standard(spelling, sense, use)
        if standard != spelling and not is_counted_number(standard) and self._is_safe(spelling, standard, sense, use):
            yield standard, where

    def _is_safe(self, spelling: str, other: str, sense: Sense, use: Use) -> bool:
        meanings, style = self._meanings, self._style
        if style.listed(sense, use) and is_hiragana(other):
            is_whole = len(spelling) > 1 or spelling in (use.headword, use.lemma[:-1])  # 余 is no あまり
            return is_whole and bool(has_kanji(spelling)) and meanings.keeps_the_kanji_sense(spelling, other, sense)
        if not (
            sense.reading and sense in self._table.uses.get(other, ()) and style.may_become(spelling, other, sense)
        ):
            return False
        word = style.word_of(sense, use)
        lemma = style.lemma_of(word) if word else other
        if not word or not (style.sightings(lemma, word) > 1 or self._table.usage.zipf.get(lemma, 0) >= _COMMON_LEVEL):
            return False
        if not has_kanji(spelling):
            is_usual = use.lemma in self._table.uses and not style.is_in_use(lemma, use.lemma, word, _KANA_LEAD)
            is_piece = len(spelling) == 1 and not use.inflects
            if is_katakana(spelling) and len(spelling) == 2:  # most are names, or pieces of them
                is_piece = style.sightings(spelling, word) < (2 if has_kanji(other) else _OFTEN)
            is_unread = meanings.is_seldom_read_so(other, sense) and style.sightings(lemma, word) < _OFTEN
            return not (is_piece or is_unread or (is_usual and style.sightings(use.lemma, word) > 1))
        if len(spelling) == 1 and has_kanji(other):  # 祭 and 通 are no 祭り and 通り in a name
            return spelling.translate(variant_kanji()) == other
        if meanings.is_seldom_read_so(spelling, sense) or not meanings.keeps_the_kanji_sense(spelling, other, sense):
            return False
        if not has_kanji(other):  # 掻く is no かく, which is mostly 書く
            return len(other) > 1 and self._share(other, sense) > 0.5 and self._is_read_one_way(spelling, sense)
        if use.inflects and any(not each.inflects for each in self._table.uses[spelling][sense]):
            return False  # 受付 is the noun, whatever follows it
        return not is_subsequence(other, spelling) or meanings.is_set_noun(other, spelling)

    def _share(self, kana: str, sense: Sense) -> float:
        weights = [self._meanings.weight_as(kana, each) for each in self._table.uses[kana] if not each.is_name]
        return self._meanings.weight_as(kana, sense) / sum(weights)

    def _is_read_one_way(self, spelling: str, sense: Sense) -> bool:
        """Kana fix a reading that the kanji leave open: 商人 is seldom あきんど."""
        readings = {each.reading for each in self._meanings.plausible(spelling) if not each.is_name}
        return readings == {sense.reading} and not self._meanings.is_mainly_a_name(spelling)

    def _is_mostly_grammar(self, spelling: str) -> bool:
        uses = [use for each in self._table.uses[spelling].values() for use in each]
        seen = {use.key: sum(written().get(use.key, ())) for use in uses}
        as_grammar = sum(seen[key] for key in {use.key for use in uses if use.pos[0] in ("助詞", "助動詞")})
        return bool(is_hiragana(spelling)) and 2 * as_grammar > sum(seen.values())
