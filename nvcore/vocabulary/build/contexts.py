"""The spellings that are respelled only in a sentence, where part of speech and reading show which word they are.

時 is とき in する時 and not in 10時. For each word that such a spelling can be, this finds how running text usually
spells it. Sudachi cannot tell homophones of one part of speech apart, so one of those has to dominate.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from itertools import chain

from nvcore.text.numerals import has_numeral
from nvcore.text.positions import AFTER_NOUN, AFTER_QUOTE, AFTER_TE, ELSEWHERE, POSITIONS
from nvcore.text.scripts import has_kanji, is_hiragana, is_japanese, is_katakana, kanji_of
from nvcore.vocabulary.build.meanings import MAIN_VERBS, Meanings
from nvcore.vocabulary.build.review import with_inflections
from nvcore.vocabulary.build.senses import Sense, Use
from nvcore.vocabulary.build.standard import Standards
from nvcore.vocabulary.builtin import Reading
from nvcore.vocabulary.tables import ReviewedPair, juman, variant_kanji, word_class, written

Slot = tuple[str, str]  # a reading and a word class: all that the sentence tells

_DOMINANT = 0.75  # of the words that some kana can be, to give them its kanji
_DOMINANT_VERB = 0.9  # the lesser verb is often the one that people spell out: のった for 載った
_USUAL = 0.6  # of the uses of some katakana, to take them for a native word
_FEWEST_SIGHTINGS, _RARE_READING, _OF_ALL_READINGS = 2.0, 0.08, 0.3
_CLEAR_IN_POSITION = 0.65
_IN_SOME_USE, _CLEAR_LEAD = 300, 3  # occurrences in a billion words, and times
_OFTEN, _LONGEST_FRAGMENT = 10, 3
_KANA_BIAS = 2  # for words that style guides write in kana
_FUNCTION_WORDS = ("副詞", "接続詞", "連体詞", "助詞", "助動詞", "感動詞")
_IN_KATAKANA = ("名詞", "形状詞", "副詞", "代名詞")
_SHORT = ("動詞カ行", "動詞上一")  # 来, 見
_NEVER_RESPELLED = ("名前", "記号", "補助記号")


class Contexts:
    """`fixed` are the links of the dictionary, of which `short` need a sentence, and `refused` those of the review."""

    def __init__(
        self, meanings: Meanings, fixed: Mapping[str, str], short: Collection[str], refused: Collection[tuple[str, str]]
    ) -> None:
        self._meanings, self._table = meanings, meanings.table
        self._fixed, self._short, self._refused = fixed, short, refused
        self._slots = lru_cache(maxsize=1 << 12)(self._find_slots)

    def readings(self, spelling: str) -> tuple[Reading, ...]:
        """The commonest first."""
        if not is_japanese(spelling) or (spelling in self._fixed and spelling not in self._short):
            return ()
        if all(len(self._table.spellings[sense]) < 2 for sense in self._table.uses[spelling]):
            return ()
        slots = self._slots(spelling)
        seen = {slot: max(sum(self._counts(spelling, sense, slot)) for sense in slots[slot]) for slot in slots}
        as_grammar = sum(count for (_, kind), count in seen.items() if kind.startswith(("助詞", "助動詞")))
        if is_hiragana(spelling) and as_grammar > _RARE_READING * sum(seen.values()):
            return ()
        readings = []
        for slot in sorted(seen, key=lambda slot: (-seen[slot], slot)):
            if slot[1] not in _NEVER_RESPELLED and any(partners := self._partners_in(spelling, slot, seen)):
                readings.append(Reading(*slot, partners))
        return tuple(readings)

    def _partners_in(self, spelling: str, slot: Slot, seen: dict[Slot, float]) -> tuple[str, ...]:
        plausible, senses = self._meanings.plausible(spelling), self._slots(spelling)[slot]
        if spelling in self._short and not any(use.headword in MAIN_VERBS for uses in senses.values() for use in uses):
            is_seen = seen[slot] >= _FEWEST_SIGHTINGS or len(spelling) == _LONGEST_FRAGMENT
            best = self._fixed[spelling]
            is_usual = seen[slot] > max(sum(self._counts(best, sense, slot)) for sense in senses) > 0
            is_sure = is_seen and not is_usual and not senses.keys().isdisjoint(plausible)
            return (best,) * len(POSITIONS) if is_sure else ()
        if not (sense := self._dominant(spelling, slot)) or self._is_easily_mistaken(spelling, sense, slot, seen):
            return ()
        if sum(self._counts(spelling, sense, slot, own_only=True)) < _USUAL * sum(self._counts(spelling, sense, slot)):
            return ()  # the kana are mostly filed under another word
        # Where Sudachi gives a spelling a reading that it hardly ever has, it is likelier wrong than right.
        own, in_all = sum(self._counts(spelling, sense, slot)), sum(seen.values())
        share = _USUAL if is_katakana(spelling) else _RARE_READING
        is_likely = own >= share * in_all if in_all >= _FEWEST_SIGHTINGS else plausible == [sense] or own == in_all > 0
        if _inflects(senses[sense]):  # the counts are of all the forms of a verb, so they say little of this one
            has_rival = any(own != count > _RARE_READING * own for other, count in seen.items() if other[1] == slot[1])
            is_likely = is_likely and sense in plausible and not has_rival and (len(spelling) > 1 or slot[1] in _SHORT)
        return self._partners(spelling, sense, slot, in_all) if is_likely else ()

    def _is_easily_mistaken(self, spelling: str, sense: Sense, slot: Slot, seen: dict[Slot, float]) -> bool:
        """Short kana that text seldom has, or has as another word too (ふり, もっとも), mislead Sudachi."""
        if has_kanji(spelling):
            return False
        fewest = {1: _OFTEN, 2: _OFTEN if is_katakana(spelling) else 2 * _FEWEST_SIGHTINGS, 3: 1}.get(len(spelling), 0)
        if is_katakana(spelling) and juman().get(spelling) and seen[slot] >= 2 * _FEWEST_SIGHTINGS:
            fewest = 0  # ヒザ and ケガ are few in the text, but JUMAN knows them as spellings
        slots = self._slots(spelling)
        as_others = (
            count for other, count in seen.items() if sense.lexeme not in {each.lexeme for each in slots[other]}
        )
        tolerance = 1 if _inflects(slots[slot][sense]) else _OF_ALL_READINGS  # an ending helps Sudachi to tell
        return seen[slot] < fewest or sum(as_others) > tolerance * seen[slot]

    def _find_slots(self, spelling: str) -> dict[Slot, dict[Sense, list[Use]]]:
        slots: dict[Slot, dict[Sense, list[Use]]] = defaultdict(lambda: defaultdict(list))
        for sense, uses in self._table.uses[spelling].items():
            for use in uses:
                is_clipped = use.inflects and not spelling.startswith(use.lemma[:-1])  # 起 under 起きる
                if not (use.pos[4].startswith("文語") or (is_clipped and use.pos[4] != "カ行変格")):
                    slots[sense.reading or use.key.split("\t")[2], word_class(use.pos)][sense].append(use)
        return {slot: dict(senses) for slot, senses in slots.items()}

    def _dominant(self, spelling: str, slot: Slot) -> Sense | None:
        senses = self._slots(spelling).get(slot, {})
        if len(senses) < 2:
            return next(iter(senses), None)
        weights = {sense: self._meanings.weight_as(spelling, sense) for sense in senses}
        main = max(weights, key=weights.__getitem__)
        share = _DOMINANT_VERB if is_hiragana(spelling) and slot[1].startswith("動詞") else _DOMINANT
        return main if weights[main] >= share * sum(weights.values()) else None

    def _counts(self, spelling: str, sense: Sense, slot: Slot, own_only: bool = False) -> list[float]:
        """Kana are counted for the word that Sudachi files them under. With `own_only`, もの is 物 and not 者."""
        keys = {use.key for use in self._slots(spelling).get(slot, {}).get(sense, ())}
        if own_only and is_hiragana(spelling) and sense.reading:
            keys = {key for key in keys if (kanji_of(word := key.split("\t")[1]) or word) == sense.lexeme}
        rows = [row for key in sorted(keys) if (row := written().get(key))]
        return [sum(row[position] for row in rows) for position in POSITIONS]

    def _counts_by_spelling(self, spelling: str, sense: Sense, slot: Slot) -> dict[str, list[float]]:
        """Counts are by dictionary form, so they go to its commonest spelling alone: み, and not みぃ〜 as well."""
        counts: dict[str, list[float]] = {}
        counted: set[str] = set()
        zipf = self._table.usage.zipf
        for other in sorted(self._table.spellings[sense], key=lambda each: (-zipf.get(each, 0), len(each), each)):
            target = other if other in self._short else self._fixed.get(other, other)
            total = counts.setdefault(target, [0.0] * len(POSITIONS))
            keys = {use.key for use in self._slots(other).get(slot, {}).get(sense, ())}
            if not keys <= counted:
                counted |= keys
                counts[target] = [*map(sum, zip(total, self._counts(other, sense, slot, own_only=True), strict=True))]
        return dict(sorted(counts.items()))

    def _partners(self, spelling: str, sense: Sense, slot: Slot, sightings: float) -> tuple[str, ...]:
        """For each position, the spelling to write, or nothing."""
        if len(self._table.spellings[sense]) < 2:
            return ()
        counts = self._counts_by_spelling(spelling, sense, slot)
        inflects = _inflects(self._slots(spelling)[slot][sense])
        is_noun = slot[1] in ("名詞", "代名詞")
        general = (AFTER_NOUN, ELSEWHERE) if inflects else (AFTER_TE, AFTER_QUOTE, ELSEWHERE) if is_noun else POSITIONS
        usual = self._leader(counts, general, _KANA_BIAS if slot[1] in _FUNCTION_WORDS else 1)
        fewest = 2 * _FEWEST_SIGHTINGS if len(spelling) == 1 and is_hiragana(usual) else 0
        usual = usual or self._leader_in_tables(spelling, counts, sense)
        is_main_verb = any(use.headword in MAIN_VERBS for use in self._table.uses[spelling][sense])
        if is_hiragana(usual) and is_main_verb:
            usual = ""  # 行けない is no いけない
        if usual and has_kanji(spelling) and sum(counts[usual]) < max(_OF_ALL_READINGS * sightings, fewest):
            usual = ""  # 名 is seldom めい
        partners = []
        for position in POSITIONS:
            here = {other: row[position] for other, row in counts.items()}
            leader = max(here, key=here.__getitem__)
            is_clear = here[leader] >= max(2 * _FEWEST_SIGHTINGS, _CLEAR_IN_POSITION * sum(here.values()))
            if inflects and position not in general and is_clear and is_hiragana(leader):
                partner = leader  # an auxiliary, or the いう of という
            elif is_main_verb and is_hiragana(spelling) and (position not in general or not is_clear):
                partner = spelling  # the をいう of a definition, っていう
            elif is_noun and position == AFTER_NOUN:
                partner = usual if leader == usual and here[leader] else spelling  # 不審物 is no 不審もの
            else:
                partner = usual or spelling
            partners.append(partner if partner != spelling and self._is_safe(spelling, partner, sense, slot) else "")
        return tuple(partners)

    def _leader(self, counts: dict[str, list[float]], positions: Collection[int], kana_bias: int) -> str:
        totals = {other: sum(row[position] for position in positions) for other, row in counts.items()}
        leader = max(totals, key=lambda other: totals[other] * (kana_bias if is_hiragana(other) else 1))
        return leader if totals[leader] >= _FEWEST_SIGHTINGS else ""

    def _leader_in_tables(self, spelling: str, others: Collection[str], sense: Sense) -> str:
        """For a word that the text lacks. The tables count kana with their homophones, so only kanji can lead."""
        meanings, uses = self._meanings, self._table.uses
        rivals = [other for other in others if has_kanji(other) and sense in uses.get(other, ())]
        rivals = [
            other for other in rivals if meanings.is_headword(other, sense) and meanings.plausible(other) == [sense]
        ]
        leader = max(rivals, key=lambda other: meanings.commonness(other, sense), default="")
        own = max(meanings.commonness(spelling, sense), _IN_SOME_USE / _CLEAR_LEAD)
        return leader if leader and meanings.commonness(leader, sense) >= _CLEAR_LEAD * own else ""

    def _is_safe(self, spelling: str, partner: str, sense: Sense, slot: Slot) -> bool:
        meanings, uses = self._meanings, self._table.uses
        if (spelling, partner) in self._refused or partner not in uses or has_numeral(partner) != has_numeral(spelling):
            return False
        if not is_hiragana(partner) and self._dominant(partner, slot) != sense:
            return False
        if len(partner) == 1 < len(spelling) and _inflects(uses[partner][sense]) and slot[1].startswith("形容詞"):
            return False  # a bare stem
        is_adjective = any(use.pos[0] == "形容詞" and use.lemma == partner for use in chain(*uses[partner].values()))
        if is_adjective and is_hiragana(partner) and slot[1].startswith("動詞"):
            return False  # と言い is no といい
        if is_katakana(spelling):
            is_written = spelling in self._table.usage.zipf or any(self._counts(spelling, sense, slot))
            if (
                is_katakana(partner)
                or len(spelling) < 2
                or slot[1] not in _IN_KATAKANA
                or not is_written
                or meanings.is_often_a_name(spelling)
            ):
                return False
        if has_kanji(spelling):
            if len(spelling) > 1 and meanings.is_mainly_a_name(spelling):
                return False
            if has_kanji(partner) and 1 in (len(spelling), len(partner)):  # 祭 and 通 are no 祭り and 通り in a name
                return spelling.translate(variant_kanji()) == partner
            if meanings.is_seldom_read_so(spelling, sense) and _inflects(uses[spelling][sense]):
                return False
            if meanings.is_set_noun(partner, spelling):
                return True
            if has_kanji(partner) and (len(partner) < len(spelling) or not meanings.is_headword(partner, sense)):
                return False
            return not has_kanji(partner) or meanings.keeps_the_kanji_sense(spelling, partner, sense)
        if has_kanji(partner) and _inflects(uses[partner][sense]) and meanings.is_often_another_verb(partner, sense):
            return False
        if len(partner) > 1 and kanji_of(partner) == partner and meanings.is_often_another_word(spelling, sense):
            return False  # Sudachi lists かいとう under 回答 alone, though it is 解凍 too
        return not (kanji_of(partner) and meanings.is_seldom_read_so(partner, sense))


def _inflects(uses: Sequence[Use]) -> bool:
    return any(use.inflects for use in uses)


def split_by_context(
    standards: Standards, review: Sequence[ReviewedPair], meanings: Meanings
) -> tuple[Standards, Contexts]:
    """A few kana are as often a piece of another word (しら of しらぎ), so they gain kanji only in a sentence."""
    refused = {(pair.spelling, pair.other) for pair in with_inflections(review, meanings) if pair.label == "0"}
    short = {
        spelling: best
        for spelling, best in standards.fixed.items()
        if is_hiragana(spelling) and len(spelling) <= _LONGEST_FRAGMENT and has_kanji(best)
        if spelling in meanings.table.uses
    }
    fixed = {spelling: best for spelling, best in standards.fixed.items() if spelling not in short}
    return standards._replace(fixed=fixed), Contexts(meanings, standards.fixed, short, refused)
