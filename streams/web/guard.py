"""Who may read the lexicon over HTTP, and who may change it."""

import hmac
import ipaddress
import secrets
from urllib.parse import urlsplit

from aiohttp import web


class Refused(Exception):
    """A request that is answered with this status and a message."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


class Guard:
    """The token travels in a header and never in a cookie, so a browser cannot be tricked into sending it."""

    def __init__(self, token: str | None, address: str) -> None:
        self._is_local = is_loopback(address)
        # Elsewhere, a token that we made up would have to be handed over through the logs.
        self.generated_token = secrets.token_urlsafe(24) if not token and self._is_local else None
        self._token = token or self.generated_token

    def check(self, request: web.Request, *, needs_token: bool) -> None:
        if _is_cross_site(request):
            raise Refused(403, "requests from another site are refused")
        # A hostile name can be pointed at 127.0.0.1, and its pages would then count as our own.
        is_open = self._is_local and is_loopback(_hostname(request.host))
        if (is_open and not needs_token) or self.is_authorized(request):
            return
        if not self._token:
            raise Refused(401, "this address needs a token; start the worker with --web-token")
        raise Refused(401, "the token is missing or wrong; send it as `Authorization: Bearer TOKEN`")

    def is_authorized(self, request: web.Request) -> bool:
        scheme, _, given = request.headers.get("Authorization", "").partition(" ")
        if not self._token or scheme.lower() != "bearer":
            return False
        return hmac.compare_digest(given.strip().encode(errors="replace"), self._token.encode(errors="replace"))


def _is_cross_site(request: web.Request) -> bool:
    if site := request.headers.get("Sec-Fetch-Site"):  # right even behind a proxy that rewrites Host
        return site not in ("same-origin", "none")
    origin = request.headers.get("Origin")
    return origin is not None and origin.partition("://")[2].lower() != request.host.lower()


def _hostname(host: str) -> str | None:
    try:
        return urlsplit(f"//{host}").hostname
    except ValueError:
        return None
