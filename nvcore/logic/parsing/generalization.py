"""Generalization: a word borrows the meaning of another, with its own name in place of the donor's."""

import itertools
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from nvcore.logic.calculus.terms import IDENTITY, Constant, Term, rename
from nvcore.logic.grammar.categories import SKIP, Category
from nvcore.logic.grammar.lexicon import GENERALIZATION, IDIOM, JAPANESE, LEARNED_WEIGHT, Entry, Lexicon, phrase_key
from nvcore.logic.parsing.chart import Leaf
from nvcore.logic.parsing.words import Kind, Word, analyses, is_optional

GUESS_COST = 3.0  # for each token, so that no way of cutting a run of words is cheaper than another
OTHER_KIND_COST = 2.0
SKIP_COST = 1.0
MAX_COMPOUND = 8

_OWN = "\0"  # stands for the word's own constant
_NOMINAL = (Kind.NOUN, Kind.ADVERBIAL, Kind.SUFFIX)
LIGHT_VERBS = ("する", "す", "できる", "出来る")  # a Japanese noun is a verb only before one of these
_PARTICIPLE = re.compile(r".{2,}(ed|en|id)")


@dataclass
class _Pattern:
    """What the donors of one category and one shape of meaning have in common."""

    category: Category
    meaning: Term
    weight: float = -math.inf
    # For each part of speech, how many more donors name their constant by lemma than by surface.
    by_lemma: Counter[Kind] = field(default_factory=Counter)

    def name(self, word: Word, kind: Kind) -> str:
        votes = self.by_lemma[kind] if kind in self.by_lemma else self.by_lemma.total()
        return word.lemma if votes > 0 or kind is Kind.NUMBER else word.text


def own_name(entry: Entry) -> tuple[str, Word] | None:
    """The constant in which an entry mentions its own word, if it does."""
    for word in analyses(entry.word):
        for name in entry.names:
            if name.lower() in (word.text, word.lemma):
                return name, word
    return None


