"""The verbs after an English modal, each with the phrases that belong to it."""

from collections.abc import Sequence
from dataclasses import replace

from nvcore.logic.chunking.actors import acts_in_english
from nvcore.logic.chunking.cues import Cues
from nvcore.logic.chunking.english_deadlines import take_deadline
from nvcore.logic.chunking.english_tokens import (
    ITEM,
    PUNCTUATION,
    is_adverb,
    is_bare_verb,
    is_content,
    is_participle,
    joined,
    trimmed,
)
from nvcore.logic.chunking.outline import Abstention, Act, Modifier
from nvcore.logic.chunking.passage import Span, Token, span_of
from nvcore.logic.chunking.vocabulary import (
    AUXILIARIES,
    DETERMINERS,
    ENGLISH,
    JOINERS,
    PREPOSITIONS,
    RELATIVES,
    SUBORDINATORS,
)
from nvcore.logic.grammar.categories import parse_category

_TAKES_OBJECT, _TAKES_OF = parse_category("VP/NP"), parse_category("(VP/OF)/NP")


def read_acts(tokens: list[Token], cues: Cues) -> tuple[list[Act], set[str]]:
    """The acts, and the conjunctions between them."""
    is_listed = any(token.text == ITEM for token in tokens[:1])
    acts: list[Act] = []
    joiners: set[str] = set()
    while tokens:
        verbs, rest, between = _verbs(tokens[tokens[0].text == ITEM :], cues)
        own, tokens, joiner = _until_next_verb(rest, is_listed=is_listed)
        shared = Act(verbs[0].verb, verbs[-1].name)
        fill(shared, own, cues)
        acts += [replace(shared, verb=v.verb, name=v.name, modifiers=v.modifiers + shared.modifiers) for v in verbs]
        joiners |= between | joiner
    for act in acts[:-1]:  # a deadline at the end is for all of them
        if not act.deadlines and not is_listed:
            act.modifiers += acts[-1].deadlines
    return acts, joiners


def adverb(token: Token) -> list[Modifier]:
    span = span_of([token])
    if token.text in ENGLISH["idle"]:
        return []
    return [Modifier("only" if token.text in ("only", "solely") else "qualifier", span, span)]


def _verbs(tokens: list[Token], cues: Cues) -> tuple[list[Act], list[Token], set[str]]:
    """Verbs that share what follows them, as in "copy, modify or sell the software"."""
    joiners: set[str] = set()
    verbs, position = [], 0
    while True:
        modifiers = []
        while position < len(tokens) and (is_adverb(tokens[position]) or tokens[position].text in JOINERS):
            modifiers += adverb(tokens[position]) if is_adverb(tokens[position]) else []
            position += 1
        if position == len(tokens) or not (is_content(verb := tokens[position]) or verb.text == "do"):
            raise Abstention("no verb follows its modal")
        pair = tokens[position : position + 2]
        is_phrase = joined(tokens[position + 1 : position + 3]) in ("over time", "up to")
        is_particle = pair[-1].text in ENGLISH["particles"] and not is_phrase
        size = 2 if len(pair) == 2 and (cues.lists(joined(pair), _TAKES_OBJECT) or is_particle) else 1
        size += joined(tokens[position + size : position + size + 1]) == "of"  # "dispose of", "opt out of"
        name = joined(tokens[position : position + size])
        act = Act(Span(verb.start, verb.start + len(verb.lemma)), name, modifiers=modifiers)
        verbs.append(act)
        position += size
        gap = next((n for n, token in enumerate(tokens[position:]) if token.text not in (",", *JOINERS)), 0)
        following = next((token for token in tokens[position + gap :] if not is_adverb(token)), None)
        between = {token.text for token in tokens[position : position + gap]}
        if not gap or following is None or not is_content(following) or following.lemma.istitle():
            return verbs, tokens[position:], joiners
        joiners |= between - {","}
        position += gap


def _until_next_verb(tokens: list[Token], *, is_listed: bool) -> tuple[list[Token], list[Token], set[str]]:
    """One verb's phrases, the tokens from the next verb on, and the conjunction between them."""
    for position, token in enumerate(tokens):
        after = tokens[position + 1 :]
        if is_listed:
            starts = token.text == ITEM and bool(after) and (is_bare_verb(after[0]) or is_adverb(after[0]))
            start = position
        elif token.text in RELATIVES | SUBORDINATORS | AUXILIARIES | {"including"} or _is_infinitive(tokens, position):
            break  # a later verb may be that clause's
        else:
            starts, start = token.text in (*JOINERS, ",") and _starts_predicate(after, token), position + 1
        if starts:
            own = trimmed(tokens[:position])
            gap = [other.text for other in tokens[:start] if not own or other.start >= own[-1].end]
            return own, tokens[start:], {word for word in gap if word in JOINERS}
    return trimmed(tokens), [], set()


