"""Learning from many loosely worded pairs, where too few words are known for Inverse-Lambda to start.

A lexeme is a word and the constants that it brings in; a template makes entries of it. Alignment proposes lexemes.
Each round then derives every pair with the proposals, and scores each lexeme by how much it was needed.
"""

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from nvcore.logic.calculus.terms import IDENTITY, Constant, constants
from nvcore.logic.grammar.categories import SKIP
from nvcore.logic.grammar.lexicon import TEMPLATE, Entry, Example, Lexicon, phrase_key
from nvcore.logic.grammar.links import starting_weights
from nvcore.logic.grammar.model import Model, context_features
from nvcore.logic.grammar.rules import Grammar
from nvcore.logic.learning.alignment import align
from nvcore.logic.learning.goal import FormGoal
from nvcore.logic.learning.templates import ENTITY, Symbol, Templates, symbols
from nvcore.logic.learning.weights import Progress, fit_weights
from nvcore.logic.parsing.chart import Beam, Leaf, Parser, TooComplex

ROUNDS, EPOCHS = 3, 6
GUIDED_BEAM = Beam(40, 16.0)
CONSTANTS_PER_WORD, WORDS_PER_CONSTANT = 4, 3
KEPT_USES = 0.15  # a lexeme needed less than this, over all pairs, is dropped
KEPT_TEMPLATE_USES = 1.5
SUPPLIED_USES = 2.0  # a supplied entry counts as this many uses
PRIOR_SHARE = 0.4  # how much of its score from the rounds an entry keeps when the weights are fitted

Lexeme = tuple[str, tuple[Symbol, ...]]  # a word that is skipped has no constants


@dataclass(frozen=True, eq=False)
class _Option:
    entry: Entry
    lexeme: Lexeme
    template: str
    family: tuple[str, ...]  # the signatures of the constants: the templates of one family compete

    @property
    def features(self) -> tuple[str, ...]:
        return (f"entry {self.entry.key}", f"lexeme {self.lexeme}", f"template {self.template}")


