"""The inputs of the benchmarks, made from the user's files when a benchmark first asks for them."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

import click
import msgspec

from benchmarks.measuring import NVSTREAM, note, run
from nvcore.formats.tables import read_terms
from nvcore.mining.corpus import count_contexts
from nvcore.text.sudachi import Analyzer

_LONGEST_LINE = 8000  # characters; Sudachi refuses a much longer one


@dataclass(frozen=True)
class Corpus:
    """The same lines as plain text and as tokenized documents."""

    text: Path
    documents: Path
    lines: int
    tokens: int


@dataclass
class Workload:
    """`scale` multiplies every size that does not come from the files."""

    texts: Sequence[Path]
    vocabulary: Path | None
    folder: Path
    repeats: int
    scale: float

    def scaled(self, size: int) -> int:
        return max(1, round(size * self.scale))

    @cached_property
    def corpus(self) -> Corpus:
        note("tokenizing the text")
        text, documents = self.folder / "text.txt", self.folder / "documents.jsonl"
        analyzer = Analyzer()
        lines = tokens = 0
        with text.open("wb") as plain, documents.open("wb") as tokenized:
            for lines, line in enumerate(self._lines(), 1):
                words = analyzer.split(line)
                tokens += len(words)
                plain.write(line.encode() + b"\n")
                tokenized.write(msgspec.json.encode({"id": lines, "tokens": words}) + b"\n")
        if not tokens:
            raise click.ClickException("the text files are empty")
        return Corpus(text, documents, lines, tokens)

    @cached_property
    def terms(self) -> list[str]:
        rows = read_terms(self.vocabulary) if self.vocabulary else count_contexts(self._lines(), None, 1).terms()
        terms = list(dict.fromkeys(term for term, _ in rows if "\n" not in term))
        if len(terms) < 2:
            raise click.ClickException("the input holds fewer than two terms")
        return terms

    @cached_property
    def one_line(self) -> Path:
        """A line to normalize. Making it builds nvstream's caches, which no benchmark should pay for."""
        path = self.write("line.txt", ["ｻｰﾊﾞとハード・ディスクの申込は二十五日まで"])
        run([NVSTREAM, "normalize", path])
        return path

    @cached_property
    def learned(self) -> Path:
        """A state folder that has met the corpus."""
        note("learning the vocabulary")
        for _ in range(2):  # a canonical form that changes late gives earlier documents a few new phrases
            run([NVSTREAM, "normalize", "--state", self.folder / "state", self.corpus.documents])
        return self.folder / "state"

    def records(self, count: int) -> list[bytes]:
        """A seeded sample of the documents, repeated if there are too few."""
        documents = self.corpus.documents.read_bytes().splitlines()
        return random.Random(0).sample(documents * -(-count // len(documents)), count)

    def compounds(self, count: int) -> Iterator[str]:
        """The real terms, then all of them again behind one real word after another.

        Random pairs of words would almost never be one edit apart, and would leave the classifier idle. These have
        about as many variants a term as the real vocabulary, at any size.
        """
        heads = [term for term in self.terms if 2 <= len(term) <= 4] or list(self.terms)
        random.Random(0).shuffle(heads)
        return islice((head + term for head in ["", *heads] for term in self.terms), count)

    def write(self, name: str, lines: Iterable[str]) -> Path:
        path = self.folder / name
        with path.open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(f"{line}\n" for line in lines)
        return path

    def _lines(self) -> Iterator[str]:
        for path in self.texts:
            with path.open(encoding="utf-8-sig") as file:
                try:
                    for line in map(str.strip, file):
                        yield from (line[at : at + _LONGEST_LINE] for at in range(0, len(line), _LONGEST_LINE))
                except UnicodeDecodeError as error:
                    raise click.ClickException(f"{path} is not UTF-8: {error}") from None
