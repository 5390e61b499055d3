"""A term's spelling with rules aside: what the release's speller makes of it, and then what was learned.

A term that the lexicon holds keeps the form that was published, whatever this release would say, unless it is
`stale`. Any other is composed when it is asked for, so a full or frozen lexicon answers as a learning one does.
"""

import threading
from collections.abc import Container, Iterator
from typing import NamedTuple

from nvcore.lexicon.records import Link
from nvcore.lexicon.state import Lexicon
from nvcore.reasons import Step, StepKind
from nvcore.spelling.speller import Parts, Speller
from nvcore.text.terms import MAX_TERM_LENGTH

_MAX_HOPS = 12
_MAX_REMEMBERED = 1 << 16


class Hop(NamedTuple):
    """What the speller makes of a term. One that it leaves alone is a root, and only a root can have a link."""

    to: str
    steps: list[Step]
    parts: Parts | None = None  # by which a root looks for its variants


class Composer:
    def __init__(self, speller: Speller, lexicon: Lexicon, stale: Container[str] = ()) -> None:
        self.speller, self.lexicon, self.stale = speller, lexicon, stale
        self.new_links: dict[str, Link | None] = {}  # laid over the lexicon's
        self._hops: dict[str, Hop] = {}
        self._asking = threading.local()

    def start_from(self, other: "Composer") -> None:
        """Take over what another has worked out from the same lexicon."""
        self._hops = other._hops.copy()

    def __call__(self, term: str) -> str:
        seen: list[str] = []
        while not self.is_published(term):
            if term in seen or len(seen) == _MAX_HOPS:  # a head has come to be spelled as one of its variants
                return min(seen[seen.index(term) :]) if term in seen else term
            seen.append(term)
            if (following := self.hop(term).to) == term:
                if not (link := self.link(term)):
                    return term
                following = link.head
            term = following
        return self.lexicon.without_rules(term)

    def is_published(self, term: str) -> bool:
        return term in self.lexicon.terms and term not in self.stale

    def link(self, root: str) -> Link | None:
        return self.new_links[root] if root in self.new_links else self.lexicon.links.get(root)

    def linked_to(self, head: str) -> list[str]:
        roots = {*self.lexicon.linked_to(head), *self.new_links}
        return sorted(root for root in roots if (link := self.link(root)) and link.head == head)

    def forget_compounds(self, word: str) -> None:
        """The word is now spelled otherwise, so compose what holds it again."""
        for term in [term for term in self._hops if word in term]:
            del self._hops[term]

    def hop(self, term: str) -> Hop:
        if hop := self._hops.get(term):
            return hop
        if self.speller.is_plain(term):
            return Hop(term, [])
        if (folded := self.speller.fold(term)) != term:
            return Hop(folded, [Step(term, folded, "folding")])
        asking = self._asking.__dict__
        if len(term) > MAX_TERM_LENGTH or term in asking:  # a part may lead back to its whole
            return Hop(term, [])
        if len(self._hops) >= _MAX_REMEMBERED:
            self._hops.clear()
        asking[term] = None
        try:
            parts = self.speller.spell(term, self)
        finally:
            del asking[term]
        return self._hops.setdefault(term, Hop("".join(parts.written), parts.steps, parts))

    def path(self, term: str) -> list[str]:
        """The spellings from the term to its root, or to the first that is published."""
        path = [term]
        while not self.is_published(term) and (term := self.hop(term).to) not in path and len(path) < _MAX_HOPS:
            path.append(term)
        return path

    def steps(self, term: str) -> list[Step]:
        """Each step from the term to its spelling."""
        return list(self._steps(term))

    def _steps(self, term: str) -> Iterator[Step]:
        spelling = self(term)
        for _ in range(_MAX_HOPS):
            if term == spelling:
                return
            following, steps, _parts = self.hop(term)
            if following == term and (link := self.link(term)):
                kind: StepKind = "classifier" if link.source == "classifier" else "same_words"
                following, steps = link.head, [Step(term, link.head, kind, link.reason, link.score)]
            if following == term or self(following) != spelling:
                break
            for step in steps:
                yield from self._steps(step.spelling) if step.kind == "part" else [step]
            term = following
        yield Step(term, spelling, "earlier")
