"""Japanese morphemes outside parentheses, and what the chunker asks about them."""

import re
from collections.abc import Sequence

from nvcore.logic.chunking.passage import HIDDEN, Passage, Span, Token, without_asides
from nvcore.logic.chunking.vocabulary import COMMA, CONJUNCTIONS, PHRASES
from nvcore.text.sudachi import core_analyzer

_QUOTATION = re.compile(r"「[^「」]*」|『[^『』]*』")
# Older statutes write あつた for あった, and Sudachi cuts them wrongly.
_LARGE_TSU = re.compile(r"つ(?=[たて])")
_COMMA = re.compile(r",(?!\d{3})")
_OPENER = re.compile(r"(ただし|但し|なお|尚|また|さらに|更に)、?")
_NAME = re.compile(r"「([^ぁ-ん、。「」]{1,12}|お客(様|さま))」")
_WHOLE = re.compile("|".join([*CONJUNCTIONS, COMMA]))


def tokenize(text: str, span: Span) -> list[Token]:
    """A quotation counts as one noun, and a parenthesis as part of the word before it."""
    masked = without_asides(text[: span.end])
    masked = _QUOTATION.sub(lambda match: "語" + HIDDEN * (len(match[0]) - 1), masked)
    places = [position for position in range(*span) if masked[position] != HIDDEN]
    visible = _COMMA.sub(COMMA, _LARGE_TSU.sub("っ", "".join(masked[position] for position in places)))
    places = [span.start, *places[1:], span.end]
    whole = {match.start(): match for match in _WHOLE.finditer(visible)}
    tokens, position = [], 0
    end = 0
    for morpheme in core_analyzer().analyze(visible.replace("又は", "及び")):  # the dictionary has names such as 国又
        end, tags = end + len(morpheme.surface), morpheme.pos
        while position < end:
            # 又は is not the topic's は, and the dictionary has 甲、乙 as one noun.
            if match := whole.get(position):
                stop, kind = match.end(), ("接続詞",) if match[0] != COMMA else ("補助記号",)
                tokens.append(Token(match[0], places[position], places[stop], match[0], kind))
            else:
                stop = min([end, *(n for n in range(position, end) if n in whole)])
                name = _NAME.fullmatch(text, places[position], places[stop])
                word = name[1] if name else visible[position:stop]
                tokens.append(Token(word, places[position], places[stop], morpheme.lemma, tags))
            position = stop
    return [token for token in tokens if token.text.strip()]


def body(passage: Passage, span: Span) -> list[Token]:
    """A sentence without the conjunction that opens it and the stop that ends it."""
    tokens = tokenize(passage.text, span)
    while tokens and tokens[-1].text in "。.:":
        tokens.pop()
    return tokens[next((n for n in (3, 2, 1) if _OPENER.fullmatch(joined(tokens[:n]))), 0) :]


def joined(tokens: Sequence[Token]) -> str:
    return "".join(token.text for token in tokens)


def ending(tokens: Sequence[Token], pattern: re.Pattern[str]) -> int:
    """How many tokens at the end spell the pattern; the most that do."""
    return next((n for n in range(min(len(tokens), 12), 0, -1) if pattern.fullmatch(joined(tokens[-n:]))), 0)


def trimmed(tokens: Sequence[Token]) -> list[Token]:
    kept = [position for position, token in enumerate(tokens) if token.text != COMMA]
    return list(tokens[kept[0] : kept[-1] + 1]) if kept else []


def is_noun(token: Token) -> bool:
    return token.tags[0] in ("名詞", "代名詞", "記号") or token.tags[:2] == ("接尾辞", "名詞的")


def is_inflected(token: Token) -> bool:
    return token.tags[0] in ("動詞", "助動詞", "形容詞")


def is_adverbial(token: Token) -> bool:
    """A noun such as 後 or 毎月, which needs no particle."""
    return "副詞可能" in token.tags or token.tags[0] == "副詞"


def is_plain_noun(token: Token) -> bool:
    return is_noun(token) and not is_adverbial(token)


def is_tie(tokens: Sequence[Token], position: int) -> bool:
    """Whether the particle here opens a phrase such as に規定する."""
    return any(PHRASES["tie"].fullmatch(joined(tokens[position : position + n])) for n in (2, 3))


def is_continuative(token: Token) -> bool:
    return token.tags[0] == "動詞" and token.tags[5].startswith("連用形")


def clause_ends(tokens: Sequence[Token]) -> list[int]:
    return [position for position in range(len(tokens)) if modifies_noun(tokens, position)]


def modifies_noun(tokens: Sequence[Token], position: int) -> bool:
    """Whether a clause ends here that describes the noun after it, and so may own the phrases before it."""
    token = tokens[position]
    if not is_inflected(token) or not token.tags[5].startswith(("連体形", "終止形")) or token.text == "な":
        return False
    if position + 1 == len(tokens) or is_inflected(tokens[position + 1]):
        return False
    return not any(PHRASES["tie"].fullmatch(joined(tokens[max(position - n, 0) : position + 1])) for n in (1, 2))
