"""The word classes and the phrases of `vocabulary.toml`."""

import re
import tomllib
from pathlib import Path

_TABLES = tomllib.loads(Path(__file__).with_name("vocabulary.toml").read_text("utf-8"))

ENGLISH, JAPANESE = (
    {name: frozenset[str](words.split()) for name, words in _TABLES[language].items()}
    for language in ("english", "japanese")
)
NAMES = {name: frozenset[str](words) for name, words in _TABLES["names"].items()}
PHRASES: dict[str, re.Pattern[str]] = {
    name: re.compile(text.replace("\n", "")) for name, text in _TABLES["phrases"].items()
}
