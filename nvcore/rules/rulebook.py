"""Lays the rules over a term's spelling. They never enter what is learned, so an undo leaves no trace."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import extract

from nvcore.dictionary.inflection import Lexemes, inflect_together, lexeme, lexemes_of
from nvcore.lexicon.records import Rule
from nvcore.pairs.judge import Judge
from nvcore.reasons import Step
from nvcore.rules.checks import describe
from nvcore.rules.grouping import Ruling, regroup
from nvcore.spelling.composer import Composer
from nvcore.text.folding import fold
from nvcore.text.positions import Where
from nvcore.text.scripts import is_katakana, script
from nvcore.text.sudachi import Analyzer
from nvcore.text.terms import MAX_TERM_LENGTH

_UNLISTED_STRETCH = re.compile("[ァ-ヺ][ァ-ヺー・]{3,}|[A-Za-z]{4,}")


class InSentence(NamedTuple):
    """A ruling for a spelling of several words: 行っ is いっ and おこなっ, and 申し込み a noun and a verb."""

    ruling: Ruling
    lexemes: Lexemes  # where the spelling is one of these, the ruling holds
    others: Lexemes | None  # or else wherever it is none of these

    def holds_in(self, before: str, spelling: str, after: str, analyzer: Analyzer) -> bool:
        morpheme = analyzer.in_context(before, spelling, after)
        own = morpheme and lexeme(morpheme)
        if self.others is None:
            return own in self.lexemes
        # Sudachi takes the noun for a verb before a suffix, as in 申し込み書.
        following = analyzer.analyze(spelling + after)[1:2] if own in self.others else []
        return own not in self.others or any(each.pos[:2] == ("接尾辞", "名詞的") for each in following)


class _Finder:
    """Finds spellings inside a term, longest first. A regular expression would try each of thousands in turn."""

    def __init__(self, spellings: Collection[str]) -> None:
        self._spellings = spellings
        lengths = defaultdict(set)
        for spelling in spellings:
            lengths[spelling[0]].add(len(spelling))
        self._lengths = {initial: sorted(each, reverse=True) for initial, each in lengths.items()}

    def __call__(self, text: str) -> Iterator[tuple[int, int]]:
        for start, character in enumerate(text):
            for length in self._lengths.get(character, ()):
                if start + length <= len(text) and text[start : start + length] in self._spellings:
                    yield start, start + length


class Rulebook:
    """The rules, compiled for the spellings that their words have without them."""

    def __init__(self, rules: Sequence[Rule], judge: Judge, composer: Composer, suggest_only: bool) -> None:
        self.rules = rules
        self.own: dict[str, Ruling] = {}
        self.of_groups: dict[str, Ruling] = {}
        self.in_sentence: dict[str, InSentence] = {}
        self._judge, self._speller, self._suggest_only = judge, judge.speller, suggest_only
        self._heads: dict[str, str] = {}
        for is_inflected, each in self._by_form():
            self._compile(each, composer, is_inflected)
        self._find_own, self._find_group = _Finder(self.own), _Finder(self.of_groups)
        # A rule may name a word that no document has held, and then nothing has been learned of its variants.
        unlisted = [] if suggest_only else [word for word in self.of_groups if not self._speller.is_builtin(word)]
        self.unlisted = {self._speller.spell_alone(word).key: word for word in unlisted}
        words = set(map(fold, (*self.own, *self.of_groups))) - self.in_sentence.keys()
        # Text may bring these as several tokens. A run of katakana is one term anyway.
        self.phrases = frozenset(
            word
            for word in words
            if not is_katakana(word) and (self._speller.is_noun(word) or self._speller.analyzer.split(word)[1:])
        )

    def is_current(self, rules: Sequence[Rule], composer: Composer) -> bool:
        heads = () if self._suggest_only else self._heads.items()
        return rules == self.rules and all(composer(word) == head for word, head in heads)

    def differences(self, other: "Rulebook") -> list[str]:
        """The spellings that the two books rule otherwise."""
        tables = (self.own, other.own), (self.of_groups, other.of_groups)
        answers = [[{(word, ruling.answer) for word, ruling in table.items()} for table in pair] for pair in tables]
        return sorted({word for ours, theirs in answers for word, _ in ours ^ theirs})

    def apply(self, term: str, spelled: str, composer: Composer) -> tuple[str, list[Step]]:
        """The term's answer, given how it is spelled without rules, and the rules that reach it."""
        plain = self._speller.fold(term)
        for table, key in ((self.own, term), (self.own, plain), (self.of_groups, spelled), (self.of_groups, plain)):
            if ruling := table.get(key):
                return ruling.answer, [_step(key, ruling)]
        if len(spelled) > MAX_TERM_LENGTH:
            return spelled, []
        if plain != term and (around := self._around_width(term, plain, composer)):
            return around
        if ruling := self._of_variant(spelled):
            return ruling.answer, [_step(spelled, ruling)]
        answer, steps = self._with_groups(spelled)
        for start, end in self._words(plain, self._find_own(plain)):
            word = plain[start:end]
            ruling = self.own[word]
            steps.append(_step(word, ruling))
            usual = word if self._suggest_only else composer(word)
            became = next((form for form in (self._with_groups(usual)[0], usual, word) if form in answer), None)
            if became is None:  # the compound is spelled as a whole, so spell it around the word
                return (
                    f"{self._around(plain[:start], composer)}{ruling.answer}{self._around(plain[end:], composer)}",
                    steps,
                )
            places = (match.start() for match in re.finditer(re.escape(became), answer))
            at = min(places, key=lambda place: abs(place - start))
            answer = answer[:at] + ruling.answer + answer[at + len(became) :]
        return answer, steps

    def may_reach_number(self, spellings: Iterable[str]) -> bool:
        """Numbers are slow to compose, and a rule reaches one only by naming one of its spellings, or a part."""
        finders = self._find_own, self._find_group
        return any(any(find(each)) for each in spellings for find in finders)

    def step_in_sentence(self, spelling: str, becomes: str) -> Step | None:
        found = self.in_sentence.get(spelling)
        return _step(spelling, found.ruling) if found and found.ruling.answer == becomes else None

    def _around_width(self, term: str, plain: str, composer: Composer) -> tuple[str, list[Step]] | None:
        """For a compound that holds a word whose width is protected: ＮＴＴ東日本."""
        fold = self._speller.fold
        for start, end in self._find_own(term):
            word, first = term[start:end], len(fold(term[:start]))
            last = first + len(fold(word))
            is_set_off = all(script(plain[at - 1 : at]) != script(plain[at : at + 1]) for at in (first, last))
            if word != fold(word) and (is_set_off or self._speller.is_word_in(plain, first, last)):
                before, after = (self._around(rest, composer) for rest in (term[:start], term[end:]))
                return before + self.own[word].answer + after, [_step(word, self.own[word])]
        return None

    def _around(self, rest: str, composer: Composer) -> str:
        return rest and self.apply(rest, rest if self._suggest_only else composer(rest), composer)[0]

    def _with_groups(self, text: str) -> tuple[str, list[Step]]:
        found = {span: self.of_groups[text[slice(*span)]] for span in self._find_group(text)}
        for start, end in [span for span in found if text[slice(*span)] in self.in_sentence]:
            word = text[start:end]
            if not self.in_sentence[word].holds_in(text[:start], word, text[end:], self._speller.analyzer):
                del found[start, end]
        for stretch in _UNLISTED_STRETCH.finditer(text) if self.unlisted else ():
            if stretch.span() not in found and (ruling := self._of_variant(stretch[0])):
                found[stretch.span()] = ruling
        parts: list[str] = []
        steps, position = [], 0
        for start, end in self._words(text, sorted(found, key=lambda span: (span[0], -span[1]))):
            parts += text[position:start], found[start, end].answer
            steps.append(_step(text[start:end], found[start, end]))
            position = end
        return "".join([*parts, text[position:]]), steps

    def _words(self, text: str, spans: Iterable[tuple[int, int]]) -> Iterator[tuple[int, int]]:
        """The spans that are words of the text and do not overlap."""
        position = 0
        for start, end in spans:
            if start >= position and self._speller.is_word_in(text, start, end):
                yield start, (position := end)

    def _of_variant(self, spelling: str) -> Ruling | None:
        if not self.unlisted or self._speller.is_builtin(spelling):
            return None
        near = extract(spelling, self.unlisted, scorer=Levenshtein.distance, score_cutoff=1)
        for word in (self.unlisted.get(self._speller.spell_alone(spelling).key), *(word for word, _, _ in near)):
            if word and self._judge.verdict(spelling, word).action == "merge":
                return self.of_groups[word]
        return None

    def _by_form(self) -> Iterator[tuple[bool, list[Rule]]]:
        """The rules, with each inflected form of their words as a rule of its own, and then as they were given."""
        forms: dict[str, list[Rule]] = defaultdict(list)
        for rule in self.rules:
            for ending, words in inflect_together(rule.words, self._speller.analyzer).items():
                forms[ending].append(Rule(rule.kind, words, rule.id, rule.time))
        yield from ((True, each) for each in forms.values())
        yield False, list(self.rules)

    def _compile(self, rules: list[Rule], composer: Composer, is_inflected: bool) -> None:
        given = {rule.id: rule for rule in self.rules}

        def head_of(word: str) -> str:
            if self._suggest_only:
                return word
            head = self._heads[word] = composer(word)
            counters = (each.spelling for each in self._speller.words.offer(head).options if each.where == Where.NUMBER)
            return next(chain(self._speller.options(head), counters), head)

        of_spellings, of_groups = regroup(rules, head_of)
        for word, (answer, rule) in of_spellings.items():
            self.own[word] = Ruling(answer, given[rule.id])
        named: dict[str, set[str]] = defaultdict(set)
        for word in (word for rule in rules for word in rule.words if word not in of_spellings):
            named[head_of(word)].add(word)
        for head, (answer, rule) in of_groups.items():
            self._rule_group(head, named[head], Ruling(answer, given[rule.id]), is_inflected)

    def _rule_group(self, head: str, named: set[str], ruling: Ruling, is_inflected: bool) -> None:
        speller = self._speller
        heads = {head, *(self._heads.get(word, word) for word in named)}
        spellings = {*heads, *named, *(() if self._suggest_only else chain(*map(speller.variants, heads)))}
        lexemes = frozenset().union(*map(self._lexemes, named))
        is_doubtful = is_inflected or head not in {self._heads.get(word, word) for word in named}
        for spelling in sorted(spellings):
            others = self._lexemes(spelling) - lexemes if spelling != ruling.answer else frozenset()
            if is_doubtful and others:
                self.in_sentence[spelling] = InSentence(ruling, lexemes, None)
                continue
            self.of_groups[spelling] = ruling
            if verbs := others & lexemes_of(spelling, speller.analyzer, inflected_only=True):
                self.in_sentence[spelling] = InSentence(ruling, lexemes, verbs)

    def _lexemes(self, spelling: str) -> Lexemes:
        """A spelling that Sudachi lacks, such as 抜ケ, has those of its standard."""
        analyzer = self._speller.analyzer
        return lexemes_of(spelling, analyzer) or lexemes_of(self._speller.word(spelling), analyzer)


def _step(spelling: str, ruling: Ruling) -> Step:
    return Step(spelling, ruling.answer, "rule", describe(ruling.rule))
