"""Finds the variants among a lexicon's terms. All workers have the same lexicon, and so the same lists."""

import asyncio
from collections.abc import Callable, Sequence

from nvcore.engine import Engine
from nvcore.lexicon.records import Record
from nvcore.lexicon.state import Lexicon
from nvcore.reasons import Source
from nvcore.text.folding import fold
from streams.web.pacing import paced, sift
from streams.web.paging import Page
from streams.web.views import rule_behind

_MAX_TOUCHED = 100_000  # with so many changes unread nobody is looking, and the index is let go


class Discoveries:
    """An index, built at the first request. Records only tell it which terms to look at again."""

    def __init__(self) -> None:
        self._lock = asyncio.Lock()
        self._forgettings: int | None = None  # the lexicon's, when it was scanned; None while there is no index
        self._scanned = 0
        self._touched: set[str] = set()
        self._variants: dict[str, None] = {}  # oldest first
        self._folded: set[str] = set()  # what those in another width fold to
        self._sources: dict[str, set[Source]] = {}
        self._rule_ids: dict[str, int] = {}

    def observe(self, record: Record) -> None:
        if self._forgettings is not None:
            self._touched.update(record.terms, record.canonicals)
            if record.pins or len(self._touched) > _MAX_TOUCHED:
                self._forget()

    async def find(self, engine: Engine, source: str | None, page: Page) -> Sequence[str]:
        """Newest first. What rules changed is listed only for `curator`, so that decisions push no discovery away."""
        lexicon = engine.lexicon
        async with self._lock:
            await self._follow(lexicon)
            if source == "curator":
                terms = await self._ruled(engine)
            else:
                terms = [] if engine.pins.suggest_only else list(reversed(self._variants))
                # ｽｷｬﾅ brings スキャナ into the lexicon, as a step on its way. Nobody has written that.
                terms = await sift(terms, lambda term: term not in self._folded or engine.usage.count(term) > 0)
            if page.search:
                terms = await sift(
                    terms, lambda term: page.finds(term, lexicon.canonical(term), lexicon.without_rules(term))
                )
            return terms if source in (None, "curator") else await self._found_by(engine, source, terms)

    async def _follow(self, lexicon: Lexicon) -> None:
        is_variant = _variant_test(lexicon)
        if self._forgettings != lexicon.forgettings:
            self._forget()
            return await self._scan(lexicon)
        added = lexicon.newest(len(lexicon) - self._scanned)
        touched, self._touched, self._scanned = self._touched, set(), len(lexicon)
        await self._add(list(filter(is_variant, added)))
        for term in touched:
            self._sources.pop(term, None)
            self._rule_ids.pop(term, None)
            if not is_variant(term):
                self._variants.pop(term, None)
        if any(is_variant(term) and term not in self._variants for term in touched):
            await self._scan(lexicon)  # an old term has become a variant, and only the lexicon knows its place
        return None

    async def _scan(self, lexicon: Lexicon) -> None:
        self._forgettings, self._scanned = lexicon.forgettings, len(lexicon)
        self._variants = {}
        await self._add(await sift(list(lexicon.terms), _variant_test(lexicon)))

    async def _add(self, variants: list[str]) -> None:
        self._variants.update(dict.fromkeys(variants))
        self._folded.update(map(fold, await sift(variants, lambda term: fold(term) != term)))

    def _forget(self) -> None:
        self._forgettings = None
        self._touched, self._folded, self._variants, self._sources, self._rule_ids = set(), set(), {}, {}, {}

    async def _found_by(self, engine: Engine, source: str | None, terms: list[str]) -> list[str]:
        sources = self._sources
        async for term in paced(await sift(terms, lambda term: term not in sources)):
            sources[term] = {step.source for step in engine.published.answers.composer.steps(term)}
        return await sift(terms, lambda term: source in sources.get(term, ()))

    async def _ruled(self, engine: Engine) -> list[str]:
        lexicon, rule_ids = engine.lexicon, self._rule_ids
        terms = list(lexicon.canonicals if engine.pins.suggest_only else lexicon.unruled)
        async for term in paced(await sift(terms, lambda term: rule_ids.get(term) not in lexicon.rules)):
            rule = rule_behind(engine, term)
            rule_ids[term] = rule.id if rule else 0
        return sorted(terms, key=lambda term: (-rule_ids.get(term, 0), term))


def _variant_test(lexicon: Lexicon) -> Callable[[str], bool]:
    """Rules aside, so that a rejected discovery keeps its place."""
    return lambda term: lexicon.without_rules(term) != term
