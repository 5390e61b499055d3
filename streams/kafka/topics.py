"""Creates the topics that are missing, and refuses those whose settings would lose state."""

import asyncio
import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from aiokafka import TopicPartition, errors
from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType

from streams.kafka.clients import open_admin
from streams.kafka.cluster import BrokerError, Cluster

logger = logging.getLogger(__name__)

MIB = 1024 * 1024
LARGEST_LEXICON_RECORD = 1_000_000
CREATION_SECONDS = 30

Config = Mapping[str, str]


@dataclass(frozen=True)
class TopicPlan:
    """What a new topic is given. `faults` names the settings that an existing one must change."""

    name: str
    config: Config = field(default_factory=dict)
    partitions: int | None = None
    faults: Callable[[Config], Iterator[str]] | None = None


def input_topic(name: str) -> TopicPlan:
    return TopicPlan(name, {"max.message.bytes": str(5 * MIB)})


def output_topic(name: str) -> TopicPlan:
    return TopicPlan(name, {"max.message.bytes": str(8 * MIB)})


def dead_topic(name: str) -> TopicPlan:
    config = {"max.message.bytes": str(8 * MIB), "cleanup.policy": "delete", "retention.ms": "-1"}
    return TopicPlan(name, config, partitions=1, faults=_compaction_faults)


def lexicon_topic(name: str) -> TopicPlan:
    return TopicPlan(name, {**_KEPT_FOR_EVER, "max.message.bytes": str(2 * MIB)}, partitions=1, faults=_lexicon_faults)


_KEPT_FOR_EVER = {
    "cleanup.policy": "delete",
    "retention.ms": "-1",
    "retention.bytes": "-1",
    "unclean.leader.election.enable": "false",
}


def _compaction_faults(config: Config) -> Iterator[str]:
    if "compact" in config.get("cleanup.policy", ""):
        yield f"cleanup.policy=delete (it is {config['cleanup.policy']})"


def _lexicon_faults(config: Config) -> Iterator[str]:
    for name, wanted in _KEPT_FOR_EVER.items():
        if config.get(name, wanted) != wanted:
            yield f"{name}={wanted} (it is {config[name]})"
    if int(config.get("max.message.bytes", LARGEST_LEXICON_RECORD)) < LARGEST_LEXICON_RECORD:
        yield f"max.message.bytes={LARGEST_LEXICON_RECORD} or more (it is {config['max.message.bytes']})"


async def ensure_topics(
    cluster: Cluster, plans: Sequence[TopicPlan], partitions: int = 1, replication: int | None = None
) -> list[str]:
    """Make sure that the topics exist and are safe, and return the names of those that were created."""
    async with open_admin(cluster) as admin:
        existing = set(await admin.list_topics())
        for plan in plans:
            if plan.name in existing:
                await _check(admin, plan)
        missing = [plan for plan in plans if plan.name not in existing]
        return await _create(admin, missing, partitions, replication) if missing else []


async def partitions_of(cluster: Cluster, topic: str) -> list[TopicPartition]:
    """The partitions of a topic that must exist already."""
    async with open_admin(cluster) as admin:
        if topic not in await admin.list_topics():
            raise BrokerError(f"there is no topic {topic} at {cluster.broker}; start a worker, or check --prefix")
        [description] = await admin.describe_topics([topic])
    return sorted(TopicPartition(topic, partition["partition"]) for partition in description["partitions"])


async def _check(admin: AIOKafkaAdminClient, plan: TopicPlan) -> None:
    if plan.faults is None:
        return
    try:
        [response] = await admin.describe_configs([ConfigResource(ConfigResourceType.TOPIC, plan.name)])
    except errors.IncompatibleBrokerVersion:
        return  # the demo's embedded broker has no settings
    [(code, _message, _type, _name, entries)] = response.resources
    if code:
        logger.warning("Cannot check the settings of %s: %s", plan.name, errors.for_code(code).__name__)
    elif faults := list(plan.faults({name: value for name, value, *_ in entries})):
        raise BrokerError(f"topic {plan.name} would lose records; set {', '.join(faults)}")


async def _create(
    admin: AIOKafkaAdminClient, plans: Sequence[TopicPlan], partitions: int, replication: int | None
) -> list[str]:
    copies = replication or min(3, len((await admin.describe_cluster())["brokers"]))
    # With three copies one broker may be down, and an acknowledged record is still on two.
    durability = {"min.insync.replicas": str(max(1, copies - 1))}
    wanted = [
        NewTopic(plan.name, plan.partitions or partitions, copies, topic_configs={**durability, **plan.config})
        for plan in plans
    ]
    created = []
    for name, code, reason in (await admin.create_topics(wanted)).topic_errors:
        if not code:
            created.append(name)
        elif code != errors.TopicAlreadyExistsError.errno:  # else another worker was quicker
            raise BrokerError(f"cannot create topic {name}: {reason or errors.for_code(code).__name__}")
    await _await_leaders(admin, [plan.name for plan in plans])
    return created


async def _await_leaders(admin: AIOKafkaAdminClient, names: list[str]) -> None:
    for _ in range(CREATION_SECONDS * 10):
        topics = await admin.describe_topics(names)
        if all(topic["partitions"] and all(p["leader"] >= 0 for p in topic["partitions"]) for topic in topics):
            return
        await asyncio.sleep(0.1)
    raise BrokerError(f"the new topics {', '.join(names)} have no leader after {CREATION_SECONDS} s")
