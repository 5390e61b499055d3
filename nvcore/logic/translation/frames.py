"""The parts of each norm in the sentence's own words, found by tracing the form's constants back to them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from nvcore.logic.calculus.terms import Constant, Term, constants
from nvcore.logic.chunking.passage import Passage, Span
from nvcore.logic.chunking.skeleton import Place
from nvcore.logic.chunking.vocabulary import PHRASES
from nvcore.logic.norms.reading import NotConvertible, Statement, is_exception, layers, statements

_MODALITIES = {"duty": "duty", "permission": "permission", "ban": "prohibition", "exemption": "exemption"}


@dataclass(frozen=True)
class Frame:
    modality: str
    bearer: str | None
    action: str
    object: str | None
    recipient: str | None
    conditions: tuple[str, ...]
    exceptions: tuple[str, ...]
    deadline: str | None
    qualifiers: tuple[str, ...]  # whatever else the sentence says about the act
    alternative: bool  # whether the act of another frame would meet the duty too
    verb: str  # the action as the form names it

    def in_case(self, item: str) -> "Frame":
        """With an item of a list after each condition and exception that announces the list."""
        conditions, exceptions = (
            tuple(f"{case}: {item}" if PHRASES["pointer"].search(case) else case for case in cases)
            for cases in (self.conditions, self.exceptions)
        )
        return replace(self, conditions=conditions, exceptions=exceptions)


def frames(form: Term, passage: Passage, places: Sequence[Place | None]) -> tuple[Frame, ...]:
    """`form` comes from a derivation, and `places` says where each of its words stands."""
    tracer = _Tracer(passage, places)
    try:
        return tuple(frame for statement in statements(form) for frame in tracer.frames(statement))
    except NotConvertible:
        return ()


class _Tracer:
    def __init__(self, passage: Passage, places: Sequence[Place | None]) -> None:
        self._passage, self._places = passage, places

    def frames(self, statement: Statement) -> Iterator[Frame]:
        premises = [(self._place(_own_words(premise)), premise) for premise in statement.premises]
        cases = sorted([(place, is_exception(premise)) for place, premise in premises if place])
        for act in statement.acts:
            core, wrappers = layers(act)
            verb = self._place(_with_head(core, ()))
            if type(core) is not Constant or verb is None or core.name in ("not", "implies"):
                raise NotConvertible("the norm is not about one act")
            bearer, thing, person = [*(self._place(constants(part)) for part in core.children), None, None, None][:3]
            if thing and thing.role == "recipient":
                thing, person = None, thing
            around = [(self._place(_with_head(each, each.children[1:])), each.name) for each in wrappers]
            said = [place for place, name in around if place and name != "within"]
            qualifiers = sorted(place.span for place in said + [p for p, _ in cases if p.role == "qualifier"])
            yield Frame(
                _MODALITIES[statement.force],
                self._quote(bearer),
                self._passage.as_written(verb.span),
                self._quote(thing),
                self._quote(person),
                self._quotes(place.span for place, lifts in cases if not lifts and place.role in ("condition", "")),
                self._quotes(place.span for place, lifts in cases if lifts),
                self._quote(next((place for place, name in around if name == "within"), None)),
                self._quotes(
                    a for a in qualifiers if not any(b != a and b[0] <= a[0] < a[1] <= b[1] for b in qualifiers)
                ),
                len(statement.acts) > 1,
                core.name,
            )

    def _place(self, parts: Iterable[Constant]) -> Place | None:
        """The stretch of the sentence that covers the words which these constants came from."""
        found = [place for part in parts for n in part.origin or () if (place := self._places[n])]
        if not found:
            return None
        return Place(Span(min(p.span.start for p in found), max(p.span.end for p in found)), found[0].role)

    def _quote(self, place: Place | None) -> str | None:
        return self._passage.as_written(place.span) if place else None

    def _quotes(self, spans: Iterable[Span]) -> tuple[str, ...]:
        return tuple(self._passage.as_written(span) for span in dict.fromkeys(spans))


def _own_words(premise: Term) -> list[Constant]:
    """A condition may borrow its subject from the main clause."""
    borrowed = {part.origin for part in constants(premise.children[1])}
    head, *rest = _with_head(premise, premise.children[:1])
    return [head, *(part for part in rest if part.origin not in borrowed)]


def _with_head(term: Term, arguments: Sequence[Term]) -> list[Constant]:
    return [*constants(term)[:1], *(part for argument in arguments for part in constants(argument))]
