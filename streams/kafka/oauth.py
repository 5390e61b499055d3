"""SASL OAUTHBEARER, with tokens from a function that the user names."""

import asyncio
import inspect
import pkgutil
from collections.abc import Mapping

from aiokafka.abc import AbstractTokenProvider
from aiokafka.errors import AuthenticationFailedError

from nvcore.errors import InputError


class TokenProvider(AbstractTokenProvider):  # type: ignore[misc]
    """Calls MODULE:FUNCTION for each new connection. It returns a token, or a tuple that starts with one.

    A mapping in that tuple holds the SASL extensions, as in the callback of Confluent's client.
    """

    def __init__(self, name: str) -> None:
        self._name = name
        self._extensions: Mapping[str, str] = {}
        try:
            self._function = pkgutil.resolve_name(name)
        except Exception as error:
            raise InputError(
                f"cannot load --sasl-token-provider {name} ({error}); name MODULE:FUNCTION, and check PYTHONPATH"
            ) from error
        if not callable(self._function):
            raise InputError(f"--sasl-token-provider {name} is not a function; name MODULE:FUNCTION")

    async def token(self) -> str:
        try:
            answer = await asyncio.to_thread(self._function)  # most ask a server
            if inspect.isawaitable(answer):
                answer = await answer
        except Exception as error:  # any but Kafka's would end the client's task that is connecting
            raise AuthenticationFailedError(f"{self._name} raised {type(error).__name__}: {error}") from error
        token = answer[0] if isinstance(answer, tuple) and answer else answer
        if not isinstance(token, str) or not token:
            raise AuthenticationFailedError(f"{self._name} returned no token, but {type(token).__name__}")
        extras = answer[1:] if isinstance(answer, tuple) else ()
        self._extensions = next((extra for extra in extras if isinstance(extra, Mapping)), {})
        return token

    def extensions(self) -> Mapping[str, str]:
        """Those of the last token. aiokafka asks at once after it."""
        return self._extensions