class Induction:
    def __init__(self, examples: Sequence[Example], supplied: Lexicon, progress: Progress) -> None:
        self._examples, self._supplied, self._progress = examples, supplied, progress
        forms = [example.form for example in examples]
        self._templates = Templates(forms)
        self._grammar = Grammar(relaxed=True, quantifier=self._templates.quantifier)
        self._link_weights = starting_weights(forms)
        self._given: dict[Lexeme, list[_Option]] = defaultdict(list)
        for entry in supplied:
            option = self._option(entry, self._templates.factor(entry.category, entry.meaning).key)
            self._given[option.lexeme].append(option)
        self._options: dict[Lexeme, list[_Option]] = {}
        self._units = [self._segment(example) for example in examples]
        self._seen = Counter(phrase for e in examples for _, _, phrase in supplied.phrases(e.tokens))
        self._affinity = self._align()
        self._uses: dict[object, float] = {}
        self.underivable: list[Example] = []

    def learn(self) -> Model:
        proposals = [list(self._propose(*pair)) for pair in zip(self._examples, self._units, strict=True)]
        for round_number in range(ROUNDS):
            self._derive_all(proposals, round_number)
        options = {option.entry.key: option for option in self._kept()}
        lexicon = Lexicon(
            replace(option.entry, weight=PRIOR_SHARE * self._score(option)) for option in options.values()
        )
        sentences = [(example, list(_leaves(example, lexicon, options))) for example in self._examples]
        weights = fit_weights(self._grammar, self._link_weights, sentences, EPOCHS, self._progress)
        entries = [
            replace(entry, weight=entry.weight + sum(weights.get(f, 0.0) for f in options[entry.key].features))
            for entry in lexicon
        ]
        rest = {f: weight for f, weight in weights.items() if not f.startswith(("entry ", "lexeme ", "template "))}
        return Model(self._supplied.with_entries(entries), self._grammar, rest)

    def _option(self, entry: Entry, template: str) -> _Option:
        brought = tuple(sorted(symbols(entry.meaning)))
        family = tuple(sorted(map(self._templates.signature, brought)))
        return _Option(entry, (phrase_key([entry.word]), brought), template, family)

    def _options_of(self, lexeme: Lexeme) -> list[_Option]:
        if lexeme not in self._options:
            word, brought = lexeme
            made = [(t.category, meaning, t.key) for t, meaning in self._templates.fill(brought)]
            if not brought and word in self._seen and " " not in word:
                made = [(SKIP, IDENTITY, "skip")]
            allowed = self._supplied.overrides.get(word)
            self._options[lexeme] = self._given.get(lexeme, []) + [
                self._option(entry, template)
                for category, meaning, template in made
                if (entry := Entry(word, category, meaning, 0.0, TEMPLATE)) not in self._supplied
                and (allowed is None or category in allowed)
            ]
        return self._options[lexeme]

    def _segment(self, example: Example) -> list[tuple[int, int, str]]:
        """The sentence's words, where the longest supplied name of something in the form counts as one."""
        wanted = set(symbols(example.form))
        ends = {
            start: end
            for start, end, phrase in self._supplied.phrases(example.tokens)
            for entry in self._supplied.lookup(phrase)
            if type(entry.meaning) is Constant and (entry.meaning.name, 0) in wanted
        }
        units, start = [], 0
        while start < len(example.tokens):
            end = ends.get(start, start + 1)
            units.append((start, end, phrase_key(example.tokens[start:end])))
            start = end
        return units

    def _align(self) -> dict[tuple[str, Symbol], float]:
        hints = {(word, symbol) for word, brought in self._given for symbol in brought}
        hints |= {(name, (name, arity)) for name, arity in self._templates.signatures}
        pairs = [
            ([word for _, _, word in units], [(c.name, len(c.children)) for c in constants(example.form)])
            for example, units in zip(self._examples, self._units, strict=True)
        ]
        return align(pairs, hints)

    def _propose(self, example: Example, units: list[tuple[int, int, str]]) -> Iterator[tuple[int, int, _Option]]:
        wanted = symbols(example.form)
        lexemes: dict[tuple[int, int, Lexeme], None] = {}
        for start, end, phrase in self._supplied.phrases(example.tokens):
            lexemes[start, end, (phrase, ())] = None
            for entry in self._supplied.lookup(phrase):
                lexemes[start, end, (phrase, tuple(sorted(symbols(entry.meaning))))] = None

        def affinity(word: str, symbol: Symbol) -> float:
            return self._affinity.get((word, symbol), 0.0)

        words = list(dict.fromkeys(word for _, _, word in units))
        likeliest = {s: sorted(words, key=lambda word: -affinity(word, s))[:WORDS_PER_CONSTANT] for s in wanted}
        for start, end, word in units:
            own = [s for s in wanted if word in likeliest[s] or affinity(word, s) > 0.1]
            own = sorted(own, key=lambda symbol: -affinity(word, symbol))[:CONSTANTS_PER_WORD]
            for size in (1, 2, 3):
                for chosen in itertools.combinations(sorted(own), size):
                    if self._may_name(word, chosen):
                        lexemes[start, end, (word, chosen)] = None
            for chosen in self._implied_relations(word, example):
                lexemes[start, end, (word, chosen)] = None
        for start, end, lexeme in lexemes:
            if set(lexeme[1]) <= set(wanted):
                yield from ((start, end, option) for option in self._options_of(lexeme))

    def _implied_relations(self, word: str, example: Example) -> Iterator[tuple[Symbol, ...]]:
        """A name with the relation that it stands in, which no other word may express: "a Python job"."""
        for entry in self._supplied.lookup(word):
            for constant in constants(example.form):
                if type(entry.meaning) is Constant and entry.meaning in constant.children:
                    yield tuple(sorted([(constant.name, len(constant.children)), (entry.meaning.name, 0)]))

    def _may_name(self, word: str, chosen: tuple[Symbol, ...]) -> bool:
        """A numeral brings in its number and nothing else, so that other numerals can follow its example."""
        if any(name.isdecimal() for name, _ in chosen):
            return len(chosen) == 1 and (chosen[0][0] == word or not word.isdecimal())
        return not word.isdecimal()

    def _score(self, option: _Option) -> float:
        """The log-odds of an option against skipping its word."""
        word, brought = option.lexeme
        given = option.entry.method != TEMPLATE
        shares = [min(max(self._affinity.get((word, symbol), 0.0), 1e-3), 0.9) for symbol in brought]
        if not self._uses:
            odds = sum(math.log(share / (1 - share)) for share in shares)
            return odds + (0.0 if option.template == "skip" else -1.0 if not brought else 2.0 if given else -1.5)
        uses = self._uses.get
        prior = SUPPLIED_USES if option.lexeme in self._given and brought else 0.3 * math.prod(shares)
        lexeme = (uses(option.lexeme, 0.0) + prior) / (self._seen[word] + 1.0)
        template = (uses(option.template, 0.0) + 0.1) / (uses(option.family, 0.0) + 1.0)
        entry = (uses(option, 0.0) + template + given) / (uses(option.lexeme, 0.0) + 1.0 + given)
        return math.log(lexeme * entry)

    def _derive_all(self, proposals: list[list[tuple[int, int, _Option]]], round_number: int) -> None:
        parser = Parser(self._grammar, dict.fromkeys(self._link_weights, 0.0), GUIDED_BEAM)
        uses: dict[object, float] = defaultdict(float)
        self.underivable = []
        for done, (example, proposed) in enumerate(zip(self._examples, proposals, strict=True), 1):
            options = {Leaf(start, end, option.entry, self._score(option)): option for start, end, option in proposed}
            goal = FormGoal(example.form, list(options), parser.links, self._grammar.quantifier)
            try:
                chart = parser.parse(len(example.tokens), goal.leaves, goal)
                reading = chart.reading_of(example.form)
            except TooComplex:
                reading = None
            if reading is None:
                self.underivable.append(example)
            else:
                for source, count in chart.usage([reading]).items():
                    if isinstance(source, Leaf):
                        option = options[source]
                        for counted in (option, option.lexeme, option.template, option.family):
                            uses[counted] += count
            self._progress("Inducing entries", round_number * len(proposals) + done, ROUNDS * len(proposals))
        self._uses = uses

    def _kept(self) -> Iterable[_Option]:
        """The supplied entries, and each lexeme that was needed in each template that proved useful."""
        uses = self._uses.get
        for lexeme in dict.fromkeys([*self._given, *self._options]):
            needed = uses(lexeme, 0.0) >= KEPT_USES
            if not needed and lexeme not in self._given:
                continue
            name = [self._templates.signature(symbol) for symbol in lexeme[1]] == [ENTITY]
            for option in self._options_of(lexeme):
                useful = (needed or (lexeme[1] and not name)) and uses(option.template, 0.0) >= KEPT_TEMPLATE_USES
                if option.entry.method != TEMPLATE or useful or uses(option, 0.0) >= KEPT_USES:
                    yield option


def _leaves(example: Example, lexicon: Lexicon, options: dict[str, _Option]) -> Iterator[Leaf]:
    for start, end, phrase in lexicon.phrases(example.tokens):
        for entry in lexicon.lookup(phrase):
            features = options[entry.key].features + context_features(example.tokens, start, end, entry)
            yield Leaf(start, end, entry, entry.weight, features)
