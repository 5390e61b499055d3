"""Sudachi, behind the few calls that we need and without its limit on input length."""

import json
import re
import threading
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple, TypeAlias

import msgspec
import sudachipy
from sudachipy.errors import SudachiError

from nvcore.errors import InputError
from nvcore.text.scripts import with_kana_repeated
from nvcore.text.terms import MAX_TOKENS, too_many_tokens

# Sudachi refuses more than 49,149 bytes, and 65,535 after its own normalization, which can make one
# character 33 bytes long.
_CHUNK_LENGTH = 1900
_CHUNK = re.compile(r".{1,1900}\Z|.{0,1899}[。！？\n]|.{0,1899}[、\s]|.{1,1900}", re.DOTALL)

_REPEAT_MARKS = frozenset("ゝゞ")

_encode, _encode_lines = msgspec.json.encode, msgspec.json.Encoder().encode_lines


class Morpheme(NamedTuple):
    surface: str
    pos: tuple[str, ...]
    reading: str
    normalized: str
    lemma: str
    known: bool

    @property
    def is_name(self) -> bool:
        return self.pos[1] == "固有名詞"


RawMorpheme: TypeAlias = sudachipy.Morpheme  # it reads each field when asked, and knows its parts


def _has_repeat_mark(text: str) -> bool:
    """Sudachi cannot read ゝ in a word that it does not list so, and cuts 前へすゝむ as 前/へす/ゝ/む."""
    return "ゝ" in text or "ゞ" in text


def _copy(morpheme: RawMorpheme) -> Morpheme:
    return Morpheme(
        morpheme.surface(),
        morpheme.part_of_speech(),
        morpheme.reading_form(),
        morpheme.normalized_form(),
        morpheme.dictionary_form(),
        not morpheme.is_oov(),
    )


class Analyzer:
    """Tokenizes text and looks words up, in the core dictionary and optionally a user's own."""

    def __init__(self, user_dictionary: Path | None = None) -> None:
        config = json.dumps({"userDict": [str(user_dictionary.resolve())] if user_dictionary else []})
        try:
            self._dictionary = sudachipy.Dictionary(config=config)
        except SudachiError as error:
            raise InputError(
                f"cannot load {user_dictionary or 'the Sudachi dictionary'}: {error}. "
                "A user dictionary must be compiled with `sudachipy ubuild` for the installed sudachidict-core"
            ) from error
        self.has_user_words = user_dictionary is not None
        self._of_thread = threading.local()

    @property
    def _tokenizer(self) -> sudachipy.Tokenizer:
        """A tokenizer releases the GIL and is not re-entrant, so each thread has its own."""
        try:
            return self._of_thread.tokenizer
        except AttributeError:
            self._of_thread.tokenizer = self._dictionary.tokenizer()
            return self._of_thread.tokenizer

    @property
    def _splitter(self) -> sudachipy.Tokenizer:
        """It reads only what Sudachi needs to join digits and katakana as its usual tokenizer does."""
        try:
            return self._of_thread.splitter
        except AttributeError:
            self._of_thread.splitter = self._dictionary.tokenizer(fields={"pos", "normalized_form"})
            return self._of_thread.splitter

    def analyze(self, text: str) -> list[Morpheme]:
        return list(map(_copy, self.raw_morphemes(text)))

    def raw_morphemes(self, text: str) -> list[RawMorpheme]:
        morphemes: list[RawMorpheme] = []
        for chunk in _CHUNK.findall(text):
            morphemes += self._tokenizer.tokenize(chunk)
        return morphemes

    def in_context(self, before: str, word: str, after: str) -> Morpheme | None:
        """The word in this short text, or None if the text is cut elsewhere."""
        span = len(before), len(before + word)
        morphemes = self._tokenizer.tokenize(before + word + after)
        return next((_copy(each) for each in morphemes if (each.begin(), each.end()) == span), None)

    def normalized_form(self, text: str) -> str:
        """The text as Sudachi itself would normalize it."""
        return "".join(morpheme.normalized for morpheme in self.analyze(text))

    def split(self, text: str) -> list[str]:
        """The tokens, which joined are the text."""
        if len(text) > _CHUNK_LENGTH:
            tokens: list[str] = []
            for chunk in _CHUNK.finditer(text):
                tokens += self.split(chunk[0])
                if len(tokens) > MAX_TOKENS:  # the rest could be eight times as many
                    raise too_many_tokens(f"at least {len(tokens):,}")
            return tokens
        tokens = self._surfaces(text)
        if _has_repeat_mark(text) and not _REPEAT_MARKS.isdisjoint(tokens):
            cuts = accumulate(map(len, self._surfaces(with_kana_repeated(text))), initial=0)
            return [text[start:end] for start, end in pairwise(cuts)]
        return tokens

    def _surfaces(self, text: str) -> list[str]:
        morphemes = self._splitter.tokenize(text)
        # As a string they have spaces between them, which is far quicker than a call for each.
        tokens = list(map(sudachipy.Morpheme.surface, morphemes)) if " " in text else str(morphemes).split(" ")
        # A character that Sudachi expands, such as …, leaves empty ones behind it.
        return tokens if all(tokens) else list(filter(None, tokens))

    def split_to_json(self, texts: Sequence[str]) -> list[bytes]:
        """The same as a JSON array for each text, mostly without a string for each token."""
        others = {
            at: text
            for at, text in enumerate(texts)
            if " " in text or _has_repeat_mark(text) or not 0 < len(text) <= _CHUNK_LENGTH
        }
        tokenize = self._splitter.tokenize
        spaced = _encode_lines(["" if at in others else str(tokenize(text)) for at, text in enumerate(texts)])
        lines = b"\n[" + spaced.replace(b" ", b'","').replace(b',""', b"").replace(b"\n", b"]\n[")
        arrays = lines.replace(b'\n["",', b"\n[").split(b"\n")[1:-1]
        for at, text in others.items():
            arrays[at] = _encode(self.split(text))
        return arrays

    def parts(self, word: str) -> list[str]:
        """The shortest units that the dictionary lists for a word; the word itself if it lists none."""
        splits = ([part.raw_surface() for part in entry.split("A")] for entry in self._dictionary.lookup(word))
        return max((parts for parts in splits if "".join(parts) == word), key=len, default=[word])

    def lookup(self, word: str) -> list[Morpheme]:
        """Every entry that is spelled like the word."""
        return list(map(_copy, self.raw_entries(word)))

    def raw_entries(self, word: str) -> list[RawMorpheme]:
        return list(self._dictionary.lookup(word[:_CHUNK_LENGTH]))

    def index_form(self, word: str) -> str:
        """The spelling under which Sudachi looks the word up."""
        return str(self._dictionary.text_normalizer().normalize(word))

    def user_headword(self, word: str) -> str | None:
        """The normalized form that the user's dictionary gives this word, if it lists it."""
        if self.has_user_words:
            for morpheme in self._dictionary.lookup(word):
                if morpheme.dictionary_id() > 0:
                    return str(morpheme.normalized_form())
        return None

    def entries(self) -> Iterator[Morpheme]:
        return map(_copy, self._dictionary.entries())


@cache
def core_analyzer() -> Analyzer:
    """One for the process, since each maps the dictionary anew."""
    return Analyzer()


def analyzer_with(user_dictionary: Path | None) -> Analyzer:
    return Analyzer(user_dictionary) if user_dictionary else core_analyzer()
