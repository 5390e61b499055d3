"""GET /api/examples?word=サーバ answers {"examples": ["このサーバは速い。"]}: at most three sentences, perhaps none.

They are users' text, read back from the input topic when asked for, so the route needs the token on loopback too.
To mount it, pass the worker and the wrapper of the routes that change something, which is the one that asks for it:

    app.add_routes(examples.routes(host, partial(self._endpoint, changes=True)))

Any other answer that shows sentences gets them from `await host.examples(word)`, and only for a request with the token.
"""

from collections.abc import Awaitable, Callable
from typing import Protocol

from aiohttp import web
from aiohttp.typedefs import Handler

from nvcore.errors import InputError


class ExampleSource(Protocol):
    async def examples(self, spelling: str) -> list[str]:
        """Those that the input still holds, or that `--examples` has kept. It waits a few seconds at most."""


def routes(
    source: ExampleSource, with_token: Callable[[Callable[[web.Request], Awaitable[object]]], Handler]
) -> list[web.RouteDef]:
    async def examples(request: web.Request) -> dict[str, list[str]]:
        if not (word := request.query.get("word", "").strip()):
            raise InputError("name the word to look up: /api/examples?word=...")
        return {"examples": await source.examples(word)}

    return [web.get("/api/examples", with_token(examples))]
