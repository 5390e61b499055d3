"""Values in Schema Registry's framing. Failures that Apicurio cannot be made to show come from a loopback server."""

import asyncio
import base64
import datetime
import decimal
import json
import random
import uuid
from types import SimpleNamespace

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from fastavro.utils import generate_many

from nvcore.errors import InputError, NvstreamError
from streams.kafka.avro import AvroReader
from streams.kafka.registry import SchemaRegistry
from tests.pipelines.apicurio import avro, framed, record
from tests.support.kafka import free_port

TEXT = record("Text", text="string")


async def unframed(url, values, header=None):
    """For each value, its JSON or the cause of its refusal."""

    def outcome(record):
        value = registry.unframe(record)
        return str(value) if isinstance(value, InputError) else json.loads(value)

    headers = [] if header is None else [("__value_schema_id", header)]
    records = [SimpleNamespace(topic="orders", value=value, headers=headers) for value in values]
    async with SchemaRegistry(url) as registry:
        await registry.fetch(records)
        return list(map(outcome, records))


def test_avro_and_json_become_json(apicurio):
    kinds = record(
        "Kinds",
        id="long",
        note=["null", "string"],
        price={"type": "bytes", "logicalType": "decimal", "precision": 30, "scale": 2},
        at={"type": "long", "logicalType": "timestamp-millis"},
        blob="bytes",
        ratio="double",
    )
    row = {"id": 2**62 + 1, "note": "ｻｰﾊﾞ", "price": decimal.Decimal("12345678901234567890.10"), "blob": b"\xff"}
    row |= {"at": datetime.datetime(2026, 1, 2, tzinfo=datetime.UTC), "ratio": float("nan")}
    of_json = apicurio.register({"$schema": "http://json-schema.org/draft-07/schema#"}, schemaType="JSON")
    values = [framed(apicurio.register(kinds), avro(kinds, row)), framed(of_json, b'{"a": 1}'), b'{"plain": 1}']
    assert asyncio.run(unframed(apicurio.url, values)) == [
        row | {"price": "12345678901234567890.10", "blob": "/w==", "at": "2026-01-02T00:00:00Z", "ratio": None},
        {"a": 1},
        {"plain": 1},
    ]


def test_a_schema_may_refer_to_another(apicurio):
    apicurio.register(TEXT, "text")
    references = [{"name": "Text", "subject": "text", "version": 1}]
    outer = apicurio.register(record("Post", title="Text", body="Text"), references=references)
    value = framed(outer, avro(TEXT, {"text": "a"}) + avro(TEXT, {"text": "b"}))
    assert asyncio.run(unframed(apicurio.url, [value])) == [{"title": {"text": "a"}, "body": {"text": "b"}}]


def test_a_schema_may_be_a_union_of_references(apicurio):
    count = record("Count", count="int")
    references = [{"name": each["name"], "subject": f"union-{each['name']}", "version": 1} for each in (TEXT, count)]
    for schema, reference in zip((TEXT, count), references, strict=True):
        apicurio.register(schema, reference["subject"])
    union = apicurio.register(["Text", "Count"], references=references)
    values = [framed(union, b"\0" + avro(TEXT, {"text": "a"})), framed(union, b"\2" + avro(count, {"count": 7}))]
    assert asyncio.run(unframed(apicurio.url, values)) == [{"text": "a"}, {"count": 7}]


@pytest.mark.parametrize(
    ("plain", "logical", "value", "written"),
    [
        ("long", {"logicalType": "timestamp-millis"}, 2**63 - 1, b"9223372036854775807"),
        ("int", {"logicalType": "date"}, -(10**6), b"-1000000"),
        ("int", {"logicalType": "date"}, 1, b'"1970-01-02"'),
        ("int", {"logicalType": "time-millis"}, -5, b"-5"),
        ("int", {"logicalType": "decimal", "precision": 2}, 5, b"5"),
        ("bytes", {"logicalType": "decimal", "precision": 2, "scale": 5}, b"\1", b'"AQ=="'),
        ("bytes", {"logicalType": "decimal"}, b"\1", b'"AQ=="'),
        ("bytes", {"logicalType": "decimal", "precision": 9, "scale": 8}, b"\0", b'"0.00000000"'),
        ("bytes", {"logicalType": "decimal", "precision": 9, "scale": 8}, b"\xff", b'"-0.00000001"'),
        ("string", {"logicalType": "uuid"}, "ABCDEF00" * 4, b'"%b"' % (b"ABCDEF00" * 4)),
        ("string", {"logicalType": "uuid"}, "none", b'"none"'),
        ("float", {}, 0.1, b"0.1"),
        ("double", {}, 0.10000000149011612, b"0.10000000149011612"),
    ],
)
def test_an_avro_value_comes_out_as_it_was_written(plain, logical, value, written):
    kind = {"type": plain, **logical} if logical else plain
    read = AvroReader([json.dumps(record("Row", a=kind, b=["null", {"type": "array", "items": kind}]))])
    row = avro(record("Row", a=plain, b=["null", {"type": "array", "items": plain}]), {"a": value, "b": [value]})
    assert read(row) == b'{"a":%b,"b":[%b]}' % (written, written)


