"""The one engine behind the library, the file commands and the worker.

It never writes. Where it needs new decisions it returns them as a record, which
`nvcore.lexicon.store.decide_and_commit` commits before it asks again.
"""

import re
import threading
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, chain, filterfalse, pairwise

import msgspec

from nvcore.answers import Answers, Offers, Published
from nvcore.discovery.draft import Draft, Why
from nvcore.discovery.learner import Learner
from nvcore.discovery.neighbours import Neighbours
from nvcore.discovery.privacy import public_rows
from nvcore.discovery.rejudging import Rejudging
from nvcore.discovery.rewrites_made import RewritesMade
from nvcore.discovery.ruling import add_rules, undo_rule
from nvcore.discovery.table_file import TableFile
from nvcore.discovery.upkeep import Upkeep
from nvcore.discovery.usage import Usage
from nvcore.lexicon.records import PinnedSettings, Record, Rule
from nvcore.lexicon.state import Lexicon
from nvcore.lookup.table import Rows, Table
from nvcore.normalized import Normalized, Rewritten
from nvcore.pairs.judge import Judge
from nvcore.rewriting import Batch, Documents, rewrite
from nvcore.settings import Settings
from nvcore.spelling.composer import Composer
from nvcore.spelling.terms import Cut
from nvcore.spelling.words import Scope
from nvcore.text.folding import FOLDING_VERSION
from nvcore.text.terms import is_learnable

_MOST_ROWS = 250_000  # past this the table starts again, since ids and numbers are endless

_is_loanword = re.compile("[ァ-ヺー・]{3,}").fullmatch


