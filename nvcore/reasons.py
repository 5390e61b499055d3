"""Why a spelling becomes another. `explain`, the events and the page all show these same steps."""

from typing import Literal, NamedTuple

Source = Literal["folding", "dictionary", "classifier", "curator"]
StepKind = Literal[
    "folding", "number", "mending", "dictionary", "review", "user_dictionary", "part", "context", "earlier",
    "same_words", "classifier", "rule",
]  # fmt: skip

FOLDING_REASON = "the same characters in another width or encoding"
_REASONS: dict[StepKind, str] = {
    "folding": FOLDING_REASON,
    "number": "the same number in another notation",
    "mending": "a known word, written with an old form, a repeat mark or a look-alike character",
    "dictionary": "the dictionary lists it as a spelling of that word",
    "review": "the model-labelled review that ships with nvstream lists the pair",
    "user_dictionary": "your Sudachi dictionary gives it that normalized form",
    "context": "in this sentence it is that word",
    "earlier": "an earlier release, or other settings, gave it that form; `nvstream rejudge` decides again",
}
_SOURCES: dict[StepKind, Source] = {
    "folding": "folding",
    "number": "folding",
    "classifier": "classifier",
    "rule": "curator",
}


class Step(NamedTuple):
    """`spelling` may be a part of the term. `detail` is the reason, where its kind does not say all."""

    spelling: str
    becomes: str
    kind: StepKind
    detail: str = ""
    score: float = 1.0

    @property
    def reason(self) -> str:
        return self.detail or _REASONS[self.kind]

    @property
    def source(self) -> Source:
        return _SOURCES.get(self.kind, "dictionary")

    def __str__(self) -> str:
        return f"{self.spelling} → {self.becomes}: {self.reason}"
