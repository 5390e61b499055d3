import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nvcore.errors import InputError
from nvcore.formats.documents import DocumentDecoder, encode_document
from nvcore.formats.limits import MAX_NESTING, MAX_RECORD_BYTES, MAX_TOKENS
from nvcore.normalized import Normalized, Phrase

RESULT = '"phrases":[],"lexicon_version":3}'


def split_on_spaces(text):
    words = list(re.finditer(r"\S+", text))
    return [word[0] for word in words], [word.span() for word in words]


def decode(data, field=None):
    return DocumentDecoder(split_on_spaces, field).decode(data if isinstance(data, bytes | str) else json.dumps(data))


def through(data, field=None, phrases=()):
    document = decode(data, field)
    return encode_document(
        document, Normalized([token.upper() for token in document.tokens], list(phrases), 3)
    ).decode()


def test_the_users_bytes_come_out_as_they_went_in():
    fields = '{"id": 123456789012345678901234567890, "x": 1.10, "y": 1e999, "z": -0, "e": "\\u3042\\/", "tokens": ["a"]'
    assert through(fields + "}") == fields + ',"normalized":["A"],' + RESULT


@pytest.mark.parametrize("extra", ['"text": "a"', '"tokens": ["a"], "normalized": 1', '"tokens": [{"token": "a"}]'])
def test_numbers_stay_exact_in_every_shape(extra):
    numbers = "[123456789012345678901234567890, 0.1000000000000000000001, 1e999]"
    assert numbers in through(f'{{"n": {numbers}, {extra}}}')


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=8,
)


@given(st.dictionaries(st.text(max_size=4), json_values, max_size=4), st.lists(st.text()), st.sampled_from([None, 2]))
def test_any_document_is_one_line_with_every_field(fields, tokens, indent):
    document = fields | {"tokens": tokens}
    output = through(json.dumps(document, indent=indent, ensure_ascii=False).encode())
    assert "\n" not in output
    assert json.loads(output) == document | {"normalized": [t.upper() for t in tokens]} | json.loads("{" + RESULT)


@given(st.binary(max_size=30) | json_values.map(lambda value: json.dumps({"tokens": value, "text": value})))
def test_any_input_is_decoded_or_refused(data):
    try:
        output = through(data)
    except InputError:
        return
    assert json.loads(output)["lexicon_version"] == 3


def test_text_gains_tokens_and_offsets():
    output = json.loads(through({"text": "ab c"}))
    assert (output["text"], output["tokens"], output["offsets"]) == ("ab c", ["ab", "c"], [[0, 2], [3, 4]])


def test_tokens_outrank_text():
    assert decode({"text": "a b", "tokens": ["ab"]}).tokens == ["ab"]


@pytest.mark.parametrize(("document", "field"), [({"text": "a b"}, None), ({"body": "a b"}, "body")])
def test_output_can_be_normalized_again(document, field):
    once = through(document, field)
    twice = through(once, field)
    assert json.loads(twice) == json.loads(once)
    assert twice.count('"normalized"') == 1


def test_a_users_field_with_one_of_our_names_is_kept_under_another():
    output = json.loads(through({"body": "a", "tokens": 57, "phrases": "mine", "original_phrases": 1}, "body"))
    assert (output["tokens"], output["original_tokens"]) == (["a"], 57)
    assert (output["phrases"], output["original_phrases"], output["original_original_phrases"]) == ([], 1, "mine")


@pytest.mark.parametrize(
    ("envelope", "field"),
    [
        ({"payload": {"after": {"body": "a b"}}}, "payload.after.body"),
        ({"log": {"words": ["a", "b"]}}, "log.words"),
        ({"kubernetes": {"log.message": "a b"}}, "kubernetes.log.message"),
        ({"parts": [{"text": "x"}, {"text": "a b"}]}, "parts.1.text"),
        ({"doc": {"text": "ab", "tokens": [{"start": 0, "end": 1}, {"start": 1, "end": 2}]}}, "doc"),
        ({"本文": "a b"}, "本文"),
    ],
)
def test_a_field_path_finds_the_content(envelope, field):
    output = json.loads(through(envelope, field))
    assert output["normalized"] == ["A", "B"]
    assert envelope.items() <= output.items()


