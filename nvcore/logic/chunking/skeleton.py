"""The words that the grammar parses: an outline in one fixed order, with a bracket around each phrase.

A phrase that parses keeps its words. Any other becomes one word, whose meaning is a constant that keeps its text.
"""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from nvcore.logic.chunking import english, japanese
from nvcore.logic.chunking.cues import Cues
from nvcore.logic.chunking.english_tokens import is_verb
from nvcore.logic.chunking.outline import MAX_ACTS, Abstention, Act, Clause, Condition, Modifier, Role
from nvcore.logic.chunking.passage import HIDDEN, Passage, Span, without_asides
from nvcore.logic.grammar.categories import NP, Category, parse_category
from nvcore.logic.grammar.lexicon import Spans
from nvcore.logic.parsing.chart import TooComplex
from nvcore.logic.parsing.derivation import Derivation
from nvcore.logic.parsing.phrases import PhraseParser
from nvcore.logic.parsing.words import COMMAS, FULL_STOPS, Kind, Word, read_sentence

MAX_WORDS = 300
MAX_NAME_WORDS = 10  # in a longer noun phrase, the nearest attachment is too often the wrong one
MAX_PHRASE_WORDS = 30

_ASIDE = re.compile(f"{HIDDEN}+")
_ITEM = re.compile(r"\([a-zA-Z\d]{1,4}\)")
_BEFORE_NORM, _AFTER_NORM, _AFTER_TOPIC = (parse_category(text) for text in ("S/S", r"S\S", "M/M"))
_BEFORE_VERB, _AFTER_VERB = parse_category("V/V"), parse_category(r"VP\VP")
_RECIPIENT = parse_category("TO/NP")


class Place(NamedTuple):
    """The phrase of the sentence that a word belongs to."""

    span: Span
    role: Role = ""


class _Slot(NamedTuple):
    word: Word
    place: Place | None = None


_Tree = _Slot | list["_Tree"]


@dataclass(frozen=True)
class Skeleton:
    words: list[Word]
    places: list[Place | None]
    spans: Spans = None


def takes_verb_for_name(derivation: Derivation) -> bool:
    """Whether "to send spam" was read like "to the bank"."""
    entries = list(derivation.entries())
    return any(a.category is _RECIPIENT and is_verb(b.word.split()[0]) for a, b in itertools.pairwise(entries))


class Chunker:
    def __init__(self, parser: PhraseParser) -> None:
        self._parser = parser
        self.cues = Cues(parser.model.lexicon)

    def skeleton(self, passage: Passage, sentence: Span, provisos: Sequence[Span] = ()) -> Skeleton:
        """Raises an `Abstention` where the sentence has none."""
        language = japanese if passage.is_japanese else english
        clauses: list[Clause] = language.outline(passage, sentence, self.cues)
        if sum(len(clause.acts) for clause in clauses) > MAX_ACTS:
            raise Abstention(f"it has more than {MAX_ACTS} verbs; split it")
        exceptions = [language.proviso(passage, span) for span in provisos]
        for clause in clauses:
            clause.conditions += exceptions
        _keep_asides(clauses, passage, sentence)
        builder = _Builder(self._parser, passage)
        slots: list[_Slot] = []
        spans: set[tuple[int, int]] = set()
        _flatten(_joined([builder.clause(clause) for clause in clauses], "{also}"), slots, spans)
        if len(slots) > MAX_WORDS:
            raise Abstention(f"its skeleton has {len(slots)} words, and the limit is {MAX_WORDS}; split it")
        return Skeleton([slot.word for slot in slots], [slot.place for slot in slots], frozenset(spans))


def _keep_asides(clauses: Sequence[Clause], passage: Passage, sentence: Span) -> None:
    """A parenthesis after a modal or a connective is in no phrase, and would drop out of the form."""
    for match in _ASIDE.finditer(without_asides(passage.text), *sentence):
        aside = Span(*match.span())
        is_kept = any(start <= aside.start < end for clause in clauses for start, end in clause.bodies())
        if is_kept or _ITEM.fullmatch(passage[aside]):
            continue
        for clause in clauses:
            owners = [case for case in clause.conditions if case.span.start <= aside.start < case.span.end]
            clause.conditions = [
                replace(c, body=c.span, connective="") if c in owners else c for c in clause.conditions
            ]
            for act in () if owners else clause.acts:
                act.qualify(aside)


def _flatten(tree: _Tree, slots: list[_Slot], spans: set[tuple[int, int]]) -> None:
    """Neighbours inside one bracket may combine, and nothing may cross it."""
    edges = [len(slots)]
    for child in tree if isinstance(tree, list) else ():
        _flatten(child, slots, spans)
        edges.append(len(slots))
    if isinstance(tree, _Slot):
        slots.append(tree)
        edges.append(len(slots))
    spans.update(itertools.combinations(edges, 2))


