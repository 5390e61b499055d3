"""The word classes of `vocabulary.toml`, and the regular expressions of `phrases.toml`."""

import re
import tomllib
from pathlib import Path
from typing import Any


def read_tables(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8"))


_TABLES = read_tables("vocabulary")

ENGLISH = {name: frozenset[str](words.split()) for name, words in _TABLES["english"].items()}
JAPANESE = {name: frozenset[str](words.split()) for name, words in _TABLES["japanese"].items()}
NAMES = {name: frozenset[str](words) for name, words in _TABLES["names"].items()}
PHRASES = {name: re.compile(str(text).replace("\n", "")) for name, text in read_tables("phrases").items()}

JOINERS, DETERMINERS, PREPOSITIONS = ENGLISH["joiners"], ENGLISH["determiners"], ENGLISH["prepositions"]
SUBORDINATORS, RELATIVES, AUXILIARIES = ENGLISH["subordinators"], ENGLISH["relatives"], ENGLISH["auxiliaries"]
CONJUNCTIONS, DISJUNCTIONS = (tuple(sorted(JAPANESE[name])) for name in ("conjunctions", "disjunctions"))
COMMA = "、"
