"""A real worker process on Apache Kafka, fed and read as users would."""

import json
import random

import pytest

from nvcore.formats.limits import MAX_NESTING, MAX_RECORD_BYTES, MAX_TOKENS
from tests.service.faults.load import invented_word
from tests.support.kafka import free_port
from tests.support.processes import run_nvstream
from tests.support.stack import Stack
from tests.support.waiting import wait_for


@pytest.fixture(scope="module")
def shared(kafka, tmp_path_factory):
    with Stack(kafka, tmp_path_factory.mktemp("worker")) as stack:
        stack.worker()
        yield stack


def through(stack, **document):
    """Send one document and return what comes out."""
    name = f"{random.getrandbits(64):x}"
    stack.send([{"name": name, **document}])
    return stack.read("normalized", until=lambda message: name.encode() in message.value)[-1].json


def event_for(stack, variant):
    return stack.read("variants", until=lambda message: message.key == variant.encode())[-1].json


def test_tokens_and_phrases_are_normalized_and_the_variant_is_announced(shared):
    output = through(shared, id=7, tokens=["ｻｰﾊﾞ", "を", "ハード", "・", "ディスク", "に"])
    assert output["id"] == 7
    assert output["normalized"] == ["サーバー", "を", "ハード", "・", "ディスク", "に"]
    assert output["phrases"] == [{"start": 2, "end": 5, "canonical": "ハードディスク"}]
    event = event_for(shared, "ｻｰﾊﾞ")
    assert (event["type"], event["canonical"]) == ("discovered", "サーバー")
    assert event["lexicon_version"] <= output["lexicon_version"]


def test_text_is_tokenized(shared):
    output = through(shared, text="サーバを使う")
    assert (output["normalized"], output["offsets"]) == (["サーバー", "を", "使う"], [[0, 3], [3, 4], [4, 6]])


def test_a_variant_of_an_unknown_word_is_normalized_at_first_sight(shared):
    short, long = invented_word(random.Random(1))
    assert through(shared, tokens=[long])["normalized"] == [long]
    assert through(shared, tokens=[short])["normalized"] == [long]
    assert event_for(shared, short)["source"] == "classifier"


def test_known_terms_write_nothing_to_the_lexicon(shared):
    first = through(shared, tokens=["図書館", "で"])
    assert through(shared, tokens=["図書館", "で"])["lexicon_version"] == first["lexicon_version"]


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (b'{"tokens": [', "invalid JSON"),
        (b"", "invalid JSON"),
        ('{"text": "文"}'.encode("cp932"), "invalid UTF-8"),
        (b'{"tokens": [1]}', "wrong shape"),
        (b'{"body": "x"}', "--field"),
        (b'{"tokens": [], "a": %b}' % (b"[" * 100_000 + b"]" * 100_000), f"{MAX_NESTING}"),
        (b'{"text": "%b"}' % (b"a" * MAX_RECORD_BYTES), "too large"),
        (json.dumps({"tokens": ["a"] * (MAX_TOKENS + 1)}).encode(), f"{MAX_TOKENS:,}"),
    ],
    ids=["cut short", "empty", "Shift_JIS", "numbers", "no content", "nesting", "size", "token count"],
)
def test_bad_input_is_a_dead_letter_that_names_the_cause(shared, value, cause):
    shared.send([value])
    letter = shared.read("dead", until=lambda message: message.value == value)[-1]
    assert cause in letter.headers["nvstream-cause"].decode()
    assert through(shared, tokens=["サーバ"])["normalized"] == ["サーバー"]


def test_ids_urls_numbers_and_long_tokens_pass_through_unlearned(shared):
    rng = random.Random(2)
    flood = []
    for number in range(5000):
        flood += f"{rng.getrandbits(128):032x}", f"https://example.com/{number}", str(rng.getrandbits(40))
        flood += f"user_{number}", "".join(rng.choices("アイウエオ", k=65))
    before = shared.workers[0].metric("nvstream_vocabulary_terms")
    assert through(shared, tokens=flood)["normalized"] == flood
    assert shared.workers[0].metric("nvstream_vocabulary_terms") == before


def test_a_long_run_of_marks_does_not_cost_the_worker_its_partitions(shared):
    token = "a" + "\u0301\u0316" * 100_000
    assert len(through(shared, tokens=[token])["normalized"][0]) >= len(token) - 1
    assert through(shared, tokens=["サーバ"])["normalized"] == ["サーバー"]
    assert shared.workers[0].log().count("Reading") == 1


def test_thousands_of_terms_one_edit_apart_neither_stall_the_stream_nor_merge(shared):
    flood = [f"東{chr(0x4E00 + 3 * number)}寺駅" for number in range(5000)]
    assert len(set(through(shared, tokens=flood)["normalized"])) > 0.98 * len(flood)


