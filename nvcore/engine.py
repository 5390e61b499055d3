"""The one engine behind the library, the file commands and the worker.

It never writes. Where a batch needs new decisions it returns them as a record, which the caller appends to its
log and applies, and then asks again.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, pairwise

import msgspec

from nvcore.lexicon.draft import Draft
from nvcore.lexicon.intake import Intake
from nvcore.lexicon.learner import Learner
from nvcore.lexicon.neighbours import Neighbours
from nvcore.lexicon.phrases import Lookup, Normalized, Terms, Unlearned
from nvcore.lexicon.records import Pins, Record, Rule
from nvcore.lexicon.revision import Revision
from nvcore.lexicon.state import Lexicon
from nvcore.pairs.judge import Judge
from nvcore.settings import Settings
from nvcore.text.folding import FOLDING_VERSION
from nvcore.text.terms import MAX_TERM_LENGTH, is_learnable, plain_form


class Engine:
    def __init__(self, settings: Settings, lexicon: Lexicon | None = None) -> None:
        self.settings = settings
        self.lexicon = Lexicon() if lexicon is None else lexicon
        self._own_pins = Pins(FOLDING_VERSION, settings.max_vocabulary, settings.phrases, settings.suggest_only)

    @cached_property
    def judge(self) -> Judge:
        return Judge(self.settings)

    @cached_property
    def _neighbours(self) -> Neighbours:
        return Neighbours(self.judge)

    @property
    def _pins(self) -> Pins:
        return self.lexicon.pins or self._own_pins

    def warm_up(self) -> None:
        """Build the caches and load the model now, not in the middle of the first batch."""
        self.preview(["ウォームアップー"])

    def tokenize(self, text: str) -> tuple[list[str], list[tuple[int, int]]]:
        """Sudachi's tokens, and where each starts and ends in characters."""
        tokens = self.judge.speller.analyzer.split(text)
        return tokens, list(pairwise(accumulate(map(len, tokens), initial=0)))

    def process(self, batch: Sequence[Sequence[str]]) -> list[Normalized] | Record:
        """The batch normalized at the current version, or a record to commit before asking again."""
        if self.lexicon.unsettled:
            return self._revision().settle()
        if self.lexicon.pins:
            terms = Terms(self.lexicon.roles, self.lexicon.canonicals, self.lexicon.version)
            try:
                return list(map(Lookup(terms, self._pins, self._must_learn).normalize, batch))
            except Unlearned:
                pass
        learner = self._new_learner()
        Intake(learner, self._must_learn).take(batch)
        return learner.draft.record()

    def preview(self, tokens: Sequence[str]) -> Normalized:
        """The answer that `process` would give, teaching the lexicon nothing."""
        learner = self._new_learner(remember=False)
        Intake(learner, self._must_learn, in_one_record=False).take([tokens])
        return Lookup(learner.draft.view(), self._pins, lambda _: False).normalize(tokens)

    def propose_terms(self, terms: Sequence[str]) -> Record | None:
        """A record that learns the next of these terms, or None once there is nothing left to learn."""
        learner = self._new_learner()
        Intake(learner, self._must_learn).take_terms(dict.fromkeys(terms))
        return learner.draft.record() if learner.draft.canonicals else None

    def propose_rules(self, rules: Sequence[Rule]) -> Record:
        return self._revision().add_rules(rules)

    def propose_undo(self, rule_id: int) -> Record:
        return self._revision().undo(rule_id)

    def propose_rejudge(self) -> Iterator[Record]:
        """Records, to be committed in order, that bring the lexicon to this engine's model and settings."""
        return iter(list(Revision(self.lexicon, self._own_pins, self._learner).rejudge()))

    def pin_mismatch(self) -> str | None:
        """A warning if the lexicon was started with other settings than these, since its own apply."""
        pinned, own = msgspec.structs.asdict(self._pins), msgspec.structs.asdict(self._own_pins)
        differing = ", ".join(f"{name}={value}" for name, value in pinned.items() if value != own[name])
        if not differing:
            return None
        return f"this lexicon keeps its own settings ({differing}); run `nvstream rejudge` with yours to change them"

    def _must_learn(self, term: str) -> bool:
        """Whether a term that the lexicon lacks has to enter it before it is answered."""
        plain = plain_form(term)
        if not is_learnable(plain) or (len(term) > MAX_TERM_LENGTH and plain in self.lexicon):
            return False
        if len(self.lexicon) < self._pins.max_vocabulary:
            return True
        # Past the limit the built-in variants, which are finite, still get their canonical forms.
        return plain not in self.lexicon and self.judge.speller.word(plain) != plain

    def _learner(self, draft: Draft, remember: bool = True) -> Learner:
        return Learner(draft, self.judge, self._neighbours, remember)

    def _new_learner(self, remember: bool = True) -> Learner:
        learner = self._learner(Draft(self.lexicon, self._pins, self.lexicon.rules.values()), remember)
        learner.respect_rules()
        return learner

    def _revision(self) -> Revision:
        return Revision(self.lexicon, self._pins, self._learner)