class Generalizer:
    def __init__(self, lexicon: Lexicon, *, compounds: bool = False) -> None:
        self._lexicon, self._compounds = lexicon, compounds
        self._patterns: dict[tuple[Category, Term], _Pattern] = {}
        self._fixed: set[str] = set()  # words such as "shall", whose meaning is not their name
        self._forms: dict[str, list[Entry]] = defaultdict(list)
        for entry in lexicon:
            self.note(entry)

    def note(self, entry: Entry) -> None:
        """Take an entry that the lexicon has gained as a donor."""
        self._forms[analyses(entry.word)[0].lemma].append(entry)
        if (own := own_name(entry)) is None:
            self._fixed.add(phrase_key([entry.word]))
            return
        if entry.method == IDIOM:
            return
        name, word = own
        meaning = rename(entry.meaning, {name: _OWN})
        pattern = self._patterns.setdefault((entry.category, meaning), _Pattern(entry.category, meaning))
        pattern.weight = max(pattern.weight, entry.weight)
        pattern.by_lemma[_kind(word)] += 0 if word.text == word.lemma else -1 if name.lower() == word.text else 1

    def guesses(self, words: Sequence[Word], *, either_name: bool = False) -> Iterator[Leaf]:
        """A meaning for each word and compound in each category that it lacks.

        In training the target shows which name is right, so `either_name` offers both.
        """
        for start, end, word in self._candidates(words):
            tokens = [word.text for word in words[start:end]]
            phrase, kind = phrase_key(tokens), _kind(word)
            allowed = self._lexicon.overrides.get(phrase)
            is_fixed = phrase in self._fixed and not word.is_main_verb
            if allowed is None and (kind in (Kind.FUNCTION, Kind.OPAQUE) or is_fixed):
                continue
            is_verbal = end < len(words) and words[end].lemma in LIGHT_VERBS
            is_plain_noun = kind is Kind.NOUN and not (is_verbal or either_name or allowed)
            known = {entry.category for entry in self._lexicon.lookup(phrase)}
            for pattern in self._patterns.values():
                if pattern.category in known or (allowed is not None and pattern.category not in allowed):
                    continue
                if allowed is None and not _suits(pattern, word, is_compound=end - start > 1):
                    continue
                if is_plain_noun and Kind.VERB in pattern.by_lemma and type(pattern.meaning) is not Constant:
                    continue
                cost = GUESS_COST * (end - start) + (0.0 if kind in pattern.by_lemma else OTHER_KIND_COST)
                names = [pattern.name(word, kind), *([word.text, word.lemma] if either_name else [])]
                for name in dict.fromkeys(names):
                    meaning = rename(pattern.meaning, {_OWN: name})
                    entry = Entry(" ".join(tokens), pattern.category, meaning, LEARNED_WEIGHT, GENERALIZATION)
                    yield Leaf(start, end, entry, min(pattern.weight, 1.0) - cost)

    def cautious_guesses(self, words: Sequence[Word]) -> Iterator[Leaf]:
        """For a relaxed grammar, which would find a place for any guess: only numbers, and forms of known words."""
        for leaf in self.guesses(words):
            if words[leaf.start].kind is Kind.NUMBER and type(leaf.entry.meaning) is Constant:
                yield leaf
        for position, word in enumerate(words):
            if not self._lexicon.lookup(word.text):
                for donor in self._forms.get(word.lemma, ()):
                    entry = Entry(word.text, donor.category, donor.meaning, LEARNED_WEIGHT, GENERALIZATION)
                    yield Leaf(position, position + 1, entry, donor.weight)

    def _candidates(self, words: Sequence[Word]) -> Iterator[tuple[int, int, Word]]:
        for start, first in enumerate(words):
            yield start, start + 1, first
            for end in range(start + 2, min(start + MAX_COMPOUND, len(words)) + 1):
                run = words[start:end]
                text = phrase_key(word.text for word in run).replace(" ", "_")
                if phrase_key(word.text for word in run) in self._lexicon.overrides:
                    yield start, end, Word(text, text, Kind.CONTENT)
                elif first.text not in self._fixed and (kind := self._compound_kind(run)):
                    yield start, end, Word(text, text, kind)

    def _compound_kind(self, run: Sequence[Word]) -> Kind | None:
        if all(word.kind is Kind.CONTENT for word in run):
            # "prior written notice" is a name, but not "services rendered" or "premises clean".
            ends_early = any(word.text.endswith("s") and word.lemma != word.text for word in run[:-1])
            ends_in_clause = run[-1].lemma != run[-1].text and _PARTICIPLE.fullmatch(run[-1].text)
            return Kind.CONTENT if self._compounds and not ends_early and not ends_in_clause else None
        if run[0].kind in (Kind.SUFFIX, Kind.NUMBER) or run[-1].kind not in _NOMINAL:
            return None
        for position, (word, following) in enumerate(itertools.pairwise(run)):
            ordinal = word.kind is Kind.NUMBER and run[position - 1].text == "第"
            stem = word.kind in (Kind.VERB, Kind.ADVERBIAL) and following.kind is Kind.SUFFIX  # 申込み 書
            counter = position > 0 and run[position - 1].kind is Kind.NUMBER
            if not (ordinal or stem or counter or word.kind in (Kind.NOUN, Kind.PREFIX, Kind.SUFFIX)):
                return None
        return Kind.NOUN


def _kind(word: Word) -> Kind:
    return Kind.NOUN if word.kind in (*_NOMINAL, Kind.PREFIX) else word.kind


def _suits(pattern: _Pattern, word: Word, *, is_compound: bool) -> bool:
    if word.kind is Kind.NUMBER:
        return Kind.NUMBER in pattern.by_lemma
    if set(pattern.by_lemma) <= {Kind.NUMBER, Kind.FUNCTION}:
        return False
    # Any two English words could be a verb, so only names are made of several.
    return not is_compound or bool(JAPANESE.search(word.text)) or type(pattern.meaning) is Constant


def known_leaves(words: Sequence[Word], lexicon: Lexicon) -> Iterator[Leaf]:
    """The lexicon's entries for a sentence, and its punctuation as words that may be skipped."""
    for start, end, phrase in lexicon.phrases([word.text for word in words]):
        for entry in lexicon.lookup(phrase):
            if words[start].kind is Kind.OPAQUE:
                entry = replace(entry, meaning=rename(entry.meaning, {phrase: words[start].lemma}))
            yield Leaf(start, end, entry, entry.weight)
    for position, word in enumerate(words):
        if is_optional(words, position):
            yield Leaf(position, position + 1, Entry(word.text, SKIP, IDENTITY), -SKIP_COST)
