"""The paper's learning loop: Generalization and Inverse-Lambda over the pairs, until a pass adds nothing."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from nvcore.logic.calculus.inverse import Inverter
from nvcore.logic.calculus.notation import show
from nvcore.logic.calculus.terms import IDENTITY, constants, is_opaque
from nvcore.logic.grammar.categories import SKIP, Category
from nvcore.logic.grammar.lexicon import INVERSE, LEARNED_WEIGHT, Entry, Example, Lexicon, phrase_key
from nvcore.logic.grammar.rules import Grammar
from nvcore.logic.learning.blame import Blocked, blame
from nvcore.logic.learning.descent import Need, descend
from nvcore.logic.learning.vetoes import veto
from nvcore.logic.learning.weights import Progress
from nvcore.logic.parsing.chart import Chart, Item, Leaf, Parser, TooComplex, uncovered
from nvcore.logic.parsing.derivation import best_derivation
from nvcore.logic.parsing.generalization import Generalizer, known_leaves, own_name
from nvcore.logic.parsing.words import Word

STEPS_PER_PAIR = 200_000  # of Inverse-Lambda; no one word gets more than a fifth


class Sentence(NamedTuple):
    example: Example
    words: list[Word]


class LearningLoop:
    def __init__(self, supplied: Lexicon, *, compounds: bool = False, steps: int = STEPS_PER_PAIR) -> None:
        self._steps = steps
        self.lexicon = supplied.with_entries(supplied)
        self._generalizer = Generalizer(self.lexicon, compounds=compounds)
        self._parser = Parser(Grammar(), {})
        self._categories = {entry.category for entry in supplied}
        self._failures: dict[tuple[Example, bool], tuple[list[str], Blocked]] = {}

    def run(self, sentences: Sequence[Sentence], progress: Progress) -> list[Blocked]:
        """Short sentences come first. A known word gets a second meaning only when nothing else helps."""
        pending = sorted(sentences, key=lambda sentence: len(sentence.words))
        blocked: list[Blocked] = []
        revise = False
        while pending:
            size, waiting, blocked = len(self.lexicon), [], []
            for position, sentence in enumerate(pending, 1):
                if failure := self._learn(sentence, revise=revise and len(self.lexicon) == size):
                    waiting.append(sentence)
                    blocked.append(failure)
                progress("Deriving pairs", len(sentences) - len(pending) + position - len(waiting), len(sentences))
            if revise and len(self.lexicon) == size:
                break
            pending, revise = waiting, len(self.lexicon) == size
        return blocked

    def derives(self, sentence: Sentence) -> bool:
        """Whether the lexicon and Generalization suffice for a pair. It teaches nothing."""
        leaves = [*known_leaves(sentence.words, self.lexicon), *self._guesses(sentence)]
        try:
            return self._chart(sentence, leaves).reading_of(sentence.example.form) is not None
        except TooComplex:
            return False

    def _chart(self, sentence: Sentence, leaves: Sequence[Leaf]) -> Chart:
        return self._parser.parse(len(sentence.words), leaves, spans=sentence.example.spans)

    def _guesses(self, sentence: Sentence) -> list[Leaf]:
        wanted = {constant.name for constant in constants(sentence.example.form)}
        guesses = self._generalizer.guesses(sentence.words, either_name=True)
        return [leaf for leaf in guesses if wanted.issuperset(leaf.entry.names)]

    def _learn(self, sentence: Sentence, *, revise: bool) -> Blocked | None:
        example, words = sentence
        known = list(known_leaves(words, self.lexicon))
        leaves = known + self._guesses(sentence)
        keys = [leaf.entry.key for leaf in leaves]
        if (earlier := self._failures.get((example, revise))) and earlier[0] == keys:
            return earlier[1]
        unknown = uncovered(len(words), leaves)
        try:
            failure = self._derive(sentence, leaves, self._holes(sentence, known, unknown, revise=revise))
        except TooComplex as error:
            failure = Blocked(example, (), str(error))
        if failure:
            self._failures[example, revise] = (keys, failure)
        return failure

    def _holes(
        self, sentence: Sentence, known: Sequence[Leaf], unknown: Sequence[int], *, revise: bool
    ) -> list[tuple[int, int, str]]:
        """The places whose meaning Inverse-Lambda may look for, the likeliest first. One has to cover `unknown`."""
        unlisted = uncovered(len(sentence.words), known)
        holes = []
        for start, end, phrase in self.lexicon.phrases([word.text for word in sentence.words]):
            listed = {entry.category for entry in self.lexicon.lookup(phrase)}
            is_open = start in unlisted or not listed.issuperset(self.lexicon.overrides.get(phrase, ()))
            if (is_open or revise) and not is_opaque(phrase) and all(start <= position < end for position in unknown):
                holes.append((start, end, phrase))
        return sorted(holes, key=lambda hole: hole[2] not in self.lexicon.overrides)

    def _derive(
        self, sentence: Sentence, leaves: Sequence[Leaf], holes: Sequence[tuple[int, int, str]]
    ) -> Blocked | None:
        example, words = sentence
        chart = self._chart(sentence, leaves)
        if reading := chart.reading_of(example.form):
            self._add(_entries([reading], example.tokens))
            return None
        solutions = sorted(self._solutions(sentence, chart, holes), key=lambda s: self._cost(s[0], s[1], example))
        for entry, need, vetoed in solutions:
            if not vetoed:
                self._add([*_entries(need.beside, example.tokens), entry])
                return None
        failure = blame(example, words, leaves, chart, self.lexicon)
        if solutions:
            entry, _, kind = solutions[0]
            refusal = f'refused to give {kind} "{entry.word}" the meaning {show(entry.meaning)}'
            return failure._replace(reason=f"{failure.reason}; {refusal}")
        return failure

    def _solutions(
        self, sentence: Sentence, chart: Chart, holes: Sequence[tuple[int, int, str]]
    ) -> Iterator[tuple[Entry, Need, str | None]]:
        """Each entry that would derive the pair, with its veto. An override says that the user means it."""
        example, words = sentence
        steps = self._steps
        for start, end, phrase in holes:
            listed = [entry.category for entry in self.lexicon.lookup(phrase) if entry.category is not SKIP]
            attempts: list[Sequence[Category] | None] = [listed] if listed else []
            attempts += [sorted(self._categories, key=str), None]
            for categories in [self.lexicon.overrides[phrase]] if phrase in self.lexicon.overrides else attempts:
                inverter = Inverter(budget := min(steps, self._steps // 5))
                needs = list(descend(chart, words, example.form, (start, end), categories, inverter))
                steps -= budget - inverter.steps
                word = " ".join(example.tokens[start:end])
                entries = [Entry(word, need.category, need.meaning, LEARNED_WEIGHT, INVERSE) for need in needs]
                is_meant = phrase in self.lexicon.overrides
                vetoes = [
                    None if is_meant else veto(entry, words, start, example.form, self.lexicon) for entry in entries
                ]
                yield from zip(entries, needs, vetoes, strict=True)
                if None in vetoes:
                    break

    def _cost(self, entry: Entry, need: Need, example: Example) -> tuple[float, ...]:
        """Of several ways to derive a pair, the best changes least and makes the smallest claim."""
        phrase = phrase_key([entry.word])
        listed = self.lexicon.lookup(phrase)
        guessed = sum(other not in self.lexicon for other in _entries(need.beside, example.tokens))
        return (
            phrase not in self.lexicon.overrides,
            any(other.meaning == IDENTITY for other in listed) + bool(listed),
            len(constants(entry.meaning)),
            bool(listed) and entry.category not in {other.category for other in listed},
            own_name(entry) is None,
            entry.category not in self._categories,
            entry.meaning.size,
            entry.category.text.count("/") + entry.category.text.count("\\"),
            guessed,
            entry.category.slash != "/",  # an object is taken before a subject
        )

    def _add(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            if (
                entry.category is not SKIP
                and not is_opaque(entry.word)
                and self.lexicon.add(entry := replace(entry, weight=LEARNED_WEIGHT))
            ):
                self._generalizer.note(entry)
                self._categories.add(entry.category)


def _entries(items: Iterable[Item], tokens: Sequence[str]) -> list[Entry]:
    return [entry for item in items for entry in best_derivation(item, tokens).entries()]
