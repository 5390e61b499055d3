"""`TEXT`: tokenizes each line with SudachiPy and reads each token's normalized form. It writes nothing."""

import sys
from pathlib import Path

from sudachipy import Dictionary


def main(text: str) -> None:
    tokenizer = Dictionary().tokenizer()
    morphemes = None
    with Path(text).open(encoding="utf-8") as lines:
        for line in lines:
            morphemes = tokenizer.tokenize(line.removesuffix("\n"), out=morphemes)
            [morpheme.normalized_form() for morpheme in morphemes]


if __name__ == "__main__":
    main(*sys.argv[1:])
