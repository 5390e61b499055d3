"""The conditions and topics of a Japanese sentence, which a pass from the left takes out of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from nvcore.logic.chunking.actors import acts_in_japanese
from nvcore.logic.chunking.cues import Cues
from nvcore.logic.chunking.japanese_acts import segments
from nvcore.logic.chunking.japanese_tokens import (
    clause_ends,
    ending,
    is_inflected,
    is_noun,
    joined,
    trimmed,
)
from nvcore.logic.chunking.japanese_verbs import continues, take_verb
from nvcore.logic.chunking.outline import Abstention, Condition, Role
from nvcore.logic.chunking.passage import Token, span_of
from nvcore.logic.chunking.vocabulary import COMMA, CONJUNCTIONS, JAPANESE, PHRASES

_FOCUS = re.compile("に?は")
_VOLITION = re.compile(r"[よおこそとのもろごぼ]うとする")


@dataclass
class Front:
    """What a pass from the left takes out of a sentence."""

    conditions: list[Condition] = field(default_factory=list)
    topics: list[list[Token]] = field(default_factory=list)
    asides: list[list[Token]] = field(default_factory=list)  # adverbial phrases before a topic
    intender: list[Token] = field(default_factory=list)  # the X of Xが…しようとするときは or Xが…するには
    earlier: list[tuple[list[Token], list[Condition]]] = field(default_factory=list)  # acts before a condition
    rest: list[Token] = field(default_factory=list)


def read_front(tokens: Sequence[Token], cues: Cues) -> Front:
    front, start = Front(), 0
    for position, token in enumerate(tokens):
        stretch = trimmed(tokens[start : position + 1])
        following = tokens[position + 1 :]
        has_comma = joined(following[:1]) == COMMA
        if token.text == COMMA or (has_comma and joined(following[1:2]) in CONJUNCTIONS):
            continue
        if PHRASES["concession"].search(joined(stretch[-7:])):  # "even if" takes nothing from the norm
            front.asides.append(stretch)
        elif condition := _condition(stretch, following, cues):
            if front.topics and (size := _own_clause(stretch)):
                front.earlier.append((stretch[:size], list(front.conditions)))
                stretch = trimmed(stretch[size:])
                condition = _condition(stretch, following, cues) or condition
            front.conditions.append(replace(condition, about_bearer=bool(front.topics)))
            if _VOLITION.search(joined(stretch[-9:])) or joined(stretch[-3:]).endswith("るには"):
                subject = next((n for n, other in enumerate(stretch) if other.text == "が"), 0)
                front.intender = stretch[:subject]
        elif _is_topic(stretch, front, has_comma, cues):
            asides, topic = _split_topic(stretch[:-1])
            if front.topics and any(continues(part) for part in segments(stretch)[:-1]):
                raise Abstention("it joins clauses that have different topics; split it")
            front.asides += asides
            front.topics.append(topic)
        else:
            continue
        start = position + 1
    front.rest = trimmed(tokens[start:]) + [token for token in tokens[-1:] if token.text == COMMA]
    return front


def _own_clause(stretch: Sequence[Token]) -> int:
    """The length of 証票を携帯し in 証票を携帯し、請求があるときは: the topic's act, and no part of the condition."""
    first, *rest = segments(stretch)
    has_subjects = ["が" in (token.text for token in part) for part in (first, *rest[-1:])]
    is_plain = not any(token.text in CONJUNCTIONS for token in stretch[len(first) : len(first) + 2])
    is_own = has_subjects == [False, True] or (has_subjects == [False, False] and is_care(first))
    return len(first) if is_own and len(rest) == 1 and is_plain and continues(first) else 0


def is_care(tokens: Sequence[Token]) -> bool:
    """Whether the tokens end in a verb such as 保管し, which goes on to another and states a duty by itself."""
    found = take_verb(tokens[:end]) if (end := continues(tokens)) else None
    return found is not None and found[1].name in JAPANESE["cares"]


def _condition(stretch: Sequence[Token], following: Sequence[Token], cues: Cues) -> Condition | None:
    listed = next((n for n in range(min(len(stretch), 6), 0, -1) if joined(stretch[-n:]) in cues.connectives), 0)
    size = max(ending(stretch, PHRASES["condition_end"]), ending(stretch, PHRASES["exception_end"]), listed)
    connective, body = joined(stretch[len(stretch) - size :]), stretch[: len(stretch) - size]
    if not size or not body or connective.endswith("から"):
        return None
    after = joined(following[:1])
    if after != COMMA and not (PHRASES["stands_alone"].fullmatch(connective) and after not in CONJUNCTIONS):
        return None
    is_clause = is_inflected(body[-1])
    if connective == "限り" and body[-1].lemma != "ない":
        return None
    if connective.startswith(("時", "際", "に")) and not is_clause:
        return None
    if connective in ("とき", "場合") and re.search("(とき|場合)に?は", joined(following)) and not is_clause:
        return None
    is_exception = PHRASES["exception_end"].fullmatch(connective) or connective == "限り"
    role: Role = cues.connectives.get(connective, "condition")
    shown = span_of(stretch if connective == "には" else stretch[: len(stretch) - ending(stretch, _FOCUS)])
    is_necessary = connective.endswith(("に限り", "に限って", "のみ"))
    if is_necessary and is_clause:
        return Condition(role, shown, span_of(body), "場合には" * is_event(body), is_necessary=True)
    if connective in cues.connectives and is_clause:
        return Condition(role, shown, span_of(body), connective * is_event(body))
    if connective == "限り" and (case := body[: -1 - (joined(body[-2:-1]) in ("が", "の"))]):  # 承諾がない限り
        return Condition(
            "exception", shown, span_of(case), "場合を除き" * (case[-1].tags[0] == "動詞" and is_event(case))
        )
    if is_exception:
        return Condition("exception", shown, span_of([*body, stretch[-size]]))
    return Condition(role, shown, shown, is_necessary=is_necessary)


def is_event(clause: Sequence[Token]) -> bool:
    """A log records what happens, and not what is the case or what someone finds."""
    return not any(token.lemma in ("ある", "認める", "できる", "なる") for token in clause)


def _is_topic(stretch: Sequence[Token], front: Front, has_comma: bool, cues: Cues) -> bool:
    if len(stretch) < 2 or not is_noun(stretch[-2]) or stretch[-2].text in JAPANESE["occasions"]:
        return False
    if stretch[-1].text == "も":
        return not front.topics and stretch[-2].text in ("人", "何人", "者", "当事者")
    if stretch[-1].text != "は" or "副詞可能" in stretch[-2].tags:
        return False
    return has_comma or not front.topics or bool(acts_in_japanese(stretch[:-1], cues.actors))


def _split_topic(tokens: Sequence[Token]) -> tuple[list[list[Token]], list[Token]]:
    """Phrases before a topic are the sentence's, unless the topic has a clause of its own that could take them."""
    *before, topic = segments(tokens)
    if len(topic) == 2 and topic[0].tags[0] == "副詞":  # あらかじめ会社は
        return [*before, topic[:1]], topic[1:]
    if clause_ends(topic):
        free = max((n + 1 for n, part in enumerate(before) if part[-1].text in ("は", "ず")), default=0)
        start = [*before, topic][free][0].start
        return before[:free], [token for token in tokens if token.start >= start]
    return before, topic
