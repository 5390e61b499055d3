"""What a rule would change, shown in the stream's own sentences and terms before anyone adds it."""

import time
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import chain, islice
from typing import Any

from nvcore.engine import Engine
from nvcore.errors import InputError
from nvcore.explanation import Piece, foresee
from nvcore.lexicon.records import Rule

_MAX_SENTENCES, _MAX_TERMS, _MAX_REMEMBERED = 4, 5, 1000
_KEPT_SECONDS = 60


class Previews:
    """The page asks for the same ones again and again while the stream runs, so they are remembered."""

    def __init__(self) -> None:
        self._remembered: dict[Hashable, dict[str, Any]] = {}
        self._since, self._version = time.monotonic(), -1
        self._naming: dict[str, list[Rule]] = {}

    def of(self, engine: Engine, rule: Rule, examples: Mapping[str, Sequence[str]]) -> dict[str, Any]:
        """It tries the rule on a few terms, which is quick enough for each card of a list."""
        spellings = spellings_of(engine, rule)
        found = chain.from_iterable(examples.get(word, ()) for word in spellings)
        sentences = tuple(islice(dict.fromkeys(found), _MAX_SENTENCES))
        holders = (term for word in spellings for term in islice(engine.lexicon.holding(word), _MAX_TERMS))
        key = rule, self._rules_near(engine, rule), spellings, sentences
        if key not in self._remembered:
            if len(self._remembered) >= _MAX_REMEMBERED:
                self._remembered.clear()
            terms = list(dict.fromkeys([*spellings, *holders]))
            self._remembered[key] = _preview(engine, rule, key[1], terms, sentences)
        preview = self._remembered[key]
        return preview if preview["refusal"] else _with(preview, _stopped(engine, rule))

    def in_full(self, engine: Engine, rule: Rule, examples: Mapping[str, Sequence[str]]) -> dict[str, Any]:
        """With every term that the rule would move, from the very record that would add it."""
        try:
            record = engine.propose_rules([rule])
        except InputError as error:
            return _refused(error)
        events = record.events if record and record.rules else []
        moved = (Piece(event.previous or event.variant, event.canonical) for event in events if event.type == "changed")
        return _with(self.of(engine, rule, examples), moved)

    def expire(self) -> None:
        """They hold users' sentences, which are not kept for long."""
        if time.monotonic() - self._since > _KEPT_SECONDS:
            self._remembered, self._since = {}, time.monotonic()

    def _rules_near(self, engine: Engine, rule: Rule) -> tuple[Rule, ...]:
        """Those that bear on its words, directly or through others. To compile thousands would hold up the stream."""
        if self._version != engine.lexicon.version:
            self._version, self._naming = engine.lexicon.version, {}
            for each in engine.lexicon.rules.values():
                for form in _forms(engine, each):
                    self._naming.setdefault(form, []).append(each)
        waiting = [form for word in _forms(engine, rule) for form in self._naming if form in word or word in form]
        near: dict[int, Rule] = {}
        while waiting:
            for each in self._naming[waiting.pop()]:
                if each.id not in near:
                    near[each.id] = each
                    waiting += _forms(engine, each)
        return tuple(near[number] for number in sorted(near))


def spellings_of(engine: Engine, rule: Rule) -> tuple[str, ...]:
    """Its words, and a few others of their groups."""
    forms = list(map(engine.published.canonical, rule.words))
    others = (other for form in forms for other in islice(engine.lexicon.group(form), _MAX_TERMS))
    return tuple(dict.fromkeys([*rule.words, *forms, *others]))


def _stopped(engine: Engine, rule: Rule) -> list[Piece]:
    """The rewrites that sentences have made of a word, which protecting it ends. No term shows them."""
    if rule.kind != "protect" or not engine.rewrites_made:
        return []
    [word], made = rule.words, engine.rewrites_made.counts
    options = engine.scan([]).table.offer(word).options
    return [Piece(option.spelling, word) for option in options if (word, option.spelling) in made]


def _with(preview: dict[str, Any], more: Iterable[Piece]) -> dict[str, Any]:
    pieces = dict.fromkeys([*(Piece(**each) for each in preview["terms"]), *filter(_changes, more)])
    return preview | {"terms": [piece._asdict() for piece in pieces]}


def _refused(error: InputError) -> dict[str, Any]:
    return {"refusal": str(error), "terms": [], "sentences": []}


def _forms(engine: Engine, rule: Rule) -> set[str]:
    """Its words, and their spellings without rules."""
    lexicon, speller = engine.lexicon, engine.published.answers.judge.speller
    usual = (
        lexicon.without_rules(word) if word in lexicon else speller.word(speller.fold(word)) for word in rule.words
    )
    return {*rule.words, *usual}


def _preview(
    engine: Engine, rule: Rule, near: Sequence[Rule], terms: list[str], sentences: Sequence[str]
) -> dict[str, Any]:
    documents = [*([term] for term in terms), *(engine.split(sentence) for sentence in sentences)]
    try:
        answers = foresee(engine, rule, near, documents)
    except InputError as error:
        return _refused(error)
    moved = dict.fromkeys(piece for pieces in answers[: len(terms)] for piece in pieces if _changes(piece))
    return {
        "refusal": None,
        "terms": [piece._asdict() for piece in moved],
        "sentences": [
            [piece._asdict() for piece in pieces] for pieces in answers[len(terms) :] if any(map(_changes, pieces))
        ],
    }


def _changes(piece: Piece) -> bool:
    return piece.before != piece.after
