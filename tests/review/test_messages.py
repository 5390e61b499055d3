"""What docs/messages.md promises to the programs downstream."""

import json
import subprocess
import sys

import pytest
from jsonschema import Draft202012Validator

from examples.count_terms import TermCounts
from nvcore.formats.limits import MAX_TOKENS
from tests.manual.blocks import block, worker_flags
from tests.review.test_normalize import SHAPED
from tests.review.tools import ROOT, json_lines, nvstream
from tests.support.waiting import wait_for


def schema(name):
    content = json.loads((ROOT / "docs" / "schemas" / f"{name}.schema.json").read_text("utf-8"))
    Draft202012Validator.check_schema(content)
    return Draft202012Validator(content)


@pytest.mark.parametrize(
    "document",
    [
        *(json.loads(SHAPED[shape]) for shape in ("jsonl", "elasticsearch", "spacy")),
        {"text": "申込", "id": 7},
        {"text": "申込", "tokens": None},
        {"text": "申込", "tokens": 5},
        {"text": None},
        {"tokens": [1]},
        {"tokens": [{"start": 0, "end": 1}]},
        {"body": "申込"},
        ["申込"],
    ],
)
def test_the_input_schema_accepts_what_the_command_does(document):
    status = 0 if schema("input").is_valid(document) else 1
    result = nvstream("normalize", "--format", "jsonl", input=json.dumps(document), status=status)
    assert len(json_lines(result.stdout)) == 1 - status


def test_the_input_schema_has_the_real_limit():
    assert schema("input").schema["anyOf"][0]["properties"]["tokens"]["maxItems"] == MAX_TOKENS


def test_the_topics_match_their_schemas(stack):
    stack.worker("--apply-threshold", 1, "--suggest-threshold", 0.1)
    tokens = ["ハード", "・", "ディスク"], ["ズンダリンガー", "と", "ズンダリンガ"]
    stack.send([*({"tokens": each} for each in tokens), {"text": "ｻｰﾊﾞは1,000円"}])
    documents = [message.json for message in stack.read("normalized", 3)]
    assert stack.run("rule", "canonical", "サーバ").returncode == 0

    def all_kinds():
        messages = stack.read("variants")
        return {message.json["type"] for message in messages} == {"discovered", "suggested", "changed"} and messages

    events = schema("event")
    for message in wait_for(all_kinds, "an event of each type"):
        events.validate(message.json)
        assert message.json.keys() <= events.schema["properties"].keys()
        assert message.key.decode() == message.json["variant"]
    output, on_request = schema("normalized"), {"terms", "edits", "words", "normalized_text", "normalized_fields"}
    for document in documents:
        output.validate(document)
        assert document.keys() - {"text", "tokens", "offsets"} == output.schema["properties"].keys() - on_request
    assert documents[0]["phrases"]


def test_the_consumer_counts_a_redelivery_once_and_ignores_a_stale_change():
    counts = TermCounts()
    [document] = json_lines(nvstream("normalize", "--emit", "words", input="サーバに書いた。書く").stdout)
    for source in ("nv.tokens:0:0", "nv.tokens:1:0", "nv.tokens:0:0"):
        counts.add_document(document, source)
    assert counts.totals() == {"サーバー": 2, "書く": 4}
    for key, version in (("サーバ", 5), ("鯖", 3)):
        counts.add_event(
            {"variant": "サーバ", "keys": [key], "previous_keys": ["サーバー"], "lexicon_version": version}
        )
    counts.add_event({"type": "suggested", "variant": "サーバ", "canonical": "サバ", "lexicon_version": 9})
    assert counts.totals() == {"サーバ": 2, "書く": 4}


def test_the_consumer_splits_and_joins_its_counts_as_rules_change(stack):
    worker, consumer = block("docs/messages.md", "sh", "count_terms").splitlines()
    stack.worker(*worker_flags(worker))
    stack.send([{"tokens": ["サーバ", "と", "サーバー", "と", "サーバー"]}, None])
    command = [sys.executable, "-X", "utf8", *consumer.replace("localhost:9092", stack.kafka.address).split()[1:]]
    with subprocess.Popen([*command, stack.prefix], cwd=ROOT, stdout=subprocess.PIPE, encoding="utf-8") as consumer:
        try:
            reports = map(json.loads, consumer.stdout)
            assert {"サーバー": 3} in reports
            stack.run("rule", "apart", "サーバ", "サーバー")
            assert {"サーバー": 2, "サーバ": 1} in reports
            stack.run("rule", "undo", "1")
            stack.run("rule", "canonical", "サーバ")
            assert {"サーバ": 3} in reports
        finally:
            consumer.kill()
