"""The manual's recipes for a company's Kafka, on a real broker and a real registry."""

import json
import shlex
import sys

import pytest

from nvcore import Normalizer
from tests.manual.blocks import block, shell, worker_flags
from tests.pipelines.apicurio import avro, framed, record
from tests.review.tools import nvstream
from tests.support.kafka import free_port
from tests.support.processes import CAPPED
from tests.support.waiting import wait_for

CHANGE = record(
    "Change", before=["null", record("Row", id="long", title="string", body=["null", "string"])], after=["null", "Row"]
)
ROW = {"id": 1, "title": "ｻｰﾊﾞの申込", "body": "ハード・ディスク"}
INSERT, DELETE = {"before": None, "after": ROW}, {"before": ROW, "after": None}


def texts(message):
    return [result["normalized_text"] for result in message.json["normalized_fields"].values()]


def test_a_schemas_id_in_a_header_is_read_and_not_passed_on(stack, apicurio):
    stack.worker("--schema-registry", apicurio.url, "--field", "after.title")
    headers = {"__value_schema_id": framed(apicurio.register(CHANGE), b""), "trace": b"1"}
    stack.send([avro(CHANGE, INSERT)], headers=headers)
    [output] = stack.read("normalized", 1)
    assert (output.json["after"], list(output.headers)) == (ROW, ["trace", "nvstream-source"])


@pytest.mark.parametrize("delivery", [[], ["--exactly-once"]], ids=["at least once", "exactly once"])
def test_avro_from_two_topics_outlasts_a_registry_that_is_down(stack, apicurio, delivery):
    port = free_port()
    command = block("docs/pipelines.md", "sh", "--schema-registry").replace("localhost:8081", f"127.0.0.1:{port}")
    flags = [*worker_flags(command.replace("shop.", stack.topic(""))), *delivery, "--partitions", 1]
    change = apicurio.register(CHANGE)
    insert, unknown = framed(change, avro(CHANGE, INSERT)), framed(999_999, b"")

    worker = stack.worker(*flags)
    stack.send([insert, framed(change, avro(CHANGE, DELETE)), None], "posts", key=b"\0key")
    stack.send([unknown, INSERT], "reviews")
    worker.wait_for_log("Waiting for the schema registry")
    wait_for(lambda: "schema registry does not answer" in worker.get("/readyz")[1], "/readyz to name the registry")
    assert worker.stop() == 0

    worker = stack.worker(*flags, ready=False)
    worker.wait_for_log("Waiting for the schema registry")
    with apicurio.reachable_on(port):
        stack.read("normalized", 4)
        [letter] = stack.read("dead", 1)
    assert worker.stop() == 0
    inserted, deleted, tombstone, plain = sorted(stack.read("normalized"), key=lambda m: m.headers["nvstream-source"])
    assert texts(inserted) == texts(plain) == ["サーバーの申し込み", "ハードディスク"]
    assert (inserted.json["after"], inserted.key, texts(deleted), tombstone.value) == (ROW, b"\0key", ["", ""], None)
    assert (letter.value, b"schema 999999: unknown" in letter.headers["nvstream-cause"]) == (unknown, True)

    topics = [f"--tokens-topic={stack.topic(name)}" for name in ("posts", "reviews")]
    assert stack.run("replay", *topics).returncode == 0
    assert (stack.read("reviews")[-1].value, len(stack.read("posts"))) == (unknown, 3)


def test_small_avro_values_that_expand_pass_a_worker_under_a_cap(stack, apicurio):
    schema = record("Nulls", text="string", nulls={"type": "array", "items": "null"})
    schema_id, worker = apicurio.register(schema), stack.worker("--schema-registry", apicurio.url, program=CAPPED)
    values = [framed(schema_id, avro("string", "申込") + avro("long", count) + b"\0") for count in (10**11, 3000)]
    stack.send(values * 500)
    assert {len(output.json["nulls"]) for output in stack.read("normalized", 500)} == {3000}
    assert all(b"too large as JSON" in letter.headers["nvstream-cause"] for letter in stack.read("dead", 500))
    assert worker.alive


def test_search_and_backfill_get_the_workers_answers(stack, tmp_path):
    worker = stack.worker(*worker_flags(block("docs/search.md", "sh", "nvstream worker").replace("6066", "0")))
    assert stack.run("rule", "canonical", "サーバ").returncode == 0
    wait_for(lambda: worker.metric("nvstream_lexicon_version"), "the rule to reach the worker")
    stack.send([{"text": "ズンダリンガーのサーバー"}, {"text": "ズンダリンガ"}, framed(1, b"")])
    indexed = [message.json["normalized_text"] for message in stack.read("normalized", 2)]
    assert indexed == ["ズンダリンガーのサーバ", "ズンダリンガー"]
    assert b"--schema-registry" in stack.read("dead", 1)[0].headers["nvstream-cause"]

    request = block("docs/search.md", "sh", "curl").replace("http://localhost:6066", worker.url)
    answers = json.loads(shell(request, tmp_path, {"no_proxy": "127.0.0.1"}))
    assert [answer["normalized_text"] for answer in answers] == ["サーバ", "申し込み"]
    assert [answer["words"][0]["key"] for answer in answers] == ["サーバ", "申し込み"]

    (tmp_path / "orders.csv").write_text("品名\nズンダリンガのサーバー\n", "utf-8")
    backfill = block("docs/pipelines.md", "sh", "export state").replace(
        "--broker localhost:9092", shlex.join(stack.flags)
    )
    assert shell(backfill, tmp_path).endswith(",ズンダリンガーのサーバ\n")
    assert Normalizer.load(tmp_path / "stream-lexicon").normalize(["サーバー"]).text == "サーバ"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["send", "--tokens-topic", "a", "--tokens-topic", "b"], "one topic"),
        (["worker", "--tokens-topic", "a", "--tokens-topic", "nv.normalized"], "a name of its own"),
        (["worker", "--schema-registry", "key:secret@127.0.0.1:1"], "http://"),
    ],
)
def test_a_wrong_call_exits_with_2(arguments, cause):
    message = nvstream(*arguments, "--broker", "127.0.0.1:1", status=2).stderr
    assert (cause in message, "secret" in message) == (True, False)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "streams.kafka.registry", None)
    flags = ["--broker", "127.0.0.1:1", "--schema-registry", "http://127.0.0.1:1"]
    assert "[registry]" in nvstream("worker", *flags, status=1).stderr