def test_a_debezium_delete_and_its_tombstone_pass():
    output = json.loads(through({"op": "d", "before": {"body": "a"}, "after": None}, "after.body"))
    assert (output["before"], output["normalized"]) == ({"body": "a"}, [])
    assert through("null", "after.body") == "null"


def test_overlapping_elasticsearch_tokens_cannot_form_a_phrase():
    spans = [("ab", 0, 2), ("a", 0, 1), ("b", 1, 2)]
    answer = {"tokens": [{"token": token, "start_offset": start, "end_offset": end} for token, start, end in spans]}
    assert decode(answer).tokens == ["ab", "。", "a", "b"]
    output = json.loads(through(answer, phrases=[Phrase(2, 4, "AB")]))
    assert output["tokens"] == answer["tokens"]
    assert output["normalized"] == ["AB", "A", "B"]
    assert output["phrases"] == [{"start": 1, "end": 3, "canonical": "AB"}]


def test_spacy_spans_count_characters():
    assert decode({"text": "𠮷野家", "tokens": [{"start": 0, "end": 2}, {"start": 2, "end": 3}]}).tokens == [
        "𠮷野",
        "家",
    ]


def nested(depth):
    return '{"tokens": [], "x": ' + "[" * (depth - 1) + "]" * (depth - 1) + "}"


REFUSED = {
    "cut short": (b'{"tokens": ["a"', None, "invalid JSON"),
    "empty": (b"", None, "invalid JSON"),
    "NaN": (b'{"tokens": [], "price": NaN}', None, "no NaN"),
    "prose": (b"12 monkeys", None, "invalid JSON"),
    "two documents": (b'{"tokens": []} {"tokens": []}', None, "invalid JSON"),
    "half a surrogate": (b'{"tokens": ["\\ud800"]}', None, "half of a surrogate pair"),
    "bad bytes in a token": (b'{"tokens": ["\xff"]}', None, "invalid UTF-8"),
    "bad bytes elsewhere": (b'{"tokens": [], "note": "\xff"}', None, "invalid UTF-8"),
    "an array": (b'["a"]', None, "a JSON object"),
    "null": (b"null", None, "a JSON object"),
    "no content": ({"body": "a"}, None, "--field"),
    "a number among tokens": ({"tokens": ["a", 1]}, None, "list of strings"),
    "tokens as a string": ({"tokens": "a b"}, None, "list of strings"),
    "text as a number": ({"text": 5}, None, "must be a string"),
    "a span outside the text": ({"text": "a", "tokens": [{"start": 0, "end": 2}]}, None, "token 0"),
    "a missing field": ({"after": {"title": "a"}}, "after.body", "'body' is missing.*'title'"),
    "a number in the field": ({"body": 5}, "body", "text or a list of tokens"),
    "deep": (nested(MAX_NESTING + 1), None, "nested too deeply"),
    "very deep": (nested(200_000), None, "nested too deeply"),
    "many tokens": ({"tokens": [""] * (MAX_TOKENS + 1)}, None, "too many tokens"),
    "much text": ({"text": "a " * (MAX_TOKENS + 1)}, None, "too many tokens"),
    "large": ('{"text": "%s"}' % ("あ" * (MAX_RECORD_BYTES // 3)), None, "too large"),
    "large spans": ({"text": "a" * 10_000, "tokens": [{"start": 0, "end": 10_000}] * 1000}, None, "too large"),
}


@pytest.mark.parametrize(("data", "field", "cause"), REFUSED.values(), ids=REFUSED)
def test_a_refusal_names_its_cause(data, field, cause):
    with pytest.raises(InputError, match=cause):
        decode(data, field)


def test_documents_at_the_limits_pass():
    assert decode(nested(MAX_NESTING)).tokens == []
    assert len(decode({"tokens": ["a"] * MAX_TOKENS}).tokens) == MAX_TOKENS
    assert len(decode({"tokens": ['\\"[{'] * 1000}).tokens) == 1000
