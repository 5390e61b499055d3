"""An engine on a dictionary of a few words, and a consumer that knows only its events."""

import dataclasses
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from nvcore.context.model import shipped_context_model
from nvcore.dictionary.builtin import Dictionary, Entry, write_dictionary
from nvcore.engine import Engine
from nvcore.lexicon.records import Rule
from nvcore.lexicon.store import MemoryStore, decide_and_commit
from nvcore.normalized import with_phrases
from nvcore.pairs.judge import Judge
from nvcore.pairs.model import shipped_model
from nvcore.settings import Settings
from nvcore.spelling.speller import Speller
from nvcore.text.sudachi import core_analyzer

NOUNS = {"サーバー": ["サーバ"], "ユーザー": ["ユーザ"], "申し込み": ["申込"], "メール": [], "管理": [], "画面": []}
OTHERS = {"を": [], "と": [], "ます": [], "わかる": ["分かる"], "わかり": ["分かり"]}


@cache
def _folder():
    return TemporaryDirectory()


@cache
def tiny_judge(turned=False):
    """`turned` is another release, in which each word's first variant is its canonical form. No sentence objects."""
    entries = {}
    for role, words in (("n", NOUNS), ("x", OTHERS)):
        for word, variants in words.items():
            head, *others = [*variants, word] if turned else [word, *variants]
            entries[head] = Entry(role, level=40, variants=tuple(others))
            entries |= {other: Entry(role, level=30, canonical=head) for other in others}
    folder = Path(_folder().name, str(turned))
    write_dictionary(folder, entries, {}, NOUNS)
    sure = dataclasses.replace(shipped_context_model(), output=np.append(shipped_context_model().output[:-1], 1e18))
    return Judge(Speller(Dictionary(folder), core_analyzer(), model=sure), shipped_model(), Settings())


class Rig:
    """`keys` is what a consumer believes who has applied every event."""

    def __init__(self, judge=None, lexicon=None, **settings):
        self.events, self.keys = [], {}
        self.store = MemoryStore(lexicon, self._hear)
        self.lexicon = self.store.lexicon
        self.engine = Engine(Settings(**settings), self.lexicon, judge)

    def _hear(self, record):
        self.events += record.events
        self.keys |= {event.variant: event.canonical for event in record.events if event.type != "suggested"}

    def stream(self, *documents):
        answers = decide_and_commit(lambda: self.engine.process(documents), self.store).answer.documents()
        decide_and_commit(lambda: self.engine.propose_upkeep(now=True), self.store)
        return [spelled(answer) for answer in answers]

    def text(self, text):
        return self.stream(self.engine.tokenize(text)[0])[0]

    def answers(self, *documents):
        return [spelled(answer) for answer in self.engine.answer(documents).documents()]

    def rule(self, kind, *words):
        """Its id, or None if it was in force."""
        records = decide_and_commit(lambda: self.engine.propose_rules([Rule(kind, words)]), self.store).records
        return next((rule.id for record in records for rule in record.rules), None)

    def undo(self, rule_id):
        decide_and_commit(lambda: self.engine.propose_undo(rule_id), self.store)

    def rejudge(self):
        return decide_and_commit(self.engine.rejudging(), self.store).records


def spelled(answer):
    return "".join(with_phrases(answer.normalized, answer.phrases))
