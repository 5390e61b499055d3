"""Finds the tokens that are one term: a number with its counter, a loanword, or a word that a tokenizer cut up."""

import re
from collections.abc import Callable, Collection, Sequence

from nvcore.lookup.table import IN_PHRASE, STARTS_PHRASE, Ids, Table, flagged
from nvcore.text.terms import MAX_TERM_LENGTH

Span = tuple[int, int]
ListedWords = Callable[[tuple[str, ...]], Sequence[Span]]

_REST_OF_NUMERALS = rb"(?:(?:(?<=[dD])[ljg])?[dDEF])*+"
# It starts with a set of letters, which lets the search skip the other tokens at no cost.
_RUNS = re.compile(
    rb"""[pdDEFGkqaNm](?:
        (?<=[ad])(?P<latin>(?:h[ad])++)(?![ljg]?[DEF])
      | (?P<number>(?:(?<=p)[dDEF]|(?<=[dDEF]))%b(?:(?:[cq]|fo?|(?<=F)o)[dDEF]%b)*+(?:(?<![EF])[cfq])?|(?<=G))
      | (?<=[kq])(?P<loanword>(?:[hij]?[kq]|m)++(?:h(?=[xol\n]))?|h(?=[xol\n]))
      | (?<=m)(?P<mark>m*+[nN]?)
      | (?<=N)(?P<word>(?=[nNcfkqe])|(?<=[nNcfkq]N))
    )"""
    % (_REST_OF_NUMERALS, _REST_OF_NUMERALS),
    re.VERBOSE,
)
_NEEDS_READING = re.compile(rb"[DEFGg]|dd").search
_PHRASE = re.compile(b"%b(?=%b)" % (flagged(STARTS_PHRASE), flagged(IN_PHRASE)))
_NOUNS = b"nNcfkq"
_REACH = 3  # tokens on either side, within which a listed word is looked for
_MOST_TOKENS = 64


def runs_in(tokens: list[str], roles: bytes, listed_words: ListedWords) -> tuple[list[Span], list[Span]]:
    """The numbers, and the other terms of several tokens. None overlap."""
    numbers: list[Span] = []
    words: list[Span] = []
    free = searched = 0
    while match := _RUNS.search(roles, searched):  # for one sentence quicker than an iterator
        (start, end), kind, searched = match.span(), match.lastgroup, match.end()
        if kind == "number":
            if start >= free and _NEEDS_READING(roles, start, end):
                numbers.append((start, free := end))
            continue
        if kind == "word":
            start, end = _listed_around(start, tokens, roles, listed_words)
        elif kind == "mark" and tokens[start - 1].strip():
            start -= 1
        if start >= free and 1 < end - start <= _MOST_TOKENS:
            words.append((start, free := end))
    return numbers, words


def every_number(roles: bytes) -> list[Span]:
    """Those in plain digits too."""
    return [match.span() for match in _RUNS.finditer(roles) if match.lastgroup == "number"]


def _listed_around(at: int, tokens: list[str], roles: bytes, listed_words: ListedWords) -> Span:
    before = roles[max(at - _REACH, 0) : at]
    first = at - len(before) + len(before.rstrip(_NOUNS))
    last = at + _REACH + 1 - len(roles[at : at + _REACH + 1].ljust(_REACH + 1).lstrip(_NOUNS + b"e"))
    for start, end in listed_words(tuple(tokens[first:last])):
        if start <= at - first < end:
            return first + start, first + end
    return at, at


class Phrasebook:
    """Terms that a rule names or that were learned, and that text brings as several tokens: Web サイト."""

    def __init__(self, terms: Collection[str]) -> None:
        self.terms = terms
        rests = (term[a:b] for term in terms for a in range(1, len(term)) for b in range(a + 1, len(term) + 1))
        self._starts = {term[:end] for term in terms for end in range(1, len(term))}
        self.flags = dict.fromkeys(rests, IN_PHRASE)
        self.flags |= {start: self.flags.get(start, 0) | STARTS_PHRASE for start in self._starts}

    def find(self, table: Table, ids: Ids, flags: bytes) -> list[Span]:
        """The longest at each place. None overlap."""
        phrases, free = [], 0
        while match := _PHRASE.search(flags, free):
            offers, start = table.offers, match.start()
            text, end, found = offers[ids[start]].folded, start + 1, 0
            while text in self._starts and end - start < MAX_TERM_LENGTH:
                text, end = text + offers[ids[end]].folded, end + 1
                found = end if text in self.terms else found
            if found:
                phrases.append((start, found))
            free = found or start + 1
        return phrases


NO_PHRASES = Phrasebook(())
