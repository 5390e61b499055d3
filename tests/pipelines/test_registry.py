"""Values in Schema Registry's framing. Failures that Apicurio cannot be made to show come from a loopback server."""

import asyncio
import base64
import datetime
import decimal
import json
import uuid
from types import SimpleNamespace

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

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