def test_an_id_or_a_guid_in_the_header_comes_first_and_an_id_is_asked_for_with_its_subject():
    guid = uuid.uuid4()

    async def answer(request):
        assert request.query.get("subject") == (None if "guids" in request.path else "orders-value")
        return web.json_response({"schema": '"int"'})

    async def scenario():
        async with serving(answer, paths=["/schemas/ids/1", f"/schemas/guids/{guid}"]) as server:
            headers = framed(1, b""), b"\1" + guid.bytes, b"\1"
            return [await unframed(f"http://127.0.0.1:{server.port}", [b"\0"], header) for header in headers]

    by_id, by_guid, [malformed] = asyncio.run(scenario())
    assert (by_id, by_guid, "holds no schema id" in malformed) == ([0], [0], True)


def test_a_bad_value_is_refused_with_its_cause_and_harms_no_other(apicurio):
    text, good = apicurio.register(TEXT), avro(TEXT, {"text": "abc"})
    chain = apicurio.register(record("Link", next=["null", "Link"]))
    protobuf = apicurio.register('syntax = "proto3"; message A { string a = 1; }', schemaType="PROTOBUF")
    causes = {
        framed(999_999, good): "schema 999999: unknown to the registry",
        framed(2**32 - 1, good): "holds no schema id",
        b"\0\0": "holds no schema id",
        framed(text, good[:-1]): "does not fit its schema",
        framed(text, b"\x02\xff"): "does not fit its schema",
        framed(text, good + b"\0"): "longer than its schema",
        framed(chain, b"\x02" * 1_000_000 + b"\0"): "nested too deeply",
        framed(protobuf, good): "it is PROTOBUF",
    }
    *refusals, linked, last = asyncio.run(
        unframed(apicurio.url, [*causes, framed(chain, b"\x02\0"), framed(text, good)])
    )
    assert [cause for cause, refusal in zip(causes.values(), refusals, strict=True) if cause not in refusal] == []
    assert (linked, last) == ({"next": {"next": None}}, {"text": "abc"})


def array(items):
    return {"type": "array", "items": items}


def blocks(count):
    return avro("long", count) + b"\0"


def doubling(levels):
    """Each level holds the one below it twice."""
    below = doubling(levels - 1) if levels else None
    return record(f"L{levels}", a=below or "null", b=f"L{levels - 1}" if below else "null")


LONG_NAME, PADDED = "n" * 5000, record("Padded", pad="string", rest=array("null"))
EXPANDING = {
    "nulls": (array("null"), blocks(10**12)),
    "nulls in many blocks": (array("null"), avro("long", 60) * 10**6 + b"\0"),
    "nulls in a block with a size": (array("null"), avro("long", -(10**12)) + b"\0\0"),
    "empty records": (array(record("Empty")), blocks(2**62)),
    "empty fixed": (array({"type": "fixed", "name": "None", "size": 0}), blocks(10**9)),
    "nested arrays": (array(array("null")), avro("long", 1000) + blocks(4000) * 1000 + b"\0"),
    "a map of arrays": ({"type": "map", "values": array("null")}, b"\2\0" + blocks(10**9) + b"\0"),
    "null fields": (array(record("Wide", **{f"f{n}": "null" for n in range(1000)})), blocks(5000)),
    "a long name": (array(record("Named", **{LONG_NAME: "int"})), avro(array("int"), [0] * 9999)),
    "a long symbol": (array({"type": "enum", "name": "E", "symbols": [LONG_NAME]}), avro(array("int"), [0] * 9999)),
    "decimals": (
        array({"type": "bytes", "logicalType": "decimal", "precision": 1000, "scale": 1000}),
        avro(array("bytes"), [b""] * 9999),
    ),
    "a schema that doubles": (doubling(60), b""),
    "past the limit of any record": (PADDED, avro("string", "a" * 10**6) + blocks(10**6)),
}


