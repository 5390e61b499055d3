"""Creates the topics that are missing, refuses those whose settings would lose state, and warns of frail ones."""

import asyncio
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field

from aiokafka import TopicPartition, errors
from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType

from streams.kafka.clients import with_admin
from streams.kafka.cluster import REQUEST_BYTES, BrokerError, Cluster
from streams.kafka.metadata import MetadataClient

MIB = 1024 * 1024
LARGEST_LEXICON_RECORD = 1_000_000
CREATION_SECONDS = 30
COPIES = 3

Config = Mapping[str, str]

_REFUSED_SETTING = (errors.PolicyViolationError.errno, errors.InvalidConfigurationError.errno)
_GRANT = "grant the ACLs that docs/operations.md lists"
_NEVER_EXPIRES = {"retention.ms": "-1", "retention.bytes": "-1"}


@dataclass(frozen=True)
class TopicPlan:
    """What a new topic is given, and the settings that any must or should change."""

    name: str
    config: Config = field(default_factory=dict)
    partitions: int | None = None
    faults: Callable[[Config], Iterator[str]] | None = None
    risks: Config = field(default_factory=dict)  # the settings without which it loses what it `holds`
    holds: str = "records"
    precious: bool = False  # so a risk is a fault, unless topics are managed


@dataclass
class Survey:
    created: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    settings: dict[str, Config] = field(default_factory=dict)  # of the topics that were checked


def input_topic(name: str) -> TopicPlan:
    return TopicPlan(name, {"max.message.bytes": str(5 * MIB)})


def output_topic(name: str) -> TopicPlan:
    """The largest text, with its tokens, offsets and normalized forms, is several times its size even in gzip."""
    return TopicPlan(name, {"max.message.bytes": str(REQUEST_BYTES)})


def dead_topic(name: str) -> TopicPlan:
    config = {"max.message.bytes": str(8 * MIB), "cleanup.policy": "delete", **_NEVER_EXPIRES}
    return TopicPlan(name, config, 1, _compaction_faults, _NEVER_EXPIRES, "dead letters before they are replayed")


def bookmark_topic(name: str) -> TopicPlan:
    return TopicPlan(name, {"cleanup.policy": "compact", **_NEVER_EXPIRES}, 1, None, _NEVER_EXPIRES, "replay's place")


def lexicon_topic(name: str) -> TopicPlan:
    risks = {**_NEVER_EXPIRES, "unclean.leader.election.enable": "false"}
    config = {"cleanup.policy": "delete", "max.message.bytes": str(2 * MIB), **risks}
    return TopicPlan(name, config, 1, _lexicon_faults, risks, precious=True)


def _compaction_faults(config: Config) -> Iterator[str]:
    if "compact" in config.get("cleanup.policy", ""):
        yield f"cleanup.policy=delete (it is {config['cleanup.policy']})"


def _lexicon_faults(config: Config) -> Iterator[str]:
    yield from _compaction_faults(config)
    if int(config.get("max.message.bytes", LARGEST_LEXICON_RECORD)) < LARGEST_LEXICON_RECORD:
        yield f"max.message.bytes={LARGEST_LEXICON_RECORD} or more (it is {config['max.message.bytes']})"


async def ensure_topics(
    cluster: Cluster, plans: Sequence[TopicPlan], partitions: int = 1, replication: int | None = None
) -> Survey:
    """Make sure that the topics exist and are safe."""

    async def ensure(admin: AIOKafkaAdminClient) -> Survey:
        survey, existing = Survey(), set(await admin.list_topics())
        for plan in plans:
            if plan.name in existing:
                await _check(admin, plan, cluster.managed_topics, replication, survey)
        if missing := [plan for plan in plans if plan.name not in existing]:
            for plan in await _create(admin, missing, partitions, replication, survey):
                await _check(admin, plan, cluster.managed_topics, 1, survey)
        return survey

    return await with_admin(cluster, ensure)


async def find_partitions(cluster: Cluster, topic: str) -> list[TopicPartition]:
    """The topic's partitions; none if it does not exist."""

    async def find(admin: AIOKafkaAdminClient) -> list[TopicPartition]:
        found = [each for each in await admin.describe_topics() if each["topic"] == topic]
        return sorted(TopicPartition(topic, part["partition"]) for each in found for part in each["partitions"])

    return await with_admin(cluster, find)


async def cluster_id(cluster: Cluster) -> str:
    return (await with_admin(cluster, AIOKafkaAdminClient.describe_cluster)).get("cluster_id") or ""


async def settings_of(cluster: Cluster, topic: str) -> Config | None:
    """None if Kafka does not tell."""
    return await with_admin(cluster, lambda admin: _settings(admin, topic, Survey()))


async def partitions_of(cluster: Cluster, topic: str) -> list[TopicPartition]:
    """The partitions of a topic that must exist already."""
    if partitions := await find_partitions(cluster, topic):
        return partitions
    with closing(MetadataClient(cluster)) as metadata:  # the list of all topics leaves out those that are denied
        for code, name, *_ in (await metadata.ask([topic])).topics:
            _refuse_if_denied(name, code)
    raise BrokerError(f"there is no topic {topic} at {cluster.broker}; start a worker, or check --prefix")


