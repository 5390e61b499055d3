"""The public API."""

from collections.abc import Iterable
from dataclasses import dataclass

from nvcore.engine import Engine
from nvcore.errors import InputError
from nvcore.formats.limits import check_token_count
from nvcore.lexicon.phrases import Phrase, with_phrases
from nvcore.lexicon.records import Event, Record
from nvcore.settings import Settings

__all__ = ["Event", "Normalizer", "Phrase", "Result"]


@dataclass(frozen=True)
class Result:
    """A normalized document, and what it taught the normalizer."""

    tokens: list[str]
    normalized: list[str]
    phrases: list[Phrase]
    discoveries: list[Event]
    lexicon_version: int

    @property
    def terms(self) -> list[str]:
        """`normalized`, with each phrase's canonical form in place of its tokens."""
        return with_phrases(self.normalized, self.phrases)


class Normalizer:
    """Unifies spellings, and learns from all that it is given. Use one per thread.

    >>> Normalizer().normalize(["ｻｰﾊﾞ", "を", "ハード", "・", "ディスク", "に"]).terms
    ['サーバー', 'を', 'ハードディスク', 'に']
    """

    def __init__(self, settings: Settings | None = None) -> None:
        self._engine = Engine(settings or Settings())

    def normalize(self, tokens: Iterable[str]) -> Result:
        """Normalize a tokenized document."""
        if isinstance(tokens, str):
            raise InputError("normalize() takes a list of tokens; for a string, call normalize_text()")
        tokens = list(tokens)
        check_token_count(len(tokens))
        _check_text(tokens)
        discoveries: list[Event] = []
        while isinstance(outcome := self._engine.process([tokens]), Record):
            self._engine.lexicon.apply(outcome)
            discoveries += outcome.events
        return Result(tokens, outcome[0].normalized, outcome[0].phrases, discoveries, outcome[0].lexicon_version)

    def normalize_text(self, text: str) -> Result:
        """Tokenize the text with Sudachi, and normalize it."""
        _check_text([text])
        return self.normalize(self._engine.tokenize(text)[0])


def _check_text(strings: list[str]) -> None:
    try:
        "".join(strings).encode()
    except (TypeError, UnicodeEncodeError) as error:
        raise InputError(f"tokens and text must be strings of valid Unicode: {error}") from error
