import json

import jsonschema
import pytest

from tests.review.tools import ROOT, json_lines, nvstream

POSTS = [
    {"title": "ハード", "body": "ディスクの申込"},
    {"title": "ｻｰﾊﾞとハード・ディスク", "body": ["青山", "一", "丁目", "の", "ハード", "・", "ディスク"]},
    {"title": None, "body": "ｻｰﾊﾞ\nｻｰﾊﾞ"},
    {"title": "", "body": {"tokens": [{"token": "ｻｰﾊﾞ", "start_offset": 0, "end_offset": 4}, {"token": "申込"}]}},
    None,
]
CHANGES = "".join(json.dumps({"id": number, "after": post}) + "\n" for number, post in enumerate(POSTS))
SCHEMA = json.loads((ROOT / "docs" / "schemas" / "normalized.schema.json").read_text("utf-8"))
BOTH = ["--field", "after.title", "--field", "after.body"]


def normalize(*flags, input=CHANGES):
    return json_lines(nvstream("normalize", "--frozen", *flags, input=input).stdout)


@pytest.mark.parametrize("path", ["after.title", "after.body"])
def test_each_field_gets_what_it_would_get_alone(path):
    together, alone = (
        normalize(*BOTH, "--emit", "text,terms,edits,words"),
        normalize("--field", path, "--emit", "text,terms,edits,words"),
    )
    assert len(together) == len(POSTS)
    for both, one in zip(together, alone, strict=True):
        jsonschema.validate(both, SCHEMA)
        assert list(both) == ["id", "after", "normalized_fields", "lexicon_version"]
        assert {"id": both["id"], "after": both["after"], **both["normalized_fields"][path]} == one
    assert together[1]["normalized_fields"]["after.title"]["normalized_text"] == "サーバーとハードディスク"


def test_the_variable_has_commas_between_paths(monkeypatch):
    expected = normalize(*BOTH)
    monkeypatch.setenv("NVSTREAM_FIELD", "after.title,after.body")
    assert normalize() == expected
    monkeypatch.setenv("NVSTREAM_FIELD", "Log Message")
    assert normalize(input='{"Log Message": "ｻｰﾊﾞ"}')[0]["normalized"] == ["サーバー"]


def test_a_field_named_twice_is_one_field():
    assert normalize("--field", "after.body", "--field", "after.body") == normalize("--field", "after.body")


def test_earlier_results_are_replaced_and_the_users_own_are_kept():
    once = nvstream("normalize", "--frozen", *BOTH, input=CHANGES).stdout
    assert normalize(*BOTH, input=once) == json_lines(once)
    [document] = normalize(*BOTH, input='{"after": null, "normalized_fields": 7}')
    assert document["original_normalized_fields"] == 7


def test_a_missing_field_is_refused_and_a_tombstone_passes():
    result = nvstream("normalize", *BOTH, input='{"after": {"title": "a"}}\nnull\n', status=1)
    assert (result.stdout, "no field 'after.body'" in result.stderr) == ("null\n", True)


def test_emit_may_be_repeated_like_a_list_with_commas():
    repeated = nvstream("normalize", "--emit", "text", "--emit", "words", input="申込").stdout
    assert repeated == nvstream("normalize", "--emit", "text,words", input="申込").stdout
    assert '"normalized_text"' in repeated
