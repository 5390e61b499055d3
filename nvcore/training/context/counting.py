"""Counts spellings beside their neighbours, for the model's table."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from nvcore.context.descriptions import SOUND, SPELLING, STEM, describe, hash_of, letters_of
from nvcore.context.features import OWN, Counts, contexts_of, keys_of
from nvcore.dictionary.tables import AS_A_NAME, usage
from nvcore.lookup.joining import every_number
from nvcore.lookup.roles import NUMBER_ROLES
from nvcore.lookup.table import Ids
from nvcore.rewriting import Proposals
from nvcore.text.scripts import has_kanji, to_hiragana
from nvcore.training.context.analysis import Analysed, Analyst

Keys = NDArray[np.int64]

# Text is endless, so a pair of neighbours has to recur. The other counts are few, and each one tells.
_RECURRING = ("text", "stems", "sounds", "names", "places")
_LEVEL_OF_A_PHRASE = 95  # far above that of any word
_FEWEST = {"stems": 2, "sounds": 2, "places": 4}


class Tallies:
    """Each key with how often it was seen."""

    def __init__(self) -> None:
        self._parts: dict[tuple[str, bool], list[tuple[Keys, Keys]]] = defaultdict(list)

    def add(self, counted: str, hashes: NDArray[np.float64]) -> None:
        keys = keys_of(hashes, counted)
        is_wide = np.array([size > 1 for size in contexts_of(counted)])
        for columns in (True, False):
            self._parts[counted, columns].append(np.unique(keys[:, is_wide == columns], return_counts=True))

    def into(self, counts: Counts) -> None:
        """Where two keys want one cell, the commoner gets it."""
        kept = []
        for (counted, is_wide), parts in self._parts.items():
            keys, places = np.unique(np.concatenate([keys for keys, _ in parts]), return_inverse=True)
            times = np.bincount(places, np.concatenate([times for _, times in parts])).astype(np.int64)
            parts[:] = [(keys, times)]
            is_kept = times >= _FEWEST.get(counted, 2 if is_wide and counted in _RECURRING else 1)
            weight = 1 if counted in _RECURRING else 20
            kept.append((keys[is_kept], times[is_kept], times[is_kept] * weight))
        if kept:
            keys, times, worth = map(np.concatenate, zip(*kept, strict=True))
            order = worth.argsort(kind="stable")
            counts.put(keys[order], times[order])


class TextCounter:
    def __init__(self, analyst: Analyst) -> None:
        self._analyst, self._table, dictionary = analyst, analyst.table, analyst.words.dictionary
        self.tallies = Tallies()
        self.sources: dict[str, list[str]] = defaultdict(list)  # the spellings that are offered each word
        for word in dictionary.words():
            if (entry := dictionary.entry(word)) and (entry.canonical or entry.options):
                for target in [entry.canonical] if entry.canonical else [each.spelling for each in entry.options]:
                    self.sources[target].append(word)
        words = {*self.sources, *(word for each in self.sources.values() for word in each)}
        self._wanted, _ = describe(sorted(words), map(dictionary.entry, sorted(words)), [False] * len(words))

    def count(self, text: Analysed) -> None:
        batch, table, add = text.batch, self._table, self.tallies.add
        numbers = every_number(batch.roles)
        terms = table.look_up(["".join(batch.tokens[start:end]) for start, end in numbers])
        of_numbers = table.described(
            batch.windows(Proposals(np.array(numbers, np.intp).reshape(-1, 2), terms, terms), batch.ids)
        ).hashes
        places = (batch.ids != 0).nonzero()[0]
        places = places[~np.isin(table.head[batch.ids[places], 1], list(NUMBER_ROLES))]
        ids = batch.ids[places]
        hashes = table.described(batch.windows(Proposals(places[:, None] + (0, 1), ids, ids), batch.ids)).hashes
        for counted, field in (("text", SPELLING), ("stems", STEM)):
            add(counted, np.concatenate((hashes[np.isin(hashes[:, OWN, field], self._wanted[:, field])], of_numbers)))
        morphemes = [text.morphemes[at] for at in places.tolist()]
        add("names", hashes[[each.pos[2] == "人名" for each in morphemes]])
        add("places", hashes[[each.pos[0] == "名詞" for each in morphemes]])
        hashes[:, OWN, SOUND] = [
            hash_of(to_hiragana(each.reading)) if has_kanji(each.surface) else -1 for each in morphemes
        ]
        add("sounds", hashes[np.isin(hashes[:, OWN, SOUND], self._wanted[:, SOUND])])
        proposals = batch.proposals()
        windows, agreed = (
            batch.windows(proposals, batch.ids),
            np.array(self._analyst.verdicts(text, proposals).agreed, bool),
        )
        add("agreed", table.described(windows[agreed]).hashes)
        add("refused", table.described(windows[~agreed]).hashes)

    def count_phrases(self, windows: Iterable[Ids]) -> None:
        """What stands outside a phrase is not known, so the edge must not count as a neighbour."""
        for each in windows:
            hashes = self._table.described(each).hashes
            hashes[each == 0] = 1
            self.tallies.add("phrases", hashes)


def put_common_words(counts: Counts, phrases: Iterable[str]) -> None:
    """Each common word, its reading, and each set phrase, by which the model sees that a token is a piece of one."""
    levels = {word: level for word, level in usage().zipf.items() if len(word) > 1}
    for spelling, readings in usage().readings.items():
        for reading, level in readings.items():
            if reading != AS_A_NAME and len(kana := to_hiragana(reading)) > 2 and has_kanji(spelling):
                levels[kana] = max(levels.get(kana, 0), level)
    levels |= dict.fromkeys(phrases, _LEVEL_OF_A_PHRASE)
    words = sorted((word for word, level in levels.items() if level > 0), key=lambda word: (levels[word], word))
    counts.put(
        np.array([letters_of(word)[0] for word in words]), np.array([2 ** (levels[word] // 5) for word in words])
    )
