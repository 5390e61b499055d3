"""The conditions and exceptions of an English clause, and the other phrases that open one."""

from collections.abc import Sequence
from dataclasses import replace

from nvcore.logic.chunking.actors import acts_in_english
from nvcore.logic.chunking.cues import Cues
from nvcore.logic.chunking.english_deadlines import take_deadline
from nvcore.logic.chunking.english_tokens import is_adverb, is_participle, joined, phrase_at, trimmed
from nvcore.logic.chunking.outline import Condition, Modifier, Role
from nvcore.logic.chunking.passage import Token, span_of
from nvcore.logic.chunking.vocabulary import (
    AUXILIARIES,
    DETERMINERS,
    ENGLISH,
    JOINERS,
    PHRASES,
    PREPOSITIONS,
    SUBORDINATORS,
)


def opens_phrase(tokens: Sequence[Token], cues: Cues) -> bool:
    """Whether the tokens start as something other than a subject does."""
    first = tokens[0]
    is_opener = first.text in PREPOSITIONS | SUBORDINATORS | {"should", "even"} or is_adverb(first)
    is_opener &= first.text not in ("either", "both")
    is_reduced = is_participle(first) and joined(tokens[1:2]) in PREPOSITIONS
    return (
        is_opener
        or is_reduced
        or bool(PHRASES["says_nothing"].fullmatch(joined(tokens)) or phrase_at(tokens, 0, cues.connectives))
    )


def _role(tokens: Sequence[Token], position: int, cues: Cues) -> Role:
    text = joined(tokens[position : position + 8])
    is_relative = position and text.startswith("where") and tokens[position - 1].text in ENGLISH["places"]
    if is_relative or text.startswith("when it comes to"):
        return ""
    if PHRASES["kept_exception"].match(text):
        return "exception"
    if size := phrase_at(tokens, position, cues.connectives):
        return cues.connectives[joined(tokens[position : position + size])]
    return "condition" if PHRASES["kept_condition"].match(text) else ""


def _condition(role: Role, tokens: Sequence[Token], cues: Cues) -> Condition:
    if tokens[0].text in ("only", "solely") and tokens[1:]:
        return replace(_condition(role, tokens[1:], cues), span=span_of(tokens), is_necessary=True)
    size = phrase_at(tokens, 0, cues.connectives)
    body = trimmed(tokens[size or tokens[0].text == "except" :]) or tokens
    if joined(tokens[size : size + 1]) == "of":  # "in the event of" takes no clause
        return Condition(role, span_of(tokens), span_of(tokens))
    is_plain = size and _is_plain(body, cues)
    return Condition(role, span_of(tokens), span_of(body), joined(tokens[:size]) if is_plain else "")


def _is_plain(clause: Sequence[Token], cues: Cues) -> bool:
    """The grammar takes any two words for a subject and a verb, so the clause has to look as if it had them."""

    def has_party(tokens: Sequence[Token]) -> bool:
        return any(acts_in_english(token.lemma, cues.actors) for token in tokens[:3])

    joined_on = [clause[n + 1 :] for n, token in enumerate(clause) if token.text in JOINERS]
    has_subject = clause[0].text in DETERMINERS or clause[0].lemma.istitle() or has_party(clause[:1])
    is_state = any(token.text in ("become", "becomes", "remain", "remains") for token in clause)
    return has_subject and not is_state and all(map(has_party, joined_on))


def read_opening(tokens: Sequence[Token], cues: Cues) -> tuple[list[Condition], list[Modifier]]:
    """What stands before the subject, or between commas before the verb."""
    parts: list[list[Token]] = []
    in_clause = False
    for position, token in enumerate(tokens):
        rest = tokens[position:]
        follows_comma = joined(tokens[max(position - 2, 0) : position]).endswith((",", ", and"))
        is_new = _role(tokens, position, cues) or _is_deadline(rest) if in_clause else opens_phrase(rest[:1], cues)
        if not parts or (follows_comma and is_new):
            parts.append([])
            in_clause = token.text in SUBORDINATORS | {"even"} or bool(_role(tokens, position, cues))
        parts[-1].append(token)
    conditions, modifiers = [], []
    for part in filter(None, (trimmed(p[:-1] if joined(p[-1:]) == "then" else p) for p in map(trimmed, parts))):
        if role := _role(part, 0, cues) or ("condition" if PHRASES["opening_condition"].match(joined(part)) else ""):
            conditions.append(_condition(role, part, cues))
        elif PHRASES["opening_time"].match(joined(part)):
            conditions.append(Condition("qualifier", span_of(part), span_of(part)))
        elif _is_deadline(part):
            modifiers.append(Modifier("deadline", span_of(part), span_of(part)))
        elif not PHRASES["says_nothing"].fullmatch(joined(part)):
            modifiers.append(Modifier("qualifier", span_of(part), span_of(part)))
    return conditions, modifiers


def _is_deadline(tokens: Sequence[Token]) -> bool:
    return not take_deadline([], list(tokens))[0]


def take_closing(tokens: Sequence[Token], cues: Cues) -> tuple[list[Token], list[Condition]]:
    """The tokens after a modal without the conditions among them, and those conditions."""
    kept: list[Token] = []
    conditions: list[Condition] = []
    position = 0
    while position < len(tokens):
        role = _role(tokens, position, cues) if position else ""
        if (
            not role
            or PHRASES["no_condition"].match(joined(tokens[position - 1 : position + 2]))
            or _in_complement(kept)
        ):
            kept.append(tokens[position])
            position += 1
            continue
        end = _end(tokens, position, role, cues)
        conditions.append(_condition(role, trimmed(tokens[position:end]), cues))
        position = end
    return kept, conditions


def _in_complement(tokens: Sequence[Token]) -> bool:
    """In "ensure that it is paid if ...", the condition is the payment's."""
    return joined(tokens[1:2]) == "that" and tokens[-1].text not in (",", ";")


def _end(tokens: Sequence[Token], start: int, role: Role, cues: Cues) -> int:
    """A clause runs to the end, or to an exception to it. A phrase stops at a comma or a deadline."""
    is_phrase = tokens[start].text in ("upon", "on", "at")
    for position in range(start + 2, len(tokens)):
        other, follows_comma = _role(tokens, position, cues), tokens[position - 1].text in (",", ";")
        if is_phrase and (other or tokens[position].text == "," or _is_deadline(tokens[position:])):
            return position
        if other == "exception" and role == "condition" and follows_comma:
            return position
        if tokens[position].text == ";" and not any(
            t.text in AUXILIARIES or t.text == "(#)" for t in tokens[position:]
        ):
            return position
    return len(tokens)
