"""A term's canonical form: its spelling, with the rules laid over it. The lexicon's keys are these answers, kept."""

from collections.abc import Sequence

from nvcore.spelling.composer import Composer
from nvcore.lexicon.records import PinnedSettings, Rule
from nvcore.rules.rulebook import Rulebook
from nvcore.pairs.judge import Judge
from nvcore.reasons import Step
from nvcore.dictionary.roles import role_of_unlisted


class Answers:
    """`earlier` is a rulebook to use again, if it still holds."""

    def __init__(
        self, judge: Judge, composer: Composer, pins: PinnedSettings, rules: Sequence[Rule], earlier: Rulebook | None = None
    ) -> None:
        self.judge, self.composer, self.pins = judge, composer, pins
        is_current = earlier is not None and earlier.is_current(rules, composer)
        self.rulebook = earlier if earlier and is_current else Rulebook(rules, judge, composer, pins.suggest_only)

    def canonical(self, term: str) -> str:
        return self._ruled(term)[0]

    def is_ruled(self, term: str) -> bool:
        """Whether a rule reaches the term, and so outranks what its sentence says."""
        return bool(self.rulebook.rules and self._ruled(term)[1])

    def code(self, term: str, canonical: str) -> str:
        """The term's role, in upper case if a document that holds it cannot just be copied.

        A group shares one role, so that rewriting never moves a run.
        """
        composer = self.composer
        head = composer(term)
        role = composer.lexicon.roles[head].lower() if composer.is_published(head) else self._role(head)
        is_read = self.reads_sentences and composer.speller.depends_on_sentence(head)
        return role.upper() if is_read or canonical != term else role

    def steps(self, term: str) -> list[Step]:
        canonical, ruled = self._ruled(term)
        spelled = [] if self.pins.suggest_only else self.composer.steps(term)
        if canonical == term:
            return ruled
        if len(ruled) == 1 and ruled[0][:2] == (term, canonical):
            return ruled
        return [*spelled, *(step for step in ruled if step.spelling != step.becomes or spelled)]

    @property
    def reads_sentences(self) -> bool:
        return not (self.pins.of_release_1 or self.pins.suggest_only)

    def _role(self, word: str) -> str:
        entry = self.composer.speller.dictionary.entry(word)
        return entry.role if entry else role_of_unlisted(word)

    def _ruled(self, term: str) -> tuple[str, list[Step]]:
        spelled = term if self.pins.suggest_only else self.composer(term)
        return self.rulebook.apply(term, spelled, self.composer) if self.rulebook.rules else (spelled, [])