def _starts_predicate(tokens: Sequence[Token], joiner: Token) -> bool:
    """Most verbs are nouns too, so one counts only where a noun could not stand: before the start of an object."""
    words = [token for token in tokens[:4] if not is_adverb(token)]
    if (words and words[0].lemma in ENGLISH["verbs"]) or any(token.tags for token in words[:1]):
        return True
    if len(words) < 2 or not is_bare_verb(words[0]):
        return False
    is_named = words[1].lemma.istitle() and joiner.text != ","
    return words[1].text in DETERMINERS or words[1].text in ENGLISH["objects"] or is_named


def _is_infinitive(tokens: Sequence[Token], position: int) -> bool:
    words = [token for token in tokens[position + 1 : position + 4] if not is_adverb(token)]
    return tokens[position].text == "to" and bool(words) and (is_bare_verb(words[0]) or words[0].text in AUXILIARIES)


def fill(act: Act, tokens: list[Token], cues: Cues) -> None:
    """Give the act its deadline, its object, its recipient, and the rest as qualifiers."""
    tokens, after = take_deadline(act.modifiers, tokens)
    comma = next((n for n, token in enumerate(tokens) if token.text == ","), 0)
    if comma and all(is_adverb(t) or t.text in JOINERS for t in tokens[:comma]):  # "modify, briefly, a part"
        act.qualify(span_of(tokens[:comma]))
        tokens = tokens[comma + 1 :]
    size = _name_length(tokens)
    name, rest = trimmed(tokens[:size]), tokens[size:]
    if name and name[0].text in ("no", "nothing", "neither", "none", "not", "nobody"):
        raise Abstention(f'"{name[0].text}" after the verb reverses the norm; write it with "not" before the verb')
    words = [token.text for token in name]
    gives = bool(name) and act.name in ENGLISH["gives"]
    is_party = gives and (words[-1] in ENGLISH["objects"] or acts_in_english(name[-1].lemma, cues.actors))
    cut = words.index("of") if "of" in words[1:-1] else 0
    if cut and cues.lists(act.name, _TAKES_OF) and RELATIVES.isdisjoint(words[:cut]):
        act.marker, act.recipient, act.object = "of", span_of(name[:cut]), span_of(name[cut + 1 :])
    elif cut := _indirect_object(name, cues) if gives else 0:
        act.recipient, act.object = span_of(name[:cut]), span_of(name[cut:])
    elif is_party and joined(rest[:1]) == "with" and (given := trimmed(rest[1 : 1 + _name_length(rest[1:])])):
        act.recipient, act.object, rest = span_of(name), span_of(given), rest[1 + len(given) :]
    elif name:
        act.object = span_of(name)
    if not act.recipient and len(rest) > 1 and rest[0].text == "to" and not _is_infinitive(rest, 0):
        size = 1 + _name_length(rest[1:])
        if (recipient := trimmed(rest[1:size])) and not joined(recipient).startswith("the extent"):
            act.recipient, rest = span_of(recipient), rest[size:]
    for part in (trimmed(rest), trimmed(after)):
        if part:
            act.qualify(span_of(part))
    if any(token.text in ("only", "solely") for token in rest[:1]):
        act.modifiers.append(Modifier("only", span_of(rest[:1]), span_of(rest[:1])))


def _name_length(tokens: Sequence[Token]) -> int:
    """A noun phrase ends at a preposition, unless a clause inside it has begun: that runs to the end."""
    for position, token in enumerate(tokens):
        previous, following = joined(tokens[max(position - 1, 0) : position]), tokens[position + 1 : position + 2]
        pair, next_word = joined(tokens[position : position + 2]), joined(following)
        is_linking = position and (is_participle(token) or token.text in ENGLISH["linking"])
        if token.text in RELATIVES or (is_linking and next_word in PREPOSITIONS):
            return next((n for n in range(position, len(tokens)) if tokens[n].text == ";"), len(tokens))
        is_modifier = any(map(is_content, following)) and (not position or previous in DETERMINERS)
        is_adjective = token.text in ("prior", "following", "subject") and is_modifier
        is_set = f"{previous} {token.text}" in ("the following", "up to", "access to")
        if is_adjective or is_set or pair.startswith(("prior notice", "prior written")):
            continue
        ends_in_adverb = is_adverb(token) and next_word in PREPOSITIONS | {"", "as", *PUNCTUATION}
        if token.text in PREPOSITIONS | SUBORDINATORS | {";", "but"} or ends_in_adverb or pair == "such as":
            return position
    return len(tokens)


def _indirect_object(name: Sequence[Token], cues: Cues) -> int:
    """Where the first of two objects ends, as in "give the landlord notice"."""
    for cut in range(1, min(len(name), 5)):
        head, following = name[cut - 1], name[cut]
        if head.text in (*JOINERS, ",", "of"):
            break
        is_party = head.text in ENGLISH["objects"] or (acts_in_english(head.lemma, cues.actors) and is_content(head))
        is_set_off = head.text in ENGLISH["objects"] or head.lemma[0].isupper() or name[0].text in DETERMINERS
        starts_name = following.text in DETERMINERS or (is_set_off and not following.lemma.istitle())
        if is_party and starts_name and following.text not in (*JOINERS, ",", "of", *RELATIVES):
            return cut
    return 0
