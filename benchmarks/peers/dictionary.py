"""`DOCUMENTS`: JSON in, one dictionary look-up a token, JSON out. No normalizer in Python can do less."""

import sys
from pathlib import Path

import msgspec


class Spellings(dict[str, str]):
    def __missing__(self, token: str) -> str:
        self[token] = token
        return token


def main(documents: str) -> None:
    spelling = Spellings().__getitem__
    with Path(documents).open("rb") as lines:
        for line in lines:
            document = msgspec.json.decode(line)
            document["normalized"] = list(map(spelling, document["tokens"]))
            sys.stdout.buffer.write(msgspec.json.encode(document) + b"\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
