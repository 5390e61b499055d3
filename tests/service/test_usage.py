"""Usage on Kafka: shared by workers, kept over restarts, and never in the lexicon's log."""

import json

from tests.support.waiting import wait_for

SHORT, LONG = "ズンダリティ", "ズンダリティー"


def test_counts_outlive_a_worker_and_its_disk_and_move_a_group(stack):
    first = stack.worker("--examples")
    stack.send([{"text": f"{SHORT}を買う。"}, *[{"text": f"秘密の{LONG}は速い。"}] * 8])
    [found] = [message.json for message in stack.read("variants", 1)]
    assert (found["variant"], found["count"], found["example"]) == (LONG, 8, f"秘密の{LONG}は速い。")
    stack.read("normalized", 9)
    assert first.stop() == 0
    assert not any("秘密の".encode() in message.value for message in stack.read("lexicon"))

    stack.worker("--examples")

    def has_moved():
        stack.send([{"tokens": [LONG] if len(stack.read("normalized")) < 11 else ["の"] * 100}])
        return [message.json for message in stack.read("variants") if message.json["type"] == "changed"]

    moves = wait_for(has_moved, "the group to move", interval=1)
    assert {(event["canonical"], event["canonical_count"] >= 10) for event in moves} == {(LONG, True)}

    everything = stack.run("watch", "variants", "--no-follow").stdout.splitlines()
    changed = stack.run("watch", "variants", "--no-follow", "--type", "changed").stdout.splitlines()
    assert changed == [line for line in everything if json.loads(line)["type"] == "changed"]
    assert stack.run("watch", "variants", "--no-follow", "--source", "curator").stdout == ""
    said = stack.run("watch", "variants", "--count", 1, "--human").stdout
    assert f"discovered  {LONG} (8) → {SHORT} (1)  [classifier 1.00]  秘密の{LONG}は速い。" in said


def test_the_worker_that_announces_has_the_example_that_another_saw(stack):
    stack.worker("--partitions", 2, "--examples"), stack.worker("--examples")
    for partition, word in enumerate(["サーバ", "ユーザ"]):
        stack.send([{"text": f"この{word}だ。"}], partition=partition)
    assert {message.json["example"] for message in stack.read("variants", 2)} == {"このサーバだ。", "このユーザだ。"}


def test_seeded_counts_reach_the_workers(stack):
    assert stack.run("seed", "-", input=f"term\tcount\n{LONG}\t2\n{SHORT}\t500\n").returncode == 0
    stack.worker()
    stack.send([{"tokens": ["ｽﾞﾝﾀﾞﾘﾃｨ"]}])
    event = stack.read("variants", until=lambda message: message.json["variant"] == "ｽﾞﾝﾀﾞﾘﾃｨ")[-1].json
    assert (event["canonical"], event["canonical_count"]) == (SHORT, 500)
