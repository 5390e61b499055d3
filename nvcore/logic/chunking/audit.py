"""Accounts for every word of a sentence. What no pattern of `patterns.toml` vouches for is reported."""

import functools
import itertools
from collections.abc import Iterator, Sequence

from nvcore.logic.chunking.cues import Cues
from nvcore.logic.chunking.outline import Abstention, Clause
from nvcore.logic.chunking.passage import Passage, Span
from nvcore.logic.chunking.patterns import Patterns, shaped, spelled
from nvcore.logic.chunking.tags import Tagged, holding, tagged

MAX_CELL = 40  # words; a longer phrase is never plain
MAX_REMARK = 200  # characters

_ROLES = {"BEARER", "CONDITION", "ACT", "OBJECT", "RECIPIENT", "DEADLINE", "QUALIFIER"}
_COMPLAINTS = {"bearer": "may be no party", "act": "may state no such norm with this modal and bearer"}
_FORCES = {(False, False): "DUTY", (False, True): "BAN", (True, False): "PERMISSION", (True, True): "EXEMPTION"}


@functools.cache
def _patterns(is_japanese: bool) -> Patterns:
    return Patterns("japanese" if is_japanese else "english")


def _whole(passage: Passage, span: Span, cues: Cues) -> str:
    return spelled(tags for _, tags in tagged(passage, span, cues))


def defines(passage: Passage, span: Span, cues: Cues) -> bool:
    text = _whole(passage, span, cues)
    return any(pattern.match(text) for pattern in _patterns(passage.is_japanese).definitions.values())


def is_remark(sentence: str, cues: Cues) -> bool:
    """Whether it has only words that cannot tie it to the sentence beside it."""
    passage = Passage(sentence)
    pattern = _patterns(passage.is_japanese).accepted["remark"]
    return len(sentence) <= MAX_REMARK and bool(pattern.fullmatch(_whole(passage, Span(0, len(passage.text)), cues)))


class Audit:
    """The words of a sentence, each tagged with its classes and with the role that the outline gives it."""

    def __init__(self, clauses: Sequence[Clause], passage: Passage, sentence: Span, cues: Cues) -> None:
        self._passage, self._patterns = passage, _patterns(passage.is_japanese)
        self._words = tagged(passage, sentence, cues)
        known = tagged(passage, Span(0, sentence.start), cues) + self._words  # an item's bearer is in its lead-in
        cells = (cell for clause in clauses for cell in _cells(clause, known, cues))
        self._cells = [(span, role, marks) for span, role, marks in cells if span and span.start >= sentence.start]
        for span, role, marks in self._cells:
            for place, (_, tags) in enumerate(_inside(self._words, span)):
                tags |= {"CELL", role.upper(), *marks} | holding(FIRST=not place, LISTED=sentence.start)
        for _, tags in self._words:
            tags |= holding(LOOSE="CELL" not in tags)

    def _spelled(self, span: Span) -> str:
        return spelled(tags for _, tags in _inside(self._words, span))

    def unread(self) -> Iterator[Span]:
        """The phrases that hide another norm or verb. One that hides a negation or a condition spoils the whole."""
        for span, role, _ in self._cells:
            text = self._spelled(span) if role != "act" else ""
            for hidden in (name for name, pattern in self._patterns.refused.items() if pattern.search(text)):
                if hidden != "another norm":
                    raise Abstention(f'"{self._passage.as_written(span)}" holds {hidden} that was not read; split it')
                yield span

    def doubts(self) -> Iterator[str]:
        """Nothing is trusted unless it has a known shape: each cell, the words between cells, and their order."""
        runs = (list(run) for is_loose, run in itertools.groupby(self._words, lambda w: "LOOSE" in w[1]) if is_loose)
        between = [(Span(run[0][0].start, run[-1][0].end), "words") for run in runs]
        for span, role in [cell[:2] for cell in self._cells] + between:
            if (words := _inside(self._words, span)) and not self._fits(words, role):
                yield f'the {role} "{self._passage.as_written(span)}" {_COMPLAINTS.get(role, "may be misread")}'
        if not self._fits(self._words, "sentence"):
            roles = (min(tags & _ROLES).lower() for _, tags in self._words if "FIRST" in tags)
            yield f"its parts are not those of a plain sentence: {', '.join(k for k, _ in itertools.groupby(roles))}"

    def _fits(self, words: Tagged, role: str) -> bool:
        if role != "sentence" and (len(words) > MAX_CELL or any("ASIDE" in tags for _, tags in words)):
            return False
        return bool(self._patterns.accepted[role].fullmatch(spelled(tags for _, tags in words)))


def _inside(words: Tagged, span: Span | None) -> Tagged:
    return [word for word in words if span and span.start <= word[0].start < span.end]


def _cells(clause: Clause, words: Tagged, cues: Cues) -> Iterator[tuple[Span | None, str, set[str]]]:
    """Each phrase with its role, and with what else a pattern may ask: BY_ its bearer's classes, OF_ its verb's."""

    def classes(prefix: str, span: Span | None) -> set[str]:
        return {prefix + tag for _, tags in _inside(words, span)[-1:] for tag in tags}

    force = _FORCES[cues.permits(clause.modal), cues.negates(clause.modal)]
    marks = {force} | shaped("modals", clause.modal)
    marks |= holding(CHOICE=clause.is_choice, UNNAMED=not clause.bearer, IMPLIED=clause.is_implied)
    marks |= holding(WEAK=clause.is_implied)
    first_verb = min(act.verb.start for act in clause.acts)
    yield (clause.bearer, "bearer", marks)
    for case in clause.conditions:
        if case.role != "deadline":
            yield (case.span, "condition", marks | holding(OPENING=case.span.start < first_verb))
    for act in clause.acts:
        own = marks | holding(NO_OBJECT=not act.object, HAS_RECIPIENT=act.recipient) | classes("OF_", act.verb)
        yield (act.verb, "act", own | classes("BY_", clause.bearer))
        yield (act.object, "object", own)
        yield (act.recipient, "recipient", own)
        for each in act.modifiers:
            span = Span(each.span.start, max(each.span.end, each.body.end))
            yield (span, "deadline" if each.role == "deadline" else "qualifier", own)
