"""The public API."""

import os
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, islice, pairwise
from pathlib import Path
from typing import NamedTuple, Self

from nvcore.discovery.table_file import TableFile
from nvcore.discovery.tally import decode_tally, encode_tally
from nvcore.discovery.usage_file import UsageFile
from nvcore.engine import Engine
from nvcore.errors import InputError
from nvcore.formats.limits import check_token_count
from nvcore.lexicon.folder import read_folder, write_folder
from nvcore.lexicon.records import Event
from nvcore.lexicon.snapshot import decode_snapshot, encode_snapshot
from nvcore.lexicon.store import MemoryStore, decide_and_commit
from nvcore.normalized import Edit, Phrase, Rewritten, Word, with_phrases
from nvcore.pickled_settings import PickledSettings
from nvcore.settings import Settings
from nvcore.spelling.terms import Cut
from nvcore.words.edits import OffsetMap, find_edits
from nvcore.words.joining import content_keys
from nvcore.words.keys import Keyer

__all__ = ["Edit", "Event", "Normalizer", "Phrase", "Result", "Word"]

_DOCUMENTS_AT_ONCE = 1000


class _Words:
    """The words of the documents of one call, which are found when the first of them is asked for."""

    def __init__(self, keyer: Keyer, documents: list[list[str]]) -> None:
        self._keyer, self._documents = keyer, documents

    @cached_property
    def of_each(self) -> list[list[Word]]:
        return self._keyer.words(self._documents)


