"""The deadline of an English act, and the event from which it runs."""

import re
from collections.abc import Iterator, Sequence

from nvcore.logic.chunking.english_tokens import joined
from nvcore.logic.chunking.outline import Act, Condition, Modifier
from nvcore.logic.chunking.passage import Token, span_of
from nvcore.logic.chunking.vocabulary import PHRASES
from nvcore.logic.parsing.words import Kind, analyses

_REST_OF_LIST = re.compile(r"(, (\w+ ){1,3})+, (and|or)( [^\s,;]+)+")  # of cancellation, expiry, or breach


def take_deadline(modifiers: list[Modifier], tokens: list[Token]) -> tuple[list[Token], list[Token]]:
    """Move the deadline, if there is one, to the modifiers. Returns the tokens before it and after it."""
    for position, match in _deadlines(tokens):
        stop = next((n for n in range(position, len(tokens)) if tokens[n].text in (",", ";")), len(tokens))
        if match["period"] and not match["since"]:
            size = len(match["period"].split())
            if joined(tokens[position + size : position + size + 1]) not in ("before", "prior"):
                stop = position + size
        elif stop + 1 < len(tokens) and re.fullmatch(r"\d{4}", tokens[stop + 1].text):  # May 1, 2026
            stop += 2
        elif listed := _REST_OF_LIST.match(joined(tokens[stop:])):
            stop += len(listed[0].split())
        span = span_of(tokens[position:stop])
        modifiers.append(Modifier("deadline", span, span))
        return tokens[:position], tokens[stop:]
    return tokens, []


def note_advance_notice(act: Act, tokens: Sequence[Token]) -> None:
    """A duty to give "30 days' prior notice" has a deadline inside its noun phrase."""
    for position in range(len(tokens)):
        match = PHRASES["advance_notice"].match(joined(tokens[position : position + 9]))
        if match and not act.deadlines:
            span = span_of(tokens[position : position + len(match[0].split())])
            act.modifiers.append(Modifier("deadline", span, span))


def _deadlines(tokens: Sequence[Token]) -> Iterator[tuple[int, re.Match[str]]]:
    for position, token in enumerate(tokens):
        if token.text in ("that", "which", "who"):  # what follows may be about the noun
            return
        text = joined(tokens[position : position + 10])
        if (match := PHRASES["deadline"].match(text)) and not PHRASES["unnumbered"].match(text):
            yield position, match


def split_deadline(deadline: Modifier, tokens: Sequence[Token]) -> tuple[Modifier, Condition] | None:
    """Cuts "within 30 days after delivery" into a period, and the event from which it runs."""
    inside = deadline.span.select(tokens)
    match = PHRASES["deadline"].match(joined(inside))
    if not match or not match["since"] or not any(analyses(word)[0].kind is Kind.NUMBER for word in match[0].split()):
        return None
    size = len(match["period"].split())
    event = inside[size + 1 :]
    if re.search(r"\bor (\S+ ){1,4}?(hour|day|week|month|year)s?\b", joined(event)):
        return None
    connective = "when" if inside[size].text == "after" else ""
    period = Modifier("deadline", deadline.span, span_of(inside[:size]))
    return period, Condition("deadline", deadline.span, span_of(event), connective)
