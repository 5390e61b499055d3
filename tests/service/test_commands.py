"""`send`, `watch`, `replay` and `demo`, as users call them."""

import json
import re
import signal
import subprocess
import urllib.request

import pytest

from tests.review.tools import nvstream
from tests.support.processes import NVSTREAM, WorkerProcess, environment, run_nvstream


def lines_of(done):
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_what_is_sent_before_any_worker_is_watched_on_all_three_topics(stack, tmp_path):
    documents = tmp_path / "in.jsonl"
    documents.write_text('\ufeff{"tokens": ["サーバ"]}\r\n{"tokens": 5}\r\n', encoding="utf-8", newline="")
    sent = stack.run("send", documents)
    assert (sent.returncode, sent.stdout) == (0, "")
    assert f"Sent 2 documents to {stack.topic('tokens')}" in sent.stderr
    stack.worker()

    assert lines_of(stack.run("watch", "normalized", "--count", 1))[0]["normalized"] == ["サーバー"]
    assert lines_of(stack.run("watch", "variants", "--count", 1))[0]["variant"] == "サーバ"
    [letter] = lines_of(stack.run("watch", "dead", "--count", 1))
    partition = stack.read("tokens")[0].partition
    assert (letter["value"], letter["source"]) == ('{"tokens": 5}', f"{stack.topic('tokens')}:{partition}:1")
    assert "wrong shape" in letter["cause"]
    assert len(lines_of(stack.run("watch", "normalized", "--no-follow"))) == 1
    assert lines_of(stack.run("watch", "normalized", "--no-follow", "--new")) == []


def test_send_keys_documents_as_other_clients_do_and_reports_those_it_cannot_send(stack):
    documents = [{"id": "a", "text": "一"}, {"text": "二"}, {"id": 7, "text": "三"}, {"id": 8, "text": "x" * 6_000_000}]
    done = stack.run("send", "--format", "jsonl", "--key", "id", input="\n".join(map(json.dumps, documents)))
    assert done.returncode == 1
    assert re.findall(r":(\d): ", done.stderr) in (["2", "4"], ["4", "2"])
    sent = {(message.key, message.partition) for message in stack.read("tokens")}
    assert {key for key, _ in sent} == {b"a", b"7"}
    for key, _ in sent:
        stack.send([b""], key=key, partition=-1)
    assert {(message.key, message.partition) for message in stack.read("tokens")} == sent


def test_short_inputs_do_not_all_go_to_one_partition(stack):
    for _ in range(12):
        nvstream("send", *stack.flags, input="一\n")
    assert len({message.partition for message in stack.read("tokens")}) > 1


def test_send_passes_each_line_on_as_it_comes(stack):
    command = [*NVSTREAM, "send", *stack.flags]
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=environment()) as sender:
        sender.stdin.write("一行目\n".encode())
        sender.stdin.flush()
        assert stack.read("tokens", 1)[0].json == {"text": "一行目"}
    assert sender.returncode == 0


def test_watching_a_missing_topic_says_so(stack):
    done = stack.run("watch", "variants")
    assert done.returncode == 1
    assert f"there is no topic {stack.topic('variants')}" in done.stderr


def test_dead_letters_are_replayed_once_with_all_that_they_had(stack):
    unaware = stack.worker()
    stack.send([{"body": "サーバ"}], partition=3, key=b"k", headers={"trace": b"1"})
    [original] = stack.read("tokens")
    stack.read("dead", 1)
    assert unaware.stop() == 0
    stack.worker("--field", "body")

    assert len(lines_of(stack.run("replay", "--dry-run"))) == 1
    assert len(stack.read("tokens")) == 1
    assert "Sent 1 dead letter " in stack.run("replay").stderr
    assert stack.read("tokens")[1] == original._replace(offset=1)
    assert stack.read("normalized", 1)[0].json["normalized"] == ["サーバー"]
    assert "Sent 0 dead letters" in stack.run("replay").stderr
    assert "Sent 1 dead letter " in stack.run("replay", "--again").stderr


@pytest.mark.slow
def test_the_demo_shows_rewrites_and_a_discovery_that_no_dictionary_lists():
    done = run_nvstream("demo")
    assert done.returncode == 0, done.stderr
    assert "→ サーバーを再起動" in done.stdout
    discovered = done.stdout.partition("Discovered by the classifier")[2].partition("\n\n")[0]
    assert "モニャリスタ → モニャリスター" in discovered
    assert "六本木" not in done.stdout
    assert run_nvstream("demo").stdout == done.stdout, "the events are not in the order of their discovery"


@pytest.mark.slow
def test_the_demo_takes_more_than_the_embedded_broker_holds_and_reports_bad_lines(tmp_path):
    documents = tmp_path / "in.jsonl"
    good = json.dumps({"tokens": ["サーバ", "\x1b[2J", "[bold]"], "padding": "x" * 4000})
    documents.write_text("\n".join([good, "{", *[good] * 1999]))
    done = run_nvstream("demo", documents)
    assert done.returncode == 1
    assert f"{documents}:2: invalid JSON" in done.stderr
    assert "Documents: 2,000. Rewritten: 2,000." in done.stdout
    assert "サーバー\\x1b[2J[bold]" in done.stdout


@pytest.mark.slow
def test_the_demo_with_its_page_takes_commands_until_interrupted(tmp_path):
    demo = WorkerProcess(["demo", "--web"], tmp_path)
    try:
        broker = demo.wait_for_log(r"--broker (\S+)")[1]
        page = demo.wait_for_log(r"Review page: (\S+)")[1]
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(page) as response:
            assert b"<html" in response.read()
        assert run_nvstream("send", "--broker", broker, input="メモリー\n").returncode == 0
        watched = lines_of(run_nvstream("watch", "normalized", "--broker", broker, "--count", 9))
        assert "メモリー" in [document["text"] for document in watched]
        assert run_nvstream("rule", "protect", "サーバ", "--broker", broker).returncode == 0
        demo.signal(signal.SIGINT)
        assert demo.wait() == 0
    finally:
        demo.kill()
