"""Links each dictionary spelling to the best spelling of the same word.

A spelling is linked only if all the words that it can plausibly be agree on the result. So いっ and 向う
stay, since each is several words, and nothing is linked to a spelling that mostly means something else.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from nvcore.dictionary.joyo import brings_in_kanji
from nvcore.dictionary.tables import juman, variant_kanji
from nvcore.numbers.numerals import has_numeral, is_number
from nvcore.text.keys import MIN_LOOSE_KATAKANA, as_b_sounds, loanword_key, sound_key, spelling_key
from nvcore.text.scripts import KATAKANA_RUN, has_kanji, is_japanese, is_katakana, is_subsequence, kanji_of
from nvcore.text.sudachi import Analyzer
from nvcore.training.dictionary.frequency import MUCH_RARER
from nvcore.training.dictionary.meanings import Meanings
from nvcore.training.dictionary.senses import Sense
from nvcore.training.dictionary.style import Style

Links = dict[str, str]

_COMMON_LEVEL = 28


class Linker:
    def __init__(self, meanings: Meanings, style: Style, analyzer: Analyzer) -> None:
        self._meanings, self._table, self._frequency = meanings, meanings.table, meanings.frequency
        self._style, self._analyzer = style, analyzer

    def link(self) -> Links:
        """Each spelling that has a better one, with that one. No result is itself linked."""
        shared = {spelling for spellings in self._table.spellings.values() if spellings[1:] for spelling in spellings}
        links = without_chains({spelling: self._agreed(spelling) for spelling in sorted(shared)})
        for find in (
            self._by_long_mark,
            self._by_key,
            self._by_sound,
            self._by_transcription,
            self._by_juman,
            self._by_parts,
            self._by_reading,
        ):
            found = {spelling: best for spelling, best in find(links) if not brings_in_kanji(spelling, best)}
            links = without_chains(links | found)
        return links

    def _agreed(self, spelling: str) -> str:
        if len(spelling) < 2 or not is_japanese(spelling) or is_number(spelling):
            return spelling  # a lone character has too many readings
        choices = {
            sense: (self._best if sense.reading and not sense.is_name else self._best_transcription)(spelling, sense)
            for sense in self._meanings.plausible(spelling)
        }
        for chosen, best in choices.items():
            if best != spelling and all(
                choice == best or (choice == spelling and self._follows(spelling, sense, chosen, best))
                for sense, choice in choices.items()
            ):
                return best
        return spelling

    def _follows(self, spelling: str, sense: Sense, chosen: Sense, best: str) -> bool:
        """Whether a second reading has the same headword: 廻る is filed under 回る as まわる and as めぐる."""
        uses = self._table.uses
        if is_katakana(spelling) and sense.is_name and chosen.is_name:
            return sound_key(spelling) == sound_key(best)  # ネヴァダ is listed under ネバダ, and under itself
        headwords = {use.lemma for use in uses[best][chosen]}
        return (
            bool(has_kanji(best))
            and not sense.is_name
            and all(use.headword in headwords for use in uses[spelling][sense])
        )

    def _best(self, spelling: str, sense: Sense) -> str:
        standards = {self._style.standard(spelling, sense, use) for use in self._table.uses[spelling][sense]}
        others = standards - {spelling}
        if len(standards) == len(others) == 1 and self._style.may_become(spelling, best := others.pop(), sense):
            return best if self._meanings.may_replace(spelling, best, sense) else spelling
        return spelling

    def _best_transcription(self, spelling: str, sense: Sense) -> str:
        """A loanword or a name may be too far from the commonest spelling, and near enough to the next."""
        meanings, ranked = self._meanings, self._style.ranked(sense)
        for other in ranked[: ranked.index(spelling)]:
            is_comparable = self._frequency(other) * MUCH_RARER >= self._frequency(spelling)
            is_usual = meanings.is_headword(other, sense) or not self._is_far_rarer(other, ranked[0])
            is_better = (is_comparable and is_usual) or self._style.leads_in_text(other, spelling, sense)
            if is_better and meanings.may_replace(spelling, other, sense):
                return other
        return spelling

    def _by_long_mark(self, links: Links) -> Iterator[tuple[str, str]]:
        """Sudachi lists タイマ apart from タイマー. At this length ー may matter (コーラ), so ask for more."""
        uses, words = self._table.uses, juman()
        for short in uses:
            long = short + "ー"
            if len(short) in (3, 4) and long in uses and is_katakana(short) and short not in links:
                same_in_juman = short in words and words[short] == words.get(long)
                much_rarer = self._is_far_rarer(short, long) and short not in words
                is_clipped = same_in_juman and len(short) > 3 and self._is_far_rarer(short, long)  # カレンダ
                in_use = (long,) if is_clipped else (short, long)
                is_name = any(sense.is_name for word in in_use for sense in self._meanings.plausible(word))
                if (same_in_juman or much_rarer) and not is_name:
                    best, other = sorted((short, links.get(long, long)), key=self._rank_among_equals)
                    yield other, best

    def _by_key(self, links: Links) -> Iterator[tuple[str, str]]:
        """Join what the dictionary lists apart but a match key proves the same: 髙島屋 and 高島屋."""
        words = (each for each in self._table.uses if not is_number(each.translate(variant_kanji())))
        for key, spellings in _groups(((spelling_key(each, variant_kanji()), each) for each in words), links):
            # A variant speaks for its group only in katakana: 來る is linked to きたる, but 来る is not.
            yield from self._to_best(s for s in spellings if is_katakana(s) or spelling_key(s, variant_kanji()) == key)

    def _by_sound(self, links: Links) -> Iterator[tuple[str, str]]:
        """Join long loanwords that the dictionary lists apart, and that sound the same: ビヤホール, ネイルサロン."""
        for key, spellings in _groups(((loanword_key(s), s) for s in filter(is_katakana, self._table.uses)), links):
            if len(key) >= MIN_LOOSE_KATAKANA and sum(map(self._is_common, spellings)) < 2:
                yield from self._to_best(spellings)

    def _by_transcription(self, links: Links) -> Iterator[tuple[str, str]]:
        """Join the older and the newer transcription of a name: ビクトル and ヴィクトル, マーチン and マーティン."""
        names = filter(self._meanings.is_only_a_name, filter(is_katakana, self._table.uses))
        # ディ and ジ tell names apart: ジョーディ, ジョージ.
        for key, spellings in _groups(((as_b_sounds(name).replace("ティ", "チ"), name) for name in names), links):
            if len(key) >= MIN_LOOSE_KATAKANA - 1:
                yield from self._to_best(spellings)

    def _by_juman(self, links: Links) -> Iterator[tuple[str, str]]:
        """Join the loanwords that JUMAN's editors file as one: インシュリン, インスリン."""
        loanwords = (each for each in juman() if len(each) > 3 and is_katakana(each) and each in self._table.uses)
        for _, spellings in _groups(((juman()[each][0], each) for each in loanwords if len(juman()[each]) == 1), links):
            if all(map(is_katakana, spellings)):
                yield from self._to_best(spellings)

    def _is_far_rarer(self, spelling: str, other: str) -> bool:
        return self._frequency(spelling) * MUCH_RARER <= self._frequency(other)

    def _is_common(self, spelling: str) -> bool:
        return self._table.usage.zipf.get(spelling, 0) >= _COMMON_LEVEL

    def _by_parts(self, links: Links) -> Iterator[tuple[str, str]]:
        """Join compounds whose parts are linked: ユーザ名 and ユーザー名."""
        compounds = []
        for spelling, senses in self._table.uses.items():
            is_plain_noun = all(use.pos[1] == "普通名詞" for uses in senses.values() for use in uses)
            if len(spelling) > 3 and is_plain_noun and len(parts := self._analyzer.parts(spelling)) > 1:
                compounds.append(("\t".join(links.get(part, part) for part in parts if part != "・"), spelling))
        for _, spellings in _groups(compounds, links):
            yield from self._to_best(spellings)

    def _by_reading(self, links: Links) -> Iterator[tuple[str, str]]:
        """Join two entries of one reading if one spells out kanji of the other: 食べすぎ and 食べ過ぎ."""
        groups = defaultdict(list)
        targets = {best for spelling, best in links.items() if kanji_of(spelling) != kanji_of(best)}
        for spelling in self._table.uses:
            if len(spelling) > 2 and spelling not in links and has_kanji(spelling) and not has_numeral(spelling):
                senses = self._meanings.plausible(spelling)
                readings = {sense.reading for sense in senses}
                if len(readings) == 1 and all(readings) and not any(sense.is_name for sense in senses):
                    groups[readings.pop()].append(spelling)
        for spellings in groups.values():
            for spelling in (spelling for spelling in spellings if spelling not in targets):  # つけ込む is no bridge
                fuller = [other for other in spellings if _spells_out(spelling, other)]
                if len(fuller) == 1:
                    yield from self._to_best([spelling, *fuller])

    def _to_best(self, spellings: Iterable[str]) -> Iterator[tuple[str, str]]:
        words = juman()
        best, *others = sorted(spellings, key=self._rank_among_equals) or [""]
        for spelling in others:
            rivals = spelling in words and best in words and set(words[spelling]).isdisjoint(words[best])
            if not rivals and (len(spelling) > 1 or self._is_far_rarer(spelling, best)):
                yield spelling, best

    def _rank_among_equals(self, spelling: str) -> tuple[bool, float, bool, int, str]:
        """Today's kanji first, unless people clearly keep the old ones (慶應); then the commonest."""
        modern, zipf = spelling.translate(variant_kanji()), self._table.usage.zipf
        outdated = modern != spelling and zipf.get(spelling, 0) <= zipf.get(modern, 30)
        return outdated, -self._frequency(spelling), "・" in spelling, -len(kanji_of(spelling)), spelling


def _groups(keyed: Iterable[tuple[str, str]], links: Links) -> Iterator[tuple[str, Iterable[str]]]:
    """Each key whose spellings are not all linked yet, with the best spellings that they have so far."""
    groups: dict[str, dict[str, None]] = defaultdict(dict)
    for key, spelling in keyed:
        groups[key][links.get(spelling, spelling)] = None
    return ((key, spellings) for key, spellings in groups.items() if len(spellings) > 1)


def _spells_out(spelling: str, fuller: str) -> bool:
    own, all_of_them = kanji_of(spelling), kanji_of(fuller)
    return own != all_of_them and is_subsequence(own, all_of_them) and not KATAKANA_RUN.search(spelling + fuller)


def without_chains(links: Links) -> Links:
    def last(spelling: str) -> str:
        path = [spelling]
        while (step := links.get(path[-1])) is not None:
            if step in path:
                return min(path[path.index(step) :])
            path.append(step)
        return path[-1]

    return {spelling: best for spelling in links if (best := last(spelling)) != spelling}
