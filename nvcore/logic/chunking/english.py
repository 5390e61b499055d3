"""The outline of an English sentence: each modal, the subject before it and the verbs after it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from nvcore.logic.chunking.actors import acts_in_english
from nvcore.logic.chunking.cues import Cues
from nvcore.logic.chunking.english_acts import MixedJoiners, adverb, fill, read_acts
from nvcore.logic.chunking.english_conditions import read_opening, take_closing
from nvcore.logic.chunking.english_deadlines import note_advance_notice, split_deadline, take_deadline
from nvcore.logic.chunking.english_subjects import STATES, cores, head_of, next_clause, subject_acts
from nvcore.logic.chunking.english_tokens import (
    DETERMINERS,
    ITEM,
    JOINERS,
    PREPOSITIONS,
    is_adverb,
    is_bare_verb,
    is_content,
    is_participle,
    joined,
    phrase_at,
    tokenize,
    trimmed,
)
from nvcore.logic.chunking.outline import Abstention, Act, Clause, Condition, Modifier, NoNorm, Unfamiliar
from nvcore.logic.chunking.passage import Passage, Span, Token, span_of
from nvcore.logic.parsing.words import analyses

_REPORT = re.compile(
    r"((?:\S+ ){1,4}?)((agree|acknowledge|understand|covenant|undertake|represent|warrant)s? (and )?)+that\b"
)
_INVERSION = re.compile(r"(in no (event|case)|under no circumstances?|at no time) (shall|will|may) ")
_DESCRIBES = ("is", "are", "means", "mean", "refers", "refer", "includes", "does", "do", "has", "have")
_BEFALLS = "receive get incur retain continue forfeit earn".split()  # these are acts after "must", but not after "will"
_DEEMED = "deem govern construe interpret consider treat bind entitle limit hold affect regard understand".split()
_ASSURES = "guarantee promise warrant control assure ensure".split()  # "we cannot guarantee" forbids nothing
_OF_A_CONTRACT = """
    apply govern survive commence begin start continue remain end terminate expire renew prevail control constitute
    supersede bind inure accrue become mean affect limit
