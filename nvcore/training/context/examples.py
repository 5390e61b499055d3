"""Examples that the text labels itself: respell one of its words, and the original says which proposal is right."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from nvcore.context.features import LEFT, OWN, RIGHT
from nvcore.lookup.joining import every_number
from nvcore.lookup.table import Certainty, Ids
from nvcore.numbers.amounts import in_kanji
from nvcore.rewriting import Batch
from nvcore.text.scripts import has_kanji, is_hiragana, kanji_of, to_hiragana
from nvcore.text.sudachi import Morpheme
from nvcore.training.context.analysis import Analysed, Analyst, is_a_name_s_choice

_GAP = 3  # tokens between two changes, so that neither is the other's neighbour
_INNER_OKURIGANA = re.compile("(?<=[一-鿿])[ぁ-ゖ](?=[一-鿿])|(?<=[一-鿿])[わかが](?=[ぁ-ゖ]{2})")
_SMALL_NUMBER = re.compile("(?<![0-9.,])[1-9][0-9]{0,3}(?![0-9.,])")
# How often a word that allows it is changed.
_IN_KANA, _IN_KATAKANA, _RESPELLED, _IN_KANJI, _GIVEN_NAME, _PHRASE = 0.5, 0.02, 0.15, 0.3, 0.2, 0.01
_AS_OLD_LAWS_DO, _AS_SPOKEN = 0.1, 0.5


class Examples(NamedTuple):
    windows: Ids
    labels: list[bool]


class _Change(NamedTuple):
    written: str
    original: str  # empty for a name or a set phrase, which must stay as it is


class ExampleMaker:
    def __init__(self, analyst: Analyst, sources: Mapping[str, list[str]], phrases: Sequence[str], seed: int) -> None:
        self._analyst, self._words, self._sources = analyst, analyst.words, sources
        self._phrases = [phrases, [each for each in phrases if len(each) > 3 and each[0] in "一二三十百千"]]
        self._random = random.Random(seed)
        kana = sorted({word for each in sources.values() for word in each if len(word) > 2 and not has_kanji(word)})
        self._given_names = [
            word for word in kana if any(entry.pos[3] == "名" for entry in self._words.analyzer.lookup(word))
        ]

    def as_written(self, text: Analysed) -> Examples:
        proposals = text.batch.proposals()
        return self._examples(
            text.batch.windows(proposals, text.batch.ids), self._analyst.verdicts(text, proposals).labels
        )

    def on_their_own(self, text: Analysed) -> Examples:
        """A cell of a table may hold one word or one number, which then has its usual spelling."""
        table, tokens = self._analyst.table, text.batch.tokens
        words = (table.terms[row] for row in sorted(set(text.batch.ids.tolist())) if self._is_usual_alone(row))
        numbers = (self._number("".join(tokens[start:end])) for start, end in every_number(text.batch.roles))
        cells = [*words, *sorted({each.written for each in numbers if each and len(each.written) > 2})]
        batch = Batch(list(map(self._words.analyzer.split, cells)), table, self._words)
        windows = batch.windows(batch.proposals(), batch.ids)
        windows = windows[(windows[:, LEFT] == 0) & (windows[:, RIGHT] == 0)]
        return self._examples(windows, [True] * len(windows))

    def _is_usual_alone(self, row: int) -> bool:
        offer = self._analyst.table.offers[row]
        entry = self._words.dictionary.entry(offer.folded)
        is_plain = len(offer.options) == 1 and len(offer.folded) > 1 and entry is not None and not entry.names_someone
        return offer.certainty in (Certainty.USUAL, Certainty.REGULAR) or (
            offer.certainty == Certainty.LIKELY and is_plain
        )

    def respelled(self, text: Analysed) -> Examples:
        lines = list(self._changed_lines(text))
        batch = Batch([self._words.analyzer.split(line) for line, _ in lines], self._analyst.table, self._words)
        offsets = list(accumulate(map(len, batch.tokens), initial=0))
        changed: dict[int, tuple[int, _Change]] = {}
        for start, (_, changes) in zip(batch.starts, lines, strict=False):
            for at, change in changes:
                first = offsets[start] + at
                changed |= dict.fromkeys(range(first, first + len(change.written)), (first, change))
        proposals, labels = batch.proposals(), []
        for (start, end), target in zip(proposals.spans.tolist(), proposals.targets.tolist(), strict=True):
            found = changed.get(offsets[start]) or changed.get(offsets[end] - 1)
            written = "".join(batch.tokens[start:end])
            labels.append(
                found and self._label(found[1], offsets[start] == found[0], written, batch.table.terms[target])
            )
        return self._examples(batch.windows(proposals, batch.ids), labels)

    def _label(self, change: _Change, starts_with_it: bool, written: str, target: str) -> bool | None:
        original = change.original
        if not (original and starts_with_it):
            return False
        if written == change.written:
            return target in (original, self._words.standard(original)) or (
                None if _same_kanji(target, original) else False
            )
        # Sudachi may cut an ending off elsewhere: 問合/せる is no 問い合わせ/せる.
        ending = change.written.removeprefix(written)
        if _same_kanji(target, original):
            return None if ending == change.written else target + ending == original
        return False

    def _changed_lines(self, text: Analysed) -> Iterator[tuple[str, list[tuple[int, _Change]]]]:
        batch, numbers = text.batch, dict(every_number(text.batch.roles))
        for first, following in zip(batch.starts, batch.starts[1:], strict=False):
            line, changes, at, free = "", [], first, first
            while at < following - 2:
                end = numbers.get(at, at + 1)
                original = "".join(batch.tokens[at:end])
                change = at >= free and (self._number(original) if at in numbers else self._word(text.morphemes, at))
                if change:
                    changes.append((len(line), change))
                    free = end + _GAP
                line, at = line + (change.written if change else original), end
            yield line, changes

    def _number(self, original: str) -> _Change | None:
        written = _SMALL_NUMBER.sub(lambda match: in_kanji(int(match[0])), original)
        is_counted = not original[-1].isdigit() or original[0] == "第"
        is_changed = written != original and is_counted and self._random.random() < _IN_KANJI
        return _Change(written, original) if is_changed else None

    def _word(self, morphemes: list[Morpheme], at: int) -> _Change | None:
        word = morphemes[at]
        chance, original = self._random.random, "" if word.is_name else word.surface
        if word.pos[2] == "人名" and chance() < _GIVEN_NAME:
            return _Change(self._random.choice(self._given_names), "")
        if word.pos[0] == "名詞" and morphemes[at + 1].surface in "はが" and self._words.offer(original + "っ").options:
            return _Change(original + "って", "") if chance() < _AS_SPOKEN else None  # 曲って is also 曲がって
        if word.pos[0] == "名詞" and chance() < _PHRASE:
            return _Change(self._random.choice(self._random.choice(self._phrases)), "")
        if word.pos[4] != "*" and original.endswith("っ") and has_kanji(original) and chance() < _AS_OLD_LAWS_DO:
            return _Change(original[:-1] + "つ", original)
        if (clipped := _INNER_OKURIGANA.sub("", original)) != original and chance() < _RESPELLED:
            return _Change(clipped, original)
        if (sources := self._sources.get(original)) and chance() < _RESPELLED:
            sources = [each for each in sources if not is_hiragana(each) and self._is_same_word(each, word)]
            weights = [10 ** (self._words.dictionary.level(each) / 20) for each in sources]
            source = self._random.choices(sources, weights)[0] if sources else ""
            is_chosen = source and is_a_name_s_choice(morphemes, at, source, original)
            return _Change(source, "" if is_chosen else original) if source else None
        if has_kanji(word.surface) and word.known and word.pos[1] != "数詞" and chance() < _IN_KANA:
            return _Change(word.reading if chance() < _IN_KATAKANA else to_hiragana(word.reading), original)
        return None

    def _is_same_word(self, spelling: str, word: Morpheme) -> bool:
        return any(entry.normalized == word.normalized for entry in self._words.analyzer.lookup(spelling))

    def _examples(self, windows: Ids, labels: Sequence[bool | None]) -> Examples:
        """Of the proposals that have a label, those that the model is asked about."""
        is_asked = self._analyst.table.certainty[windows[:, OWN]] < Certainty.CERTAIN
        kept = np.array([label is not None for label in labels], bool) & is_asked
        return Examples(
            windows[kept], [bool(label) for label, is_kept in zip(labels, kept.tolist(), strict=True) if is_kept]
        )


def _same_kanji(first: str, second: str) -> bool:
    return kanji_of(first) == kanji_of(second) != ""
