"""The other ways to word an English norm, each put as a subject, a modal in one piece, and a bare verb."""

from collections.abc import Sequence

from nvcore.logic.chunking.actors import acts_in_english
from nvcore.logic.chunking.cues import Cues
from nvcore.logic.chunking.english_tokens import ITEM, is_adverb, is_bare_verb, is_verb, joined, phrase_at, trimmed
from nvcore.logic.chunking.passage import Token
from nvcore.logic.chunking.vocabulary import AUXILIARIES, ENGLISH, JOINERS, PHRASES, PREPOSITIONS

IMPLIED = ("implied",)  # the tags of a modal that the sentence does not have
MAX_INSERTION = 14  # words

_DOES_NOT = ("do not", "does not", "don't", "doesn't", "never")


def reworded(tokens: list[Token], cues: Cues) -> list[Token]:
    if opener := PHRASES["opener"].match(joined(tokens)):
        tokens = tokens[len(opener[0].split()) :]
    if (report := PHRASES["report"].match(joined(tokens))) and acts_in_english(report[1].split()[0], ()) is not False:
        speaker, tokens = tokens[: len(report[1].split())], trimmed(tokens[len(report[0].split()) :])
        if joined(tokens[:1]) == "it":
            tokens = [*(token for token in speaker if not is_adverb(token)), *tokens[1:]]
    case = PHRASES["before_imperative"].match(joined(tokens))
    start, verb = (len(case[n].split()) if case else 0 for n in (1, 0))
    if size := phrase_at(tokens, verb, _DOES_NOT):  # an imperative, whose subject has no words
        subject = Token("you", tokens[verb].start, tokens[verb].start, "you")
        tokens = [*tokens[:start], subject, _as("shall not", tokens[verb : verb + size]), *tokens[verb + size :]]
    tokens = _uninverted(tokens, cues)
    for position in reversed(range(len(tokens))):  # "but only if" and "if and only if" are "only if"
        size = phrase_at(tokens, position, ("but only if", "but only when", "if and only if"))
        tokens[position : position + size] = tokens[position : position + size][-2:]
    position, has_modal = 0, False
    while position < len(tokens):
        tokens = _in_one_piece(_as_passive(tokens, position), position, cues)
        if size := phrase_at(tokens, position, cues.modals):
            has_modal = True
            if (last := joined(tokens[position : position + size]).split()[-1]) in ("for", "from"):
                tokens = [*tokens[: position + size], *_without_gerunds(tokens[position + size :], last)]
        elif has_modal and tokens[position].text in ("not", "never") and tokens[position - 1].text in ("and", "but"):
            word = tokens[position]
            tokens[position] = _as("shall not", [word]) if _starts_act(tokens[position + 1 :]) else word
        position += size or 1
    return tokens


def with_promises(tokens: Sequence[Token]) -> list[Token]:
    """Reads "we do not sell it" as "we will not sell it"."""
    for position in range(1, len(tokens)):
        size = phrase_at(tokens, position, _DOES_NOT)
        verb = joined(tokens[position + size : position + size + 1])
        if size and verb in ENGLISH["handles"] and tokens[position - 1].text != "you":
            promise = _as("will not", tokens[position : position + size])._replace(tags=IMPLIED)
            return [*tokens[:position], promise, *with_promises(tokens[position + size :])]
    return list(tokens)


def _as(text: str, tokens: Sequence[Token]) -> Token:
    return Token(text, tokens[0].start, tokens[-1].end, text)


def _starts_act(tokens: Sequence[Token]) -> bool:
    verb = next((token for token in tokens if not is_adverb(token)), None)
    return verb is not None and (is_bare_verb(verb) or verb.text in (ITEM, ":"))


def _uninverted(tokens: list[Token], cues: Cues) -> list[Token]:
    """Reorders "in no event shall the seller disclose" as "the seller shall not disclose"."""
    if not PHRASES["inversion"].match(joined(tokens)):
        return tokens
    verb = next((n for n in range(5, min(len(tokens), 10)) if acts_in_english(tokens[n - 1].lemma, cues.actors)), 0)
    return [*tokens[4:verb], tokens[3], tokens[1]._replace(text="not"), *tokens[verb:]] if verb else tokens


