"""What may be passed over in English: a sentence that only describes, and a phrase whose words change no norm."""

import re
from collections.abc import Sequence

from nvcore.logic.chunking.actors import acts_in_english
from nvcore.logic.chunking.cues import Cues
from nvcore.logic.chunking.english_tokens import (
    AUXILIARIES,
    DETERMINERS,
    ITEM,
    PREPOSITIONS,
    RELATIVES,
    SUBORDINATORS,
    is_adverb,
    is_bare_verb,
    is_content,
    is_participle,
    is_verb,
    joined,
    phrase_at,
    tokenize,
)
from nvcore.logic.chunking.outline import Leftover
from nvcore.logic.chunking.passage import Passage, Span, Token
from nvcore.logic.chunking.vocabulary import ENGLISH
from nvcore.logic.parsing.words import analyses

_MODALS = ("shall", "must", "will", "may", "can", "cannot", "won't", "can't", "might")
_DEFINES = re.compile(
    r"(\S+ ){1,6}?(?<!that )(?<!this )(?<!it )((shall )?means?|refers? to|(has|have) the meanings?"
    r"|(is|are) defined as)\b"
    r"|when we say\b"
)
_DISCLAIMS = re.compile(
    r"\b(not|no|never|neither \S+|neither \S+ nor \S+)( is| are| be| will| shall| held| have| any| \w+ly)* "
    r"(liable|responsible|liability|responsibility)\b(?:(?! (unless|except|if|must|shall|will|may)\b).)*"
    r"|\b(makes? no|(do|does) not( make any)?|don't|cannot) (guarantee|warrant|represent|endorse|control)\w*.*"
)
_SETS_LIMIT = re.compile(
    r"\b(within (\S+ ){0,3}(hour|day|week|month|year|period|time)s?|later than"
    r"|(day|week|month|hour)s'?|notice|not apply|only|unless|except|(is|are)( not)? to)\b"
)
_ALSO_LIMITS = {"exceed", "include", "contain", "cover", "take", "limit", "consist", "start", "begin", "remain"}
_INVITES = re.compile(r"\b(questions?|more (information|details))\b")
_BOUNDARY = (",", ";", ":", "—", "–", "and", "but", "however", "so", "then", ITEM)
_HARMLESS = re.compile(
    r"\b(but )?not limited to|\bor not\b|\bnot (later|less|more|fewer|earlier) than|\bnot to exceed|\bnot only\b"
    r"|\bbut (is |are )?not (the |an )?(required|obliged|obligated|obligation)|\bif (any|applicable)\b"
    r"|\b(even|as|of|about|determine|decide|check|confirm) (if|when|where)\b.*|\bwhen it comes to\b"
    r"|\bas (may|can|will)\b"
)


def describes(passage: Passage, span: Span, cues: Cues) -> bool:
    """Whether the sentence is a definition, a disclaimer or a statement of fact, and has nothing that may bind."""
    tokens = tokenize(passage.text, span)
    text = joined(tokens)
    if _DEFINES.match(text):
        return not re.search(r"\bmust\b|(\b(and|but)|;) (\S+ ){0,3}(shall|will|may)\b", text)
    words = _DISCLAIMS.sub("", text).replace("not limited to", "")
    if ENGLISH["binding"].intersection(words.split()) or _SETS_LIMIT.search(words):
        return False
    if words != text and text.startswith(words):  # the rest is the disclaimer
        return not any(phrase_at(tokens, n, cues.modals) for n in range(len(words.split()) - 4))
    verdicts = {_only_states(tokens, position, cues) for position in range(len(tokens))}
    return False not in verdicts and True in verdicts


