"""The flags of the commands that use Kafka. Importing this loads no Kafka client."""

import dataclasses
import functools
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from nvcore.errors import InputError
from streams.cli.options import EXISTING_FILE, REPEATED, Command, bundled, combined, setting
from streams.kafka.cluster import OAUTH, REQUEST_BYTES, Cluster, Security, Topics
from streams.worker.options import WorkerOptions

Location = Path | Cluster | None  # of a lexicon: what `store_options` passes

_ADDRESS = re.compile(r"(?:[\w.-]+|\[[0-9a-fA-F:.]+\])(?::(\d{1,5}))?", re.ASCII)
_TOPIC_NAME = re.compile(r"[\w.-]{1,200}", re.ASCII)


def _addresses(_context: click.Context, _option: click.Parameter, value: str | None) -> str | None:
    if value is None:
        return None
    addresses = [address.strip().removeprefix("kafka://") for address in value.split(",")]
    for address in addresses:
        match = _ADDRESS.fullmatch(address)
        if not match or not 0 < int(match[1] or 9092) < 65536:
            # The value is not repeated: a pasted URL may hold a password.
            raise click.BadParameter("expected HOST:PORT, or several with commas between them")
    return ",".join(addresses)


def _topic_name(_context: click.Context, _option: click.Parameter, value: str | None) -> str | None:
    if value is not None and not _TOPIC_NAME.fullmatch(value):
        raise click.BadParameter(f"{value!r}: Kafka allows only ASCII letters, digits, '.', '_' and '-'")
    return value


def _topic_names(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> tuple[str | None, ...]:
    return tuple(dict.fromkeys(_topic_name(context, option, value.strip()) for value in values))


def _connection_flags(*, required: bool, topics: bool) -> Callable[[Command], Command]:
    topic_flags = [
        setting(f"--{role}-topic", metavar="NAME", callback=_topic_name, help=f"In place of PREFIX.{role}.")
        for role in Topics._fields
        if role != "tokens"
    ]
    inputs_flag = setting(
        "--tokens-topic",
        "inputs",
        type=REPEATED,
        multiple=True,
        metavar="NAME",
        callback=_topic_names,
        help="In place of PREFIX.tokens. Repeat it for a worker that reads several.",
    )
    return combined(
        setting("--broker", required=required, metavar="HOST:PORT", callback=_addresses, help="Kafka's address."),
        setting("--prefix", default="nv", callback=_topic_name, help="What the topics' names start with."),
        *([inputs_flag, *topic_flags] if topics else ()),
        setting("--tls", is_flag=True, help="Connect with TLS. The other TLS flags imply it."),
        setting("--tls-ca", type=EXISTING_FILE, help="Trust these PEM certificates in place of the system's."),
        setting("--tls-cert", type=EXISTING_FILE, help="A PEM client certificate."),
        setting("--tls-key", type=EXISTING_FILE, help="Its key, if that is in a file of its own."),
        setting(
            "--sasl-mechanism",
            type=click.Choice(["SCRAM-SHA-512", "SCRAM-SHA-256", "PLAIN", OAUTH]),
            default=Security.sasl_mechanism,
            help="How to log in.",
        ),
        setting("--sasl-username", help="Log in with SASL as this user."),
        setting("--sasl-password", help="Prefer the variable: other users can read a command line."),
        setting("--sasl-token-provider", metavar="MODULE:FUNCTION", help=f"Log in with {OAUTH} and its tokens."),
        setting(
            "--max-request-bytes",
            type=click.IntRange(1_000_000),
            default=REQUEST_BYTES,
            help="The largest request that the broker takes. A record that does not fit is refused.",
        ),
        setting("--managed-topics", is_flag=True, help="Accept a lexicon topic whose retention you cannot set."),
    )


def _take_cluster(arguments: dict[str, Any]) -> Cluster | None:
    broker, prefix = arguments.pop("broker"), arguments.pop("prefix")
    tokens, *more_inputs = arguments.pop("inputs", ()) or [Topics.under(prefix).tokens]
    defaults = Topics.under(prefix)._replace(tokens=tokens)._asdict()
    topics = Topics(*(arguments.pop(f"{role}_topic", None) or name for role, name in defaults.items()))
    security = {field.name: arguments.pop(field.name) for field in dataclasses.fields(Security)}
    limits = {name: arguments.pop(name) for name in ("max_request_bytes", "managed_topics")}
    if broker is None:
        return None
    if len(set(names := [*topics, *more_inputs])) < len(names):
        raise click.UsageError(f"each topic needs a name of its own, but they are {', '.join(names)}")
    try:
        return Cluster(broker, prefix, topics, Security(**security), more_inputs=tuple(more_inputs), **limits)
    except InputError as error:
        raise click.UsageError(str(error)) from error


def _passing_cluster(command: Command) -> Command:
    @functools.wraps(command)
    def with_cluster(**arguments: Any) -> Any:
        cluster = _take_cluster(arguments)
        return command(cluster=cluster, **arguments)

    return with_cluster


# They add `--broker`, the topics' names, TLS and SASL, and pass them as one `cluster` argument.
cluster_options = combined(_connection_flags(required=True, topics=True), _passing_cluster)
cluster_options_without_topics = combined(_connection_flags(required=True, topics=False), _passing_cluster)


def store_options(command: Command) -> Command:
    """Add `--state` and the broker's flags, and pass `store`: the folder, the cluster or None."""

    @functools.wraps(command)
    def with_store(state: Path | None, **arguments: Any) -> Any:
        cluster = _take_cluster(arguments)
        if state and cluster:
            source = click.get_current_context().get_parameter_source
            if source("state") == source("broker"):
                raise click.UsageError("name either --state or --broker, not both")
            if source("broker") == ParameterSource.COMMANDLINE:  # a flag outranks a variable
                state = None
        return command(store=state or cluster, **arguments)

    folder = click.Path(file_okay=False, path_type=Path)
    state_flag = setting("--state", type=folder, help="A lexicon folder, in place of --broker.")
    return combined(state_flag, _connection_flags(required=False, topics=True))(with_store)


def _seconds(flag: str, default: float, meaning: str, least: float = 1) -> Callable[[Command], Command]:
    return setting(flag, type=click.FloatRange(least, 3600), default=default, metavar="SECONDS", help=meaning)


replication_option = setting(
    "--replication", type=click.IntRange(1), help="Copies of a new topic. By default 3, or one for each broker."
)
worker_options = bundled(
    "options",
    WorkerOptions,
    setting("--group", help="The consumer group, in place of one named after the prefix."),
    setting(
        "--partitions",
        type=click.IntRange(1),
        default=WorkerOptions.partitions,
        help="Partitions of the topics that it creates: the most workers that can share the load.",
    ),
    replication_option,
    setting("--exactly-once", is_flag=True, help="Commit output and input offsets together, in Kafka transactions."),
    setting("--read-again", is_flag=True, help="With --exactly-once: start although the group's offsets are gone."),
    setting("--web-port", type=click.IntRange(0, 65535), help="Serve HTTP on this port; 0 picks a free one."),
    setting("--web-host", default=WorkerOptions.web_host, help="The address to serve it on."),
    setting("--log-format", type=click.Choice(["text", "json"]), default="text", help="The form of log lines."),
    _seconds("--session-timeout", WorkerOptions.session_timeout, "Others take over if it is silent this long.", 6),
    _seconds("--stall-timeout", WorkerOptions.stall_timeout, "/healthz fails after this long without progress."),
    _seconds("--shutdown-timeout", WorkerOptions.shutdown_timeout, "Exit this long after SIGTERM at the latest."),
)