class Engine:
    """`judge` brings the dictionaries and the models; by default they are the release's."""

    def __init__(self, settings: Settings, lexicon: Lexicon | None = None, judge: Judge | None = None) -> None:
        self.settings = settings
        self.lexicon = Lexicon() if lexicon is None else lexicon
        self.usage = Usage(settings.examples)
        self.rewrites_made: RewritesMade | None = None  # counted only if someone will look
        self._own_pins = PinnedSettings(
            FOLDING_VERSION,
            settings.max_vocabulary,
            settings.phrases,
            settings.suggest_only,
            settings.fold_names,
            settings.keep,
        )
        self._judge = judge
        self._current: tuple[Published, Offers, Table] | None = None
        self._following = threading.Lock()
        self._waiting: tuple[Documents, Batch] | None = None
        self._migration: Rejudging | None = None
        self._upkeep = Upkeep(self.lexicon, self.usage, self._learner)

    @property
    def pins(self) -> PinnedSettings:
        return self.lexicon.pins or self._own_pins

    @property
    def judge(self) -> Judge:
        scope = Scope(self.settings.fold_case, self.pins.fold_names, self.pins.keep)
        self._judge = (self._judge or Judge.of(self.settings)).under(scope)
        return self._judge

    @property
    def published(self) -> Published:
        """What the lexicon answers now."""
        return self._follow()[0]

    @property
    def key_links(self) -> Mapping[str, str]:
        return self.lexicon.key_links

    def warm_up(self) -> None:
        """Load the models now, not in the middle of the first batch."""
        self.preview(["ウォームアップー", "の", "時"])

    def read_table(self, file: TableFile) -> None:
        self.start_from(file.read(self._stamp()))

    def start_from(self, rows: Rows | None) -> None:
        """Take the rows that were worked out earlier, as far as they still hold."""
        if rows:
            published, offers, _ = self._follow()
            table, moved = Table(offers, rows), rows.canonicals.items() ^ self.lexicon.canonicals.items()
            table.outdate([*dict(moved), *filterfalse(self.lexicon.terms.__contains__, rows.terms[1:])])
            self._current = published, offers, table

    def write_table(self, file: TableFile) -> None:
        table, stamp = self._follow()[2], self._stamp()
        if table.is_worth_saving or file.stamp != stamp:
            file.write(stamp, table.published_rows(self.lexicon.canonicals))

    def copy(self) -> "Engine":
        """With a lexicon of its own, and no usage."""
        engine = Engine(self.settings, self.lexicon.copy())
        if self._current:
            engine.start_from(self._follow()[2].published_rows(self.lexicon.canonicals))
        return engine

    def tokenize(self, text: str) -> tuple[list[str], list[tuple[int, int]]]:
        """Sudachi's tokens, and where each starts and ends in characters."""
        tokens = self.split(text)
        return tokens, list(pairwise(accumulate(map(len, tokens), initial=0)))

    @cached_property
    def split(self) -> Callable[[str], list[str]]:
        return self.judge.speller.analyzer.split

    def cut(self, is_text: bool) -> Cut:
        """How a normalized document is cut into terms."""
        return Cut(is_text, self.pins.phrases, self.settings.user_dictionary)

    def process(self, documents: Documents) -> Rewritten | Record:
        """The documents normalized at the current version, or a record to commit before asking again."""
        if record := self.propose_settling():
            return record
        batch = self._scan_again(documents)
        new = self._new_terms(batch)
        if new or not self.lexicon.pins:
            self._waiting = documents, batch
            return self._learn_from(batch, new)
        self.usage.observe(batch)
        results = rewrite(batch, self.lexicon.version)
        if self.rewrites_made:
            self.rewrites_made.observe(batch)
        return results

    def has_new_terms(self, documents: Documents) -> bool:
        """Whether `process` will ask for a record. It need not look the documents up again."""
        self._waiting = documents, (batch := self.scan(documents))
        return bool(self._new_terms(batch))

    def answer(self, documents: Documents) -> Rewritten:
        """The documents normalized with what has been learned, and no more. Threads may share this."""
        published, offers, table = self._follow()
        return rewrite(Batch(documents, table, offers), published.version)

    def scan(self, documents: Documents) -> Batch:
        _, offers, table = self._follow()
        return Batch(documents, table, offers)

    def preview(self, tokens: Sequence[str]) -> Normalized:
        """The answer that `process` would give, teaching the lexicon nothing."""
        return rewrite(self.dry_run([tokens])[0], self.lexicon.version).documents()[0]

    def dry_run(self, documents: Documents, rules: Sequence[Rule] | None = None) -> tuple[Batch, Draft]:
        """The documents, looked up in the draft that would answer them: under these rules, or else those in force."""
        learner, published = self._learner(rules, remember=False), self.published
        draft, offers = learner.draft, Offers(published.answers, published.canonical)
        learner.learn(self._new_terms(Batch(documents, Table(offers), offers)))
        is_as_published = draft.answers.rulebook is published.answers.rulebook and self.lexicon.is_settled
        offers = Offers(draft.answers, draft.canonical if is_as_published else draft.answers.canonical)
        return Batch(documents, Table(offers), offers), draft

    def draft_with(self, terms: Sequence[str]) -> Draft:
        """What learning these terms would decide."""
        learner = self._learner(remember=False)
        learner.learn(filter(self._must_learn, terms))
        return learner.draft

    def propose_terms(self, terms: Sequence[str], counts: Mapping[str, int] | None = None) -> Record | None:
        """A record that learns the next of these terms, or None once there is nothing left to learn."""
        if record := self.propose_settling():
            return record
        learner = self._learner()
        if counts:
            learner.draft.count = lambda term: self.usage.count(term) + counts.get(term, 0)
        self._take(learner, list(filter(self._must_learn, dict.fromkeys(terms))))
        return learner.finish() if learner.draft.terms else None

    def propose_rules(self, rules: Sequence[Rule]) -> Record | None:
        """The next record that puts these rules in force, or None once they all are."""
        return self.propose_settling() or add_rules(self.lexicon, rules, self._learner)

    def propose_undo(self, rule_id: int) -> Record | None:
        """The next record that withdraws the rule, or None once it is not in force."""
        return self.propose_settling() or undo_rule(self.lexicon, rule_id, self._learner)

    def propose_settling(self) -> Record | None:
        """The next record of a change that is unfinished, such as the migration of an older release's lexicon."""
        if self.lexicon.needs_migration:
            pins = msgspec.structs.replace(self.pins, folding=FOLDING_VERSION)
            self._migration = self._migration or Rejudging(self.lexicon, pins, self._learner, is_migration=True)
            return self._migration()
        self._migration = None
        return None if self.lexicon.is_settled else self._settle()

    def propose_upkeep(self, now: bool = False) -> Record | None:
        """The next record that usage calls for. Unless `now`, it looks only every so many tokens."""
        return self.propose_settling() or self._upkeep.propose(now)

    def rejudging(self) -> Callable[[], Record | None]:
        """Gives the next record that brings the lexicon to this engine's model and settings, until there is none."""
        rejudging = Rejudging(self.lexicon, self._own_pins, self._learner)
        return lambda: self.propose_settling() or rejudging()

    def rewrites(self) -> dict[str, str]:
        """Each variant with its canonical form: those that were seen, and those that rules name."""
        published = self.published
        named = {word for rule in self.lexicon.rules.values() for word in rule.words}
        words = sorted(named | set(map(published.answers.composer, named)))
        return self.lexicon.canonicals | {word: form for word in words if (form := published.canonical(word)) != word}

    def pin_mismatch(self) -> str | None:
        """A warning if the lexicon was started with other settings than these, since its own apply."""
        pinned, own = msgspec.structs.asdict(self.pins), msgspec.structs.asdict(self._own_pins)
        differing = [f"{name}={value}" for name, value in pinned.items() if value != own[name] and name != "folding"]
        if not differing:
            return None
        return (
            f"this lexicon keeps its own settings ({', '.join(differing)}); "
            "run `nvstream rejudge` with yours to change them"
        )

    @cached_property
    def _index(self) -> Neighbours:
        return Neighbours(self.judge)

    def _stamp(self) -> str:
        """A rule's reach follows from all that was learned, so with rules each version has its own."""
        lexicon = self.lexicon
        return f"{lexicon.log_id} {self.pins} {self.judge.digest} {lexicon.version if lexicon.rules else ''}"

    def _neighbours(self) -> Neighbours:
        self._index.follow(self.lexicon)
        return self._index

    def _follow(self) -> tuple[Published, Offers, Table]:
        """The answers at the lexicon's version. The table keeps each row that the records since then left alone."""
        last, lexicon = self._current, self.lexicon
        if last and last[0].is_current(lexicon) and self._has_room(last[2]):
            return last
        with self._following:
            judge, pins = self.judge, self.pins
            last = last if last and last[0].answers.pins == pins and last[0].version < lexicon.version else None
            rulebook = last[0].answers.rulebook if last else None
            answers = Answers(judge, Composer(judge.speller, lexicon), pins, list(lexicon.rules.values()), rulebook)
            published = Published(lexicon, answers)
            offers = Offers(answers, published.canonical)
            changes = lexicon.changes_since(last[0].version) if last and answers.rulebook is rulebook else None
            if last and changes is not None and self._has_room(last[2]):
                table = last[2]
                table.renew(offers, changes.terms, changes.relinked)
            else:
                table = Table(offers)
            self._current = published, offers, table
            return self._current

    def _has_room(self, table: Table) -> bool:
        """Documents that wait for a record keep their table, or each record would have them looked up anew."""
        return len(table.terms) < _MOST_ROWS or self._waiting is not None

    def _learner(self, rules: Sequence[Rule] | None = None, remember: bool = True, afresh: bool = False) -> Learner:
        return Learner(Draft(self.published, self.usage.count, rules, afresh), self._neighbours, remember)

    def _scan_again(self, documents: Documents) -> Batch:
        """Documents that waited for a record keep what was found in them."""
        waiting, batch = self._waiting or (None, None)
        if waiting is not documents:
            self._waiting = batch = None  # so a table that is full starts again
        _, offers, table = self._follow()
        self._waiting = None
        if not batch or batch.table is not table:
            return Batch(documents, table, offers)
        batch.follow(offers)
        return batch

    def _new_terms(self, batch: Batch) -> list[str]:
        terms = list(filterfalse(self.lexicon.terms.__contains__, batch.new_terms(*public_rows(batch))))
        return terms if len(self.lexicon) < self.pins.max_vocabulary else list(filter(self._must_learn, terms))

    def _must_learn(self, term: str) -> bool:
        """Whether a term has to enter the lexicon before it is answered."""
        if term in self.lexicon.terms or not is_learnable(term):
            return False
        # Past the limit the built-in variants, which are finite, are still published, so that no upgrade moves them.
        return len(self.lexicon) < self.pins.max_vocabulary or self.published.answers.judge.speller.word(term) != term

    def _take(self, learner: Learner, terms: list[str]) -> None:
        """Stops early when the record is large or the lexicon full; the next record goes on from there."""
        draft, room = learner.draft, self.pins.max_vocabulary - len(self.lexicon)
        learner.learn(terms, lambda: draft.is_large or 0 < room <= len(draft.terms))

    def _learn_from(self, batch: Batch, terms: list[str]) -> Record:
        learner, usage = self._learner(), self.usage
        learner.draft.count = usage.counter_with(batch)
        self._take(learner, terms)
        record = learner.finish()
        usage.illustrate((event.variant for event in record.events), batch)
        events = (event for event in record.events if event.source != "folding")
        usage.watch(chain.from_iterable((event.variant, event.canonical) for event in events))
        usage.watch(filter(_is_loanword, learner.draft.terms))  # those that are likeliest to meet a variant later
        return record

    def _settle(self) -> Record:
        """Carry a change on to the terms that did not fit in its own record."""
        learner, lexicon = self._learner(), self.lexicon
        learner.draft.cause = Why(1.0, "curator", "it follows from a recent rule") if lexicon.unsettled else None
        learner.draft.reach_by_links(lexicon.relinked)
        learner.draft.reach_by_rules(lexicon.unsettled)
        return learner.finish()
