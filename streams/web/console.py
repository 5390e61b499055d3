"""Mounts the review page and the API on a worker's HTTP server."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from importlib.resources import files
from urllib.parse import urlunsplit

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from nvcore.discovery.rewrites_made import RewritesMade
from nvcore.engine import Engine
from nvcore.errors import InputError, NvstreamError, RuleConflict
from nvcore.lexicon.records import Record
from streams.web.api import Api, Host
from streams.web.guard import Guard, Refused

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_ENGINE_SECONDS = 0.01
_CONTENT_TYPES = {
    "html": "text/html",
    "css": "text/css",
    "js": "text/javascript",
    "json": "application/json",
    "svg": "image/svg+xml",
}


class Console:
    """`address` is where the server binds. Without a `token`, one is made up on loopback and put in `url`.

    `ask_broker` returns once a broker has answered it.
    """

    def __init__(
        self,
        host: Host,
        ask_broker: Callable[[], Awaitable[object]],
        token: str | None = None,
        address: str = "127.0.0.1",
    ) -> None:
        self._ask_broker = ask_broker
        self._host = host
        self._address = address
        self._guard = Guard(token, address)
        self._api = Api(host, self._guard)
        self._rewrites: RewritesMade | None = None

    def mount(self, app: web.Application) -> None:
        api = self._api
        app.add_routes(
            [
                web.get("/api/status", self._endpoint(api.status)),
                web.get("/api/events", self._endpoint(api.events)),
                web.get("/api/rewrites", self._endpoint(api.rewrites)),
                web.get("/api/suggestions", self._endpoint(api.suggestions)),
                web.get("/api/group", self._endpoint(api.group)),
                web.get("/api/rules", self._endpoint(api.rules)),
                web.post("/api/rules", self._endpoint(api.add_rule, needs_token=True)),
                web.delete("/api/rules/{id:[0-9]{1,18}}", self._endpoint(api.undo_rule, needs_token=True)),
                web.post("/api/explain", self._endpoint(api.explain)),
                web.post("/api/preview", self._endpoint(api.preview)),
                web.post("/api/verdicts", self._endpoint(api.verdicts)),
                web.post("/normalize", self._endpoint(api.normalize)),
                web.get("/api/examples", self._endpoint(api.examples, needs_token=True)),
            ]
        )
        # The page's own files hold no data, and must load before anyone can type a token into them.
        for file in (files(__package__) / "static").iterdir():
            if content_type := _CONTENT_TYPES.get(file.name.rpartition(".")[2]):
                path = "/" if file.name == "index.html" else f"/static/{file.name}"
                app.router.add_get(path, _constant(file.read_bytes(), content_type))
        app.cleanup_ctx.append(self._sampling)

    def observe(self, record: Record) -> None:
        """Hear of a record that the lexicon accepted."""
        self._api.discoveries.observe(record)
        if record.forgotten and self._rewrites:
            self._rewrites.forget(set(record.forgotten))

    def url(self, port: int) -> str:
        """The page's link. A browser sends the part after # to no server."""
        host = {"0.0.0.0": "127.0.0.1", "::": "::1", "": "127.0.0.1"}.get(self._address, self._address)
        token = self._guard.generated_token
        location = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
        return urlunsplit(("http", location, "/", "", f"token={token}" if token else ""))

    def _endpoint(self, handle: Callable[[web.Request], Awaitable[object]], needs_token: bool = False) -> Handler:
        async def respond(request: web.Request) -> web.Response:
            try:
                self._guard.check(request, needs_token=needs_token)
                if not self._host.ready:
                    raise Refused(503, "the worker is still catching up with the lexicon")
                return _json(200, await handle(request))
            except Refused as error:
                return _json(error.status, {"error": str(error)})
            except NvstreamError as error:
                status = 409 if isinstance(error, RuleConflict) else 400 if isinstance(error, InputError) else 503
                return _json(status, {"error": str(error)})

        return respond

    def _count_rewrites(self, engine: Engine) -> None:
        self._rewrites = engine.rewrites_made = RewritesMade(engine.usage)

    async def _sampling(self, _app: web.Application) -> AsyncIterator[None]:
        async def sample() -> None:
            while True:
                self._api.throughput.sample(self._host.documents)
                self._api.sentences.expire()
                self._api.previews.expire()
                await asyncio.sleep(1)

        async def ask() -> None:
            while True:
                if self._host.ready:
                    await self._api.pulse.take(self._ask_broker)
                await asyncio.sleep(1)

        async def count_rewrites() -> None:
            while not self._host.ready:  # joining the consumer group takes longer than one wait
                await asyncio.sleep(_ENGINE_SECONDS)
            await self._host.with_engine(self._count_rewrites)

        tasks = [asyncio.create_task(chore()) for chore in (sample, ask, count_rewrites)]
        yield
        self._api.sentences.close()
        for task in tasks:
            task.cancel()


def _json(status: int, body: object) -> web.Response:
    headers = _HEADERS | ({"WWW-Authenticate": "Bearer"} if status == 401 else {})
    encoded = msgspec.json.encode(body) + b"\n"
    return web.Response(status=status, body=encoded, content_type="application/json", charset="utf-8", headers=headers)


def _constant(body: bytes, content_type: str) -> Handler:
    async def respond(_request: web.Request) -> web.Response:
        return web.Response(body=body, content_type=content_type, charset="utf-8", headers=_HEADERS)

    return respond
