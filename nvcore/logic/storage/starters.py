"""The grammars that ship with the package."""

from pathlib import Path

STARTERS = {name: Path(__file__).with_name("grammars") / f"{name}.model" for name in ("contracts-en", "contracts-ja")}


def locate(source: Path | str) -> Path:
    """A file of that name comes before a starter grammar."""
    return Path(source) if Path(source).is_file() else STARTERS.get(str(source), Path(source))
