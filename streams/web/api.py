"""The handlers of the JSON API. Each returns the body of its answer."""

from collections.abc import Callable, Iterable
from typing import Annotated, Any, Protocol, TypeVar, get_args

import msgspec
from aiohttp import web

from nvcore.engine import Engine
from nvcore.errors import InputError
from nvcore.formats.emitting import EMITTED_FIELDS
from nvcore.lexicon.records import Record, Rule
from nvcore.reasons import Source
from streams.web import queries, rewrites, views
from streams.web.activity import Pulse, Throughput
from streams.web.decisions import Decisions, Wish
from streams.web.discoveries import Discoveries
from streams.web.guard import Guard, Refused
from streams.web.pacing import paced
from streams.web.paging import Page
from streams.web.previews import Previews, spellings_of
from streams.web.sentences import ExampleSource, Sentences
from streams.web.suggestions import Queue

T = TypeVar("T")

_MAX_PREVIEWS = 100


class Host(ExampleSource, Protocol):
    """What the API needs of the worker that serves it."""

    @property
    def documents(self) -> int:
        """How many it has normalized."""

    @property
    def ready(self) -> bool:
        """Whether its lexicon has caught up with the log."""

    async def with_engine(self, action: Callable[[Engine], T]) -> T:
        """Run `action` on the event loop, which alone uses the engine and changes its lexicon."""

    async def commit(self, record: Record) -> bool:
        """False means that another record came first."""


class _Sentence(msgspec.Struct):
    text: str


class _Pairs(msgspec.Struct):
    pairs: Annotated[list[tuple[str, str]], msgspec.Meta(max_length=200)]


