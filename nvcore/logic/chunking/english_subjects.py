"""Which modal of an English sentence is the main one, and what its subject is."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nvcore.logic.chunking.actors import acts_in_english
from nvcore.logic.chunking.cues import Cues
from nvcore.logic.chunking.english_conditions import opens_phrase
from nvcore.logic.chunking.english_tokens import ITEM, is_adverb, is_content, is_participle, joined, phrase_at
from nvcore.logic.chunking.passage import Token
from nvcore.logic.chunking.vocabulary import (
    AUXILIARIES,
    DETERMINERS,
    ENGLISH,
    JOINERS,
    PREPOSITIONS,
    RELATIVES,
    SUBORDINATORS,
)


class Core(NamedTuple):
    """A subject and its modal, by position."""

    subject: int
    subject_end: int
    modal: int
    modal_end: int


def cores(tokens: Sequence[Token], cues: Cues) -> Iterator[Core]:
    """Each modal whose subject has only opening phrases before it."""
    for modal in range(1, len(tokens)):
        if not (size := phrase_at(tokens, modal, cues.modals)) or tokens[modal].lemma == "May":
            continue
        end = modal
        while end > 1 and is_adverb(tokens[end - 1]):
            end -= 1
        if tokens[end - 1].text == ",":  # "Provider, at its own cost, will"
            end = max((n for n in range(end - 1) if tokens[n].text == ","), default=0)
        start = _subject_start(tokens[:end], cues)
        if _is_subject(tokens[start:end], cues) and (not start or opens_phrase(_first_part(tokens), cues)):
            yield Core(start, end, modal, modal + size)


def _first_part(tokens: Sequence[Token]) -> Sequence[Token]:
    return tokens[: next((n for n, token in enumerate(tokens) if n and token.text == ","), len(tokens))]


def _subject_start(tokens: Sequence[Token], cues: Cues) -> int:
    starts = [0, *(n + 1 for n, token in enumerate(tokens[:-1]) if token.text in (",", "then", ":"))]
    starts[-1] += joined(tokens[starts[-1] : starts[-1] + 1]) == ITEM and starts[-1] + 1 < len(tokens)
    start = starts.pop()
    if tokens and tokens[start].text in JOINERS:  # a list of subjects
        while starts and not opens_phrase(tokens[starts[-1] : start - 1] or tokens, cues):
            start = starts.pop()
    elif _lacks_comma(tokens[start:], cues):
        start = len(tokens) - 1 - (tokens[-2].text in DETERMINERS)
    return start


def _lacks_comma(tokens: Sequence[Token], cues: Cues) -> bool:
    """As "upon request the seller" does."""
    is_phrase = len(tokens) > 2 and tokens[0].text in PREPOSITIONS
    has_clause = any(token.text in RELATIVES | SUBORDINATORS | {"event", "case"} for token in tokens)
    return is_phrase and not has_clause and bool(acts_in_english(tokens[-1].lemma, cues.actors))


def head_of(subject: Sequence[Token]) -> Sequence[Token]:
    """The subject without what is said about its noun."""
    for position, token in enumerate(subject):
        follows_noun = position and subject[position - 1].text not in DETERMINERS and is_content(subject[position - 1])
        is_clause = follows_noun and not token.lemma.istitle() and (is_participle(token) or token.text.endswith("ing"))
        is_clause = is_clause and position + 1 < len(subject)
        if position and (token.text in PREPOSITIONS | RELATIVES | {"of"} or is_clause):
            if token.text == "of" and subject[position - 1].text in ("each", "either", "any", "all", "both", "neither"):
                continue
            return subject[:position]
    return subject


def _is_subject(tokens: Sequence[Token], cues: Cues) -> bool:
    if not tokens or opens_phrase(tokens, cues) or tokens[0].text in (*JOINERS, "but"):
        return False
    if tokens[-1].text in RELATIVES | PREPOSITIONS | {*JOINERS, "but"} | DETERMINERS - {"this", "these", "each"}:
        return False
    head = head_of(tokens)
    for previous, token in itertools.pairwise(head):
        is_tied = previous.text in (*JOINERS, ",", "of", "all")
        starts_again = token.text in DETERMINERS | {"you", "we", "it"} and not is_tied
        if token.text in AUXILIARIES | SUBORDINATORS or starts_again:
            return False
    # "Provider warrants that it will" has a clause before the modal's own subject.
    rest = tokens[len(head) :]
    is_reported = (
        len(head) > 1 and head[-1].text.endswith("s") and joined(rest[:1]) == "that" and subject_acts(head[:-1], cues)
    )
    return not is_reported and not any(token.text in (";", "you", "we", "it") for token in rest[-1:])


def subject_acts(subject: Sequence[Token], cues: Cues) -> bool | None:
    """Of "Customer and its Users", the first settles it."""
    head = head_of(subject)
    end = next((n for n, token in enumerate(head) if n and token.text in (*JOINERS, ",")), len(head))
    verdicts = [acts_in_english(head[n - 1].lemma, cues.actors) for n in (end, len(head)) if n]
    return next((verdict for verdict in verdicts if verdict is not None), None)


def next_clause(tokens: Sequence[Token], start: int, cues: Cues) -> tuple[int, Core | None]:
    """Where this clause ends, and the core of one that is joined to it."""
    is_subordinate = False
    for position in range(start + 1, len(tokens) - 1):
        token = tokens[position]
        is_subordinate = (is_subordinate or token.text in RELATIVES | SUBORDINATORS) and token.text != ";"
        if token.text not in ("and", "but", ";") or is_subordinate or tokens[position + 1].text in ("and", "but"):
            continue
        first = position + 1 + (tokens[position + 1].text == ITEM)
        for modal in range(first, min(first + 5, len(tokens))):
            subject = tokens[first:modal]
            is_party = not subject or (
                _is_subject(subject, cues) and subject_acts(subject, cues) and head_of(subject) == subject
            )
            if (size := phrase_at(tokens, modal, cues.modals)) and is_party and "and" not in joined(subject).split():
                verb = next((t for t in tokens[modal + size :] if not is_adverb(t)), None)
                if verb and verb.text not in ENGLISH["states"]:
                    return position, Core(first, modal, modal, modal + size)
    return len(tokens), None
