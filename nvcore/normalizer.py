"""The public API."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Self

from nvcore.engine import Engine
from nvcore.errors import InputError
from nvcore.formats.limits import check_token_count
from nvcore.learning.usage_file import UsageFile
from nvcore.lexicon.folder import read_folder, write_folder
from nvcore.lexicon.phrases import Phrase, with_phrases
from nvcore.lexicon.records import Event
from nvcore.lexicon.snapshot import decode_snapshot, encode_snapshot
from nvcore.lexicon.state import Lexicon
from nvcore.lexicon.store import MemoryStore, carry_out
from nvcore.settings import Settings
from nvcore.vocabulary.terms import Cut

__all__ = ["Event", "Normalizer", "Phrase", "Result"]


@dataclass(frozen=True)
class Result:
    """A normalized document, and what it taught the normalizer."""

    tokens: list[str]
    normalized: list[str]
    phrases: list[Phrase]
    discoveries: list[Event]
    lexicon_version: int
    _cut: Cut = field(default=Cut(), repr=False, compare=False)

    @property
    def text(self) -> str:
        """The whole document, normalized, with its phrases in place."""
        return "".join(with_phrases(self.normalized, self.phrases))

    @property
    def offsets(self) -> list[tuple[int, int]]:
        """Where each token starts and ends in the input, in characters."""
        return list(pairwise(accumulate(map(len, self.tokens), initial=0)))

    @cached_property
    def terms(self) -> list[str]:
        """`text`, cut into words, with each run of nouns and numbers as one. Spellings of one text share these."""
        return self._cut.terms(with_phrases(self.normalized, self.phrases))


class Normalizer:
    """Unifies spellings, and learns from all that it is given. Use one per thread, or else `freeze` it.

    >>> Normalizer().normalize(["ｻｰﾊﾞ", "を", "ハード", "・", "ディスク", "に"]).terms
    ['サーバー', 'を', 'ハードディスク', 'に']
    """

    def __init__(self, settings: Settings | None = None) -> None:
        self._start(settings or Settings(), Lexicon(), is_frozen=False)

    @classmethod
    def load(cls, folder: str | os.PathLike[str], settings: Settings | None = None) -> Self:
        """Start from a state folder, with its rules. The folder is only read."""
        normalizer = cls(settings)
        normalizer._start(normalizer._engine.settings, read_folder(Path(folder)), is_frozen=False)
        UsageFile(Path(folder)).load(normalizer._engine.usage)
        return normalizer

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write what has been learned as a state folder, for `load` and for `--state`."""
        write_folder(Path(folder), self._engine.lexicon)
        if not self._is_frozen:
            UsageFile(Path(folder)).write(self._engine.usage.whole())

    def freeze(self) -> Self:
        """A copy that learns nothing more. Threads may share it, and it pickles."""
        carry_out(self._engine.propose_settling, self._store)
        frozen = type(self)(self._engine.settings)
        frozen._start(self._engine.settings, self._engine.lexicon.copy(), is_frozen=True)
        return frozen

    def normalize(self, tokens: Iterable[str]) -> Result:
        """Normalize a tokenized document."""
        if isinstance(tokens, str):
            raise InputError("normalize() takes a list of tokens; for a string, call normalize_text()")
        return self._normalize(list(tokens), is_text=False)

    def normalize_text(self, text: str) -> Result:
        """Tokenize the text with Sudachi, and normalize it."""
        _check_text([text])
        return self._normalize(self._engine.tokenize(text)[0], is_text=True)

    def __getstate__(self) -> tuple[Settings, bytes, bool]:
        return self._engine.settings, encode_snapshot(self._engine.lexicon, 0), self._is_frozen

    def __setstate__(self, state: tuple[Settings, bytes, bool]) -> None:
        settings, snapshot, is_frozen = state
        self._start(settings, decode_snapshot(snapshot, "the pickled lexicon")[0], is_frozen)

    def _start(self, settings: Settings, lexicon: Lexicon, is_frozen: bool) -> None:
        self._engine, self._store, self._is_frozen = Engine(settings, lexicon), MemoryStore(lexicon), is_frozen

    def _normalize(self, tokens: list[str], is_text: bool) -> Result:
        check_token_count(len(tokens))
        _check_text(tokens)
        engine, events = self._engine, []
        if self._is_frozen:
            [answer] = engine.answer([tokens])
        else:
            events = carry_out(engine.propose_upkeep, self._store).events
            outcome = carry_out(lambda: engine.process([tokens]), self._store)
            [answer], events = outcome.answer, list(map(engine.usage.illustrated, events + outcome.events))
        return Result(tokens, answer.normalized, answer.phrases, events, answer.lexicon_version, engine.cut(is_text))


def _check_text(strings: list[str]) -> None:
    try:
        "".join(strings).encode()
    except (TypeError, UnicodeEncodeError) as error:
        raise InputError(f"tokens and text must be strings of valid Unicode: {error}") from error
