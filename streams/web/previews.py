"""What a rule would change, shown in the stream's own sentences and terms before anyone adds it."""

from collections.abc import Hashable, Sequence
from itertools import chain, islice
from typing import Any

from nvcore.engine import Engine
from nvcore.errors import InputError
from nvcore.explanation import Piece, foresee
from nvcore.lexicon.records import Rule

_MAX_SENTENCES, _MAX_TERMS, _MAX_REMEMBERED = 4, 5, 1000


class Previews:
    """The page asks for the same ones again and again while the stream runs, so they are remembered."""

    def __init__(self) -> None:
        self._remembered: dict[Hashable, dict[str, Any]] = {}
        self._version = -1
        self._naming: dict[str, list[Rule]] = {}

    def of(self, engine: Engine, rule: Rule) -> dict[str, Any]:
        spellings = tuple(dict.fromkeys([*rule.words, *map(engine.published.canonical, rule.words)]))
        examples = chain.from_iterable(map(engine.usage.examples, spellings))
        sentences = tuple(islice(dict.fromkeys(examples), _MAX_SENTENCES))
        holders = (term for word in spellings for term in islice(engine.lexicon.holding(word), _MAX_TERMS))
        key = rule, self._rules_near(engine, rule), spellings, sentences
        if key not in self._remembered:
            if len(self._remembered) >= _MAX_REMEMBERED:
                self._remembered.clear()
            terms = list(dict.fromkeys([*spellings, *holders]))
            self._remembered[key] = _preview(engine, rule, key[1], terms, sentences)
        return self._remembered[key]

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
    documents = [*([term] for term in terms), *(engine.tokenize(sentence)[0] for sentence in sentences)]
    try:
        answers = foresee(engine, rule, near, documents)
    except InputError as error:
        return {"refusal": str(error), "terms": [], "sentences": []}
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
