"""The verbs of a Japanese main clause, each with the phrases that belong to it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nvcore.logic.chunking.actors import acts_in_japanese, names_deed
from nvcore.logic.chunking.cues import Cues
from nvcore.logic.chunking.japanese_tokens import (
    clause_ends,
    ending,
    is_adverbial,
    is_continuative,
    is_inflected,
    is_noun,
    is_plain_noun,
    is_tie,
    joined,
    trimmed,
)
from nvcore.logic.chunking.japanese_verbs import continues
from nvcore.logic.chunking.outline import Act, Condition, Modifier
from nvcore.logic.chunking.passage import Span, Token, span_of
from nvcore.logic.chunking.vocabulary import COMMA, CONJUNCTIONS, JAPANESE, PHRASES

_RECIPIENT = re.compile(r"に対して?|に|へ")
_LIMIT = re.compile(r"(以内|まで|迄)(に|の間に?|の期間内に)?は?|(期間|期限)内には?|前には?")
_TIME = re.compile(r"[日月年週時分期末]|まで[にの]")
_ORDINAL = re.compile(r"第[\d〇一二三四五六七八九十百]+[^日週期\d〇一二三四五六七八九十百]$")
_SINCE = re.compile(r"から(起算して)?|より")
_ONLY = re.compile("のみ[にをで]?|に限[りっ]て?")


class Phrase(NamedTuple):
    tokens: list[Token]
    marker: int  # how many of them are the particle at its end

    @property
    def particle(self) -> str:
        return joined(self.tokens[len(self.tokens) - self.marker :])

    @property
    def noun(self) -> list[Token]:
        return self.tokens[: len(self.tokens) - self.marker]


def segments(tokens: Sequence[Token]) -> list[list[Token]]:
    """The stretches between commas, except commas in a list or before a conjunction."""
    found: list[list[Token]] = [[]]
    for position, token in enumerate(tokens):
        if token.text != COMMA:
            found[-1].append(token)
        elif found[-1]:
            last, following = found[-1][-1], joined(tokens[position + 1 : position + 2])
            in_list = is_plain_noun(last) and not PHRASES["adverbial_end"].search(joined(found[-1][-2:]))
            if in_list or last.text in (*CONJUNCTIONS, "の", "や") or following in CONJUNCTIONS:
                found[-1].append(token)
            else:
                found.append([])
    return [segment for segment in map(trimmed, found) if segment]


def phrases(tokens: Sequence[Token]) -> Iterator[Phrase]:
    """A phrase belongs to the next verb unless a comma follows it, so only those after the last verb are cut."""
    for segment in segments(tokens):
        embedded = max(clause_ends(segment), default=-1)
        adverbial = max((n for n in range(len(segment)) if _ends_adverbial_clause(segment, n)), default=-1)
        start = 0
        for position in range(len(segment)):
            so_far = segment[start : position + 1]
            marker = _marker(segment, position, so_far)
            if marker is None or position + 1 == len(segment):
                continue
            particle = joined(so_far[len(so_far) - marker :])
            leads = not start and position > embedded and (particle == "が" or ending(so_far, _LIMIT))
            is_free = position > embedded and position >= adverbial
            is_whole = not clause_ends(so_far) or particle == "を"
            is_whole = is_whole or bool(ending(so_far, PHRASES["period"]))  # its clause says from when it runs
            leads = leads or (not start and _is_sentence_adverb(so_far))
            if is_free or leads or (is_whole and _outruns(segment, position, particle)):
                yield Phrase(so_far, marker)
                start = position + 1
        yield Phrase(rest := segment[start:], _marker(segment, len(segment) - 1, rest) or 0)


def _is_sentence_adverb(tokens: Sequence[Token]) -> bool:
    text = joined(tokens)
    return text in ("直ちに", "速やかに", "遅滞なく") or bool(PHRASES["period"].fullmatch(text))


def _outruns(segment: Sequence[Token], position: int, particle: str) -> bool:
    """Whether a phrase reaches past the next verb: that has an object of its own, or takes no such phrase."""
    if particle.startswith("に対"):
        return not any(token.text in ("こと", "者", "もの") for token in segment[position:])
    ends = [n for n in clause_ends(segment) if n >= position]
    if _is_deadline(segment[: position + 1]):  # unless the clause tells what someone did by then
        is_theirs = any(n - position < 4 or segment[n + 1].text in ("こと", "者", "もの", "旨", "よう") for n in ends)
        return not is_theirs and "を" in (token.text for token in segment[position:])
    words = segment[position + 1 : next((n for n in ends if n > position), len(segment))]
    cut = next((n for n, token in enumerate(words) if token.text == "を"), None)
    return particle == "を" and cut is not None and not any(map(is_continuative, words[:cut]))


def _ends_adverbial_clause(segment: Sequence[Token], position: int) -> bool:
    tokens, last = segment[max(position - 11, 0) : position + 1], segment[position]
    if last.tags[0] == "動詞" and position + 1 < len(segment):
        return False
    ends = (last.text in ("て", "で") and "接続助詞" in last.tags) or last.text == "ず" or continues(tokens)
    ends = ends or _is_prelude(tokens)
    is_postposition = ending(tokens, PHRASES["postposition"]) and joined(tokens[-3:]) != "として"
    return bool(ends) and not is_postposition and not ending(tokens, _SINCE)


def _is_prelude(tokens: Sequence[Token]) -> bool:
    """As 協議の上 is, whose noun takes phrases like a verb."""
    return joined(tokens[-2:]) in ("の上", "のうえ") and len(tokens) > 2 and names_deed(tokens[:-2])


def _marker(segment: Sequence[Token], position: int, so_far: Sequence[Token]) -> int | None:
    """If a phrase can end here, the length of its particle."""
    token, rest = segment[position], segment[position + 1 :]
    if rest and (rest[0].tags[0] in ("助詞", "助動詞", "接続詞", "補助記号") or is_tie(segment, position)):
        return None
    if any(PHRASES["postposition"].fullmatch(joined([token, *rest[:n]])) for n in (1, 2, 3) if rest):
        return None
    if size := ending(so_far, PHRASES["postposition"]):
        return size
    if _SINCE.fullmatch(token.text) or ending(so_far, _SINCE):  # it may open a period or a range
        return None if re.search("以内|まで", joined(rest)) else 1
    if token.text == "少なくとも" or joined(so_far).endswith("少なくとも"):  # it belongs to the period after it
        return None
    if token.tags[0] == "助詞" and token.text not in ("の", "と", "や", "か", "など"):
        return 1
    is_each = token.text.startswith("毎") and not re.match(
        r"の?[\d一二三四五六七八九十末]+日?(まで|に)", joined(rest[:6])
    )
    is_adverb = token.tags[0] == "副詞" or token.text in ("に", "なく", "よう", "ず", "とおり", "ため")
    return 0 if is_adverb or _is_prelude(so_far) or (len(so_far) == 1 and is_adverbial(token) and is_each) else None


def fill(act: Act, tokens: Sequence[Token], cues: Cues) -> Span | None:
    """Give the act its phrases. Returns the one that names who does it, if there is one."""
    doer = None
    for phrase in reversed(list(phrases(tokens))):
        noun, particle, span = phrase.noun, phrase.particle, span_of(phrase.tokens)
        is_name = bool(noun) and is_noun(noun[-1])
        if _is_deadline(phrase.tokens) and not act.deadlines:
            shown = phrase.tokens[: len(phrase.tokens) - ending(phrase.tokens, re.compile("には?"))]
            act.modifiers.append(Modifier("deadline", span_of(shown), span))
        elif particle == "を" and noun and not act.object:
            act.object = span_of(noun)
        elif particle in ("が", "も") and is_name and not doer and acts_in_japanese(noun, cues.actors):
            doer = span_of(noun)
        elif is_name and _is_recipient(phrase) and (not act.recipient or particle.startswith("に対")):
            if act.recipient:
                act.qualify(Span(act.recipient.start, act.recipient.end + 1))
            act.recipient = span_of(noun)
        else:
            act.qualify(span)
            act.modifiers += [Modifier("only", span, span)] if ending(phrase.tokens, _ONLY) else []
    return doer


def _is_recipient(phrase: Phrase) -> bool:
    head = phrase.noun[-1]
    is_manner = head.text in JAPANESE["adverbials"] or {"副詞可能", "助数詞可能", "形状詞可能"}.intersection(head.tags)
    is_other = is_manner or ending(phrase.tokens, PHRASES["no_recipient"])
    return bool(_RECIPIENT.fullmatch(phrase.particle)) and not is_other


def _is_deadline(tokens: Sequence[Token]) -> bool:
    size = ending(tokens, _LIMIT)
    is_range = _ORDINAL.search(joined(tokens[-size - 3 : -size]))  # 第一種から第四種までに
    is_timed = _TIME.search(joined(tokens[-size - 1 :])) or (len(tokens) > size and tokens[-size].text == "前")
    return bool(size and not is_range and is_timed) or bool(PHRASES["fixed_day"].fullmatch(joined(tokens)))


def split_deadline(deadline: Modifier, tokens: Sequence[Token]) -> tuple[Modifier, Condition] | None:
    """請求書を受領した日から30日以内に as a period, and the event from which it runs."""
    inside = deadline.body.select(tokens)
    size = ending(inside, PHRASES["period"])
    before = trimmed(inside[: len(inside) - size])
    if not size or not before:
        return None
    event = before[: len(before) - ending(before, _SINCE)] or before
    period = Modifier("deadline", deadline.span, span_of(inside[-size:]))
    if len(event) > 1 and event[-1].text == "日" and is_inflected(event[-2]):
        return period, Condition("deadline", deadline.span, span_of(event[:-1]), "日から", about_bearer=True)
    return period, Condition("deadline", deadline.span, span_of(event))
