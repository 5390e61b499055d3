"""A term's canonical form: its spelling, with the rules laid over it. The lexicon's keys are these answers, kept."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache

from msgspec.structs import replace

from nvcore.dictionary.builtin import Option
from nvcore.lexicon.records import PinnedSettings, Rule
from nvcore.lexicon.state import Lexicon
from nvcore.lookup.joining import NO_PHRASES, Phrasebook
from nvcore.lookup.roles import is_quantity
from nvcore.lookup.table import LEARNABLE, NEW, Certainty, Offer
from nvcore.pairs.judge import Judge
from nvcore.reasons import Step
from nvcore.rules.rulebook import Rulebook
from nvcore.spelling.composer import Composer
from nvcore.text.protected import END
from nvcore.text.terms import MAX_TERM_LENGTH, is_learnable

_REACH = 3  # tokens on either side, from which Sudachi tells a word


class Answers:
    """`earlier` is a rulebook to use again, if it still holds."""

    def __init__(
        self,
        judge: Judge,
        composer: Composer,
        pins: PinnedSettings,
        rules: Sequence[Rule],
        earlier: Rulebook | None = None,
    ) -> None:
        self.judge, self.composer, self.pins = judge, composer, pins
        is_current = earlier is not None and earlier.is_current(rules, composer)
        self.rulebook = earlier if earlier and is_current else Rulebook(rules, judge, composer, pins.suggest_only)

    def canonical(self, term: str) -> str:
        return self._ruled(term)[0]

    def is_ruled(self, term: str) -> bool:
        """Whether a rule reaches the term, and so outranks what its sentence says."""
        return bool(self.rulebook.rules and self._ruled(term)[1])

    def steps(self, term: str) -> list[Step]:
        canonical, ruled = self._ruled(term)
        spelled = [] if self.pins.suggest_only else self.composer.steps(term)
        if canonical == term:
            return ruled
        if len(ruled) == 1 and ruled[0][:2] == (term, canonical):
            return ruled
        return [*spelled, *(step for step in ruled if step.spelling != step.becomes or spelled)]

    def _ruled(self, term: str) -> tuple[str, list[Step]]:
        spelled = term if self.pins.suggest_only else self.composer(term)
        return self.rulebook.apply(term, spelled, self.composer) if self.rulebook.rules else (spelled, [])


class Published:
    """The answers at a lexicon's current version: its keys, and for any other term what the same release would give."""

    def __init__(self, lexicon: Lexicon, answers: Answers) -> None:
        self.answers, self.version = answers, lexicon.version
        self._terms, self._canonicals = lexicon.terms, lexicon.canonicals
        self._composed = lru_cache(maxsize=1 << 14)(answers.canonical)

    def is_current(self, lexicon: Lexicon) -> bool:
        return lexicon.version == self.version and lexicon.terms is self._terms

    def canonical(self, term: str) -> str:
        if term in self._terms:
            return self._canonicals.get(term, term)
        return self._composed(term) if len(term) <= MAX_TERM_LENGTH else self.answers.canonical(term)


class Offers:
    """What the pass may make of each term, with a lexicon or a draft laid over the built-in words."""

    def __init__(self, answers: Answers, canonical: Callable[[str], str]) -> None:
        self._answers, self._canonical, self._terms = answers, canonical, answers.composer.lexicon.terms
        self._canonicals, self._is_plain = answers.composer.lexicon.canonicals, answers.judge.speller.is_plain
        self._words, self._rulebook = answers.judge.speller.words, answers.rulebook
        self.dictionary, self.model, self.listed_words = (
            self._words.dictionary,
            self._words.model,
            self._words.listed_words,
        )
        self.holds_names, self.joins_tokens = self._words.holds_names, answers.pins.phrases

    @cached_property
    def phrasebook(self) -> Phrasebook | None:
        terms = self._rulebook.phrases | self._answers.composer.lexicon.linked_compounds
        return phrasebook_of(frozenset(terms)) if terms else None

    @property
    def phrase_flags(self) -> Mapping[str, int]:
        return (self.phrasebook or NO_PHRASES).flags

    def offer(self, term: str) -> Offer:
        if term == END:
            return Offer(term)
        if self._stays(term):
            return Offer(term, flags=self._flags(term))
        built_in = Offer(term) if self._answers.pins.suggest_only else self._words.offer(term)
        folded, options, certainty = built_in.folded, built_in.options, built_in.certainty
        is_number = is_quantity(folded)
        canonical = folded if is_number else self._canonical(term)
        flags = 0 if is_number else self._flags(term)
        if self._rulebook.rules and (ruled := self._by_rule(term, built_in)):
            return replace(ruled, flags=flags)
        is_offered = bool(options) and certainty >= Certainty.USUAL and not is_number
        if canonical != (self._words.standard(folded) if is_offered else folded):
            return Offer(folded, (Option(canonical),) * (canonical != folded), Certainty.CERTAIN, flags)
        if options and self._rulebook.rules:
            ruled_options = (Option(self._canonical(each.spelling), each.where) for each in options)
            options = tuple(each for each in ruled_options if each.spelling != folded)
        return Offer(folded, options, certainty, flags)

    def confirms_rule(self, tokens: list[str], at: int) -> bool:
        """Whether a spelling of several words, such as 行っ, is here the one that its rule names."""
        fold = self._words.fold
        before = "".join(tokens[max(at - _REACH, 0) : at]).rpartition(END)[2][-24:]
        after = "".join(tokens[at + 1 : at + 1 + _REACH]).partition(END)[0][:24]
        word = fold(tokens[at])
        return self._rulebook.in_sentence[word].holds_in(
            fold(before), self._words.standard(word), fold(after), self._words.analyzer
        )

    def _flags(self, term: str) -> int:
        return LEARNABLE if term in self._terms else (LEARNABLE | NEW) * is_learnable(term)

    def _stays(self, term: str) -> bool:
        """A quick test that holds for most words: no sentence, rule or learned variant can move it."""
        is_untouched = not self._rulebook.rules and term not in self._canonicals
        return is_untouched and self._is_plain(term) and self._words.offers_nothing(term)

    def _by_rule(self, term: str, built_in: Offer) -> Offer | None:
        found = self._rulebook.in_sentence.get(built_in.folded)
        if found and term not in self._rulebook.own:
            usual = built_in.options[:1] if built_in.certainty >= Certainty.USUAL else ()
            if usual and usual[0].spelling == found.ruling.answer:
                return Offer(built_in.folded, usual, Certainty.RULED)
            return Offer(built_in.folded, (*usual, Option(found.ruling.answer)), Certainty.RULED_IF_CONFIRMED)
        is_number = is_quantity(built_in.folded)
        spellings = (term, built_in.folded, *(option.spelling for option in built_in.options))
        if is_number and not self._rulebook.may_reach_number(spellings):
            return None
        if not self._answers.is_ruled(term):
            return self._by_rule_of_option(built_in)
        answer = self._answers.canonical(term) if is_number else self._canonical(term)
        return Offer(term if answer == term else built_in.folded, (Option(answer),) * (answer != term), Certainty.RULED)

    def _by_rule_of_option(self, built_in: Offer) -> Offer | None:
        """Kana that can be no other word follow its rule without the model: たばこ."""
        if not (built_in.options and self._answers.is_ruled(built_in.options[0].spelling)):
            return None
        option = self._answers.judge.speller.sole_option(built_in.folded)
        if not option or (answer := self._canonical(option.spelling)) == built_in.folded:
            return None
        return Offer(built_in.folded, (Option(answer, option.where),), Certainty.RULED)


phrasebook_of = lru_cache(maxsize=2)(Phrasebook)
