"""A worker that relays one topic to another through any function."""

import logging
from collections.abc import Sequence

from streams.kafka.cluster import Cluster
from streams.kafka.topics import Survey, TopicPlan, dead_topic, ensure_topics, input_topic, output_topic
from streams.worker.logs import ALWAYS
from streams.worker.options import WorkerOptions
from streams.worker.relay import Relay, Transform
from streams.worker.service import BATCH_RECORDS, Service, run_service

logger = logging.getLogger(__name__)


async def prepare_topics(service: Service, plans: Sequence[TopicPlan]) -> Survey:
    survey = await ensure_topics(service.cluster, plans, service.options.partitions, service.options.replication)
    if survey.created:
        logger.info("Created %s", ", ".join(sorted(survey.created)))
    for warning in survey.warnings:
        logger.warning("%s", warning, extra=ALWAYS)
    return survey


def run_relay(
    cluster: Cluster,
    options: WorkerOptions,
    *,
    group: str,
    source: str,
    output: str,
    dead: str,
    transform: Transform,
    batch_records: int = BATCH_RECORDS,
) -> None:
    """Deliver each record of `source` to `output` or `dead`, until a signal or a failure."""

    async def work(service: Service) -> None:
        await prepare_topics(service, [input_topic(source), output_topic(output), dead_topic(dead)])
        await service.refuse_repeats(options.group or group, [source], [output, dead])
        async with service.serving():
            relay = Relay(
                output=output, dead=dead, transform=lambda _, values: transform(values), metrics=service.metrics
            )
            await service.consume(options.group or group, [source], {source: relay}, batch_records)

    run_service(cluster, options, work)