def _function(text: str, place: Place | None = None) -> _Slot:
    return _Slot(Word(text, text, Kind.FUNCTION), place)


def _joined(parts: Sequence[_Tree], joiner: str) -> _Tree:
    return [parts[0], [_function(joiner), _joined(parts[1:], joiner)]] if parts[1:] else parts[0]


class _Builder:
    def __init__(self, parser: PhraseParser, passage: Passage) -> None:
        self._parser, self._passage = parser, passage
        self._is_japanese = passage.is_japanese

    def clause(self, clause: Clause) -> _Tree:
        bearer = self._name(clause.bearer) if clause.bearer else _function("{unnamed}")
        acts = _joined([self._act(act) for act in clause.acts], "{or}" if clause.is_choice else "{and}")
        modal = _function(clause.modal)
        predicate: _Tree = [acts, modal] if self._is_japanese else [modal, acts]
        outer = []
        for condition in reversed(clause.conditions):
            is_inner = condition.about_bearer and clause.bearer
            if is_inner and (words := self._parsed_condition(condition, _AFTER_TOPIC)):
                predicate = [words, predicate]
            else:
                outer.append(condition)
        tree: _Tree = [[bearer, _function("は")] if self._is_japanese else bearer, predicate]
        for condition in outer:
            if words := self._parsed_condition(condition, _BEFORE_NORM):
                tree = [words, tree]
            elif words := self._parsed_condition(condition, _AFTER_NORM):
                tree = [tree, words]
            else:
                placeholder = "{exception}" if condition.role == "exception" else "{condition}"
                tree = [self._opaque(placeholder, condition.body, Place(condition.span, condition.role)), tree]
        return tree

    def _act(self, act: Act) -> _Tree:
        kind = Kind.VERB if self._is_japanese else Kind.CONTENT
        name = act.name.lower() if self._parser.model.lexicon.lookup(act.name) else act.name.lower().replace(" ", "_")
        tree: _Tree = _Slot(Word(name, name, kind, is_main_verb=True), Place(act.verb))
        thing = self._name(act.object) if act.object else None
        person = self._name(act.recipient, "recipient") if act.recipient else None
        if self._is_japanese:
            for noun, particle in ((thing, "を"), (person, "に")):
                tree = [[noun, _function(particle)], tree] if noun else tree
        else:
            first, second = (person, thing) if act.marker == "of" else (thing, person)
            tree = [tree, first] if first else tree
            tree = [tree, [_function(act.marker), second]] if second else tree
        for modifier in sorted(act.modifiers, key=lambda m: (m.role == "deadline", m.role == "only", m.span)):
            tree = [self._modifier(modifier), tree] if self._is_japanese else [tree, self._modifier(modifier)]
        return tree

    def _name(self, span: Span, role: Role = "") -> _Tree:
        place = Place(span, role)
        return self._parsed(self._passage[span], NP, place, MAX_NAME_WORDS) or self._opaque("{name}", span, place)

    def _modifier(self, modifier: Modifier) -> _Tree:
        place = Place(modifier.span, modifier.role)
        if modifier.role == "only":
            return _function("{only}", place)
        category = _BEFORE_VERB if self._is_japanese else _AFTER_VERB
        words = self._parsed(self._passage[modifier.body], category, place, MAX_NAME_WORDS)
        return words or self._opaque(f"{{{modifier.role}}}", modifier.body, place)

    def _parsed_condition(self, condition: Condition, category: Category) -> list[_Tree]:
        if not condition.connective:
            return []
        body, connective = self._passage[condition.body], condition.connective
        text = body + connective if self._is_japanese else f"{connective} {body}"
        return self._parsed(text, category, Place(condition.span, condition.role), MAX_PHRASE_WORDS)

    def _parsed(self, text: str, category: Category, place: Place, limit: int) -> list[_Tree]:
        """The words of a phrase, if they parse."""
        try:
            words = read_sentence(text, self._parser.model.lexicon)
            derivation = self._parser.phrase(words, category) if len(words) <= limit else None
        except TooComplex:
            return []
        # The grammar may skip punctuation, which in a name means a list or an abbreviation.
        skips = any(word.text in FULL_STOPS or (category is NP and word.text in COMMAS) for word in words)
        if derivation is None or skips or takes_verb_for_name(derivation):
            return []
        return [_Slot(word, place) for word in words]

    def _opaque(self, placeholder: str, span: Span, place: Place) -> _Slot:
        text = re.sub(r"\s+", " ", self._passage[span]).strip()
        return _Slot(Word(placeholder, f"{{{text}}}", Kind.OPAQUE), place)
