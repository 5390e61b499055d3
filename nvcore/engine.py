"""The one engine behind the library, the file commands and the worker.

It never writes. Where it needs new decisions it returns them as a record, which `nvcore.lexicon.store.decide_and_commit`
commits before it asks again.
"""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, chain, pairwise

import msgspec

from nvcore.discovery.draft import Draft, Why
from nvcore.discovery.learner import Learner
from nvcore.discovery.neighbours import Neighbours
from nvcore.discovery.rejudging import Rejudging
from nvcore.discovery.ruling import add_rules, undo_rule
from nvcore.discovery.upkeep import Upkeep
from nvcore.discovery.usage import Usage
from nvcore.answers import Answers
from nvcore.spelling.composer import Composer
from nvcore.lexicon.lookup import Batch, Lookup
from nvcore.normalized import Normalized
from nvcore.answers import Published
from nvcore.lexicon.records import PinnedSettings, Record, Rule
from nvcore.lexicon.state import Lexicon
from nvcore.pairs.judge import Judge
from nvcore.settings import Settings
from nvcore.text.folding import FOLDING_VERSION
from nvcore.text.terms import MAX_TERM_LENGTH, is_learnable
from nvcore.vocabulary.sentence import Reader
from nvcore.spelling.speller import Scope
from nvcore.spelling.terms import Cut

Documents = Sequence[Sequence[str]]

_is_loanword = re.compile("[ァ-ヺー・]{3,}").fullmatch