@dataclass
class Result:
    """A normalized document, and what it taught the normalizer."""

    tokens: list[str]
    normalized: list[str]
    phrases: list[Phrase]
    discoveries: list[Event]
    lexicon_version: int
    _cut: Cut = field(default=Cut(), repr=False, compare=False)
    _words: _Words | Keyer | None = field(default=None, repr=False, compare=False)
    _place: int = field(default=0, repr=False, compare=False)

    @property
    def text(self) -> str:
        """The whole document, normalized, with its phrases in place."""
        return "".join(with_phrases(self.normalized, self.phrases) if self.phrases else self.normalized)

    @property
    def offsets(self) -> list[tuple[int, int]]:
        """Where each token starts and ends in the input, in characters."""
        return list(pairwise(accumulate(map(len, self.tokens), initial=0)))

    @cached_property
    def terms(self) -> list[str]:
        """`text`, cut into words, with each run of nouns and numbers as one. Spellings of one text share these."""
        return self._cut.terms(with_phrases(self.normalized, self.phrases))

    @cached_property
    def edits(self) -> list[Edit]:
        """What changed, in order. Applied to the input, they give `text`."""
        return find_edits(self.tokens, self.normalized, self.phrases)

    @cached_property
    def words(self) -> list[Word]:
        """The words of the input with their keys, without spaces and punctuation."""
        if isinstance(self._words, _Words):
            return self._words.of_each[self._place]
        return (self._words or Keyer(Engine(Settings()))).words([self.tokens])[0]

    def source_span(self, start: int, end: int) -> tuple[int, int]:
        """Where `text[start:end]` stands in the input. A part of a word that changed gives the whole word."""
        if not 0 <= start <= end <= self._length:
            raise InputError(f"({start}, {end}) is no span of the text, which has {self._length} characters")
        return self._offset_map.span(start, end)

    @cached_property
    def _length(self) -> int:
        return len(self.text)

    @cached_property
    def _offset_map(self) -> OffsetMap:
        return OffsetMap(self.edits)

    def __getstate__(self) -> dict[str, object]:
        """The process that receives it lacks the lexicon and the user's dictionary, which words and terms take."""
        terms = {"terms": self.terms} if self._cut.user_dictionary else {}
        return vars(self) | terms | {"words": self.words, "_words": None}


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
        self._start(Engine(settings or Settings()))

    @classmethod
    def load(cls, folder: str | os.PathLike[str], settings: Settings | None = None) -> Self:
        """Start from a state folder, with its rules. The folder is only read."""
        lexicon = read_folder(Path(folder))
        normalizer = cls.__new__(cls)
        normalizer._start(Engine(settings or Settings(), lexicon), ancestors=[lexicon.fingerprint()])
        normalizer._engine.read_table(TableFile(Path(folder)))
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
        self._engine.write_table(TableFile(Path(folder)))
        if not self._is_frozen:
            UsageFile(Path(folder)).write(self._engine.usage.whole())

    def freeze(self) -> Self:
        """A copy that learns nothing more. Threads may share it, and it pickles."""
        frozen = type(self).__new__(type(self))
        frozen._start(self._engine.copy(), True, self._ancestors)
        decide_and_commit(frozen._engine.propose_settling, frozen._store)
        return frozen

    def normalize(self, tokens: Iterable[str]) -> Result:
        """Normalize a tokenized document."""
        if isinstance(tokens, str):
            raise InputError("normalize() takes a list of tokens; for a string, call normalize_text()")
        return self._result(self._tokens(tokens), is_text=False)

    def normalize_text(self, text: str) -> Result:
        """Tokenize the text with Sudachi, and normalize it."""
        if not isinstance(text, str):
            raise InputError(f"normalize_text() takes a string, not {text!r}")
        return self._result(self._split(text), is_text=True)

    def normalize_many(self, documents: Iterable[str | Iterable[str]]) -> list[Result]:
        """One result for each document, which is a text or a list of tokens. Quicker than a call for each."""
        if isinstance(documents, str):
            raise InputError("normalize_many() takes a list of documents; for one string, call normalize_text()")
        return [result for batch in _batches(documents) for result in self._results(batch)]

    def keys(self, text: str) -> list[str]:
        """The keys of the text's content words. It can serve as the `analyzer` of a scikit-learn vectorizer."""
        if not (self._is_frozen and isinstance(text, str)):
            return content_keys(self.normalize_text(text).words)
        _check_text([text])
        check_token_count(len(tokens := self._keyer.tokenize(text)))
        return content_keys(self._keyer.words([tokens])[0])

    def __getstate__(self) -> _Pickled:
        engine = self._engine
        lexicon, usage = encode_snapshot(engine.lexicon, 0), encode_tally(engine.usage.whole())
        return _Pickled(PickledSettings.of(engine.settings), lexicon, usage, self._is_frozen, self._ancestors)

    def __setstate__(self, state: _Pickled) -> None:
        lexicon, _ = decode_snapshot(state.lexicon, "the pickled lexicon")
        self._start(Engine(state.settings.here(), lexicon), state.is_frozen, state.ancestors)
        self._engine.usage.add(decode_tally(state.usage))

    def _start(self, engine: Engine, is_frozen: bool = False, ancestors: Iterable[str] = ()) -> None:
        self._engine, self._store, self._is_frozen = engine, MemoryStore(engine.lexicon), is_frozen
        self._ancestors = set(ancestors)  # fingerprints of what it loaded and saved, which `save` may replace
        self._keyer, self._cuts = Keyer(engine), (engine.cut(is_text=False), engine.cut(is_text=True))

    def _normalize(self, batch: list[list[str]]) -> tuple[Rewritten, list[Event]]:
        engine = self._engine
        if self._is_frozen:
            return engine.answer(batch), []
        events = decide_and_commit(engine.propose_upkeep, self._store).events
        outcome = decide_and_commit(lambda: engine.process(batch), self._store)
        return outcome.answer, list(map(engine.usage.illustrated, events + outcome.events))

    def _result(self, tokens: list[str], is_text: bool) -> Result:
        answers, events = self._normalize([tokens])
        return Result(tokens, *answers.document(0), events, answers.version, self._cuts[is_text], self._keyer)

    def _results(self, documents: list[str | Iterable[str]]) -> Iterator[Result]:
        """The first has the discoveries of all."""
        answers, events = self._normalize(batch := list(map(self._tokens, documents)))
        words = _Words(self._keyer, batch)
        for at, document in enumerate(documents):
            cut = self._cuts[isinstance(document, str)]
            yield Result(batch[at], *answers.document(at), events, answers.version, cut, words, at)
            events = []

    def _tokens(self, document: str | Iterable[str]) -> list[str]:
        if isinstance(document, str):
            return self._split(document)
        if not isinstance(document, Iterable):
            raise InputError(
                f"a document is a string or a list of strings, not {document!r}; drop missing values first"
            )
        _check_text(tokens := list(document))
        check_token_count(len(tokens))
        return tokens

    def _split(self, text: str) -> list[str]:
        try:
            return self._engine.split(text)  # which refuses too many tokens
        except UnicodeEncodeError as error:
            raise _not_text(error) from error


def _batches(documents: Iterable[str | Iterable[str]]) -> Iterator[list[str | Iterable[str]]]:
    rest = iter(documents)
    return iter(lambda: list(islice(rest, _DOCUMENTS_AT_ONCE)), [])


def _check_text(strings: list[str]) -> None:
    try:
        "".join(strings).encode()
    except (TypeError, UnicodeEncodeError) as error:
        raise _not_text(error) from error


def _not_text(error: Exception) -> InputError:
    return InputError(f"tokens and text must be strings of valid Unicode: {error}")
