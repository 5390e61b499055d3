"""Where the service's Kafka is, how to log in, and what its topics are called."""

import ssl
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from nvcore.errors import InputError, NvstreamError

OAUTH = "OAUTHBEARER"
# Well below the 100 MiB past which Apache Kafka drops the connection, where it might have refused the record.
REQUEST_BYTES = 32 * 1024 * 1024
# How soon a client hears of a new leader or partition that no error has told it of.
METADATA_AGE_MS = 3000


class BrokerError(NvstreamError):
    """Kafka cannot be reached, refuses a request, or holds a topic that would lose state."""


class Topics(NamedTuple):
    tokens: str
    normalized: str
    variants: str
    dead: str
    lexicon: str

    @classmethod
    def under(cls, prefix: str) -> "Topics":
        return cls(*(f"{prefix}.{role}" for role in cls._fields))


@dataclass(frozen=True, kw_only=True)
class Security:
    tls: bool = False
    tls_ca: Path | None = None
    tls_cert: Path | None = None
    tls_key: Path | None = None
    sasl_mechanism: str = "SCRAM-SHA-512"
    sasl_username: str | None = None
    sasl_password: str | None = field(default=None, repr=False)
    sasl_token_provider: str | None = None

    def __post_init__(self) -> None:
        if self.sasl_token_provider and self.sasl_username:
            raise InputError("log in with either --sasl-token-provider or --sasl-username, not both")
        if self.sasl_mechanism == OAUTH and not self.sasl_token_provider:
            raise InputError(f"--sasl-mechanism {OAUTH} needs --sasl-token-provider MODULE:FUNCTION")
        if bool(self.sasl_username) != bool(self.sasl_password):
            raise InputError("--sasl-username and --sasl-password (NVSTREAM_SASL_PASSWORD) go together")
        if self.tls_key and not self.tls_cert:
            raise InputError("--tls-key needs --tls-cert")

    @cached_property
    def client_options(self) -> dict[str, Any]:
        context = self._context() if self.tls or self.tls_ca or self.tls_cert else None
        transport = "SSL" if context else "PLAINTEXT"
        login = self._login()
        return {"security_protocol": f"SASL_{transport}" if login else transport, "ssl_context": context, **login}

    def _login(self) -> dict[str, Any]:
        if self.sasl_token_provider:
            from streams.kafka.oauth import TokenProvider  # `--help` loads this module, and must load no client

            return {"sasl_mechanism": OAUTH, "sasl_oauth_token_provider": TokenProvider(self.sasl_token_provider)}
        if not self.sasl_username:
            return {}
        return {
            "sasl_mechanism": self.sasl_mechanism,
            "sasl_plain_username": self.sasl_username,
            "sasl_plain_password": self.sasl_password,
        }

    def _context(self) -> ssl.SSLContext:
        try:
            context = ssl.create_default_context(cafile=self.tls_ca)
            if self.tls_cert:
                context.load_cert_chain(self.tls_cert, self.tls_key, password="")  # never prompt
        except ssl.SSLError as error:
            files = ", ".join(str(path) for path in (self.tls_ca, self.tls_cert, self.tls_key) if path)
            raise InputError(f"cannot load {files}: {error.strerror}; TLS files must be unencrypted PEM") from error
        return context


@dataclass(frozen=True)
class Cluster:
    """One deployment of the service."""

    broker: str
    prefix: str
    topics: Topics
    security: Security = field(default_factory=Security)
    max_request_bytes: int = REQUEST_BYTES
    managed_topics: bool = False  # their settings cannot be changed, so make do with them
    more_inputs: tuple[str, ...] = ()  # topics that are read beside `topics.tokens`

    @property
    def inputs(self) -> tuple[str, ...]:
        return self.topics.tokens, *self.more_inputs

    @property
    def client_options(self) -> dict[str, Any]:
        """The arguments that every aiokafka client takes."""
        return {
            "bootstrap_servers": self.broker.split(","),
            "client_id": "nvstream",
            "metadata_max_age_ms": METADATA_AGE_MS,
            **self.security.client_options,
        }