def _refuse_if_denied(topic: str, code: int) -> None:
    if code == errors.TopicAuthorizationFailedError.errno:
        raise BrokerError(f"Kafka denies this user the topic {topic}; {_GRANT}")


async def _check(
    admin: AIOKafkaAdminClient, plan: TopicPlan, managed: bool, replication: int | None, survey: Survey
) -> None:
    if not plan.risks or (config := await _settings(admin, plan.name, survey)) is None:
        return
    survey.settings[plan.name] = config
    faults = list(plan.faults(config)) if plan.faults else []
    risks = [
        f"{name}={safe} (it is {config[name]})" for name, safe in plan.risks.items() if config.get(name, safe) != safe
    ]
    if plan.precious and risks and not managed:
        remedy = ", ".join(faults + risks)
        raise BrokerError(
            f"topic {plan.name} would lose records; set {remedy}, or if you cannot, pass --managed-topics"
        )
    if faults:
        raise BrokerError(f"topic {plan.name} would lose records; set {', '.join(faults)}")
    if risks:
        survey.warnings.append(f"Topic {plan.name} can lose {plan.holds}; set {', '.join(risks)}")
    if plan.precious:
        [description] = await admin.describe_topics([plan.name])
        copies = min((len(partition["replicas"]) for partition in description["partitions"]), default=COPIES)
        if copies < (replication or 2):
            survey.warnings.append(f"Topic {plan.name} has {_copies(copies)}; {_add_copies(copies)}")
        elif copies >= COPIES and config.get("min.insync.replicas") == "1":
            survey.warnings.append(f"Topic {plan.name} can lose its last records; set min.insync.replicas=2 (it is 1)")


async def _settings(admin: AIOKafkaAdminClient, topic: str, survey: Survey) -> Config | None:
    try:
        [response] = await admin.describe_configs([ConfigResource(ConfigResourceType.TOPIC, topic)])
    except errors.IncompatibleBrokerVersion:
        return None  # neither the demo's embedded broker nor every managed service tells
    [(code, _message, _type, _name, entries)] = response.resources
    if code:
        survey.warnings.append(f"Cannot check the settings of {topic}: {errors.for_code(code).__name__}")
        return None
    return {name: value for name, value, *_ in entries if value is not None}


def _copies(count: int) -> str:
    return "only one copy, which goes with its broker's disk" if count == 1 else f"only {count} copies"


def _add_copies(count: int) -> str:
    return f"add copies with kafka-reassign-partitions.sh, or accept this with --replication {count}"


async def _create(
    admin: AIOKafkaAdminClient, plans: Sequence[TopicPlan], partitions: int, replication: int | None, survey: Survey
) -> list[TopicPlan]:
    """Returns the plans that were not carried out to the letter, whose topics need a check."""
    brokers = len((await admin.describe_cluster())["brokers"])
    copies = replication or min(COPIES, brokers)
    # With three copies one broker may be down, and an acknowledged record is still on two.
    durability = {"min.insync.replicas": str(max(1, copies - 1))}
    unchecked = []

    async def attempt(plan: TopicPlan, config: Config, validate_only: bool = False) -> tuple[int, str]:
        topic = NewTopic(plan.name, plan.partitions or partitions, copies, topic_configs=config)
        [(_, code, reason)] = (await admin.create_topics([topic], validate_only=validate_only)).topic_errors
        return code, reason or errors.for_code(code).__name__

    for plan in plans:
        config = {**durability, **plan.config}
        code, reason = await attempt(plan, config)
        if code in _REFUSED_SETTING:
            allowed = {name: to for name, to in config.items() if not (await attempt(plan, {name: to}, True))[0]}
            refused = ", ".join(f"{name}={to}" for name, to in config.items() if name not in allowed)
            survey.warnings.append(f"Kafka refuses {refused} for {plan.name}, so its own default holds: {reason}")
            unchecked.append(plan)
            code, reason = await attempt(plan, allowed)
        if not code:
            survey.created.append(plan.name)
        elif code == errors.TopicAuthorizationFailedError.errno:
            raise BrokerError(
                f"cannot create topic {plan.name}: {reason.rstrip('.')}; grant Create on it, or create it. "
                f"If it exists, {_GRANT}"
            )
        elif code != errors.TopicAlreadyExistsError.errno:  # else another worker was quicker
            raise BrokerError(f"cannot create topic {plan.name}: {reason}")
    if survey.created and not replication and copies < COPIES:
        survey.warnings.append(
            f"Only {brokers} of the brokers {'is' if brokers == 1 else 'are'} up, so each of "
            f"{', '.join(survey.created)} has {_copies(copies)}; {_add_copies(copies)}"
        )
    await _await_leaders(admin, [plan.name for plan in plans])
    return unchecked


async def _await_leaders(admin: AIOKafkaAdminClient, names: list[str]) -> None:
    for _ in range(CREATION_SECONDS * 10):
        for topic in (topics := await admin.describe_topics(names)):
            _refuse_if_denied(topic["topic"], topic["error_code"])
        if all(topic["partitions"] and all(p["leader"] >= 0 for p in topic["partitions"]) for topic in topics):
            return
        await asyncio.sleep(0.1)
    raise BrokerError(f"the new topics {', '.join(names)} have no leader after {CREATION_SECONDS} s")
