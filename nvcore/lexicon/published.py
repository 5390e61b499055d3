"""The answers at a lexicon's current version: its keys, and for any other term what the same release would give."""

from functools import lru_cache

from nvcore.lexicon.answers import Answers
from nvcore.lexicon.state import Lexicon
from nvcore.text.terms import MAX_TERM_LENGTH


class Published:
    def __init__(self, lexicon: Lexicon, answers: Answers) -> None:
        self.answers, self.codes, self.version = answers, lexicon.roles, lexicon.version
        self._canonicals = lexicon.canonicals
        self._composed = lru_cache(maxsize=1 << 16)(answers.canonical)

    def canonical(self, term: str) -> str:
        if term in self.codes:
            return self._canonicals.get(term, term)
        return self._composed(term) if len(term) <= MAX_TERM_LENGTH else self.answers.canonical(term)

    def code(self, term: str) -> str:
        return self.codes.get(term) or self.answers.code(term, self.canonical(term))