def test_metrics_count_what_happened(stack):
    worker = stack.worker()
    stack.send([{"tokens": ["サーバ", "を"]}, b"{", {"tokens": ["ハード", "・", "ディスク"]}])
    event_for(stack, "ハード・ディスク")
    wait_for(lambda: worker.metric("nvstream_documents_total") == 2, "the count")
    wait_for(lambda: worker.metric("nvstream_events_total", type="discovered") == 2, "the events")
    expected = {"tokens_total": 5, "rewrites_total": 2, "dead_letters_total": 1, "assigned_partitions": 6}
    assert {name: worker.metric(f"nvstream_{name}") for name in expected} == expected
    assert worker.metric("nvstream_vocabulary_terms") > 0
    assert worker.metric("nvstream_latency_seconds_count") > 0


def test_at_the_vocabulary_limit_it_forgets_one_off_terms_and_goes_on_learning(stack):
    worker = stack.worker("--max-vocabulary", 40)
    rng = random.Random(3)
    for _ in range(5):
        through(stack, tokens=[token for _ in range(80) for token in (invented_word(rng)[0], "、")])
    assert through(stack, tokens=["ズンダリンガー", "と", "ズンダリンガ"])["normalized"][2] == "ズンダリンガー"
    assert worker.metric("nvstream_vocabulary_terms") <= 42


def test_full_of_rewrites_it_goes_on_and_says_so(stack):
    worker = stack.worker("--max-vocabulary", 20)
    words = "ｶﾞｲﾄﾞ ﾎﾃﾙ ｶﾒﾗ ﾃﾚﾋﾞ ﾗｼﾞｵ ﾋﾟｱﾉ ﾊﾞﾅﾅ ﾄﾏﾄ ﾎﾞﾀﾝ ﾍﾟｰｼﾞ ﾃｽﾄ ﾒｰﾙ".split()
    through(stack, tokens=[token for word in words for token in (word, "、")])
    assert through(stack, tokens=["ﾓﾆｬﾘｽ", "を", "サーバ"])["normalized"] == ["モニャリス", "を", "サーバー"]
    worker.wait_for_log("learning has stopped")
    assert worker.metric("nvstream_vocabulary_full") == 1
    assert worker.metric("nvstream_vocabulary_terms") <= 28  # and the built-in variant with its canonical form


def test_topics_take_their_names_and_settings_from_flags(stack):
    stack.worker("--partitions", 3, "--replication", 1, "--normalized-topic", stack.topic("clean"))
    counts = {
        name: len(stack.kafka.partitions(stack.topic(name))) for name in ("tokens", "clean", "normalized", "lexicon")
    }
    assert counts == {"tokens": 3, "clean": 3, "normalized": 0, "lexicon": 1}
    assert stack.kafka.config(stack.topic("lexicon"))["retention.ms"] == "-1"
    stack.send([{"tokens": ["サーバ"]}])
    assert stack.read("clean", 1)[0].json["normalized"] == ["サーバー"]


@pytest.mark.parametrize(
    ("topic", "config", "remedy"),
    [
        ("lexicon", {}, "retention.ms=-1"),
        ("lexicon", {"retention.ms": "-1", "cleanup.policy": "compact"}, "cleanup.policy=delete"),
        ("lexicon", {"retention.ms": "-1", "retention.bytes": "1000000"}, "retention.bytes=-1"),
        ("dead", {"cleanup.policy": "compact"}, "cleanup.policy=delete"),
    ],
)
def test_a_topic_that_would_lose_state_is_refused(stack, topic, config, remedy):
    stack.kafka.create_topic(stack.topic(topic), 1, config)
    done = stack.run("worker")
    assert done.returncode == 1
    [line] = done.stderr.splitlines()
    assert stack.topic(topic) in line
    assert remedy in line


def test_more_copies_than_brokers_are_refused(stack):
    done = stack.run("worker", "--replication", 3)
    assert done.returncode == 1
    assert "cannot create topic" in done.stderr


@pytest.mark.parametrize("command", [["worker"], ["send"], ["watch", "dead"], ["replay"], ["rejudge"]], ids=" ".join)
def test_no_broker_is_one_line(command):
    address = f"127.0.0.1:{free_port()}"
    done = run_nvstream(*command, "--broker", address)
    assert done.returncode == 1
    [line] = done.stderr.splitlines()
    assert f"cannot connect to Kafka at {address}" in line


@pytest.mark.parametrize(
    "flags",
    [
        [],
        ["--broker", "127.0.0.1:99999"],
        ["--broker", "user:secret@127.0.0.1:1"],
        ["--broker", "127.0.0.1:1", "--prefix", "a b"],
        ["--broker", "127.0.0.1:1", "--normalized-topic", "nv.tokens"],
        ["--broker", "127.0.0.1:1", "--sasl-password", "secret"],
    ],
    ids=" ".join,
)
def test_a_wrong_call_exits_2(flags):
    done = run_nvstream("worker", *flags)
    assert done.returncode == 2
    assert "secret" not in done.stderr