class Api:
    def __init__(self, host: Host, guard: Guard) -> None:
        self.discoveries = Discoveries()
        self.throughput = Throughput()
        self.pulse = Pulse()
        self.sentences = Sentences(host)
        self.previews = Previews()
        self._host = host
        self._guard = guard
        self._queue = Queue()
        self._decisions = Decisions(host.commit)

    async def status(self, request: web.Request) -> dict[str, Any]:
        lexicon = (await self._engine()).lexicon
        return views.summary(lexicon) | {
            "suggestions": len(self._queue.open(lexicon)),
            "documents": self._host.documents,
            "throughput": list(self.throughput.rates),
            "broker": self.pulse.is_answered,
            "authorized": self._guard.is_authorized(request),
        }

    async def events(self, request: web.Request) -> dict[str, Any]:
        source = request.query.get("source") or None
        if source not in (None, *get_args(Source)):
            raise InputError(f"source must be one of {', '.join(get_args(Source))}")
        if (order := request.query.get("order") or "newest") not in ("newest", "count"):
            raise InputError("order must be newest or count")
        engine, page = await self._engine(), Page.asked(request.query)
        terms = await self.discoveries.find(engine, source, page)
        if order == "count":
            terms = sorted(terms, key=engine.usage.count, reverse=True)
        view = views.change if source == "curator" else views.discovery
        entries = [view(engine, term) async for term in paced(page.of(terms))]
        await self._add_examples(request, engine, entries)
        if _wants_previews(request, page) and source != "curator":
            await self._add_previews(request, engine, [(each, Rule("apart", _pair(each))) for each in entries])
        return {"events": entries, "total": len(terms)}

    async def rewrites(self, request: web.Request) -> dict[str, Any]:
        engine, page = await self._engine(), Page.asked(request.query)
        made = rewrites.find(engine, page)
        entries = [views.rewrite(engine, *pair, count) async for pair, count in paced(page.of(made))]
        examples = await self._examples(request, engine, (each["variant"] for each in entries[:_MAX_PREVIEWS]))
        async for entry in paced(entries):
            entry["examples"] = rewrites.showing(engine, *_pair(entry), examples.get(entry["variant"], []))
        if _wants_previews(request, page):
            stoppable = [(each, Rule(**each["rejection"])) for each in entries if each["rejection"]]
            await self._add_previews(request, engine, stoppable)
        return {"rewrites": entries, "total": len(made)}

    async def suggestions(self, request: web.Request) -> dict[str, Any]:
        engine, page = await self._engine(), Page.asked(request.query)
        events = self._queue.find(engine, page)
        entries = [views.with_counts(engine, event) async for event in paced(page.of(events))]
        await self._add_examples(request, engine, entries)
        if _wants_previews(request, page):
            await self._add_previews(request, engine, [(each, Rule("merge", _pair(each))) for each in entries])
        return {"suggestions": entries, "total": len(events)}

    async def rules(self, request: web.Request) -> dict[str, Any]:
        engine, page = await self._engine(), Page.asked(request.query)
        rules = views.find_rules(engine, page)
        return {"rules": [views.rule(engine, rule) async for rule in paced(page.of(rules))], "total": len(rules)}

    async def group(self, request: web.Request) -> dict[str, Any]:
        word, engine = _word(request), await self._engine()
        return {"examples": (await self._examples(request, engine, [word])).get(word, [])} | views.group(engine, word)

    async def examples(self, request: web.Request) -> dict[str, list[str]]:
        return {"examples": await self._host.examples(_word(request))}

    async def explain(self, request: web.Request) -> dict[str, Any]:
        asked = await _decoded(request, _Sentence, 'a sentence such as {"text": "..."}')
        return views.sentence(await self._engine(), asked.text)

    async def verdicts(self, request: web.Request) -> dict[str, Any]:
        asked = await _decoded(request, _Pairs, 'pairs such as {"pairs": [["A", "B"]]}')
        return {"verdicts": views.verdicts(await self._engine(), asked.pairs)}

    async def preview(self, request: web.Request) -> dict[str, Any]:
        wish, engine = await _wish(request), await self._engine()
        rule = wish.rule(engine)
        return self.previews.in_full(engine, rule, await self._examples(request, engine, spellings_of(engine, rule)))

    async def add_rule(self, request: web.Request) -> dict[str, Any]:
        return await self._decisions.add(await self._engine(), await _wish(request), _key(request))

    async def undo_rule(self, request: web.Request) -> dict[str, Any]:
        rule_id, time = int(request.match_info["id"]), request.query.get("time")
        return await self._decisions.undo(await self._engine(), rule_id, time, _key(request))

    async def normalize(self, request: web.Request) -> msgspec.Raw:
        emit = [name for names in request.query.getall("emit", ()) for name in names.split(",") if name]
        if not set(emit) <= EMITTED_FIELDS.keys():
            raise InputError(f"emit must be one or more of {', '.join(EMITTED_FIELDS)}, with commas between them")
        body = await _body(request, queries.MAX_BATCH_BYTES)
        return msgspec.Raw(await queries.normalize(await self._engine(), body, request.query.get("field"), emit))

    async def _engine(self) -> Engine:
        return await self._host.with_engine(lambda engine: engine)

    async def _examples(self, request: web.Request, engine: Engine, words: Iterable[str]) -> dict[str, list[str]]:
        """Sentences are users' text, so only a request with the token gets any."""
        if not self._guard.is_authorized(request):
            return {}
        signs = [(word, engine.usage.examples(word) or engine.usage.places(word)) for word in words]
        return await self.sentences.of(signs, may_wait=self.pulse.is_answered)

    async def _add_examples(self, request: web.Request, engine: Engine, entries: list[dict[str, Any]]) -> None:
        examples = await self._examples(request, engine, (w for each in entries[:_MAX_PREVIEWS] for w in _pair(each)))
        for entry in entries:
            entry["examples"], entry["canonical_examples"] = (examples.get(word, []) for word in _pair(entry))
            if entry["examples"]:
                entry["example"] = entry["examples"][0]

    async def _add_previews(self, request: web.Request, engine: Engine, of: list[tuple[dict[str, Any], Rule]]) -> None:
        examples = await self._examples(request, engine, (word for _, rule in of for word in rule.words))
        async for entry, rule in paced(of):
            entry["preview"] = self.previews.of(engine, rule, examples)


def _pair(entry: dict[str, Any]) -> tuple[str, str]:
    return entry["variant"], entry["canonical"]


def _word(request: web.Request) -> str:
    if not (word := request.query.get("word", "").strip()):
        raise InputError(f"name the word to look up: {request.path}?word=...")
    return word


def _wants_previews(request: web.Request, page: Page) -> bool:
    if "preview" in request.query and page.limit > _MAX_PREVIEWS:
        raise InputError(f"with preview, limit must be at most {_MAX_PREVIEWS}")
    return "preview" in request.query


def _key(request: web.Request) -> str | None:
    return request.headers.get("Idempotency-Key")


async def _wish(request: web.Request) -> Wish:
    return await _decoded(request, Wish, 'a rule such as {"kind": "apart", "words": ["A", "B"]}')


async def _decoded(request: web.Request, shape: type[T], example: str) -> T:
    try:
        return msgspec.json.decode(await _body(request, queries.MAX_DOCUMENT_BYTES), type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"expected {example}: {error}") from None


async def _body(request: web.Request, limit: int) -> bytes:
    try:
        return await request.clone(client_max_size=limit).read()
    except web.HTTPRequestEntityTooLarge:
        raise Refused(413, f"the request is too large: the limit is {limit:,} bytes") from None
