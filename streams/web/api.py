"""The handlers of the JSON API. Each returns the body of its answer."""

from collections.abc import Callable
from typing import Annotated, Any, Protocol, TypeVar, get_args

import msgspec
from aiohttp import web

from nvcore.engine import Engine
from nvcore.errors import InputError
from nvcore.formats.documents import EMITTED_FIELDS
from nvcore.lexicon.records import Record, Rule, RuleKind
from nvcore.lexicon.rules import identity
from nvcore.lexicon.store import Outcome, carry_out_async
from nvcore.reasons import Source
from streams.web import queries, views
from streams.web.activity import MAX_EVENTS, RecentEvents, Throughput
from streams.web.guard import Guard, Refused

T = TypeVar("T")

_PATIENCE_SECONDS = 30


class Host(Protocol):
    """What the API needs of the worker that serves it."""

    @property
    def documents(self) -> int:
        """How many it has normalized."""

    @property
    def ready(self) -> bool:
        """Whether its lexicon has caught up with the log."""

    async def with_engine(self, action: Callable[[Engine], T]) -> T:
        """Run `action` while nothing else uses the engine or changes its lexicon."""

    async def commit(self, record: Record) -> bool:
        """False means that another record came first."""


class _NewRule(msgspec.Struct, forbid_unknown_fields=True):
    kind: RuleKind
    words: Annotated[tuple[str, ...], msgspec.Meta(min_length=1, max_length=2)]


class Api:
    def __init__(self, host: Host, guard: Guard) -> None:
        self.recent = RecentEvents()
        self.throughput = Throughput()
        self._host = host
        self._guard = guard

    async def status(self, request: web.Request) -> dict[str, Any]:
        return await self._host.with_engine(lambda engine: views.summary(engine.lexicon)) | {
            "documents": self._host.documents,
            "throughput": list(self.throughput.rates),
            "authorized": self._guard.is_authorized(request),
        }

    async def events(self, request: web.Request) -> dict[str, Any]:
        source = request.query.get("source") or None
        if source not in (None, *get_args(Source)):
            raise InputError(f"source must be one of {', '.join(get_args(Source))}")
        return {"events": self.recent.newest(_limit(request), source)}

    async def suggestions(self, request: web.Request) -> dict[str, Any]:
        return await self._host.with_engine(lambda engine: views.suggestions(engine.lexicon, _limit(request)))

    async def group(self, request: web.Request) -> dict[str, Any]:
        if not (word := request.query.get("word", "").strip()):
            raise InputError("name the word to look up: /api/group?word=...")
        return await self._host.with_engine(lambda engine: views.group(engine, word))

    async def rules(self, request: web.Request) -> dict[str, Any]:
        return await self._host.with_engine(lambda engine: views.rules(engine.lexicon, _limit(request)))

    async def add_rule(self, request: web.Request) -> dict[str, Any]:
        try:
            asked = msgspec.json.decode(await _body(request), type=_NewRule)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise InputError(f'expected a rule such as {{"kind": "apart", "words": ["A", "B"]}}: {error}') from None
        rule = Rule(asked.kind, asked.words)
        done = await self._carry_out(lambda engine: engine.propose_rules([rule]))
        rules = await self._host.with_engine(lambda engine: list(engine.lexicon.rules.values()))
        added = [each for record in done.records for each in record.rules]
        same = added or [other for other in rules if identity(other) == identity(rule)]
        return {"rule": same[-1], "events": done.events}

    async def undo_rule(self, request: web.Request) -> dict[str, Any]:
        rule_id = int(request.match_info["id"])
        rule = await self._host.with_engine(lambda engine: engine.lexicon.rules.get(rule_id))
        done = await self._carry_out(lambda engine: engine.propose_undo(rule_id))
        if not any(record.undone for record in done.records):
            raise Refused(404, f"no rule {rule_id} is in force")
        return {"rule": rule, "events": done.events}

    async def normalize(self, request: web.Request) -> msgspec.Raw:
        emit = [name for names in request.query.getall("emit", ()) for name in names.split(",") if name]
        if not set(emit) <= EMITTED_FIELDS.keys():
            raise InputError(f"emit must be one or more of {', '.join(EMITTED_FIELDS)}, with commas between them")
        body = await _body(request, queries.MAX_BATCH_BYTES)
        engine = await self._host.with_engine(lambda engine: engine)
        return msgspec.Raw(await queries.normalize(engine, body, request.query.get("field"), emit))

    async def _carry_out(self, propose: Callable[[Engine], Record | None]) -> Outcome[None]:
        engine = await self._host.with_engine(lambda engine: engine)
        return await carry_out_async(lambda: propose(engine), self._host.commit, _PATIENCE_SECONDS)


def _limit(request: web.Request) -> int:
    text = request.query.get("limit", "100")
    if not (text.isdecimal() and len(text) < 7 and int(text) > 0):
        raise InputError(f"limit must be a number from 1 to 999999; at most {MAX_EVENTS} events a source are kept")
    return int(text)


async def _body(request: web.Request, limit: int = queries.MAX_DOCUMENT_BYTES) -> bytes:
    try:
        return await request.clone(client_max_size=limit).read()
    except web.HTTPRequestEntityTooLarge:
        raise Refused(413, f"the request is too large: the limit is {limit:,} bytes") from None
