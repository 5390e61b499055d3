"""Takes new terms into a draft, and links each root to the one group that it safely fits. It knows of no rule."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import chain, islice

from msgspec.structs import replace

from nvcore.dictionary.roles import NOUN
from nvcore.discovery.draft import Draft, Why
from nvcore.discovery.neighbours import Neighbours, can_have_neighbours
from nvcore.lexicon.records import Link, Record
from nvcore.pairs.judge import Verdict
from nvcore.spelling.choice import Choice
from nvcore.text.keys import lowers_a_capital
from nvcore.text.scripts import HIRAGANA
from nvcore.text.terms import is_learnable

_TERMS_AT_ONCE = 1000
_MAX_CANDIDATES = 8  # a flood of near-identical terms must not make each one dearer than the last
_MAX_MEMBERS_CHECKED = 8
_MAX_LINKED = 64  # a group moves in one record
_SHORT_KANA = re.compile(f"[{HIRAGANA}ー]{{1,4}}").fullmatch


class Learner:
    def __init__(self, draft: Draft, neighbours: Callable[[], Neighbours], remember: bool = True) -> None:
        self.draft, self._composer = draft, draft.composer
        self._judge, self._speller = draft.judge, draft.judge.speller
        self._neighbours, self._remember = neighbours, remember
        self._choose = Choice(self._speller)
        self.may_become = self._choose.may_become

    def learn(self, terms: Iterable[str], stop: Callable[[], bool] = bool) -> bool:
        """Take the terms in order. Says whether all were taken before `stop` held."""
        draft, composer = self.draft, self._composer
        waiting = iter(terms)
        while batch := list(islice(waiting, _TERMS_AT_ONCE)):
            plain = set(filter(self._speller.is_plain, batch))
            roots = [composer.path(term)[-1] for term in batch if term not in plain]
            nearby = self._nearby([root for root in roots if root not in draft])
            for term in batch:
                if stop():
                    return False
                if term in plain:
                    if term not in draft:
                        draft.add_plain(term)
                    continue
                root, *spellings = reversed(composer.path(term))
                if self._add(root):
                    self._place(root, nearby.get(root, []))
                for spelling in spellings:
                    self._add(spelling)
        return True

    def reconsider(self, roots: Sequence[str], search: bool) -> None:
        """Look for the groups of known roots that stand alone: the published one, and with `search` any other."""
        composer, lexicon = self._composer, self.draft.lexicon
        nearby = self._nearby(roots) if search else {}
        for root in roots:
            if self.draft.is_large:
                return
            if composer.hop(root).to != root or composer.link(root) or composer.linked_to(root):
                continue
            if (head := lexicon.without_rules(root)) != root:
                self._consider(root, [head, *lexicon.spellings_of(head)][:_MAX_CANDIDATES], suggest=False)
            if search and not composer.link(root) and not composer.linked_to(root):
                self._place(root, nearby.get(root, []))

    def lookalikes(self, words: Collection[str]) -> list[str]:
        """The known terms that may be variants of these words."""
        mates = (self.draft.with_key(self._speller.spell_alone(word).key) for word in words)
        near = self._neighbours().learned(sorted(words), remember=False) if words else []
        return [term for term in (*mates, *chain.from_iterable(near)) if term and term in self.draft]

    def finish(self) -> Record:
        """The draft's record, with as many of the known terms that it moves as fit."""
        draft, composer = self.draft, self._composer
        moved: dict[str, None] = {}
        while True:
            links = len(composer.new_links)
            draft.reach_by_rules(draft.answers.rulebook.differences(draft.before.answers.rulebook))
            for term in [term for term in draft.reached if term not in moved]:
                if draft.is_large and (moved or draft.terms):
                    return draft.record(moved, is_whole=False)
                if not composer.is_published(term):
                    self.learn(each for each in (*composer.path(term), composer(term)) if each not in draft)
                if draft.is_moved(term):
                    moved[term] = None
            if len(composer.new_links) == links:
                return draft.record(moved)

    def join(self, term: str, other: str, verdict: Verdict) -> bool:
        """Put a root that stands alone in the other's group, if the whole group allows it."""
        if not self._fits_group(term, other, verdict):
            return False
        head = self._composer(other)
        if not self._composer.is_published(head):
            self._add(head)
        like = "" if other == head else f"like {other}: "
        link = Link(head, (term, other), round(verdict.score, 4), verdict.source, like + verdict.reason)
        if self._choose(head, [term], self._weight) == term:
            self._move(head, term, replace(link, reason=verdict.reason))
        elif lowers_a_capital(term, head):
            self.draft.suggest(term, head, Why(verdict.score, verdict.source, f"{verdict.reason}, but a capital stays"))
        elif self.may_become(term, head) and not self._speller.is_builtin(term):
            self.draft.relink(term, link)
        elif verdict.source == "classifier" and not self.may_become(head, term):
            self._share_key(term, head)  # the keys follow the dictionary without being told
        return True

    def choose_again(self, head: str) -> None:
        """Move a learned group to the spelling that has come to lead it."""
        leader = self._choose(head, self._composer.linked_to(head), self._weight)
        is_better = self._weight(leader) > self._weight(head) or not self.may_become(leader, head)
        if leader != head and is_better and (link := self._composer.link(leader)):
            self._move(head, leader, link)

    def _move(self, head: str, leader: str, link: Link) -> None:
        for member in self._composer.linked_to(head):
            if member != leader and (own := self._composer.link(member)):
                self.draft.relink(member, replace(own, head=leader))
        self.draft.relink(leader, None)
        self.draft.relink(head, replace(link, head=leader))

    def _weight(self, root: str) -> int:
        """Its sightings, with those of its other encodings."""
        lexicon, fold = self.draft.lexicon, self._speller.fold
        others = lexicon.spellings_of(lexicon.without_rules(root))[:_MAX_LINKED]
        return sum(map(self.draft.count, {root, *(other for other in others if fold(other) == root)}))

    def _add(self, term: str) -> bool:
        if term in self.draft or not is_learnable(term):
            return False
        self.draft.add(term, self._composer.hop(term).to != term)
        return True

    def _nearby(self, roots: Sequence[str]) -> dict[str, list[str]]:
        entry = self._speller.dictionary.entry
        roots = [root for root in dict.fromkeys(roots) if can_have_neighbours(root) and is_learnable(root)]
        roots = [root for root in roots if (found := entry(root)) is None or found.role == NOUN]
        if not roots:
            return {}
        neighbours = self._neighbours()
        nearby = dict(zip(roots, neighbours.learned(roots, self._remember), strict=True))
        unlisted = [root for root in roots if not self._speller.is_listed(root)]
        for root, words in zip(unlisted, neighbours.builtin(unlisted), strict=True):
            nearby[root] = words + nearby[root]
        return nearby

    def _place(self, root: str, nearby: list[str]) -> None:
        draft, dictionary = self.draft, self._speller.dictionary
        if "(" in root or not (parts := self._composer.hop(root).parts):  # Sudachi keeps a reading in its word's token
            return
        key = self._speller.finished(parts).key
        entry = dictionary.entry(root)
        candidates = [mate for mate in (None if entry else dictionary.with_key(key), draft.with_key(key, root)) if mate]
        candidates += [other for other in nearby if other in draft or (not entry and dictionary.entry(other))]
        draft.add_key(key, root)
        if candidates := [other for other in dict.fromkeys(candidates) if other != root]:
            self._consider(root, candidates[:_MAX_CANDIDATES])

    def _consider(self, term: str, candidates: list[str], suggest: bool = True) -> None:
        """Groups are never bridged, and doubt is a suggestion."""
        head_of = self._composer
        verdicts = [(self._judge.verdict(term, other), other) for other in candidates if head_of(other) != term]
        # Short kana such as あい are many words, so that no one could accept a suggestion about them.
        likely = [
            (verdict, other)
            for verdict, other in verdicts
            if not verdict.needs_sentence
            if verdict.action == "merge" or (verdict.action == "suggest" and not any(map(_SHORT_KANA, (term, other))))
        ]
        likely.sort(key=lambda item: (-item[0].score, item[1]))
        fitting = [(v, other) for v, other in likely if v.action == "merge" and self._fits_group(term, other, v)]
        words = set(filter(self._speller.is_builtin, (head_of(other) for _, other in fitting)))
        if fitting and (len(words) < 2 or fitting[0][0].source == "dictionary"):
            self.join(term, fitting[0][1], fitting[0][0])
            return
        if mate := next((other for v, other in likely if v.joins_keys and self._fits_group(term, other, v)), None):
            self._share_key(term, head_of(mate))
        if likely and suggest and not self._judge.is_doubly_doubtful(term, likely[0][1]):
            verdict, other = likely[0]
            doubt = "" if verdict.action == "suggest" else ", but the rest of the group leaves doubt"
            head = head_of(other)
            # Accepting rewrites the first to the second, so the one that would lead their group comes second.
            variant, leader = (head, term) if self._choose(head, [term], self._weight) == term else (term, head)
            self.draft.suggest(variant, leader, Why(verdict.score, verdict.source, verdict.reason + doubt))

    def _share_key(self, term: str, head: str) -> None:
        """Only a term that has had no other key, so that none changes. The link is direct, and never a chain."""
        draft, lexicon = self.draft, self.draft.lexicon
        has_own_key = term in lexicon and (term in lexicon.key_links or lexicon.without_rules(term) != head)
        head = draft.key_links.get(head) or lexicon.key_links.get(head, head)
        if not (has_own_key or head == term or self._speller.is_builtin(term)):
            draft.key_links[term] = head

    def _fits_group(self, term: str, other: str, verdict: Verdict) -> bool:
        head = self._composer(other)
        members = [head, *self._composer.linked_to(head)]
        if len(members) > _MAX_LINKED or (self._speller.is_builtin(term) and self._speller.is_builtin(head)):
            return False
        if verdict.source == "dictionary" or self._speller.word(other) != other:
            return True  # the dictionary vouches for the rest of the way
        return not any(self._judge.veto(term, member) for member in members[:_MAX_MEMBERS_CHECKED] if member != other)
