"""A broker that dies resets its connections, and aiokafka's own tasks survive only the errors that they expect."""

import asyncio
import socket
import struct
from contextlib import closing

import pytest
from aiokafka.conn import AIOKafkaConnection
from aiokafka.errors import KafkaConnectionError
from aiokafka.protocol.admin import ApiVersionRequest

from streams.kafka.cluster import Cluster, Topics
from streams.worker import service
from streams.worker.options import WorkerOptions


async def no_handshake():
    return None


@pytest.mark.parametrize("loop_turns", range(6))
def test_a_request_at_any_moment_after_a_reset_fails_as_kafka_errors_do(loop_turns, monkeypatch):
    monkeypatch.setattr(service, "configure_logging", lambda *_: None)
    monkeypatch.setattr(service.Shutdown, "on_signals", lambda _: None)

    async def work(_service):
        with (
            socket.create_server(("127.0.0.1", 0)) as broker,
            closing(AIOKafkaConnection(*broker.getsockname())) as own,
        ):
            own._do_version_lookup = no_handshake
            await own.connect()
            with broker.accept()[0] as theirs:
                theirs.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))  # close with a reset
            for _ in range(loop_turns):
                await asyncio.sleep(0)
            with pytest.raises(KafkaConnectionError):
                await own.send(ApiVersionRequest())

    service.run_service(Cluster("unused:1", "nv", Topics.under("nv")), WorkerOptions(), work)
