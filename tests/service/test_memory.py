"""No record within the limits takes a worker past a gigabyte."""

import asyncio
import re
import struct
import time
import zlib
from contextlib import closing

import lz4.frame
import pytest
import zstandard
from aiokafka.codec import snappy_encode
from aiokafka.conn import create_conn
from aiokafka.protocol.produce import ProduceRequest
from aiokafka.record.util import calc_crc32c, encode_varint

from nvcore.formats.limits import MAX_DIFFERENT_TOKENS, MAX_RECORD_BYTES, MAX_TOKENS
from tests.service.shouting import both_modes
from tests.support.processes import CAPPED

MIB = 1024 * 1024
ROOM = MAX_RECORD_BYTES - 100
REFUSED = ["ﷺ" * (ROOM // 3), " " * ROOM, "1," * (ROOM // 2) + "!"]
ANSWERED = ["。" * (ROOM // 3), "ﷺ" * (MAX_TOKENS - 1), "㌖" * MAX_TOKENS, "ｻｰﾊﾞの時" * (MAX_TOKENS // 4)]


def outcomes(stack, documents, *flags):
    """For each, the cause of its refusal, or None if it was answered."""
    worker = stack.worker(*flags, program=CAPPED)
    stack.send([*documents, {"text": "last"}])
    outputs = stack.read("normalized", until=lambda message: b'"last"' in message.value[:20])
    causes = {offset_of(letter): letter.headers["nvstream-cause"].decode() for letter in stack.read("dead")}
    assert sorted([*causes, *map(offset_of, outputs)]) == list(range(len(documents) + 1))
    assert worker.alive
    return [causes.get(offset) and re.match(r"[^:(]*[a-z]", causes[offset])[0] for offset in range(len(documents))]


def offset_of(message):
    return int(message.headers["nvstream-source"].rpartition(b":")[2])


def test_a_worker_under_a_cap_answers_or_refuses_the_records_that_expand_most(stack):
    arrays = b'{"text":"a","x":[%b[]]}' % (b"[]," * (ROOM // 3))
    different = {"tokens": [f"語{number}" for number in range(MAX_DIFFERENT_TOKENS + 1)]}
    spans = {"text": "申込" * 5000, "tokens": [{"start": 0, "end": 10_000}] * 400}
    documents = [*({"text": text} for text in (*REFUSED, *ANSWERED)), arrays, different, spans]
    assert outcomes(stack, documents) == [
        *["too many tokens"] * len(REFUSED),
        *[None] * (len(ANSWERED) + 1),
        "too many different tokens",
        "the record is too large",
    ]


def test_the_same_holds_with_keys(stack):
    refused = [*({"text": text} for text in REFUSED), {"tokens": ["ﷺ"] * 20_000}, {"tokens": [" " * ROOM]}]
    answered = [{"text": "1," * 99_999}, {"tokens": ["a", "b"] * 99_999}, {"text": "ﷺ" * 11_000}]
    found = outcomes(stack, [*refused, *answered], "--emit", "text,terms,edits,words")
    assert [cause and cause.partition(" for")[0] for cause in found] == ["too many characters"] * 5 + [None] * 3


def test_a_text_with_too_many_terms_is_refused_and_harms_no_other(stack):
    longer_when_normalized = {"text": "四丁目、" * (MAX_TOKENS // 3 + 1)}  # 4/丁目
    documents = [
        {"tokens": ["1," * (ROOM // 2)]},
        {"tokens": ["㍿" * 63] * 20_000},
        {"text": "a"},
        longer_when_normalized,
    ]
    found = outcomes(stack, documents, "--emit", "terms,edits")
    assert found == ["too many tokens", "too many characters for --emit terms", None, "too many tokens"]


def varint(number):
    encode_varint(number, (encoded := bytearray()).append)
    return bytes(encoded)


def record(place, pieces, headers=0):
    """In pieces, so that the test need not hold a large value."""
    size, tail = sum(map(len, pieces)), varint(headers) + b"\0\1" * headers
    head = b"\0\0" + varint(place) + b"\2k" + varint(size)
    return [varint(len(head) + size + len(tail)), head, *pieces, tail]


def compress(codec, pieces):
    if codec == "snappy":
        return snappy_encode(b"".join(pieces))
    packer = {
        "gzip": lambda: zlib.compressobj(wbits=31),
        "lz4": lambda: lz4.frame.LZ4FrameCompressor(block_linked=False, block_size=lz4.frame.BLOCKSIZE_MAX1MB),
        "zstd": zstandard.ZstdCompressor().compressobj,
    }[codec]()
    return b"".join([packer.begin() if codec == "lz4" else b"", *map(packer.compress, pieces), packer.flush()])


def produce(stack, codec, records, partition=0):
    """One batch, whatever its size before compression."""
    now, count, number = int(time.time() * 1000), len(records), ["gzip", "snappy", "lz4", "zstd"].index(codec) + 1
    checked = struct.pack(">hiqqqhii", number, count - 1, now, now, -1, -1, -1, count)
    checked += compress(codec, [piece for pieces in records for piece in pieces])
    batch = struct.pack(">qiibI", 0, len(checked) + 9, -1, 2, calc_crc32c(checked)) + checked

    async def send():
        with closing(await create_conn("127.0.0.1", stack.kafka.port)) as connection:
            topics = [(stack.topic("tokens"), [(partition, batch)])]
            request = ProduceRequest(transactional_id=None, required_acks=1, timeout=60_000, topics=topics)
            assert (await connection.send(request)).topics[0][1][0][1] == 0

    asyncio.run(send())


def padded(count):
    spaces = b" " * (3 * MIB)
    return [record(place, [b'{"text":"%d"}' % place, spaces]) for place in range(count)]


@pytest.mark.parametrize("codec", ["gzip", "snappy", "lz4", "zstd"])
def test_a_gigabyte_in_one_compressed_batch_or_fetch_loses_nothing(stack, codec):
    count, partitions = (30, 12) if codec == "snappy" else (360, 1)
    stack.kafka.create_topic(stack.topic("tokens"), partitions, {"max.message.bytes": str(5 * MIB)})
    for partition in range(partitions):
        produce(stack, codec, padded(count), partition)
    stack.worker("--partitions", partitions, program=CAPPED)
    outputs = sorted(stack.read("normalized", 360), key=lambda output: output.partition)
    assert [output.json["text"] for output in outputs] == list(map(str, range(count))) * partitions


@both_modes
def test_a_worker_that_stops_inside_a_large_batch_leaves_the_rest_to_the_next(stack, mode):
    worker = stack.worker(*mode, program=CAPPED)
    produce(stack, "zstd", padded(600))
    stack.read("normalized", 1)
    assert worker.stop() == 0
    assert len(stack.read("normalized")) < 600
    stack.worker(*mode, program=CAPPED)
    assert list(map(offset_of, stack.read("normalized", 600))) == list(range(600))


def test_a_record_too_large_to_hold_leaves_a_letter_that_points_at_it(stack):
    stack.worker(program=CAPPED)
    opening = b'{"text":"a"}'
    records = [[opening, *[b" " * MIB] * 1200], [opening, b" " * (20 * MIB)], [opening], [opening]]
    produce(stack, "zstd", [record(at, pieces, 10**7 * (at == 2)) for at, pieces in enumerate(records)])
    assert offset_of(stack.read("normalized", 1)[0]) == 3
    assert [(m.value.rstrip(), len(m.value), m.headers.get("nvstream-truncated")) for m in stack.read("dead", 3)] == [
        (opening, 256, b"%d" % (1200 * MIB + 12)),
        (opening, 20 * MIB + 12, None),
        (opening, 12, b"12"),
    ]