def _only_states(tokens: Sequence[Token], position: int, cues: Cues) -> bool | None:
    """For a finite verb: whether it states a fact. None for any other word, and for a verb that decides nothing."""
    word = tokens[position].text
    before = [token for token in tokens[:position] if not is_adverb(token)]
    after = [token for token in tokens[position + 1 :] if not is_adverb(token) and token.text not in ("not", "never")]
    previous, verb = joined(before[-1:]), joined(after[:1])
    has_party = bool(before) and bool(acts_in_english(before[-1].lemma, cues.actors))
    opening = next((n + 1 for n in reversed(range(len(before))) if before[n].text in _BOUNDARY), 0)
    is_embedded = any(
        token.text in RELATIVES | SUBORDINATORS for token in before[opening or int(joined(before[:1]) == "that") :][-4:]
    )
    if word in _MODALS and tokens[position].lemma != "May":
        if word == "shall":  # it binds, unless it says what the contract is or does
            is_deemed = verb == "be" and any(map(is_participle, after[1:2])) and not _is_act(after[1:])
            return is_deemed or (verb in ENGLISH["of_a_contract"] - _ALSO_LIMITS and not has_party)
        if verb == "be":
            return (
                not _is_act(after[1:]) and not joined(after[1:2]).startswith(("able", "unable")) and "can" not in word
            )
        is_thing = (
            bool(before)
            and acts_in_english(before[-1].lemma, cues.actors) is False
            and not is_embedded
            and previous != "it"
        )
        is_state = verb in ENGLISH["states"] or (word == "will" and verb in ENGLISH["befalls"] - {"continue"})
        is_state |= (word == "can" and verb in ENGLISH["pointers"]) or verb in _MODALS or verb == "and"
        has_right = joined(after[1:4]).startswith(("the right", "no right", "to"))
        is_state |= "result" in joined(after[:2])
        is_plain_fact = verb in ENGLISH["of_a_contract"] and not has_party and (is_thing or len(after) < 2)
        return (is_state and not has_right) or is_plain_fact
    if phrase_at(tokens, position, cues.modals) and not is_embedded:
        return False
    if is_embedded:
        return None
    if word in ("is", "are"):
        return not _is_act(after)
    if word in ("don't", "doesn't") or joined(tokens[position : position + 2]) in ("do not", "does not"):
        return verb in ENGLISH["states"] | ENGLISH["of_a_contract"] | ENGLISH["talk"]
    if word in ("was", "were", "has", "have", "had", "that's", "it's", "here's", "there's", "we've", "we‘ve"):
        return True
    if previous in ("", "please") or (previous == "," and word in ENGLISH["pointers"]):  # an imperative?
        if word in ENGLISH["pointers"] or (previous == "please" and _INVITES.search(joined(tokens))):
            return True
        return False if word in ("no", "never") or (is_verb(word) and verb in DETERMINERS | {"us", "to"}) else None
    stem = analyses(word)[0].lemma
    if previous == "we" and word in ENGLISH["talk"]:
        return True
    if previous == "we" and word in ENGLISH["practices"] and verb not in ("not", "your", "you"):
        return not {"if", "when", "unless", "until", "after", "before", "once"}.intersection(joined(tokens).split())
    if not is_content(tokens[position]) or not is_verb(stem) or tokens[position].lemma.istitle():
        return None
    is_present = word == stem if previous in ("we", "you", "they") else word != stem and word.endswith("s")
    if has_party and (is_present or (word == stem and previous.endswith("s"))):
        is_relative = len(before) > opening + 1 and previous in ("we", "you") and is_content(before[-2])
        return None if is_relative else stem in ENGLISH["states"] | ENGLISH["talk"] or (stem, verb) == ("agree", "that")
    return (stem in ENGLISH["of_a_contract"] | ENGLISH["states"] and previous not in DETERMINERS | PREPOSITIONS) or None


def _is_act(tokens: Sequence[Token]) -> bool:
    """Whether "be" and these tokens make the passive of something that a party does."""
    return bool(tokens) and is_participle(tokens[0]) and analyses(tokens[0].text)[0].lemma not in ENGLISH["deemed"]


def leftover(passage: Passage, span: Span, cues: Cues, *, is_clause: bool) -> Leftover:
    """What an opaque phrase hides. A relative clause, like a condition, owns its negations and its verbs."""
    tokens = tokenize(passage.text, span)
    for position, token in enumerate(tokens):
        if token.text in (";", ":", "—", "–", "and", "but", ITEM) and _starts_norm(tokens, position, cues, is_clause):
            return "another norm"
    if re.search(r"\b(failing which|in which (case|event)|whereupon)\b", joined(tokens)):
        return "another norm"
    if is_clause:
        return ""
    text = _HARMLESS.sub("", joined(tokens))
    own = re.split(r"\b(?:that|which|who|whom|whose|what|how|whether|because|where|as|you|we|it)\b", text)[0].split()
    if {"not", "never"}.intersection(own[:1]) or re.search(r"\b(and|but|or|,) (not|never)\b", " ".join(own)):
        return "a negation"
    if {"if", "unless", "except"}.intersection(own):
        return "a condition"
    return "another norm" if set(own) & {"shall", "must", "will", "cannot"} else ""


def _starts_norm(tokens: Sequence[Token], joiner: int, cues: Cues, is_clause: bool) -> bool:
    """Whether a clause with a modal follows the joiner, or another verb that the sentence's modal may govern."""
    rest = [token for token in tokens[joiner + 1 : joiner + 9] if not is_adverb(token)]
    is_set_off = tokens[joiner].text in (";", "—", "–", "but") or joined(tokens[:joiner][-1:]) in (",", ";")
    modal = next((n for n in range(len(rest)) if phrase_at(rest, n, cues.modals) and rest[n].lemma != "May"), None)
    is_own = not is_clause and not RELATIVES.intersection(joined(tokens[:joiner]).split())
    if re.match(r"(we|you|it) (do|does) not", joined(rest)) and (is_own or is_set_off):
        return True
    if is_own and joiner > 0 and is_adverb(tokens[joiner - 1]) and joined(rest[:1]) in DETERMINERS:
        return True
    if (
        joiner
        and modal is not None
        and not any(t.text in RELATIVES | SUBORDINATORS | {"as", ","} for t in rest[:modal])
    ):
        is_party = modal > 0 and acts_in_english(rest[modal - 1].lemma, cues.actors)
        return (
            is_set_off or rest[modal].text in ("shall", "must", "shall not") or is_own or bool(is_party and modal < 3)
        )
    if joiner and len(rest) > 1 and rest[0].text in ("not", "never"):
        return is_bare_verb(rest[1])
    has_own_verb = any(token.text in AUXILIARIES | {"to", "you", "we"} for token in tokens[:joiner])
    is_verb_phrase = len(rest) > 1 and is_bare_verb(rest[0]) and rest[1].text in DETERMINERS | {"it", "them", "us"}
    return is_verb_phrase and (is_set_off or not (has_own_verb or is_clause))
