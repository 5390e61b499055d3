"""Translates a sentence with a model, or says why it will not."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from nvcore.logic.calculus.notation import show
from nvcore.logic.calculus.terms import Term, opaque_parts
from nvcore.logic.chunking.actors import can_act
from nvcore.logic.chunking.cues import has_chunks
from nvcore.logic.chunking.outline import Abstention, NoNorm, PartOfLead, Unfamiliar
from nvcore.logic.chunking.passage import Passage, Span
from nvcore.logic.chunking.skeleton import Chunker, Place, Skeleton, takes_verb_for_name
from nvcore.logic.grammar.lexicon import GENERALIZATION, INVERSE, Entry
from nvcore.logic.grammar.links import misplaced_name
from nvcore.logic.grammar.model import Model
from nvcore.logic.parsing.chart import TooComplex, uncovered
from nvcore.logic.parsing.derivation import Derivation, best_derivation
from nvcore.logic.parsing.phrases import PhraseParser
from nvcore.logic.parsing.words import Word, check_characters, read_sentence
from nvcore.logic.translation.frames import Frame, frames


@dataclass(frozen=True)
class Translation:
    """A form with its derivation, or else the reason why there is none."""

    form: Term | None = None
    reason: str = ""
    probability: float = 0.0
    derivation: Derivation | None = None
    guessed: tuple[Entry, ...] = ()  # entries that Generalization made for this sentence
    frames: tuple[Frame, ...] = ()
    states_no_norm: bool = False  # whether there is no form because it is a heading or a definition
    is_implied: bool = False  # whether the wording could also be a plain statement
    is_part_of_lead: bool = False  # whether there is no form because the item only spells out its lead-in
    doubts: tuple[str, ...] = ()  # why the form may be wrong, so that a person should check it
    read_part: Term | None = None  # of a sentence that has no form, because other words may state one more norm

    @property
    def is_partial(self) -> bool:
        return self.form is not None and bool(opaque_parts(self.form))

    def taught(self) -> set[str]:
        entries = self.derivation.entries() if self.derivation else ()
        return {entry.key for entry in entries if entry.method == INVERSE}


class Translator:
    def __init__(self, model: Model) -> None:
        self.model = model
        self._parser = PhraseParser(model)
        self.chunker = Chunker(self._parser) if has_chunks(model.lexicon) and not model.grammar.relaxed else None
        self._is_taught = any(entry.method == INVERSE for entry in model.lexicon)

    def translate(self, sentence: str | Sequence[str], provisos: Sequence[str] = (), lead: str = "") -> Translation:
        """The sentence is raw text or a list of tokens. A grammar with chunks makes exceptions of its provisos.

        `lead` is the lead-in of the list, if the sentence is an item of a Japanese one.
        """
        text = sentence if isinstance(sentence, str) else " ".join(sentence)
        try:
            for part in (lead, text, *provisos):
                check_characters(part)
            return self._by_skeleton(self.chunker, text, provisos, lead) if self.chunker else self._by_words(text)
        except TooComplex as error:
            return Translation(reason=str(error))

    def _by_skeleton(self, chunker: Chunker, text: str, provisos: Sequence[str], lead: str) -> Translation:
        """Word by word is for what the chunker does not know: a sentence of another shape, or a taught construction."""
        parts = (lead, text, *provisos)
        passage = Passage("".join(parts))
        edges = map(passage.position, itertools.accumulate(map(len, parts), initial=0))
        intro, sentence, *exceptions = itertools.starmap(Span, itertools.pairwise(edges))
        is_unfamiliar = False
        try:
            outlined = self._parse(chunker.skeleton(passage, sentence, exceptions, intro if lead else None), passage)
        except PartOfLead:
            return Translation(reason="it is part of its lead-in", is_part_of_lead=True)
        except Abstention as why:
            outlined = Translation(reason=str(why), states_no_norm=isinstance(why, NoNorm))
            is_unfamiliar = isinstance(why, Unfamiliar)
        is_complete = outlined.form is not None and not outlined.is_partial
        if is_complete or provisos or lead or not (is_unfamiliar or self._is_taught):
            return outlined
        try:
            plain = self._by_words(text)
        except TooComplex:
            return outlined
        if plain.derivation is None or takes_verb_for_name(plain.derivation):
            return outlined
        if any(frame.bearer and can_act(frame.bearer, chunker.cues.actors) is False for frame in plain.frames):
            return outlined
        if plain.taught() - outlined.taught():
            return plain
        return (
            replace(plain, doubts=("it has no known shape, and was read word by word",)) if is_unfamiliar else outlined
        )

    def _by_words(self, text: str) -> Translation:
        words, passage = read_sentence(text, self.model.lexicon), Passage(text)
        return self._parse(Skeleton(words, list(_places(words, passage))), passage)

    def _parse(self, skeleton: Skeleton, passage: Passage) -> Translation:
        if not (words := skeleton.words):
            return Translation(reason="the sentence is empty")
        tokens, leaves = [word.text for word in words], self._parser.leaves(words)
        if unknown := uncovered(len(words), leaves):
            return Translation(reason=f"no meaning for {', '.join(dict.fromkeys(tokens[p] for p in unknown))}")
        chart = self._parser.chart(len(words), leaves, skeleton.spans)
        if not chart.readings:
            return Translation(reason="the words do not combine into a sentence")
        best, *others = chart.readings
        probability = chart.probability(best)
        derivation = best_derivation(best, tokens)
        form = derivation.meaning
        if probability < self.model.threshold:
            reason = f"ambiguous: {show(form)} (probability {probability:.2f}) or "
            return Translation(reason=reason + show(best_derivation(others[0], tokens).meaning))
        # A relaxed grammar puts a name somewhere even when it knows no place for it.
        if self.model.grammar.relaxed and (doubt := misplaced_name(best.meaning, self.model.weights)):
            return Translation(reason=doubt)
        if not any(entry in self.model.lexicon for entry in derivation.entries()):
            return Translation(reason="none of the words is known")
        if _composes_may_not(derivation):
            return Translation(reason='"may not" could forbid the act or permit its omission; learn it from a pair')
        made = (entry for entry in derivation.entries() if entry.method == GENERALIZATION)
        guessed = tuple(dict.fromkeys(entry for entry in made if entry not in self.model.lexicon))
        found = frames(form, passage, skeleton.places)
        translation = Translation(form, "", probability, derivation, guessed, found, is_implied=skeleton.is_implied)
        if skeleton.unread:
            reason = f'"{skeleton.unread}" may state another norm, and was not read; split it'
            return replace(translation, form=None, reason=reason, read_part=form)
        return replace(translation, doubts=skeleton.doubts)


def _composes_may_not(derivation: Derivation) -> bool:
    """A permission and a negation that were learned apart make "may not" a permission to refrain."""
    pairs = itertools.pairwise(derivation.entries())
    is_apart = any(a.word in ("may", "can") and b.word in ("not", "never") for a, b in pairs)
    return is_apart and "perm(not(" in show(derivation.meaning)


def _places(words: Sequence[Word], passage: Passage) -> Iterator[Place | None]:
    text, position = "".join(char.lower()[0] for char in passage.text), 0
    for word in words:
        start = text.find(word.text, position)
        position = position if start < 0 else start + len(word.text)
        yield None if start < 0 else Place(Span(start, position))
