"""English words outside parentheses, and the closed classes by which the chunker cuts."""

import functools
import re
from collections.abc import Collection, Sequence

from nvcore.logic.chunking.passage import HIDDEN, Span, Token, without_asides
from nvcore.logic.chunking.vocabulary import ENGLISH, JOINERS, PREPOSITIONS
from nvcore.logic.parsing.words import NUMBER_WORDS, Kind, analyses

ITEM = "(#)"  # stands for (a), (ii) or (3) in a list
PUNCTUATION = (",", ";", ":", "—", "–")

_ITEM = re.compile(r"(?<= )\((?:[a-z]|[ivx]{1,4}|[A-Z]|\d{1,2})\)(?= )")
_WORD = re.compile(rf"""["“‘]?([,;:—–]|[^\s,;:—–"“”{HIDDEN}]+(?:,\d{{3}}[^\s,;:"”{HIDDEN}]*)*)["”]?(?: ?{HIDDEN}+)*""")


def tokenize(text: str, span: Span) -> list[Token]:
    """`text` is a token in lower case, and `lemma` as it was written."""
    end = span.start + len(re.sub(r"""[.\s]+(?=["”]?$)""", "", text[span.start : span.end]))
    masked = list(without_asides(text[:end]))
    for item in _ITEM.finditer(text, span.start, end):
        before = text[: item.start()].split()[-1:]
        is_outside = masked[item.start() - 1] != HIDDEN
        if is_outside and not any(word.lower() in NUMBER_WORDS or word[0].isdigit() for word in before):
            masked[item.start() : item.end()] = ITEM.ljust(len(item[0]))
    tokens = []
    for match in _WORD.finditer("".join(masked), span.start):
        if short := re.fullmatch(r"(\w+)['‘](ll|re)", match[1], re.IGNORECASE):
            cut, verb = match.start(1) + len(short[1]), "will" if short[2].lower() == "ll" else "are"
            tokens += [Token(short[1].lower(), match.start(), cut, short[1]), Token(verb, cut, match.end(), verb)]
        else:
            tokens.append(Token(match[1].lower(), *match.span(), match[1]))
    return tokens


def phrase_at(tokens: Sequence[Token], position: int, phrases: Collection[str]) -> int:
    """The length of the longest of the phrases that starts here."""
    words = [token.text for token in tokens[position : position + 7]]
    return next((n for n in range(len(words), 0, -1) if " ".join(words[:n]) in phrases), 0)


def joined(tokens: Sequence[Token]) -> str:
    return " ".join(token.text for token in tokens)


def trimmed(tokens: Sequence[Token]) -> list[Token]:
    """Without the punctuation and conjunctions that tie the tokens to their neighbours."""
    kept = [n for n, token in enumerate(tokens) if token.text not in (*PUNCTUATION, *JOINERS, ITEM)]
    return list(tokens[kept[0] : kept[-1] + 1]) if kept else []


def is_content(token: Token) -> bool:
    closed = token.text in PREPOSITIONS or token.text in ENGLISH["adverbs"] or token.text in (ITEM, *JOINERS)
    return not closed and analyses(token.text)[0].kind is Kind.CONTENT


def is_adverb(token: Token) -> bool:
    return token.text in ENGLISH["adverbs"] or (token.text.endswith("ly") and not is_content(token))


def is_participle(token: Token) -> bool:
    word = analyses(token.text)[0]
    return word.lemma != word.text and not word.text.endswith(("s", "ing")) and is_verb(word.lemma)


@functools.lru_cache(maxsize=20_000)
def is_verb(word: str) -> bool:
    """Whether the dictionary inflects this form as a verb."""
    import simplemma

    if word in ENGLISH["rarely_verbs"] or word in ENGLISH["acts"] or word in ENGLISH["misdeeds"]:
        return word not in ENGLISH["rarely_verbs"]
    stems = (word, word.removesuffix("e"), word + word[-1:], word.removesuffix("y") + "i")
    forms = (stem + ending for stem in stems for ending in ("ing", "ed"))
    return any(simplemma.is_known(form, lang="en") and simplemma.lemmatize(form, lang="en") == word for form in forms)


def is_noun_only(word: str) -> bool:
    """Whether the dictionary gives this form a plural, and does not inflect it as a verb."""
    import simplemma

    plurals = (word + "s", word + "es", word.removesuffix("y") + "ies")
    return not is_verb(word) and any(simplemma.lemmatize(plural, lang="en").lower() == word for plural in plurals)


def is_bare_verb(token: Token) -> bool:
    """A capital marks a defined term, such as Support, unless the whole clause is in capitals."""
    return not token.lemma.istitle() and is_content(token) and is_verb(token.text)
