"""Whether a noun can act, and so bear a norm. None means that the word does not show it."""

import re
from collections.abc import Collection, Sequence

from nvcore.logic.chunking.japanese_tokens import tokenize
from nvcore.logic.chunking.passage import Passage, Span, Token
from nvcore.logic.chunking.vocabulary import ENGLISH, JAPANESE, PHRASES

_ACTORS, _FALSE_ACTORS, _THINGS = (tuple(JAPANESE[name]) for name in ("actors", "false_actors", "things"))
_FOREIGN = re.compile(r"[ァ-ヺーA-Za-z]$")


def can_act(name: str, taught: Collection[str]) -> bool | None:
    """For a name that ends in its noun."""
    passage = Passage(name.strip())
    if passage.is_japanese and (tokens := tokenize(passage.text, Span(0, len(passage.text)))):
        return acts_in_japanese(tokens, taught)
    return acts_in_english(re.split("[ _]", passage.text)[-1], taught)


def acts_in_english(head: str, taught: Collection[str]) -> bool | None:
    """`head` is the noun as it was written."""
    word = head.lower()
    forms = (word, word.removesuffix("s"), re.sub("ies$", "y", word), word.removesuffix("es"))
    if any(form in taught or form in ENGLISH["actors"] for form in forms) or re.fullmatch(r"\d+[a-z]{3,}", word):
        return True
    if any(form in ENGLISH["things"] or PHRASES["thing_ending"].fullmatch(form) for form in forms):
        return False
    return True if any(PHRASES["agent_ending"].fullmatch(form) for form in forms[:2]) else None


def names_deed(phrase: Sequence[Token]) -> bool:
    return "サ変可能" in phrase[-1].tags or phrase[-1].text in ("届出", "申出", "手続", "取扱い", "申込み")


def names_thing(phrase: Sequence[Token]) -> bool:
    """Whether the noun is known to be no doer, which is more than not being known as one."""
    return names_deed(phrase) or "".join(t.text for t in phrase).removesuffix("等").endswith(_THINGS + _FALSE_ACTORS)


def acts_in_japanese(phrase: Sequence[Token], taught: Collection[str]) -> bool | None:
    """The head of a phrase is its end. A noun that takes する names a deed, even if it ends like a doer: 照会, 入国."""
    text, head = "".join(token.text for token in phrase), phrase[-1]
    if text.lower().endswith(tuple(taught)):
        return True
    if head.text == "もの":  # 法人で…もの is a 法人
        ends = [n for n, token in enumerate(phrase) if n and token.text in ("で", "うち")]
        return any(acts_in_japanese(phrase[: n - (phrase[n - 1].text == "の") or 1], taught) for n in ends)
    if names_deed(phrase) or text.removesuffix("等").endswith(_FALSE_ACTORS):
        return False
    if re.sub("[等ら]$", "", text).endswith(_ACTORS) or "人名" in head.tags:
        return True
    return None if _FOREIGN.search(text) or "固有名詞" in head.tags else False
