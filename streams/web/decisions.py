"""Adds and undoes rules, once each, however often a client that heard no answer asks again."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Hashable
from typing import Any

from nvcore.engine import Engine
from nvcore.errors import InputError
from nvcore.lexicon.records import Record, Rule
from nvcore.lexicon.store import decide_and_commit_async
from nvcore.rules.checks import identity
from streams.web import views
from streams.web.guard import Refused

Answer = dict[str, Any]

_PATIENCE_SECONDS = 30
_MAX_REMEMBERED = 256


class Decisions:
    """Requests with the same `key` and content share one attempt and its answer. Without a key each is its own."""

    def __init__(self, commit: Callable[[Record], Awaitable[bool]]) -> None:
        self._commit = commit
        self._attempts: dict[Hashable, asyncio.Task[Answer]] = {}

    async def add(self, engine: Engine, rule: Rule, key: str | None) -> Answer:
        return await self._once(key and (key, rule), lambda: self._add(engine, rule))

    async def undo(self, engine: Engine, rule_id: int, key: str | None) -> Answer:
        return await self._once(key and (key, rule_id), lambda: self._undo(engine, rule_id))

    async def _add(self, engine: Engine, rule: Rule) -> Answer:
        done = await decide_and_commit_async(lambda: engine.propose_rules([rule]), self._commit, _PATIENCE_SECONDS)
        if added := [each for record in done.records for each in record.rules]:
            return {"rule": views.rule(engine, added[-1]), "events": done.events, "added": True}
        same = [other for other in engine.lexicon.rules.values() if identity(other) == identity(rule)]
        return {"rule": views.rule(engine, same[-1]), "events": done.events}

    async def _undo(self, engine: Engine, rule_id: int) -> Answer:
        rule = engine.lexicon.rules.get(rule_id)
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