""".split()
_BINDING = ("shall", "must")


def outline(passage: Passage, span: Span, cues: Cues) -> list[Clause]:
    tokens = tokenize(passage.text, span)
    if report := _REPORT.match(joined(tokens)):
        speaker, tokens = tokens[: len(report[1].split())], trimmed(tokens[len(report[0].split()) :])
        if joined(tokens[:1]) == "it":
            tokens = [*(token for token in speaker if not is_adverb(token)), *tokens[1:]]
    tokens = _uninverted(tokens, cues)
    if (core := next(cores(tokens, cues), None)) is None:
        raise _without_core(tokens, cues)
    if tokens[-1].text == ":":
        raise Abstention("it opens a list that does not follow")
    conditions, modifiers = read_opening(tokens[: core.subject], cues)
    clauses: list[Clause] = []
    subject = tokens[core.subject : core.subject_end]
    while True:
        cut, following = next_clause(tokens, core.modal_end + len(_before_verb(tokens[core.modal_end :])[0]), cues)
        clause = _clause(subject, tokens[core.subject_end : cut], core.modal - core.subject_end, modifiers, cues)
        if (
            clauses
            and clause.conditions
            and tokens[core.subject - 2].text not in (",", ";")
            and tokens[core.subject - 1].text != ";"
        ):
            raise Abstention("its last condition may hold for one clause or for both; split it")
        clause.conditions[:0] = conditions
        clause.count_from(lambda deadline: split_deadline(deadline, tokens))
        clauses.append(clause)
        if following is None:
            return clauses
        core, subject = following, tokens[following.subject : following.subject_end] or subject


def _uninverted(tokens: list[Token], cues: Cues) -> list[Token]:
    """Reorders "in no event shall the seller disclose" as "the seller shall not disclose"."""
    if not _INVERSION.match(joined(tokens)):
        return tokens
    verb = next((n for n in range(5, min(len(tokens), 10)) if acts_in_english(tokens[n - 1].lemma, cues.actors)), 0)
    return [*tokens[4:verb], tokens[3], tokens[1]._replace(text="not"), *tokens[verb:]] if verb else tokens


def _without_core(tokens: Sequence[Token], cues: Cues) -> Abstention:
    """A party may promise in the plain present, so only a sentence about something else surely states no norm."""
    verb = next((n for n, token in enumerate(tokens) if token.text in _DESCRIBES), 0)
    has_modal = any(phrase_at(tokens, position, cues.modals) for position in range(len(tokens)))
    defines = joined(tokens[verb : verb + 1]) in ("means", "mean", "refers", "refer")
    is_about_thing = not has_modal and subject_acts(tokens[: verb or 2], cues) is False
    if tokens and (defines or is_about_thing):
        return NoNorm("it states no duty, permission or ban")
    return Unfamiliar("it has no subject with a word that marks a duty, a permission or a ban")


def _clause(subject: list[Token], tokens: list[Token], at: int, opening: list[Modifier], cues: Cues) -> Clause:
    """`tokens` follow the subject, and have the modal `at` this position."""
    size = phrase_at(tokens, at, cues.modals)
    modal = joined(tokens[at : at + size])
    between, rest = _before_verb(tokens[at + size :])
    if not rest:
        raise Abstention("no verb follows its modal")
    subject, modal, between = _negation(subject, modal, between, cues)
    conditions, modifiers = [], list(opening)
    for part in (tokens[:at], between):
        part = [token for token in part if token.text not in ("either", "both")]
        found = read_opening([token for token in part if not is_adverb(token) or len(part) > 2], cues)
        conditions += found[0]
        modifiers += found[1] + [m for token in part if is_adverb(token) and len(part) <= 2 for m in adverb(token)]
    rest, closing = take_closing(rest, cues)
    clause = Clause(span_of(subject), modal, [], conditions=conditions + closing)
    if rest[0].text in ("be", "have") and _is_requirement(modal, subject, rest[1:], cues):
        clause.acts = [Act(span_of(rest[:1]), rest[0].text, span_of(trimmed(rest[1:])))]
    elif rest[0].text == "be":
        _passive(clause, subject, rest[1:], cues)
    else:
        _active(clause, subject, rest, cues)
    for act in clause.acts:
        has_deadline = any(other.role == "deadline" for other in act.modifiers)
        act.modifiers += [
            replace(m, role="qualifier") if m.role == "deadline" and has_deadline else m for m in modifiers
        ]
    return clause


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
        elif is_adverb(token) or token.text in (":", "not", "never") or (position and token.text in JOINERS):
            position += 1
        else:
            break
    return tokens[:position], tokens[position:]


def _ends_insertion(tokens: Sequence[Token], position: int, closers: Sequence[str]) -> bool:
    token, following = tokens[position], tokens[position + 1 : position + 2]
    if closers:
        starts_act = any(is_bare_verb(t) or is_adverb(t) or t.text in (ITEM, "be", "not") for t in following)
        return token.text in closers[1:] or (token.text == "," and starts_act)
    previous = tokens[position - 1].text
    return is_bare_verb(token) and previous in (
        "times",
        "time",
        "expense",
        "cost",
        "option",
        "discretion",
        "faith",
        "request",
    )


def _negation(
    subject: list[Token], modal: str, between: list[Token], cues: Cues
) -> tuple[list[Token], str, list[Token]]:
    """Reads "neither party may" and "will also not" as "may not" and "will not"."""
    is_aside = joined(between).startswith((", but ", ", and ", ", nor "))  # "may, but is not required to,"
    own = between[max(n for n, token in enumerate(between) if token.text == ",") :] if is_aside else between
    negations = [token for token in own if token.text in ("not", "never", "no")]
    is_denied = subject[0].text in ("neither", "no") and len(subject) > 1
    if any(token.text in ("no", "none", "nobody", "nothing") for token in head_of(subject)[is_denied:]):
        raise Unfamiliar("its subject is a denial")
    if not negations and not is_denied:
        return subject, modal, between
    if len(negations) + is_denied > 1 or f"{modal} not" not in cues.modals or any(t.text == "no" for t in negations):
        raise (NoNorm if subject_acts(subject, cues) is False else Abstention)("its negation is of an unfamiliar kind")
    return subject[is_denied:], f"{modal} not", [token for token in between if token not in negations]


def _active(clause: Clause, subject: Sequence[Token], tokens: list[Token], cues: Cues) -> None:
    first = clause.modal.split()[0]
    verb, verdict = tokens[tokens[0].text == ITEM and len(tokens) > 1].text, subject_acts(subject, cues)
    if joined(subject) == "it":
        verdict = None if subject[0].lemma == "it" else False
    is_name = head_of(subject)[-1].lemma[0].isupper() and not head_of(subject)[-1].text.endswith("s")
    is_name &= subject[0].text not in ("this", "these", "that", "such")
    # "Scheduled Downtime" has capitals too, but is a common noun, and does nothing to anything.
    has_object = any(is_content(token) or token.text in DETERMINERS | {"you", ","} for token in tokens[1:2])
    is_name &= len(subject) == 1 or has_object
    verdict = False if verdict is None and not is_name and verb in _OF_A_CONTRACT and not has_object else verdict
    if verdict is False or (verdict is None and first in ("will", "can") and not (is_name or joined(subject) == "it")):
        may_bind = first in _BINDING and verb not in _OF_A_CONTRACT
        raise (Abstention if may_bind else NoNorm)(
            f'"{joined(head_of(subject))}" is not known to act, so it bears no norm'
        )
    is_forecast = verb in _BEFALLS and first == "will" and joined(tokens[1:2]) != "to"
    if verb in STATES or is_forecast or (first == "cannot" and verb in _ASSURES):
        raise (Abstention if first in _BINDING else NoNorm)(
            f'"{clause.modal} {verb}" describes a state, and not an act'
        )
    is_negative = cues.negates(clause.modal)
    try:
        clause.acts, clause.is_choice = read_acts(tokens, cues)
    except MixedJoiners as mixed:
        if is_negative or not cues.permits(clause.modal):
            raise
        clause.acts, clause.is_choice = mixed.acts, True  # however they nest, each is permitted
    if not is_negative and not cues.permits(clause.modal):
        note_advance_notice(clause.acts[-1], tokens)
    if is_negative and len(clause.acts) > 1 and not clause.is_choice:
        raise Abstention('a ban on acts joined by "and" may forbid each or only all together; write "or"')


def _passive(clause: Clause, subject: Sequence[Token], tokens: list[Token], cues: Cues) -> None:
    """A passive such as "must be paid" binds someone unnamed. With "will" or "may" it may be a forecast."""
    adverbs = [token for token in tokens[:1] if is_adverb(token)]
    tokens = tokens[len(adverbs) :]
    is_binding = clause.modal.split()[0] in _BINDING
    name = analyses(tokens[0].text)[0].lemma if tokens and is_participle(tokens[0]) else ""
    if not name or name in _DEEMED or joined(tokens[1:2]) in (*JOINERS, ","):
        unsure = is_binding and name not in _DEEMED
        raise (Abstention if unsure else NoNorm)(f'"{clause.modal} be" describes a state, and not an act')
    act = Act(span_of(tokens[:1]), name, modifiers=[m for token in adverbs for m in adverb(token)])
    before, after = take_deadline(act.modifiers, tokens[1:])
    clause.bearer = None
    if joined(before[:1]) == "by":
        agent = head_of(trimmed(before[1:]))
        if agent and subject_acts(agent, cues):
            clause.bearer, before = span_of(agent), before[1 + len(agent) :]
    if not clause.bearer and not is_binding and clause.modal != "may not":
        raise NoNorm(f'"{clause.modal} be {tokens[0].text}" says what can happen, and names nobody who does it')
    fill(act, before, cues)
    for span in (act.object, span_of(trimmed(after)) if trimmed(after) else None):
        if span:
            act.qualify(span)
    act.object, clause.acts = span_of(subject), [act]


def proviso(passage: Passage, span: Span) -> Condition:
    whole = Span(span.start, span.start + len(passage[span].rstrip(". ")))
    return Condition("exception", whole, whole)
