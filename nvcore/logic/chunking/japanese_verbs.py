"""Where a Japanese verb starts, and which earlier verbs are joined to it."""

import re
from collections.abc import Sequence

from nvcore.logic.chunking.japanese_tokens import (
    clause_ends,
    ending,
    is_continuative,
    is_inflected,
    is_noun,
    is_plain_noun,
    joined,
    trimmed,
)
from nvcore.logic.chunking.outline import Act
from nvcore.logic.chunking.passage import Span, Token
from nvcore.logic.chunking.vocabulary import COMMA, CONJUNCTIONS, DISJUNCTIONS, PHRASES

_VOICES = ("せる", "させる", "れる", "られる", "しめる")
_AFTER_TE = ("おく", "置く", "いる")
_TOGETHER = re.compile("とともに|と共に")


def take_verb(tokens: Sequence[Token]) -> tuple[list[Token], Act] | None:
    """The verb at the end, and what comes before it."""
    end = len(tokens)
    if end > 2 and tokens[-1].lemma in _AFTER_TE and tokens[-2].text in ("て", "で"):
        end -= 2
    start = end - 1
    while start > 0 and tokens[start].lemma in _VOICES:
        start -= 1
    if start < 0:
        return None
    verb = tokens[start]
    # Before できる a noun is the verb by itself, and Sudachi takes some stems for nouns.
    if verb.tags[0] != "動詞" and not is_noun(verb):
        return None
    is_light = verb.lemma in ("する", "す") and start > 0 and is_plain_noun(tokens[start - 1])
    start -= is_light
    if not is_light and verb.lemma == "する" and start > 1 and tokens[start - 2].tags[0] == "形状詞":  # 明らかにする
        start -= 2 * (tokens[start - 2].text not in ("よう", "速やか", "すみやか", "適切", "適正", "確実"))
    while (
        start
        and _starts_compound(tokens[start - 1], tokens[start])
        and not ending(tokens[:start], PHRASES["postposition"])
    ):
        start -= 1
    follows_verb = start > 2 and tokens[start - 3].tags[0] == "動詞"
    if verb.lemma == "する" and follows_verb and joined(tokens[start - 2 : start]) == "ように":
        return take_verb(tokens[: start - 2])
    stem = tokens[start : end - (is_light and tokens[end - 1] is verb)]
    name = joined(stem[:-1]) + (stem[-1].lemma if is_inflected(stem[-1]) else stem[-1].text)
    if joined(stem) == "行っ" and joined(tokens[start - 1 : start]) != "へ":  # Sudachi often takes it for 行く
        name = "行う"
    return list(tokens[:start]), Act(Span(stem[0].start, min(stem[-1].end, stem[-1].start + len(stem[-1].text))), name)


def _starts_compound(token: Token, following: Token) -> bool:
    if token.tags[0] == "接頭辞":
        return True
    if is_noun(following):
        return is_plain_noun(token) and ("サ変可能" in token.tags or following.tags[0] == "接尾辞")
    return is_continuative(token)


def continues(tokens: Sequence[Token]) -> int | None:
    """If the tokens end in a verb that another follows, as in 作成し or 公示するとともに, where that verb ends."""
    if size := ending(tokens, _TOGETHER):
        return len(tokens) - size
    last = tokens[-1]
    is_verb = last.tags[0] == "動詞" or last.lemma in _VOICES
    goes_on = is_verb and last.tags[5].startswith("連用形") and not ending(tokens, PHRASES["postposition"])
    return len(tokens) if goes_on else None


def last_joined_verb(
    tokens: Sequence[Token], main: Act, *, needs_or: bool
) -> tuple[list[Token], Act, str, list[Token]] | None:
    """What precedes the verb, the verb, the conjunction, and the phrases after it."""
    if listed := _listed_noun(tokens):
        return listed
    for position in reversed(range(1, len(tokens) + 1)):
        after = trimmed(tokens[position:])
        joiner = after[0].text if after and after[0].text in CONJUNCTIONS else ""
        is_cut = tokens[position - 1].text != COMMA and (
            joiner or joined(tokens[position : position + 1]) in (COMMA, "")
        )
        if not is_cut or (end := continues(tokens[:position])) is None:
            continue
        own = trimmed(after[bool(joiner) :])
        # The verb could belong to a later clause, or fall under the main verb's causative or only part of a ban.
        ends = clause_ends(own)
        is_embedded = any(own[n + 1].text in ("こと", "よう", "とき", "場合", "ため") for n in ends)
        is_embedded |= bool(joiner and (ends or joined(own[-2:]) == "して"))
        found = take_verb(tokens[:end])
        if is_embedded or found is None or (needs_or and joiner not in DISJUNCTIONS):
            return None
        if found[1].name == "する" and joined(found[0][-1:]) == "と":  # 額とし、 says what it is
            return None
        if main.name.endswith("せる") and not found[1].name.endswith("せる"):
            return None
        return found[0], found[1], joiner, own
    return None


def _listed_noun(tokens: Sequence[Token]) -> tuple[list[Token], Act, str, list[Token]] | None:
    """In 複製、改変又は翻案する the nouns share one する."""
    joiner = tokens[-1].text if tokens and tokens[-1].text in CONJUNCTIONS else ""
    nouns = trimmed(tokens[: len(tokens) - bool(joiner)])
    if len(nouns) == len(tokens) or not nouns or "サ変可能" not in nouns[-1].tags or not (found := take_verb(nouns)):
        return None
    before = found[0][-1:]
    stands_alone = not before or before[0].text in (COMMA, "を", "に", "て", "で", "なく", *CONJUNCTIONS)
    stands_alone = stands_alone or bool(ending(found[0], PHRASES["postposition"]))
    return (*found, joiner, []) if stands_alone else None