def _as_passive(tokens: list[Token], position: int) -> list[Token]:
    """Reads "fees are due" as "fees must be paid"."""
    due = PHRASES["due"].match(joined(tokens[position : position + 6]))
    subject = {token.text.removesuffix("s") for token in tokens[:position]}
    if (
        not due
        or subject & {"no", "not", "that", "which"}
        or ("payable" not in due[0] and not subject & ENGLISH["money"])
    ):
        return tokens
    verb, end = tokens[position : position + 1], position + len(due[0].split())
    modal = [] if due[1] == "be" or subject & {"shall", "will"} else [_as("must", verb)]
    adverbs = tokens[position + 1 : position + 1 + bool(due[2])]
    paid = _as("paid", tokens[end - 1 : end])
    return [*tokens[:position], *modal, _as("be", verb), *adverbs, paid, *tokens[end:]]


def _in_one_piece(tokens: list[Token], start: int, cues: Cues) -> list[Token]:
    """Reorders "we reserve the right at any time to" as "we, at any time, reserve the right to"."""
    for modal in cues.modals_from(tokens[start].text):
        *middle, last = modal.split()[1:]
        own = [n for n in range(start + 1, min(start + 9, len(tokens))) if tokens[n].text not in ENGLISH["fillers"]]
        if len(own) <= len(middle) or [tokens[n].text for n in own[: len(middle)]] != middle:
            continue
        first = end = own[len(middle)]
        if last == "to" and (tokens[first].text == "," or (middle and tokens[first].text in PREPOSITIONS - {"to"})):
            ends = range(first, min(first + MAX_INSERTION, len(tokens) - 1))
            ends_here = (n for n in ends if tokens[n].text == "to" and tokens[n + 1].text != "time")
            end = next((n for n in ends_here if _starts_act(tokens[n + 1 :])), first)
        elif last == "for" and tokens[first].text == "to":  # "is not liable to you for"
            end = next(
                (n for n in range(first, min(first + MAX_INSERTION, len(tokens))) if tokens[n].text == last), end
            )
        inserted = [token for token in tokens[first:end] if token.text != ","]
        if tokens[end].text == last and not any(token.text in AUXILIARIES for token in inserted):
            if end + 1 - start == len(modal.split()):
                break
            aside = [_as(",", inserted[:1]), *inserted, _as(",", inserted[-1:])] if inserted else []
            return [*tokens[:start], *aside, _as(modal, tokens[start : end + 1]), *tokens[end + 1 :]]
    return tokens


def _without_gerunds(tokens: Sequence[Token], preposition: str) -> list[Token]:
    """The verbs after "is prohibited from" or "is responsible for". "Shipping costs" is no verb."""
    found: list[Token] = []
    for position, token in enumerate(tokens):
        before = [other.text for other in found if not is_adverb(other)]
        is_repeated = len(before) > 1 and before[-1] == preposition and before[-2] in (*JOINERS, ",")
        following = joined(tokens[position + 1 : position + 2]).removesuffix("s")
        is_placed = not before or is_repeated or before[-1] in (*JOINERS, ",", ITEM, ":")
        is_verbal = not before or any(other.tags for other in found) or before[-1] in (ITEM, ":")
        if is_placed and is_verbal and following not in ("cost", "fee", "charge", "expense") and (verb := _stem(token)):
            found[len(found) - is_repeated :] = [token._replace(text=verb, lemma=token.lemma.lower(), tags=("gerund",))]
        else:
            found.append(token)
    return found


def _stem(gerund: Token) -> str:
    import simplemma

    stem = gerund.text.removesuffix("ing")
    if stem == gerund.text or gerund.text in PREPOSITIONS - {"using"}:
        return ""
    forms = (simplemma.lemmatize(gerund.text, lang="en"), stem + "e", stem, stem[:-1])
    return next((form for form in forms if form != gerund.text and is_verb(form)), "")
