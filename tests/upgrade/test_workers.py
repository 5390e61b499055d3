"""The manual's upgrade and its way back, with the workers of releases 1 and 2 as the repository's history has them."""

import io
import subprocess
import sys
import tarfile
from collections import Counter
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from threading import Event, Thread

import pytest

from tests.support.waiting import wait_for

COMMITS = {1: "e199a2a", 2: "0f277bf"}
PROGRAM = (sys.executable, "-c", "from streams.cli import main; main()")
WORDS = (
    "ｻｰﾊﾞ コンピュータ 申込 取扱い 問合せ 小澤 ズンダリンガー ズンダリンガ 出来る 下さい 子供 りんご 一人 ユーザ".split()
)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Gives the options with which `stack` runs a release."""

    def install(release):
        git = ["git", "-C", Path(__file__).parents[2], "archive", COMMITS[release], "nvcore", "streams"]
        if (archive := subprocess.run(git, capture_output=True)).returncode:
            pytest.skip("this copy of the project lacks its history")
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(folder := tmp_path_factory.mktemp("release"), filter="data")
        return {"program": PROGRAM, "env": {"PYTHONPATH": str(folder), "PYTHONSAFEPATH": "1"}}

    return install


@contextmanager
def load(stack):
    """Yields the ids that have been sent. The words go on both partitions, so every worker learns."""
    sent, stopping = [], Event()

    def send():
        for turn in count():
            ids = range(len(sent), len(sent) + len(WORDS))
            novel = "ミョ" + "".join("カキクケコサシスセソ"[int(digit)] for digit in f"{turn:04}")
            documents = [{"id": id, "tokens": [word, "と", novel]} for id, word in zip(ids, WORDS, strict=True)]
            stack.send(documents, partition=turn % 2)
            sent.extend(ids)
            if stopping.wait(0.05):
                return

    (thread := Thread(target=send)).start()
    try:
        yield sent
    finally:
        stopping.set()
        thread.join()


def keys(stack, label):
    """As the running workers answer now."""
    stack.send({"id": f"{label} {word}", "tokens": [word]} for word in WORDS)
    outputs = stack.read("normalized", until=lambda message: message.json["id"] == f"{label} {WORDS[-1]}")
    return {m.json["tokens"][0]: m.json["normalized"][0] for m in outputs if str(m.json["id"]).startswith(label)}


@pytest.mark.parametrize(("release", "mode"), [(1, ()), (1, ("--exactly-once",)), (2, ()), (2, ("--exactly-once",))])
def test_an_upgrade_under_load_and_the_way_back(stack, installed, release, mode):
    old = installed(release)
    flags = ("--partitions", 2, *(mode if release > 1 else ()))  # release 1 has no transactions
    workers = [stack.worker(*flags, ready=False, **old) for _ in range(2)]
    for worker in workers:
        worker.wait_until_ready()
    assert stack.run("rule", "protect", "ユーザ", **old).returncode == 0
    with load(stack) as sent:
        stack.read("normalized", 2 * len(WORDS))
        before = keys(stack, "before")
        backup = stack.run("watch", "lexicon", "--no-follow", **old).stdout
        new = stack.worker(*mode)
        for worker in workers:
            assert (worker.wait(), "upgrade nvstream" in worker.log().splitlines()[-1]) == (1, True), worker.log()
        after = keys(stack, "after")

    def delivered():
        ids = Counter(message.json["id"] for message in stack.read("normalized"))
        return ids if set(sent) <= set(ids) else None

    ids = wait_for(delivered, "every record", interval=0.5)
    assert stack.read("dead") == []
    assert max(ids.values()) == 1 or not (mode and release > 1)
    moved = {word: key for word, key in after.items() if key != before[word]}
    assert moved
    assert after["ユーザ"] == "ユーザ"

    def announced():
        events = [message.json for message in stack.read("variants")]
        return {(event["variant"], event["canonical"]) for event in events if event["type"] == "changed"}

    wait_for(lambda: moved.items() <= announced(), lambda: f"the events of {moved.items() - announced()}", interval=0.5)

    assert new.stop() == 0
    stack.kafka.delete_topic(stack.topic("lexicon"))
    stack.kafka.create_topic(stack.topic("lexicon"), config={"retention.ms": "-1"})
    stack.send(map(str.encode, backup.splitlines()), "lexicon")
    stack.worker(*flags, **old)
    assert keys(stack, "back") == before
