"""What a chunker finds in a sentence, whatever its language."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from nvcore.logic.chunking.passage import Span

MAX_ACTS = 12

Role = Literal["condition", "exception", "deadline", "qualifier", "only", "recipient", ""]


class Abstention(Exception):
    """Why a sentence has no outline."""


class NoNorm(Abstention):
    """The sentence is a definition."""


class PartOfLead(Abstention):
    """The item has no norm of its own, and spells out a part of its lead-in."""


class Unfamiliar(Abstention):
    """The sentence is not built like a norm, though a grammar may still read it word by word."""


@dataclass(frozen=True)
class Condition:
    """A condition, an exception, or the event that a deadline counts from."""

    role: Role
    span: Span  # all of it, as a frame quotes it
    body: Span  # what an opaque constant keeps
    connective: str = ""  # the lexicon's word that goes with the body, if the two are worth trying to parse
    about_bearer: bool = False  # whether a missing subject is the bearer
    is_necessary: bool = False  # "only if"


@dataclass(frozen=True)
class Modifier:
    role: Role
    span: Span
    body: Span


@dataclass
class Act:
    verb: Span
    name: str  # the verb's dictionary form
    object: Span | None = None
    recipient: Span | None = None
    modifiers: list[Modifier] = field(default_factory=list)
    marker: str = "to"  # in English, what the second of the two follows: "notify the buyer of the defect"

    @property
    def deadlines(self) -> list[Modifier]:
        return [modifier for modifier in self.modifiers if modifier.role == "deadline"]

    def qualify(self, span: Span) -> None:
        self.modifiers.append(Modifier("qualifier", span, span))


@dataclass
class Clause:
    bearer: Span | None
    modal: str
    acts: list[Act]
    is_choice: bool = False  # whether "or" joins the acts
    conditions: list[Condition] = field(default_factory=list)
    is_implied: bool = False  # whether the sentence could also be a plain statement, as in the present tense
    unread: list[Span] = field(default_factory=list)  # words beside the clause that may state another norm

    def phrases(self) -> list[Span]:
        """The stretches of the sentence whose words go into the form, apart from the conditions."""
        names = [self.bearer, *(name for act in self.acts for name in (act.object, act.recipient))]
        return [*filter(None, names), *(modifier.body for act in self.acts for modifier in act.modifiers)]

    def count_from(self, split: Callable[[Modifier], tuple[Modifier, Condition] | None]) -> None:
        """Turn a deadline that all the acts share into a period, and a condition from which it runs."""
        for deadline in self.acts[0].deadlines:
            if all(deadline in act.modifiers for act in self.acts) and (parts := split(deadline)):
                self.conditions.append(parts[1])
                for act in self.acts:
                    act.modifiers = [parts[0] if other == deadline else other for other in act.modifiers]
                return
