"""The quick way through a batch gives what the way of one document at a time gives."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nvcore.engine import Engine
from nvcore.formats.batches import BatchCodec
from nvcore.formats.documents import DocumentDecoder, encode_documents
from nvcore.formats.emitting import Emitter
from nvcore.settings import Settings

WORDS = ["ｻｰﾊﾞ", "申込", "を", "ハード", "・", "ディスク", "三", "週間", "コンピュータグラフィックス"]
AWKWARD = ['"', "\\", '\\"', '",', ",", " ", "[", "]", "{", "\n", "\0", "…", "㍿", "😀", "", "a" * 24, "a" * 25]
TOKENS = st.lists(st.sampled_from(WORDS + AWKWARD), max_size=7)
LAYOUTS = st.fixed_dictionaries(
    {"ensure_ascii": st.booleans(), "separators": st.sampled_from([(",", ":"), (", ", ": "), (" ,  ", " :")])}
)


@pytest.fixture(scope="module")
def emitter():
    return Emitter(Engine(Settings()))


def in_a_batch(emitter, records):
    codec = BatchCodec(emitter)
    decoded = codec.decode(records)
    return codec.encode(decoded, emitter.engine.answer(decoded.tokens)), decoded


def one_at_a_time(emitter, records):
    documents = list(map(DocumentDecoder(emitter.tokenize).decode, records))
    return encode_documents(documents, emitter.engine.answer([each.tokens for each in documents]).documents(), emitter)


@given(st.lists(TOKENS, min_size=1, max_size=4), st.booleans(), LAYOUTS)
def test_both_ways_give_the_same_bytes(emitter, documents, as_text, layout):
    contents = [{"text": "".join(tokens)} if as_text else {"tokens": tokens} for tokens in documents]
    records = [json.dumps({"id": at} | content, **layout).encode() for at, content in enumerate(contents)]
    answers, decoded = in_a_batch(emitter, records)
    assert answers == one_at_a_time(emitter, records)
    assert decoded.records or layout["separators"][0] == " ,  "


@pytest.mark.parametrize("tokens", ['["a",1]', '[["a"]]', '"a"', '{"a":"b"}', '["a",null]', '[1,"a"]', "[[],[]]", "12"])
def test_tokens_that_are_no_strings_are_refused_and_their_neighbours_answered(emitter, tokens):
    good = '{"tokens":["ｻｰﾊﾞ"]}'.encode()
    answers, decoded = in_a_batch(emitter, [good, b'{"tokens":%b}' % tokens.encode(), good])
    assert list(decoded.errors) == [1]
    assert [json.loads(answer)["normalized"] for answer in answers] == [["サーバー"]] * 2
