"""On Kafka, users' sentences are in the input and the output, and nowhere else."""

import asyncio

from confluent_kafka import TopicPartition

from nvcore.discovery.usage import Usage
from streams.kafka.record_reader import RecordReader
from streams.kafka.usage_log import UsageTopic
from tests.support.waiting import wait_for


def stored(stack, *topics):
    return b"".join(message.value for topic in topics for message in stack.read(topic))


def places(stack, word):
    UsageTopic(stack.cluster).load(usage := Usage())
    return usage.places(word)


def read_back(stack, wanted):
    async def read():
        async with RecordReader(stack.cluster) as reader:
            return [record.offset for record in await reader.read(wanted)]

    return asyncio.run(read())


def test_an_example_is_a_place_in_the_input_and_lasts_no_longer_than_it(stack):
    worker, tokens = stack.worker(), stack.topic("tokens")
    stack.send([b"{", None, {"text": "前の文。カード4111111111111111で申込をします。"}, {"text": "秘密の申込だ。"}])
    assert "example" not in stack.read("variants", 1)[0].json
    found = wait_for(lambda: len(known := places(stack, "申込")) == 2 and sorted(known), "the places", interval=1)
    assert found == [(tokens, 0, 2), (tokens, 0, 3)]
    assert read_back(stack, [*found, (stack.topic("normalized"), 0, 0)]) == [2, 3]
    [deletion] = stack.kafka.admin.delete_records([TopicPartition(tokens, 0, 3)]).values()
    deletion.result()
    assert read_back(stack, found) == [3]

    assert worker.stop() == 0
    kept = stored(stack, "usage", "variants", "lexicon") + b"".join(f.read_bytes() for f in worker.folder.iterdir())
    assert [text for text in ("4111111111111111", "申込をします", "秘密の") if text.encode() in kept] == []
