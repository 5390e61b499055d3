"""The items of an English list, each made a sentence with the words of its lead-in."""

import re
from collections.abc import Sequence
from itertools import cycle
from string import ascii_lowercase

from nvcore.logic.chunking.cues import Cues
from nvcore.logic.chunking.english_modals import reworded
from nvcore.logic.chunking.english_subjects import cores
from nvcore.logic.chunking.english_tokens import is_bare_verb, is_content, is_verb, joined, phrase_at, tokenize
from nvcore.logic.chunking.passage import Passage, Span, Token
from nvcore.logic.chunking.vocabulary import ENGLISH, PHRASES, PREPOSITIONS
from nvcore.logic.parsing.words import analyses

_JOINER = re.compile(r"([;,]? (and|or|and/or|nor)|[;,.])$")
_GOES_ON = re.compile(r"\b(that|agrees?|undertakes?)$")


def complete(lead: str, items: Sequence[str], cues: Cues) -> tuple[str, list[str]]:
    """What to read in place of the lead-in, and of each item. An empty text is read as a part of the other side."""
    stem, *between = PHRASES["do_following"].sub("\n", lead.rstrip(":—–-. ")).split("\n")
    stem += "".join(f",{words}," for words in between if words)
    bare = [_JOINER.sub("", item) for item in items]
    tokens = reworded(_tokens(stem), cues)
    core = next(cores(tokens, cues), None)
    if core is None or joined(tokens[core.modal_end :][:1]) == "apply":
        if _GOES_ON.search(stem):
            return "", [f"{stem} {_uncapitalized(item)}" for item in bare]
        return "" if PHRASES["opening_case"].match(stem) else lead, [under(lead, item) for item in bare]
    modal, after = joined(tokens[core.modal : core.modal_end]), tokens[core.modal_end :]
    are_clauses = [has_core(item, cues) for item in bare]
    if cues.negates(modal) and not any(are_clauses) and (cut := PHRASES["the_following"].sub("", stem)) != stem:
        return "", [f"{cut} {_uncapitalized(item)}" for item in bare]
    starts = [joined(_tokens(item)[:1]) for item in bare]
    is_open = not after or not is_content(after[-1]) or (len(after) == 1 and is_bare_verb(after[0]))
    is_open |= all(word in PREPOSITIONS or (is_verb(word) and word not in ENGLISH["actors"]) for word in starts)
    if PHRASES["pointer"].search(stem) or (lead.endswith(".") and not between) or not is_open:
        return lead, [under(lead, item) if is_clause else "" for item, is_clause in zip(bare, are_clauses, strict=True)]
    is_choice = any(re.search(r"\bor$", item) for item in items) and not (cues.negates(modal) or cues.permits(modal))
    if is_choice or (PHRASES["any_case"].search(joined(after)) and not stem.endswith(",")):  # no item holds by itself
        listed = (f"({letter}) {_uncapitalized(item)}" for letter, item in zip(cycle(ascii_lowercase), items))
        return f"{stem}: {' '.join(listed)}", [""] * len(items)
    return "", [f"{stem} {_uncapitalized(item)}" for item in bare]


def under(lead: str, sentence: str) -> str:
    """A whole sentence under a lead-in, whose opening condition it takes."""
    stem = lead.rstrip(":—–-. ")
    if PHRASES["opening_case"].match(stem):
        case = re.sub(r",? then$|,( then)? [^,]*\b(following|follows|shall|will|must|may)\b.*|,$", "", stem)
        return f"{case}, {sentence}"
    return sentence


def left_out(lead: str, read: str) -> set[str]:
    """The words of a lead-in that say something, and did not go into what was read for an item."""
    return {token.text for token in _tokens(lead)} - {token.text for token in _tokens(read)} - ENGLISH["leading"]


def has_core(text: str, cues: Cues) -> bool:
    tokens = reworded(_tokens(text), cues)
    is_phrase = not tokens or (is_verb(tokens[0].text) and not phrase_at(tokens, 1, cues.modals))
    return not is_phrase and next(cores(tokens, cues), None) is not None


def _tokens(text: str) -> list[Token]:
    folded = Passage(text).text
    return tokenize(folded, Span(0, len(folded)))


def _uncapitalized(item: str) -> str:
    """A capital that only marks the start of an item would pass for a defined term."""
    first = re.split(r"\W", item)[0]
    is_common = first.istitle() and is_verb(analyses(first.lower())[0].lemma)
    return item[0].lower() + item[1:] if is_common else item
