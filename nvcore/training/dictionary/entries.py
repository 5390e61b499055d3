"""Turns the dictionaries' links into the entries of the built-in dictionary."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from nvcore.dictionary.builtin import Entry, write_dictionary
from nvcore.dictionary.roles import NOUN, OTHER, role_of_listed, tag_of
from nvcore.dictionary.tables import reviewed_pairs, usage, variant_kanji, written
from nvcore.numbers.counters import is_counter
from nvcore.text.keys import case_key, match_key
from nvcore.text.scripts import has_kanji, is_japanese, is_katakana, is_subsequence, kanji_of
from nvcore.text.sudachi import Analyzer
from nvcore.training.dictionary.links import Linker
from nvcore.training.dictionary.loanwords import with_long_vowels
from nvcore.training.dictionary.meanings import Meanings
from nvcore.training.dictionary.options import Options, split_by_context
from nvcore.training.dictionary.review import apply_review
from nvcore.training.dictionary.senses import SenseTable, read_senses
from nvcore.training.dictionary.standard import Standards, choose_standards
from nvcore.training.dictionary.style import Style
from nvcore.training.dictionary.verbs import with_clipped_verbs

_LEVEL_OF_A_SET_WORD = 28  # 御殿, 御中


def _stems(better: dict[str, str]) -> dict[str, str]:
    """For each canonical form, its variant with the fewest okurigana: 申込 for 申し込み."""
    stems: dict[str, str] = {}
    for spelling, canonical in better.items():
        kanji = kanji_of(spelling)
        if len(kanji) > 1 and kanji == kanji_of(canonical) and is_subsequence(spelling, canonical):
            stems[canonical] = min(stems.get(canonical, canonical), spelling, key=lambda stem: (len(stem), stem))
    return stems


def _usual_pos(word: str, possible: set[tuple[str, ...]], table: SenseTable, analyzer: Analyzer) -> tuple[str, ...]:
    """Sudachi's for the word on its own, unless that is a name or a particle that running text seldom has."""
    if len(possible) == 1:
        return next(iter(possible))
    alone = analyzer.analyze(word)[0].pos
    seen = {use.pos: sum(written().get(use.key, ())) for uses in table.uses[word].values() for use in uses}
    fixed = {pos: count for pos, count in sorted(seen.items()) if pos[4] == "*" or pos[0] == "助動詞"}
    commonest = max(fixed, key=fixed.__getitem__, default=alone)
    return commonest if seen.get(commonest, 0) > 3 * seen.get(alone, 0) + 3 else alone


def _entries(
    meanings: Meanings, standards: Standards, options: Options, analyzer: Analyzer
) -> Iterator[tuple[str, Entry]]:
    table, links = meanings.table, standards.fixed | standards.waiting
    stems, bests = _stems(links), set(links.values())
    settled = {*standards.fixed, *standards.fixed.values()}
    # What a sentence rewrites a word to must stay, whichever spelling the stream brings first.
    partners = {each for word, found in options.items() for option in found for each in (word, option.spelling)}
    for word, senses in table.uses.items():
        possible = {use.pos for uses in senses.values() for use in uses}
        usual = _usual_pos(word, possible, table, analyzer)
        stem = stems.get(best := links.get(word, word), best)
        # As a prefix 御 is mostly written お or ご, which the dictionary does not list.
        formal = (
            word.startswith("御")
            and word not in standards.fixed
            and table.usage.zipf.get(word, 0) < _LEVEL_OF_A_SET_WORD
        )
        is_unsettled = word in standards.open or not (word in settled or word in table.usage.zipf or word in bests)
        entry = Entry(
            role=role_of_listed(word, usual, possible),
            tag=tag_of(usual),
            is_name=meanings.is_only_a_name(word) and not formal,
            level=table.usage.zipf.get(word, 0),
            canonical=standards.fixed.get(word, ""),
            stem="" if stem == word else stem,
            is_open=(formal or is_unsettled) and word not in partners,
            names_someone=meanings.names_someone(word),
            options=options.get(word, ()),
            counts=is_counter(word),
            rare_kanji=meanings.frequency.count_rare_kanji(word),
        )
        yield word, entry
    for name in table.usage.latin_names:
        if name not in settled and name.lower() not in settled:
            yield name, Entry(NOUN, is_name=True, is_open=True)
    for word in table.usage.english_words - settled:
        yield word, Entry(NOUN, is_open=True)
    # Latin names, and reviewed spellings and verbs that Sudachi lacks
    for word in sorted((settled | partners) - table.uses.keys()):
        best = standards.fixed.get(word, "")
        usual = analyzer.analyze(best)[0].pos if best in table.uses else ("名詞",)
        entry = Entry(OTHER, tag_of(usual)) if usual[0] == "動詞" else Entry(NOUN)
        yield word, replace(entry, canonical=best, options=options.get(word, ()))


def _keys(entries: dict[str, Entry], analyzer: Analyzer) -> dict[str, str]:
    """Match keys that are not words themselves. Where words share one, the commonest has it."""

    def stem(word: str) -> str:
        return (entries[word].stem or word) if word in entries else word

    keys = {}
    for word, entry in sorted(entries.items(), key=lambda item: (item[1].level, item[0])):
        if entry.role == NOUN and not entry.is_open:
            by_words = word if entry.is_name or len(word) < 4 else "".join(map(stem, analyzer.parts(word)))
            for key in (case_key(match_key(text, variant_kanji())) for text in {word, by_words}):
                if key not in entries:
                    keys[key] = entry.canonical or word
    return keys


def _has_unlisted_variants(word: str, entry: Entry) -> bool:
    """The classifier joins no short word or name in kanji, and a rare word only once the stream has shown it."""
    if not is_japanese(word) or len(word) < 2 or entry.is_open or not entry.level:
        return False
    return len(word) > 3 if is_katakana(word) else bool(has_kanji(word)) and not entry.is_name


def _with_variants(entries: dict[str, Entry], standards: Standards) -> dict[str, Entry]:
    apart = {pair.spelling for pair in reviewed_pairs() if pair.label == "0"}
    variants = defaultdict(list)
    for spelling, canonical in sorted(standards.fixed.items()):
        variants[canonical].append(spelling)
    return {
        word: replace(
            entry,
            variants=tuple(variants.get(word, ())),
            is_reviewed=word in standards.reviewed,
            stands_apart=word in apart,
        )
        for word, entry in entries.items()
    }


def build_dictionary(folder: Path) -> None:
    analyzer = Analyzer()
    meanings = Meanings(read_senses(analyzer.entries(), usage()), analyzer)
    style = Style(meanings)
    links = Linker(meanings, style, analyzer).link()
    standards = choose_standards(links, meanings, style.chosen_by_rule, analyzer)
    standards = with_long_vowels(apply_review(standards, reviewed_pairs(), meanings, analyzer), meanings, analyzer)
    standards, options = split_by_context(with_clipped_verbs(standards, meanings.table), meanings, style)
    entries = _with_variants(dict(_entries(meanings, standards, options, analyzer)), standards)
    near = (word for word, entry in entries.items() if _has_unlisted_variants(word, entry))
    write_dictionary(folder, entries, _keys(entries, analyzer), near)
