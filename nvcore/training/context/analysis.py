"""Text as the trainer sees it: a batch with its proposals, and Sudachi's analysis of each token."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from nvcore.dictionary.inflection import lexeme
from nvcore.dictionary.tables import variant_kanji
from nvcore.lookup.table import Certainty, Table
from nvcore.rewriting import Batch, Proposals
from nvcore.spelling.words import Words
from nvcore.text.folding import fold
from nvcore.text.positions import Where
from nvcore.text.scripts import has_kanji, is_hiragana, is_katakana, kanji_of
from nvcore.text.sudachi import Morpheme
from nvcore.text.word_lists import word_list

_LINES_AT_ONCE = 2000
_EDGE = Morpheme("\n", ("空白", *"*****"), "", "", "", known=True)
_OF_BODIES = frozenset(word_list("bodies"))
_NOMINAL = ("名詞", "接頭辞", "接尾辞")


class Analysed(NamedTuple):
    batch: Batch
    morphemes: list[Morpheme]  # one for each of its tokens


class Verdicts(NamedTuple):
    """What the analysis says of each proposal."""

    agreed: list[bool]  # the token is the word that is proposed
    labels: list[bool | None]  # whether the rewrite is right, where that follows


class Analyst:
    def __init__(self, words: Words) -> None:
        self.words, self.table = words, Table(words)
        self._lexemes = lru_cache(maxsize=None)(lambda word: {lexeme(each) for each in words.analyzer.lookup(word)})

    def analyse(self, lines: Sequence[str]) -> Iterator[Analysed]:
        for at in range(0, len(lines), _LINES_AT_ONCE):
            analyses = (self.words.analyzer.analyze(fold(line)) for line in lines[at : at + _LINES_AT_ONCE])
            documents = [[each for each in analysis if each.surface] for analysis in analyses]
            batch = Batch([[each.surface for each in document] for document in documents], self.table, self.words)
            yield Analysed(
                batch, [_EDGE, _EDGE, *(each for document in documents for each in (*document, _EDGE, _EDGE))]
            )

    def verdicts(self, text: Analysed, proposals: Proposals) -> Verdicts:
        verdicts = Verdicts([], [])
        for (start, end), term, target in zip(*(column.tolist() for column in proposals), strict=True):
            before, own, after = text.morphemes[start - 1], text.morphemes[start], text.morphemes[end]
            offer, spelling = self.table.offers[term], self.table.terms[target]
            if offer.certainty == Certainty.NUMBER:
                is_agreed, label = (
                    own.pos[1] == "数詞" or own.surface == "第",
                    _as_number(own, after, offer.folded, end - start),
                )
            elif offer.certainty >= Certainty.USUAL:
                is_agreed = label = not is_a_name_s_choice(text.morphemes, start, own.surface, spelling)
            else:
                is_agreed = lexeme(own) in self._lexemes(spelling) and not own.is_name
                has_rival = any(lexeme(own) in self._lexemes(each.spelling) for each in offer.options)
                where = next(each.where for each in offer.options if each.spelling == spelling)
                label = (
                    _as_word(before, own, after, where, len(offer.options))
                    if is_agreed
                    else None
                    if has_rival
                    else False
                )
            verdicts.agreed.append(is_agreed)
            verdicts.labels.append(label)
        return verdicts


def is_a_name_s_choice(morphemes: list[Morpheme], at: int, spelling: str, standard: str) -> bool:
    """Whether the word stands in a name, and differs from its standard in a way that a name chooses: 東洋製鐡."""
    if is_katakana(spelling) and is_katakana(standard):
        return False
    sides = (
        takewhile(lambda each: each.pos[0] in _NOMINAL, side)
        for side in (morphemes[at - 1 : at - 3 : -1], morphemes[at + 1 : at + 3])
    )
    run = [each for side in sides for each in side]
    is_old = spelling != spelling.translate(variant_kanji())
    is_named = any(each.is_name or each.surface in _OF_BODIES for each in run)
    is_other = kanji_of(spelling) != kanji_of(standard) or not has_kanji(spelling) or morphemes[at + 1].surface == "法"
    return morphemes[at].is_name or (is_old and bool(run)) or (is_named and is_other and morphemes[at].pos[0] == "名詞")


def _as_number(own: Morpheme, after: Morpheme, text: str, tokens: int) -> bool | None:
    if own.is_name or own.pos[0] in ("副詞", "形状詞"):
        return False
    is_plain_count = own.pos[1] == "数詞" and tokens > 1 and own.surface != "一" and after.pos[0] not in _NOMINAL
    return True if is_plain_count or (text[0] == "第" and tokens > 2) else None


def _as_word(before: Morpheme, own: Morpheme, after: Morpheme, where: int, options: int) -> bool | None:
    """Sudachi has a poor ear for homophones and auxiliaries, so those are left to the other examples."""
    if not has_kanji(own.surface):
        return True if is_hiragana(own.surface) and len(own.surface) > 3 and options == 1 else None
    if where in (Where.TE, Where.QUOTE, Where.PAUSE):
        return None
    is_in_compound = (
        own.pos[0] == "名詞" and len(own.surface) == 1 and (before.pos[0] in _NOMINAL or after.pos[0] in _NOMINAL)
    )
    is_modified = before.pos[5].startswith("連体") or before.pos[0] == "連体詞" or before.surface == "の"
    return (None if is_modified else False) if is_in_compound else (where == Where.ANY or is_modified)
