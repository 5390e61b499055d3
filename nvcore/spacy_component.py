"""The spaCy component `nvstream`. spaCy finds it by an entry point, so a user need not import it."""

import tempfile
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Self

import msgspec
from spacy.language import Language
from spacy.tokens import Doc, Token

from nvcore.normalized import Word
from nvcore.normalizer import Normalizer
from nvcore.words.tags import CONTENT_TAGS

Token.set_extension("key", default=None, force=True)


class Keys:
    """Sets each token's `norm_` and `_.key`. It learns nothing, so a text has the same keys in any order."""

    def __init__(self, state: str | None) -> None:
        self._state = state
        self._normalizer: Normalizer | None = None

    @property
    def normalizer(self) -> Normalizer:
        """The folder is read late, since a saved pipeline brings its own copy and may be on another machine."""
        if self._normalizer is None:
            self._normalizer = (Normalizer.load(self._state) if self._state else Normalizer()).freeze()
        return self._normalizer

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        rest = iter(docs)
        while batch := list(islice(rest, batch_size)):
            for doc, result in zip(batch, self.normalizer.normalize_many(doc.text for doc in batch), strict=True):
                _annotate(doc, result.words)
                yield doc

    def to_bytes(self, exclude: Iterable[str] = ()) -> bytes:
        """The files of a state folder, and no pickle, so that later releases can read them."""
        with tempfile.TemporaryDirectory() as folder:
            self.normalizer.save(folder)
            return msgspec.msgpack.encode({path.name: path.read_bytes() for path in Path(folder).iterdir()})

    def from_bytes(self, data: bytes, exclude: Iterable[str] = ()) -> Self:
        with tempfile.TemporaryDirectory() as folder:
            for name, content in msgspec.msgpack.decode(data, type=dict[str, bytes]).items():
                Path(folder, Path(name).name).write_bytes(content)
            self._normalizer = Normalizer.load(folder).freeze()
        return self

    def to_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> None:
        Path(path).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> Self:
        return self.from_bytes(Path(path).read_bytes())


@Language.factory("nvstream", default_config={"state": None}, assigns=["token.norm", "token._.key"])
def make_keys(nlp: Language, name: str, state: str | None) -> Keys:
    return Keys(state)


def _annotate(doc: Doc, words: list[Word]) -> None:
    """A token that holds several words has their keys joined. Each piece of a word has the whole word's key."""
    starts = [token.idx for token in doc]
    held: dict[int, list[Word]] = {}
    for word in words:
        for at in range(bisect_right(starts, word.start) - 1, bisect_right(starts, word.end - 1)):
            held.setdefault(at, []).append(word)
    for at, own in held.items():
        while len(own) > 1 and own[-1].pos == "AUX" and own[-2].pos in CONTENT_TAGS:  # 書ける is a form of 書く
            own.pop()
        doc[at].norm_ = doc[at]._.key = "".join(word.key for word in own)
