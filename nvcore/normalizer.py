"""The public API."""

import os
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple, Self

from nvcore.discovery.tally import decode_tally, encode_tally
from nvcore.discovery.usage_file import UsageFile
from nvcore.engine import Engine
from nvcore.errors import InputError
from nvcore.formats.limits import check_token_count
from nvcore.lexicon.folder import read_folder, write_folder
from nvcore.lexicon.records import Event
from nvcore.lexicon.snapshot import decode_snapshot, encode_snapshot
from nvcore.lexicon.state import Lexicon
from nvcore.lexicon.store import MemoryStore, decide_and_commit
from nvcore.normalized import Phrase, with_phrases
from nvcore.pickled_settings import PickledSettings
from nvcore.settings import Settings
from nvcore.spelling.terms import Cut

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

    def __getstate__(self) -> dict[str, object]:
        """The process that receives it may lack the user's dictionary, which cutting the terms takes."""
        return vars(self) | ({"terms": self.terms} if self._cut.user_dictionary else {})


class _Pickled(NamedTuple):
    settings: PickledSettings
    lexicon: bytes
    usage: bytes  # empty once frozen, so that no example of a user's text travels
    is_frozen: bool
    ancestors: set[str]


class Normalizer:
    """Unifies spellings, and learns from all that it is given. Use one per thread, or else `freeze` it.

    >>> Normalizer().normalize(["ｻｰﾊﾞ", "を", "ハード", "・", "ディスク", "に"]).terms
    ['サーバー', 'を', 'ハードディスク', 'に']
    """

    def __init__(self, settings: Settings | None = None) -> None:
        self._start(settings or Settings(), Lexicon())

    @classmethod
    def load(cls, folder: str | os.PathLike[str], settings: Settings | None = None) -> Self:
        """Start from a state folder, with its rules. The folder is only read."""
        lexicon = read_folder(Path(folder))
        normalizer = cls.__new__(cls)
        normalizer._start(settings or Settings(), lexicon, ancestors=[lexicon.fingerprint()])
        UsageFile(Path(folder)).load(normalizer._engine.usage)
        if settings and (mismatch := normalizer._engine.pin_mismatch()):
            warnings.warn(mismatch, stacklevel=2)
        return normalizer

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write what has been learned as a state folder, for `load` and for `--state`.

        A folder that holds anything which this normalizer lacks, such as a later rule, is a StorageError.
        """
        lexicon = self._engine.lexicon
        write_folder(Path(folder), lexicon, self._ancestors)
        self._ancestors.add(lexicon.fingerprint())
        if not self._is_frozen:
            UsageFile(Path(folder)).write(self._engine.usage.whole())

    def freeze(self) -> Self:
        """A copy that learns nothing more. Threads may share it, and it pickles."""
        frozen = type(self).__new__(type(self))
        frozen._start(self._engine.settings, self._engine.lexicon.copy(), True, self._ancestors)
        decide_and_commit(frozen._engine.propose_settling, frozen._store)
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

    def __getstate__(self) -> _Pickled:
        engine = self._engine
        lexicon, usage = encode_snapshot(engine.lexicon, 0), encode_tally(engine.usage.whole())
        return _Pickled(PickledSettings.of(engine.settings), lexicon, usage, self._is_frozen, self._ancestors)

    def __setstate__(self, state: _Pickled) -> None:
        lexicon, _ = decode_snapshot(state.lexicon, "the pickled lexicon")
        self._start(state.settings.here(), lexicon, state.is_frozen, state.ancestors)
        self._engine.usage.add(decode_tally(state.usage))

    def _start(
        self, settings: Settings, lexicon: Lexicon, is_frozen: bool = False, ancestors: Iterable[str] = ()
    ) -> None:
        self._engine, self._store, self._is_frozen = Engine(settings, lexicon), MemoryStore(lexicon), is_frozen
        self._ancestors = set(ancestors)  # fingerprints of what it loaded and saved, which `save` may replace

    def _normalize(self, tokens: list[str], is_text: bool) -> Result:
        check_token_count(len(tokens))
        _check_text(tokens)
        engine, events = self._engine, []
        if self._is_frozen:
            [answer] = engine.answer([tokens])
        else:
            events = decide_and_commit(engine.propose_upkeep, self._store).events
            outcome = decide_and_commit(lambda: engine.process([tokens]), self._store)
            [answer], events = outcome.answer, list(map(engine.usage.illustrated, events + outcome.events))
        return Result(tokens, answer.normalized, answer.phrases, events, answer.lexicon_version, engine.cut(is_text))


def _check_text(strings: list[str]) -> None:
    try:
        "".join(strings).encode()
    except (TypeError, UnicodeEncodeError) as error:
        raise InputError(f"tokens and text must be strings of valid Unicode: {error}") from error
