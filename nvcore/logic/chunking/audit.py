"""Accounts for every word of a sentence. What no pattern of `patterns.toml` vouches for is reported."""

import functools
import itertools
from collections.abc import Iterator, Sequence

from nvcore.logic.chunking.cues import Cues
from nvcore.logic.chunking.outline import Abstention, Clause
from nvcore.logic.chunking.passage import Passage, Span
from nvcore.logic.chunking.patterns import Patterns, spelled
from nvcore.logic.chunking.tags import holding, tagged


@functools.cache
def _patterns(is_japanese: bool) -> Patterns:
    return Patterns("japanese" if is_japanese else "english")


def defines(passage: Passage, span: Span, cues: Cues) -> bool:
    text = spelled(tags for _, tags in tagged(passage, span, cues))
    return any(pattern.match(text) for pattern in _patterns(passage.is_japanese).definitions.values())


class Audit:
    """The words of a sentence, each tagged with its classes and with the role that the outline gives it."""

    def __init__(self, clauses: Sequence[Clause], passage: Passage, sentence: Span, cues: Cues) -> None:
        self._passage, self._patterns = passage, _patterns(passage.is_japanese)
        self._words = tagged(passage, sentence, cues)
        cells = (cell for clause in clauses for cell in _cells(clause, cues))
        self._cells = [(span, role, marks) for span, role, marks in cells if span and span.start >= sentence.start]
        for token, tags in self._words:
            own = [{role.upper(), *marks} for span, role, marks in self._cells if span.start <= token.start < span.end]
            tags.update(*own or [{"LOOSE"}])

    def _spelled(self, span: Span) -> str:
        return spelled(tags for token, tags in self._words if span.start <= token.start < span.end)

    def unread(self) -> Iterator[Span]:
        """The phrases that hide another norm or verb. One that hides a negation or a condition spoils the whole."""
        for span, role, _ in self._cells:
            text = self._spelled(span) if role != "act" else ""
            for hidden in (name for name, pattern in self._patterns.refused.items() if pattern.search(text)):
                if hidden != "another norm":
                    raise Abstention(f'"{self._passage.as_written(span)}" holds {hidden} that was not read; split it')
                yield span

    def doubts(self) -> Iterator[str]:
        """Each phrase has to have a shape that is known for its role, and the sentence a single reading."""
        runs = (list(run) for is_loose, run in itertools.groupby(self._words, lambda w: "LOOSE" in w[1]) if is_loose)
        between = [(Span(run[0][0].start, run[-1][0].end), "words") for run in runs]
        for span, role in [cell[:2] for cell in self._cells] + between:
            if (text := self._spelled(span)) and not self._patterns.accepted[role].fullmatch(text):
                yield f'the {role} "{self._passage.as_written(span)}" may be misread'
        whole = spelled(tags for _, tags in self._words)
        yield from (reason for reason, pattern in self._patterns.ambiguous.items() if pattern.search(whole))


def _cells(clause: Clause, cues: Cues) -> Iterator[tuple[Span | None, str, set[str]]]:
    """Each phrase with its role, and with what else a pattern may ask about it."""
    force = "PERMISSION" if cues.permits(clause.modal) else "BAN" if cues.negates(clause.modal) else "DUTY"
    is_weak = clause.is_implied or clause.modal in ("may", "can", "will", "cannot", "can't", "will not", "won't")
    is_weak |= not clause.bearer and clause.modal.startswith(("もの", "ないもの"))
    marks = {force} | holding(CHOICE=clause.is_choice, UNNAMED=not clause.bearer, WEAK=is_weak)
    first_verb = min(act.verb.start for act in clause.acts)
    yield (clause.bearer, "bearer", marks)
    for case in clause.conditions:
        if case.role != "deadline":
            yield (case.span, "condition", marks | holding(OPENING=case.span.start < first_verb))
    for act in clause.acts:
        yield (act.verb, "act", marks | holding(NO_OBJECT=not act.object))
        yield (act.object, "object", marks)
        yield (act.recipient, "recipient", marks)
        for each in act.modifiers:
            span = Span(each.span.start, max(each.span.end, each.body.end))
            shared = holding(SHARED=all(each in other.modifiers for other in clause.acts))
            yield (span, "deadline" if each.role == "deadline" else "qualifier", marks | shared)