class Engine:
    """`judge` brings the dictionaries and the model; by default they are the release's."""

    def __init__(self, settings: Settings, lexicon: Lexicon | None = None, judge: Judge | None = None) -> None:
        self.settings = settings
        self.lexicon = Lexicon() if lexicon is None else lexicon
        self.usage = Usage(settings.examples)
        self._own_pins = PinnedSettings(
            FOLDING_VERSION,
            settings.max_vocabulary,
            settings.phrases,
            settings.suggest_only,
            settings.fold_names,
            settings.keep,
        )
        self._judge = judge
        self._published: tuple[Published, Reader, Lookup] | None = None
        self._upkeep = Upkeep(self.lexicon, self.usage, self._learner)

    @property
    def pins(self) -> PinnedSettings:
        return self.lexicon.pins or self._own_pins

    @property
    def judge(self) -> Judge:
        pins = self.pins
        scope = Scope(self.settings.fold_case, pins.fold_names, pins.keep, pins.folding)
        self._judge = (self._judge or Judge.of(self.settings)).under(scope)
        return self._judge

    @property
    def published(self) -> Published:
        """What the lexicon answers now."""
        return self._current()[0]

    def warm_up(self) -> None:
        """Build the caches and load the model now, not in the middle of the first batch."""
        self.preview(["ウォームアップー"])

    def tokenize(self, text: str) -> tuple[list[str], list[tuple[int, int]]]:
        """Sudachi's tokens, and where each starts and ends in characters."""
        tokens = self._split(text)
        return tokens, list(pairwise(accumulate(map(len, tokens), initial=0)))

    def cut(self, is_text: bool) -> Cut:
        """How a normalized document is cut into terms."""
        return Cut(is_text, self.pins.phrases, self.settings.user_dictionary)

    def process(self, documents: Documents) -> list[Normalized] | Record:
        """The documents normalized at the current version, or a record to commit before asking again."""
        if not self.lexicon.is_settled:
            return self._settle()
        published, _, lookup = self._current()
        batch = Batch(documents)
        if self.lexicon.pins and batch.scan(published, lambda terms: not any(map(self._must_learn, terms))):
            self.usage.observe(batch)
            return lookup.normalize(batch)
        return self._learn_from(batch)

    def answer(self, documents: Documents) -> list[Normalized]:
        """The documents normalized with what has been learned, and no more. Threads may share this."""
        return self._current()[2].normalize(self.scan(documents))

    def scan(self, documents: Documents) -> Batch:
        """The documents with their runs found."""
        batch = Batch(documents)
        batch.scan(self.published)
        return batch

    def preview(self, tokens: Sequence[str]) -> Normalized:
        """The answer that `process` would give, teaching the lexicon nothing."""
        batch, draft = self.dry_run(tokens)
        return Lookup(draft, self._current()[1], self.lexicon.version).normalize(batch)[0]

    def rehearse(self, tokens: Sequence[str], rules: Sequence[Rule] | None = None) -> tuple[Batch, Draft]:
        """A document, scanned, and the draft that would answer it: under these rules, or else those in force."""
        learner = self._learner(rules, remember=False)
        draft, batch = learner.draft, Batch([tokens])
        batch.scan(draft, lambda terms: learner.learn(filter(self._must_learn, terms)))
        if draft.answers.rulebook is not draft.before.answers.rulebook or not self.lexicon.is_settled:
            draft.reached.update(dict.fromkeys([*tokens, *batch.terms]))
        draft.codes = {token: draft.code(token) for token in tokens}
        batch.scan(draft)
        return batch, draft

    def propose_terms(self, terms: Sequence[str], counts: Mapping[str, int] | None = None) -> Record | None:
        """A record that learns the next of these terms, or None once there is nothing left to learn."""
        if not self.lexicon.is_settled:
            return self._settle()
        learner = self._learner()
        if counts:
            learner.draft.count = lambda term: self.usage.count(term) + counts.get(term, 0)
        self._take(learner, [term for term in dict.fromkeys(terms) if term not in self.lexicon])
        return learner.finish() if learner.draft.terms else None

    def propose_rules(self, rules: Sequence[Rule]) -> Record | None:
        """The next record that puts these rules in force, or None once they all are."""
        return self.propose_settling() or add_rules(self.lexicon, rules, self._learner)

    def propose_undo(self, rule_id: int) -> Record | None:
        """The next record that withdraws the rule, or None once it is not in force."""
        return self.propose_settling() or undo_rule(self.lexicon, rule_id, self._learner)

    def propose_settling(self) -> Record | None:
        """The next record of a change that its writer left unfinished."""
        return None if self.lexicon.is_settled else self._settle()

    def propose_upkeep(self, now: bool = False) -> Record | None:
        """The next record that usage calls for. Unless `now`, it looks only every so many tokens."""
        return self.propose_settling() or self._upkeep.propose(now)

    def rejudging(self) -> Callable[[], Record | None]:
        """Gives the next record that brings the lexicon to this engine's model and settings, until there is none."""
        rejudging = Rejudging(self.lexicon, self._own_pins, lambda: self._learner(afresh=True))
        return lambda: self.propose_settling() or rejudging()

    def rewrites(self) -> dict[str, str]:
        """Each variant with its canonical form: those that were seen, and those that rules name."""
        published = self.published
        named = {word for rule in self.lexicon.rules.values() for word in rule.words}
        words = sorted(named | set(map(published.answers.composer, named)))
        return self.lexicon.canonicals | {word: form for word in words if (form := published.canonical(word)) != word}

    def pin_mismatch(self) -> str | None:
        """A warning if the lexicon was started with other settings than these, since its own apply."""
        if self.pins.of_release_1:
            return "this lexicon keeps the keys of release 1; run `nvstream rejudge` to bring it up to date"
        pinned, own = msgspec.structs.asdict(self.pins), msgspec.structs.asdict(self._own_pins)
        differing = ", ".join(f"{name}={value}" for name, value in pinned.items() if value != own[name])
        if not differing:
            return None
        return f"this lexicon keeps its own settings ({differing}); run `nvstream rejudge` with yours to change them"

    @cached_property
    def _split(self) -> Callable[[str], list[str]]:
        return self.judge.speller.analyzer.split

    @cached_property
    def _index(self) -> Neighbours:
        return Neighbours(self.judge)

    def _neighbours(self) -> Neighbours:
        self._index.follow(self.lexicon)
        return self._index

    def _current(self) -> tuple[Published, Reader, Lookup]:
        last = self._published
        if last and last[0].version == self.lexicon.version:
            return last
        judge, lexicon, pins = self.judge, self.lexicon, self.pins
        last = last if last and last[0].answers.pins == pins else None
        rules, rulebook = list(lexicon.rules.values()), last[0].answers.rulebook if last else None
        answers = Answers(judge, Composer(judge.speller, lexicon), pins, rules, rulebook)
        published, reader = Published(lexicon, answers), last[1] if last else Reader(judge.speller)
        self._published = published, reader, Lookup(published, reader, lexicon.version)
        return self._published

    def _learner(self, rules: Sequence[Rule] | None = None, remember: bool = True, afresh: bool = False) -> Learner:
        return Learner(Draft(self.published, self.usage.count, rules, afresh), self._neighbours, remember)

    def _must_learn(self, term: str) -> bool:
        """Whether a term that the lexicon lacks has to enter it before it is answered."""
        speller = self.published.answers.judge.speller
        if len(term) > MAX_TERM_LENGTH or not is_learnable(speller.fold(term)):
            return False
        # Past the limit the built-in variants, which are finite, are still published, so that no upgrade moves them.
        return len(self.lexicon) < self.pins.max_vocabulary or speller.word(term) != term

    def _take(self, learner: Learner, terms: list[str]) -> bool:
        """Stops early when the record is large or the lexicon full; the next record goes on from there."""
        draft, room = learner.draft, self.pins.max_vocabulary - len(self.lexicon)
        return learner.learn(filter(self._must_learn, terms), lambda: draft.is_large or 0 < room <= len(draft.terms))

    def _learn_from(self, batch: Batch) -> Record:
        learner, usage = self._learner(), self.usage
        in_batch = Counter(batch.tokens)
        learner.draft.count = lambda term: usage.count(term) + in_batch.get(term, 0)

        def meet(terms: list[str]) -> bool:
            in_batch.update(batch.runs())
            return self._take(learner, terms)

        batch.spans, batch.terms = [], []
        batch.scan(learner.draft, meet)
        record = learner.finish()
        usage.illustrate((event.variant for event in record.events), batch)
        usage.watch(
            chain.from_iterable(
                (event.variant, event.canonical) for event in record.events if event.source != "folding"
            )
        )
        usage.watch(filter(_is_loanword, learner.draft.terms))  # those that are likeliest to meet a variant later
        return record

    def _settle(self) -> Record:
        """Carry a change on to the terms that did not fit in its own record."""
        learner, lexicon = self._learner(), self.lexicon
        learner.draft.cause = Why(1.0, "curator", "it follows from a recent rule") if lexicon.unsettled else None
        learner.draft.reach_by_links(lexicon.relinked)
        learner.draft.reach_by_rules(lexicon.unsettled)
        return learner.finish()
