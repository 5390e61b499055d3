"""Writes and harms a lexicon's log from within the test's own process."""

import asyncio

from confluent_kafka import TopicPartition

from nvcore.engine import Engine
from nvcore.settings import Settings
from streams.kafka.lexicon_log import LexiconLog


def learn(cluster, *terms, snapshots=None):
    """Commit a record for each term, and return the closed log."""

    async def run():
        async with LexiconLog(cluster, create=True, snapshots=snapshots) as log:
            engine = Engine(Settings(), log.lexicon)
            for term in terms:
                assert await log.commit(engine.process([[term]]))
            log.save_snapshot()
            return log

    return asyncio.run(run())


def delete_head(stack, offset):
    [deletion] = stack.kafka.admin.delete_records([TopicPartition(stack.topic("lexicon"), 0, offset)]).values()
    deletion.result()
