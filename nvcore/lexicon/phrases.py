"""Normalizes a document by look-up alone, so that one lexicon version gives one answer everywhere.

A run of nouns is looked up whole, as one term. Its tokens are rewritten only if the run stays the same term,
which is why 六/本木 and 売り/掛け/金 keep their pieces.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import msgspec

from nvcore.lexicon.records import Pins
from nvcore.lexicon.roles import SPANS, role_of_unlisted
from nvcore.text.folding import fold
from nvcore.text.terms import plain_form

_REWRITTEN_TOKENS = re.compile("[A-Z]")


class Phrase(msgspec.Struct, frozen=True, gc=False):
    """Tokens `start` up to but not including `end`, which together are a variant of `canonical`."""

    start: int
    end: int
    canonical: str


class Normalized(msgspec.Struct, gc=False):
    normalized: list[str]
    phrases: list[Phrase]
    lexicon_version: int


def with_phrases(normalized: Sequence[str], phrases: Sequence[Phrase]) -> list[str]:
    """The tokens, with each phrase's canonical form in place of its run."""
    terms: list[str] = []
    position = 0
    for phrase in phrases:
        terms += (*normalized[position : phrase.start], phrase.canonical)
        position = phrase.end
    return [*terms, *normalized[position:]]


class Unlearned(Exception):
    """The document holds a term that must enter the lexicon first."""


class Terms(NamedTuple):
    """The part of a lexicon, or of a draft over one, that answers."""

    roles: Mapping[str, str]
    canonicals: Mapping[str, str]
    version: int


class Lookup:
    def __init__(self, terms: Terms, pins: Pins, must_learn: Callable[[str], bool]) -> None:
        self._roles, self._canonicals, self._version = terms
        self._must_learn = must_learn
        self._spans = (SPANS if pins.phrases else _REWRITTEN_TOKENS).finditer
        self._suggest_only = pins.suggest_only

    def normalize(self, tokens: Sequence[str]) -> Normalized:
        # The hot path: one look-up a token, and Python code only for the runs and the rewrites.
        roles = self._roles
        try:
            codes = "".join(map(roles.__getitem__, tokens))
        except KeyError:
            codes = "".join([roles.get(token) or self._code_of_unlearned(token) for token in tokens])
        result = Normalized(list(tokens), [], self._version)
        for match in self._spans(codes):
            start, end = match.span()
            if end - start == 1:
                result.normalized[start] = self._canonical(tokens[start])
            elif not (match[0].islower() and roles.get("".join(tokens[start:end]), "").islower()):
                self._rewrite_run(tokens, codes, start, end, result)
        return result

    def _canonical(self, term: str) -> str:
        if term in self._roles:
            return self._canonicals.get(term, term)
        if self._must_learn(term):
            raise Unlearned
        plain = term if self._suggest_only else plain_form(term)
        return self._canonicals.get(plain, plain)

    def _code_of_unlearned(self, token: str) -> str:
        canonical = self._canonical(token)
        role = self._roles.get(canonical) or role_of_unlisted(canonical)
        return role if canonical == token else role.upper()

    def _rewrite_run(self, tokens: Sequence[str], codes: str, start: int, end: int, result: Normalized) -> None:
        pieces = list(tokens[start:end])
        whole = "".join(pieces)
        canonical = self._canonical(whole)
        if not codes[start:end].islower():
            rewritten = list(map(self._canonical, pieces))
            result_of_rewriting = self._canonical("".join(rewritten))
            if whole not in self._roles:
                pieces, canonical = rewritten, result_of_rewriting
            elif result_of_rewriting == canonical != fold(whole):
                pieces = rewritten
            else:
                pieces = [old if old == new else fold(old) for old, new in zip(pieces, rewritten, strict=True)]
            result.normalized[start:end] = pieces
        if canonical != "".join(pieces):
            result.phrases.append(Phrase(start, end, canonical))
