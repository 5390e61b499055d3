"""`KIND BROKER PREFIX`: copies JSON documents from PREFIX.tokens to PREFIX.normalized until it is stopped."""

import asyncio
import gc
import sys
from collections.abc import Coroutine
from typing import Any

import faust
import msgspec
import uvloop
from aiokafka import AIOKafkaConsumer, AIOKafkaProducer

BATCH_RECORDS = 500
BATCH_BYTES = 256 * 1024
LINGER_SECONDS = 0.01
BUFFERED_RECORDS = 1_000_000  # a full buffer pauses Faust's fetching for up to a second


def copy(value: bytes) -> bytes:
    return msgspec.json.encode(msgspec.json.decode(value))


def faust_app(broker: str, prefix: str, **settings: Any) -> Any:
    return faust.App(
        prefix,
        broker=f"kafka://{broker}",
        store="memory://",
        web_enabled=False,
        topic_allow_declare=False,
        topic_disable_leader=True,
        **settings,
    )


async def serve(app: Any) -> None:
    app.finalize()
    await app.start()
    await app.wait_until_stopped()


async def defaults(broker: str, prefix: str) -> None:
    """As Faust's tutorial would write it. It does not wait for deliveries, so it can lose records."""
    app = faust_app(broker, prefix)
    output = app.topic(f"{prefix}.normalized")

    async def relay(stream: Any) -> None:
        async for key, value in stream.items():
            await output.send(key=key, value=value)

    app.agent(app.topic(f"{prefix}.tokens"))(relay)
    await serve(app)


async def tuned(broker: str, prefix: str) -> None:
    """Raw bytes, msgspec, batches, and acknowledgements only after delivery."""
    app = faust_app(
        broker,
        prefix,
        key_serializer="raw",
        value_serializer="raw",
        producer_linger=LINGER_SECONDS,
        producer_max_batch_size=BATCH_BYTES,
        stream_buffer_maxsize=BUFFERED_RECORDS,
    )
    output = app.topic(f"{prefix}.normalized")

    async def relay(stream: Any) -> None:
        async for events in stream.noack_take(BATCH_RECORDS, within=LINGER_SECONDS):
            for delivery in [await output.send(key=event.key, value=copy(event.value)) for event in events]:
                await delivery
            for event in events:
                await stream.ack(event)

    app.agent(app.topic(f"{prefix}.tokens"))(relay)
    await serve(app)


async def aiokafka(broker: str, prefix: str) -> None:
    """The same without Faust."""
    consumer = AIOKafkaConsumer(
        f"{prefix}.tokens", bootstrap_servers=broker, group_id=prefix, auto_offset_reset="earliest"
    )
    producer = AIOKafkaProducer(
        bootstrap_servers=broker, acks="all", linger_ms=1000 * LINGER_SECONDS, max_batch_size=BATCH_BYTES
    )
    async with consumer, producer:
        while True:
            fetched = await consumer.getmany(timeout_ms=1000, max_records=BATCH_RECORDS)
            records = [record for partition in fetched.values() for record in partition]
            for delivery in [await producer.send(f"{prefix}.normalized", copy(r.value), r.key) for r in records]:
                await delivery


def main(kind: str, broker: str, prefix: str) -> None:
    relay: Coroutine[Any, Any, None] = {"defaults": defaults, "tuned": tuned, "aiokafka": aiokafka}[kind](
        broker, prefix
    )
    if kind == "defaults":
        asyncio.run(relay)
    else:
        gc.freeze()  # as the worker does
        gc.set_threshold(50_000)
        uvloop.run(relay)


if __name__ == "__main__":
    main(*sys.argv[1:])