@pytest.mark.parametrize("kind", EXPANDING)
def test_a_value_that_is_far_larger_as_json_is_refused(kind):
    schema, value = EXPANDING[kind]
    with pytest.raises(InputError, match="too large as JSON"):
        AvroReader([json.dumps(schema)])(value)


@pytest.mark.parametrize(
    ("schema", "value", "cause"),
    [
        ("bytes", avro("long", 2**62), "has no 4,611"),
        ("string", avro("long", -2) + b"ab", "has no -2"),
        ("long", b"\xff" * 10**6, "over 64 bits"),
        (["null", "int"], avro("long", -1) + b"\0", "choice -1 of 2"),
        ({"type": "fixed", "name": "F", "size": 10**12}, b"", "has no 1,000"),
        ({"type": "fixed", "name": "F", "size": None}, b"", "does not fit"),
        (record("Endless", next="Endless"), b"", "nested too deeply"),
    ],
    ids=range(7),
)
def test_a_length_or_depth_that_cannot_be_is_refused(schema, value, cause):
    with pytest.raises(InputError, match=cause):
        AvroReader([json.dumps(schema)])(value)


def test_avro_is_read_as_fastavro_reads_it():
    leaf = record("Leaf", a="int", b=["null", "double", "boolean"], c={"type": "enum", "name": "E", "symbols": ["x"]})
    leaf["namespace"] = "shop"
    schema = record(
        "All", leaves=array(leaf), named={"type": "map", "values": ["string", "shop.Leaf"]}, n="long", none=record("No")
    )
    read = AvroReader([json.dumps(schema)])
    random.seed(0)
    for value in generate_many(schema, 50):
        assert json.loads(read(avro(schema, value))) == value
    assert AvroReader([json.dumps(array("int"))])(b"\3\4\2\4\2\6\0") == b"[1,2,3]"  # a block with its size
    assert AvroReader([json.dumps(array("null"))])(blocks(3000)).count(b"null") == 3000


def test_a_wrong_url_stops_the_work_and_buries_nothing(apicurio):
    with pytest.raises(NvstreamError, match="HTTP 404; check the URL"):
        asyncio.run(unframed(apicurio.url + "/typo", [framed(1, b"")]))


def serving(handler, port=None, paths=("/schemas/ids/1",)):
    app = web.Application()
    app.add_routes(web.get(path, handler) for path in paths)
    return TestServer(app, host="127.0.0.1", port=port)


def test_a_registry_that_is_down_or_busy_is_waited_for(caplog):
    statuses, port = [503, 429, 200], free_port()

    async def answer(_request):
        return web.json_response({"schema": json.dumps(TEXT)}, status=statuses.pop(0))

    async def scenario():
        waiting = asyncio.create_task(unframed(f"http://127.0.0.1:{port}", [framed(1, avro(TEXT, {"text": "a"}))]))
        while "Waiting for the schema registry" not in caplog.text and not waiting.done():
            await asyncio.sleep(0.01)
        async with serving(answer, port):
            return await waiting

    assert (asyncio.run(scenario()), statuses) == ([{"text": "a"}], [])


def test_the_login_in_the_url_is_sent_and_never_shown():
    async def answer(request):
        is_right = request.headers["Authorization"] == "Basic " + base64.b64encode(b"key:se/cret").decode()
        return web.json_response({"schema": '"int"'}, status=200 if is_right else 401)

    async def scenario(password):
        async with serving(answer) as server:
            return await unframed(f"http://key:{password}@127.0.0.1:{server.port}", [framed(1, b"\x02")])

    assert asyncio.run(scenario("se%2Fcret")) == [1]
    with pytest.raises(NvstreamError, match="HTTP 401") as refusal:
        asyncio.run(scenario("mistaken"))
    assert "mistaken" not in str(refusal.value)


def test_a_web_page_is_not_taken_for_a_registry():
    async def answer(_request):
        return web.Response(text="<html>")

    async def scenario():
        async with serving(answer) as server:
            await unframed(f"http://127.0.0.1:{server.port}", [framed(1, b"")])

    with pytest.raises(NvstreamError, match="does not answer like a schema registry"):
        asyncio.run(scenario())
