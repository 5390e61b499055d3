"""The outline of an English sentence: each modal, the subject before it and the verbs after it."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from nvcore.logic.chunking.cues import Cues
from nvcore.logic.chunking.english_acts import adverb, fill, read_acts
from nvcore.logic.chunking.english_conditions import opens_phrase, read_opening, take_closing
from nvcore.logic.chunking.english_deadlines import note_advance_notice, split_deadline, take_deadline
from nvcore.logic.chunking.english_modals import IMPLIED, reworded, with_promises
from nvcore.logic.chunking.english_subjects import cores, head_of, next_clause, subject_acts
from nvcore.logic.chunking.english_tokens import (
    ITEM,
    is_adverb,
    is_bare_verb,
    is_content,
    is_participle,
    is_verb,
    joined,
    phrase_at,
    tokenize,
    trimmed,
)
from nvcore.logic.chunking.outline import Abstention, Act, Clause, Condition, Modifier, Unfamiliar
from nvcore.logic.chunking.passage import Passage, Span, Token, span_of
from nvcore.logic.chunking.vocabulary import DETERMINERS, ENGLISH, JOINERS, PHRASES, PREPOSITIONS
from nvcore.logic.parsing.words import analyses

BAN, UNLESS = "shall not", "unless"

_BINDING = ("shall", "must")
_NARRATES = ("have to", "need to", "cannot", "can't", "can not")  # after "we", what is needed or possible


def outline(passage: Passage, span: Span, cues: Cues) -> list[Clause]:
    """If the sentence does not start with a norm, a later clause of it may state one."""
    tokens = tokenize(passage.text, span)
    try:
        return _clauses(reworded(list(tokens), cues), cues)
    except Abstention:
        for cut in (0, *_later_clauses(tokens)):
            with contextlib.suppress(Abstention):
                clauses = _clauses(with_promises(reworded(tokens[cut:], cues)), cues)
                if skipped := trimmed(tokens[:cut]):
                    _follow(clauses, skipped, cues)
                return clauses
        raise


def _later_clauses(tokens: Sequence[Token]) -> Iterator[int]:
    for position in range(2, len(tokens) - 2):
        previous, word = tokens[position - 1].text, tokens[position].text
        if word in (";", ":", "—", "–") or (word in ("and", "but") and (previous == "," or word == "but")):
            yield position + 1


def _follow(clauses: list[Clause], skipped: list[Token], cues: Cues) -> None:
    """A condition that opens the sentence holds for a later clause too."""
    comma = next((n for n, token in enumerate(skipped) if token.text == ","), len(skipped))
    for clause in clauses if opens_phrase(skipped[:comma], cues) else ():
        clause.conditions[:0] = read_opening(skipped[:comma], cues)[0]
    clauses[0].unread.append(span_of(skipped))


def _clauses(tokens: list[Token], cues: Cues) -> list[Clause]:
    if (core := next(cores(tokens, cues), None)) is None:
        raise Unfamiliar("it has no subject with a word that marks a duty, a permission or a ban")
    if tokens[-1].text == ":" and not re.search(r"\b(following|follows|below)\b", joined(tokens)):
        raise Abstention("it opens a list that does not follow")
    conditions, modifiers = read_opening(tokens[: core.subject], cues)
    clauses: list[Clause] = []
    subject = tokens[core.subject : core.subject_end]
    while True:
        cut, following = next_clause(tokens, core.modal_end + len(_before_verb(tokens[core.modal_end :])[0]), cues)
        clause = _clause(subject, tokens[core.subject_end : cut], core.modal - core.subject_end, modifiers, cues)
        is_set_off = any(token.text in (",", ";", ITEM) for token in tokens[core.subject - 2 : core.subject])
        if clauses and clause.conditions and not is_set_off:
            raise Abstention("its last condition may hold for one clause or for both; split it")
        clause.conditions[:0] = conditions
        clause.count_from(lambda deadline: split_deadline(deadline, tokens))
        clauses += [clause, *_secrecy(clause, tokens[core.modal_end : cut], cues)]
        if following is None:
            return clauses
        core, subject = following, tokens[following.subject : following.subject_end] or subject


def _secrecy(clause: Clause, tokens: list[Token], cues: Cues) -> list[Clause]:
    """A duty to keep something confidential is a ban on disclosing it."""
    match = PHRASES["secret"].match(joined(tokens))
    if not match or cues.negates(clause.modal) or cues.permits(clause.modal) or clause.is_choice:
        return []
    start, end = (len(match.string[:n].split()) for n in match.span(2))
    keep, secret = clause.acts[0], span_of(tokens[start:end])
    keep.object, keep.recipient = span_of(tokens[1:start]), None
    keep.modifiers = [modifier for modifier in keep.modifiers if modifier.span.end > secret.end]
    ban = Act(secret, "disclose", keep.object, modifiers=list(keep.modifiers))
    if not any(modifier.span.start <= secret.start for modifier in keep.modifiers):
        keep.qualify(secret)
    return [Clause(clause.bearer, BAN, [ban], conditions=list(clause.conditions))]


def _clause(subject: list[Token], tokens: list[Token], at: int, opening: list[Modifier], cues: Cues) -> Clause:
    """`tokens` follow the subject, and have the modal `at` this position."""
    size = phrase_at(tokens, at, cues.modals)
    modal = joined(tokens[at : at + size])
    between, rest = _before_verb(tokens[at + size :])
    if not rest:
        raise Abstention("no verb follows its modal")
    if joined(subject) == "we" and modal in _NARRATES:
        raise Abstention(f'"we {modal}" may tell what is needed or possible, and state no norm')
    is_total = joined(rest[1:2]) == "no" and _is_total_ban(rest)
    if is_total:
        between, rest = [*between, rest[1]._replace(text="not")], [rest[0], *rest[2:]]
    subject, modal, between = _negation(subject, modal, between, cues)
    conditions, modifiers = [], list(opening)
    for part in (tokens[:at], between):
        part = [token for token in part if token.text not in ("either", "both")]
        found = read_opening([token for token in part if not is_adverb(token) or len(part) > 2], cues)
        conditions += found[0]
        modifiers += found[1] + [m for token in part if is_adverb(token) and len(part) <= 2 for m in adverb(token)]
    rest, closing = take_closing(rest, cues)
    bearer = span_of(subject) if subject[0].start < subject[-1].end else None
    clause = Clause(bearer, modal, [], conditions=conditions + closing)
    clause.is_implied = tokens[at].tags == IMPLIED or modal.startswith("can")
    if modal.endswith((" for", " from")) and not any(token.tags for token in rest[:2]):
        if modal.endswith("from") or not subject_acts(subject, cues):
            raise Abstention("no verb follows its modal")
        clause.acts = [Act(span_of(tokens[at : at + size]), "be responsible for")]
        fill(clause.acts[0], [*between, *rest], cues)
        modifiers = [modifier for modifier in modifiers if modifier.span.start < tokens[at + size - 1].end]
    elif rest[0].text in ("be", "have") and _is_requirement(modal, subject, rest[1:], cues):
        clause.acts = [Act(span_of(rest[:1]), rest[0].text, span_of(trimmed(rest[1:])))]
    elif rest[0].text == "be":
        _passive(clause, subject, rest[1:], cues)
    else:
        _active(clause, subject, rest, cues)
    for act in clause.acts if cues.permits(modal) else ():  # "may check it before sharing it" sets no deadline
        early = {token.start for token in rest if token.text in ("before", "prior")}
        act.modifiers = [replace(m, role="qualifier") if m.span.start in early else m for m in act.modifiers]
    is_duty = not (cues.negates(modal) or cues.permits(modal) or clause.is_choice)
    if is_duty and len({act.object for act in clause.acts}) > 1 and rest[-1].text != ",":
        clause.unread += [case.span for case in closing]  # it may hold for the last verb alone
    if is_total and len(clause.acts) > 1:
        raise Abstention('"no" negates one of its verbs; split it')
    for act in clause.acts:
        act.modifiers += [
            replace(m, role="qualifier") if m.role == "deadline" and act.deadlines else m for m in modifiers
        ]
    return clause


def _is_total_ban(tokens: Sequence[Token]) -> bool:
    """Like "make no statement". "Pay no fee" denies a duty, and "no more than" sets a limit."""
    denies = tokens[0].text in ENGLISH["states"] | ENGLISH["befalls"] | {"pay", "owe", "bear", "assume", "acquire"}
    return not denies and len(tokens) > 2 and "than" not in joined(tokens[2:4]) and "liab" not in joined(tokens[2:4])


def _is_requirement(modal: str, subject: Sequence[Token], rest: Sequence[Token], cues: Cues) -> bool:
    """Like "you must be 18", which asks something of a party. "Shall be liable" only says how things stand."""
    rest = trimmed(rest)
    is_state = bool(rest) and not is_participle(rest[0]) and not is_adverb(rest[0]) and rest[0].text != "no"
    return modal in ("must", "must not") and is_state and bool(subject_acts(subject, cues))


def _before_verb(tokens: list[Token]) -> tuple[list[Token], list[Token]]:
    """Adverbs and set-off phrases between the modal and its verb, and the tokens from the verb or its list on."""
    position = 0
    while position < len(tokens):
        token = tokens[position]
        if token.text == "," or token.text in PREPOSITIONS:
            closers = (",", ":", ITEM) if token.text == "," or "," in joined(tokens[position : position + 7]) else ()
            position = next(
                (n for n in range(position + 1, len(tokens)) if _ends_insertion(tokens, n, closers)), len(tokens)
            )
            position += position < len(tokens) and tokens[position].text == ","
        elif is_adverb(token) or token.text in (":", "not", "never", "neither") or (position and token.text in JOINERS):
            position += 1
        else:
            break
    return tokens[:position], tokens[position:]


def _ends_insertion(tokens: Sequence[Token], position: int, closers: Sequence[str]) -> bool:
    token, following = tokens[position], tokens[position + 1 : position + 2]
    if closers:
        starts_act = any(is_bare_verb(t) or is_adverb(t) or t.text in (ITEM, "be", "not") for t in following)
        return token.text in closers[1:] or (token.text == "," and starts_act)
    return is_bare_verb(token) and tokens[position - 1].text in ENGLISH["ends_insertion"]


def _negation(
    subject: list[Token], modal: str, between: list[Token], cues: Cues
) -> tuple[list[Token], str, list[Token]]:
    """Reads "neither party may" and "will also not" as "may not" and "will not"."""
    is_aside = joined(between).startswith((", but ", ", and ", ", nor "))  # "may, but is not required to,"
    own = between[max(n for n, token in enumerate(between) if token.text == ",") :] if is_aside else between
    negations = [token for token in own if token.text in ("not", "never", "no", "neither")]
    is_denied = subject[0].text in ("neither", "no") and len(subject) > 1
    if any(token.text in ("no", "none", "nobody", "nothing") for token in head_of(subject)[is_denied:]):
        raise Unfamiliar("its subject is a denial")
    if not negations and not is_denied:
        return subject, modal, between
    if len(negations) + is_denied > 1 or f"{modal} not" not in cues.modals or any(t.text == "no" for t in negations):
        raise Abstention("its negation is of an unfamiliar kind")
    return subject[is_denied:], f"{modal} not", [token for token in between if token not in negations]


def _active(clause: Clause, subject: Sequence[Token], tokens: list[Token], cues: Cues) -> None:
    first = clause.modal.split()[0]
    verb, verdict = tokens[tokens[0].text == ITEM and len(tokens) > 1].text, subject_acts(subject, cues)
    if joined(subject) == "it":
        verdict = None if subject[0].lemma == "it" else False
    is_name = head_of(subject)[-1].lemma[0].isupper() and not head_of(subject)[-1].text.endswith("s")
    is_name &= subject[0].text not in ("this", "these", "that", "such")
    # "Scheduled Downtime" has capitals too, but is a common noun, and does nothing to anything.
    has_object = any(is_content(token) or token.text in DETERMINERS | {"you", "that", ","} for token in tokens[1:2])
    is_name &= len(subject) == 1 or has_object
    if verdict is None and not is_name and verb in ENGLISH["of_a_contract"] and not has_object:
        verdict = False
    if verdict is False or (verdict is None and first in ("will", "can") and not (is_name or joined(subject) == "it")):
        if not (first in _BINDING or clause.modal == "may not") or verb in ENGLISH["of_a_contract"] | {"result"}:
            raise Abstention(f'"{joined(head_of(subject))}" is not known to act, so it bears no norm')
        clause.bearer, clause.is_implied = None, True  # "content must comply" binds whoever answers for it
    is_forecast = verb in ENGLISH["befalls"] and clause.modal in ("will", "agree to") and joined(tokens[1:2]) != "to"
    is_ability = (first == "cannot" and verb in ENGLISH["assures"]) or (first == "can" and verb in ENGLISH["pointers"])
    if verb in ENGLISH["states"] or is_forecast or is_ability:
        raise Abstention(f'"{clause.modal} {verb}" describes a state, and not an act')
    is_negative = cues.negates(clause.modal)
    clause.acts, joiners = read_acts(tokens, cues)
    if clause.modal.endswith(" to") and not is_verb(re.split("[ /]", clause.acts[0].name)[0].split("-")[-1]):
        raise Abstention("no verb follows its modal")  # "is entitled to damages"
    clause.is_choice = bool(joiners - {"and"})
    if clause.is_choice and "and" in joiners and (is_negative or not cues.permits(clause.modal)):
        raise Abstention('both "and" and "or" join its verbs; split it')  # only a permission holds however they nest
    for act in clause.acts if clause.is_implied and not clause.bearer else ():
        act.qualify(span_of(subject))
    if not is_negative and not cues.permits(clause.modal):
        note_advance_notice(clause.acts[-1], tokens)
    if is_negative and len(clause.acts) > 1 and not clause.is_choice:
        raise Abstention('a ban on acts joined by "and" may forbid each or only all together; write "or"')


def _passive(clause: Clause, subject: Sequence[Token], tokens: list[Token], cues: Cues) -> None:
    """A passive such as "must be paid" binds someone unnamed. With "will" or "may" it could also be a forecast."""
    adverbs = [token for token in tokens[:1] if is_adverb(token)]
    tokens = tokens[len(adverbs) :]
    is_binding = clause.modal.split()[0] in _BINDING
    name = analyses(tokens[0].text)[0].lemma if tokens and is_participle(tokens[0]) else ""
    if not name or name in ENGLISH["deemed"] or joined(tokens[1:2]) in (*JOINERS, ","):
        raise Abstention(f'"{clause.modal} be" describes a state, and not an act')
    act = Act(span_of(tokens[:1]), name, modifiers=[m for token in adverbs for m in adverb(token)])
    before, after = take_deadline(act.modifiers, tokens[1:])
    clause.bearer = None
    if joined(before[:1]) == "by":
        agent = head_of(trimmed(before[1:]))
        if agent and subject_acts(agent, cues):
            clause.bearer, before = span_of(agent), before[1 + len(agent) :]
    clause.is_implied = not (is_binding or name == "pay" or (clause.bearer and clause.modal == "will"))
    is_refund = re.search("refund|return|reimburse|credit", f"{name} {joined(subject)}")
    if cues.negates(clause.modal) and is_refund and not clause.bearer:
        raise Abstention(f'"{clause.modal} be {tokens[0].text}" may forbid the act, or only deny a duty')
    fill(act, before, cues)
    for span in (act.object, span_of(trimmed(after)) if trimmed(after) else None):
        if span:
            act.qualify(span)
    act.object, clause.acts = span_of(subject), [act]


def proviso(passage: Passage, span: Span, cues: Cues) -> Condition:
    """In "this does not apply if ..." the exception is the condition. Any other proviso is one as a whole."""
    whole = Span(span.start, span.start + len(passage[span].rstrip(". ")))
    tokens = tokenize(passage.text, span)
    if (lifts := PHRASES["lifts_if"].match(joined(tokens))) and "(" not in passage[span]:
        case, *others = read_opening(tokens[len(lifts[0].split()) :], cues)[0] or [Condition("", whole, whole)]
        if not others and case.span.end == tokens[-1].end:
            return Condition("exception", whole, case.body, UNLESS if case.connective else "")
    return Condition("exception", whole, whole)
