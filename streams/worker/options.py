"""How a worker runs."""

from dataclasses import dataclass

LEXICON_LOG_BYTES = 64 * 1024 * 1024


@dataclass(frozen=True, kw_only=True)
class WorkerOptions:
    """The settings of any worker; `streams.cli.kafka_options` describes each under its flag."""

    group: str | None = None
    partitions: int = 6
    replication: int | None = None
    exactly_once: bool = False
    read_again: bool = False
    web_host: str = "127.0.0.1"
    web_port: int | None = None
    log_format: str = "text"
    session_timeout: float = 30.0
    stall_timeout: float = 120.0
    shutdown_timeout: float = 20.0
