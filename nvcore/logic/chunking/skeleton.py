"""The words that the grammar parses: an outline in one fixed order, with a bracket around each phrase.

A phrase that parses keeps its words. Any other becomes one word, whose meaning is a constant that keeps its text.
"""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from nvcore.logic.chunking import english, japanese
from nvcore.logic.chunking.audit import Audit, defines
from nvcore.logic.chunking.cues import Cues
from nvcore.logic.chunking.english_tokens import is_verb
from nvcore.logic.chunking.japanese_items import outline_item
from nvcore.logic.chunking.japanese_wording import BAN
from nvcore.logic.chunking.outline import MAX_ACTS, Abstention, Act, Clause, Condition, Modifier, NoNorm, Role
from nvcore.logic.chunking.passage import HIDDEN, Passage, Span, without_asides
from nvcore.logic.chunking.vocabulary import PHRASES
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
    is_implied: bool = False
    unread: str = ""  # words that may state another norm
    doubts: tuple[str, ...] = ()


def takes_verb_for_name(derivation: Derivation) -> bool:
    """Whether "to send spam" was read like "to the bank"."""
    entries = list(derivation.entries())
    return any(a.category is _RECIPIENT and is_verb(b.word.split()[0]) for a, b in itertools.pairwise(entries))


class Chunker:
    def __init__(self, parser: PhraseParser) -> None:
        self._parser = parser
        self.cues = Cues(parser.model.lexicon)

    def skeleton(
        self, passage: Passage, sentence: Span, provisos: Sequence[Span] = (), lead: Span | None = None
    ) -> Skeleton:
        """Raises an `Abstention` where the sentence has none. `lead` is the lead-in of a Japanese item."""
        language = japanese if passage.is_japanese else english
        try:
            clauses: list[Clause]
            if lead:
                clauses = outline_item(passage, lead, sentence, self.cues)
            else:
                clauses = language.outline(passage, sentence, self.cues)
        except Abstention:
            if defines(passage, sentence, self.cues):
                raise NoNorm("it is a definition") from None
            raise
        if sum(len(clause.acts) for clause in clauses) > MAX_ACTS:
            raise Abstention(f"it has more than {MAX_ACTS} verbs; split it")
        _keep_asides(clauses, passage, sentence)
        if sum(len(clause.phrases()) + len(clause.conditions) for clause in clauses) > MAX_WORDS // 2:
            raise Abstention(f"it has more than {MAX_WORDS // 2} phrases; split it")
        audit = Audit(clauses, passage, sentence, self.cues)
        unread = next(map(passage.as_written, [*self._unread(clauses), *audit.unread()]), "")
        ban_word = BAN if passage.is_japanese else english.BAN
        clauses += [ban for clause in clauses for ban in self._limits(clause, ban_word, language.UNLESS)]
        for clause in clauses:
            clause.conditions += [language.proviso(passage, span, self.cues) for span in provisos]
        builder = _Builder(self._parser, passage)
        slots: list[_Slot] = []
        spans: set[tuple[int, int]] = set()
        _flatten(_joined([builder.clause(clause) for clause in clauses], "{also}"), slots, spans)
        if len(slots) > MAX_WORDS:
            raise Abstention(f"its skeleton has {len(slots)} words, and the limit is {MAX_WORDS}; split it")
        words, places = [slot.word for slot in slots], [slot.place for slot in slots]
        is_implied, doubts = any(clause.is_implied for clause in clauses), tuple(dict.fromkeys(audit.doubts()))
        return Skeleton(words, places, frozenset(spans), is_implied, unread, doubts)

    def _unread(self, clauses: Sequence[Clause]) -> Iterator[Span]:
        for clause in clauses:
            yield from clause.unread
            if not self.cues.permits(clause.modal):  # "shall disclose only if" may be a duty, a ban, or both
                yield from (condition.span for condition in clause.conditions if condition.is_necessary)

    def _limits(self, clause: Clause, ban: str, unless: str) -> Iterator[Clause]:
        """What is permitted only on a condition is forbidden without it."""
        if not self.cues.permits(clause.modal) or self.cues.negates(clause.modal):
            return
        main = clause.acts[0]
        is_limited = [modifier.role for modifier in main.modifiers] == ["only"]  # "may only terminate if"
        for case in clause.conditions:
            if case.is_necessary or (is_limited and case.role == "condition" and case.span.start > main.verb.start):
                for act in clause.acts if is_limited else ():
                    act.modifiers = [modifier for modifier in act.modifiers if modifier.role != "only"]
                exception = replace(case, role="exception", connective=unless if case.connective else "")
                conditions = [exception if other is case else other for other in clause.conditions]
                yield replace(clause, modal=ban, is_choice=True, conditions=conditions)


def _keep_asides(clauses: Sequence[Clause], passage: Passage, sentence: Span) -> None:
    """A parenthesis after a modal or a connective is in no phrase, and would drop out of the form."""
    for match in _ASIDE.finditer(without_asides(passage.text), *sentence):
        aside = Span(*match.span())
        kept = [span for clause in clauses for span in (*clause.phrases(), *(c.body for c in clause.conditions))]
        kept += [span for clause in clauses for span in clause.unread]
        if any(start <= aside.start < end for start, end in kept) or _ITEM.fullmatch(passage[aside]):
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
        bearer = self._name(self._unquoted(clause.bearer)) if clause.bearer else _function("{unnamed}")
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
        person = self._name(self._unquoted(act.recipient), "recipient") if act.recipient else None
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

    def _unquoted(self, party: Span) -> Span:
        name = PHRASES["quoted_name"].fullmatch(self._passage.text, *party)
        return Span(*name.span(1)) if name else party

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
        text = re.sub(r"\s+", " ", self._passage[span]).strip().replace("{", "(").replace("}", ")")
        return _Slot(Word(placeholder, f"{{{text}}}", Kind.OPAQUE), place)
