"""Adds and undoes rules, once each, however often a client that heard no answer asks again."""

import asyncio
import hashlib
from collections.abc import Awaitable, Callable, Coroutine, Hashable
from typing import Annotated, Any

import msgspec

from nvcore.engine import Engine
from nvcore.errors import InputError
from nvcore.lexicon.records import Record, Rule, RuleKind
from nvcore.lexicon.store import decide_and_commit_async
from nvcore.rules.checks import check_form, identity
from streams.web import views
from streams.web.guard import Refused

Answer = dict[str, Any]

_PATIENCE_SECONDS = 30
_MAX_REMEMBERED = 256


class Wish(msgspec.Struct, forbid_unknown_fields=True):
    """A rule as a client asks for it."""

    kind: RuleKind
    words: Annotated[tuple[str, ...], msgspec.Meta(min_length=1, max_length=2)]
    directed: bool = False  # a merge says which of its two spellings is to be written

    def rule(self, engine: Engine) -> Rule:
        """Merging two spellings of one word would change nothing. What is meant is a choice between them."""
        check_form(rule := Rule(self.kind, self.words))
        if self.directed and self.kind == "merge":
            first, last = map(engine.published.canonical, self.words)
            if first == last != self.words[1]:
                return Rule("canonical", self.words[1:])
        return rule


class Decisions:
    """Requests with the same `key` and content share one attempt and its answer. Without a key each is its own.

    A rule records the request that added it, so a worker that has restarted, or another one, knows a repeat too.
    """

    def __init__(self, commit: Callable[[Record], Awaitable[bool]]) -> None:
        self._commit = commit
        self._attempts: dict[Hashable, asyncio.Task[Answer]] = {}

    async def add(self, engine: Engine, wish: Wish, key: str | None) -> Answer:
        request = hashlib.blake2b(msgspec.json.encode([ascii(key), wish]), digest_size=12).hexdigest() if key else ""
        return await self._once(request, lambda: self._add(engine, wish, request))

    async def undo(self, engine: Engine, rule_id: int, time: str | None, key: str | None) -> Answer:
        """With a `time`, only the rule that was made then: another lexicon gives the same ids to other rules."""
        return await self._once(key and (key, rule_id), lambda: self._undo(engine, rule_id, time))

    async def _add(self, engine: Engine, wish: Wish, request: str) -> Answer:
        def made_by_request() -> list[Rule]:
            return [each for each in engine.lexicon.rules.values() if request and each.request == request]

        rule = msgspec.structs.replace(wish.rule(engine), request=request)
        done = await decide_and_commit_async(
            lambda: engine.propose_rules([] if made_by_request() else [rule]), self._commit, _PATIENCE_SECONDS
        )
        if added := [each for record in done.records for each in record.rules] or made_by_request():
            return {"rule": views.rule(engine, added[-1]), "events": done.events, "added": True}
        same = [other for other in engine.lexicon.rules.values() if identity(other) == identity(rule)]
        return {"rule": views.rule(engine, same[-1]), "events": done.events}

    async def _undo(self, engine: Engine, rule_id: int, time: str | None) -> Answer:
        rule = engine.lexicon.rules.get(rule_id)
        if rule and time not in (None, rule.time):
            raise Refused(404, f"no rule {rule_id} is in force")
        shown = rule and views.rule(engine, rule)
        done = await decide_and_commit_async(lambda: engine.propose_undo(rule_id), self._commit, _PATIENCE_SECONDS)
        if not any(record.undone for record in done.records):
            raise Refused(404, f"no rule {rule_id} is in force")
        return {"rule": shown, "events": done.events}

    async def _once(self, key: Hashable, start: Callable[[], Coroutine[Any, Any, Answer]]) -> Answer:
        if not key:
            return await start()
        if key not in self._attempts:
            self._attempts[key] = asyncio.create_task(start())
            for old in list(self._attempts)[:-_MAX_REMEMBERED]:
                if self._attempts[old].done():
                    del self._attempts[old]
        try:
            return await asyncio.shield(self._attempts[key])
        except (InputError, Refused):
            raise
        except Exception:
            self._attempts.pop(key, None)  # the cause may pass, so the next request tries anew
            raise
