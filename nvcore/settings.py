"""How the engine decides."""

from dataclasses import dataclass
from pathlib import Path

from nvcore.errors import InputError

# The kinds of variation that `keep` can leave alone.
KINDS = ("width", "numbers", "katakana", "kana", "okurigana", "kanji", "case")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The engine's settings; docs/commands.md describes each under its flag.

    A lexicon keeps the `phrases`, `suggest_only`, `max_vocabulary`, `fold_names` and `keep` that it was started with
    until it is re-judged, so that all who share it give the same answers.
    """

    model: Path | None = None
    context_model: Path | None = None
    apply_threshold: float = 0.998
    key_threshold: float = 0.9
    suggest_threshold: float = 0.5
    fold_case: bool = True
    phrases: bool = True
    suggest_only: bool = False
    max_vocabulary: int = 2_000_000
    user_dictionary: Path | None = None
    fold_names: bool = False
    keep: tuple[str, ...] = ()
    examples: bool = False

    def __post_init__(self) -> None:
        kinds = self.keep.split(",") if isinstance(self.keep, str) else self.keep
        object.__setattr__(self, "keep", tuple(sorted({kind.strip() for kind in kinds} - {""})))
        if unknown := [kind for kind in self.keep if kind not in KINDS]:
            raise InputError(f"{unknown[0]!r} is not a kind of variation; the kinds are {', '.join(KINDS)}")
        if not 0 < self.suggest_threshold <= self.apply_threshold <= 1:
            raise InputError(
                f"the suggest threshold ({self.suggest_threshold}) must be above 0 and at most "
                f"the apply threshold ({self.apply_threshold}), which must be at most 1"
            )
        if not 0 < self.key_threshold <= 1:
            raise InputError(f"the key threshold ({self.key_threshold}) must be above 0 and at most 1")
        if self.max_vocabulary < 0:
            raise InputError(f"the vocabulary limit ({self.max_vocabulary}) must not be negative")
