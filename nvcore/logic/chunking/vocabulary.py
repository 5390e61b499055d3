"""The word classes of `vocabulary.toml`."""

import tomllib
from pathlib import Path

_LANGUAGES = tomllib.loads(Path(__file__).with_name("vocabulary.toml").read_text("utf-8"))

ENGLISH, JAPANESE = (
    {name: frozenset[str](words.split()) for name, words in _LANGUAGES[language].items()}
    for language in ("english", "japanese")
)
