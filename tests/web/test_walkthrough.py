"""The tour in docs/page.md, with two workers."""

from playwright.sync_api import expect

from tests.review.tools import build_sudachi, sudachi_normalizer
from tests.support.waiting import wait_for
from tests.web.sites import card

PARTITIONS = 2


def test_stream_see_reject_undo_and_export(stack, page, tmp_path):
    workers = [stack.worker("--partitions", PARTITIONS) for _ in range(2)]
    rounds = iter(range(1_000_000))

    def answers():
        """What comes out for the variant on each partition, and whether each worker had a part in it."""
        before, number = [worker.metric("nvstream_documents_total") for worker in workers], next(rounds)
        for partition in range(PARTITIONS):
            stack.send([{"round": number, "tokens": ["ズンダリンガ"]}], partition=partition)

        def arrived():
            found = {m.partition: m.json for m in stack.read("normalized") if m.json.get("round") == number}
            return len(found) == PARTITIONS and [document["normalized"][0] for document in found.values()]

        forms = wait_for(arrived, "both documents")
        after = [worker.metric("nvstream_documents_total") for worker in workers]
        return forms, all(new > old for old, new in zip(before, after, strict=True))

    def wait_for_rules(count):
        wait_for(lambda: all(f'"rules":{count},' in w.get("/api/status")[1] for w in workers), "the rule to spread")

    page.goto(workers[0].wait_for_log(r"Review page: (\S+)")[1])
    (tmp_path / "notes.txt").write_text("ズンダリンガーを導入した。\nズンダリンガは速い。\n", "utf-8")
    assert stack.run("seed", "-", input="ズンダリンガー\n").returncode == 0
    assert stack.run("send", tmp_path / "notes.txt").returncode == 0
    discovery = card(page, "discoveries", "ズンダリンガ")
    expect(discovery).to_be_visible()
    wait_for(lambda: answers() == (["ズンダリンガー"] * 2, True), "both workers to share the load")

    discovery.locator(".reject").click()
    wait_for_rules(1)
    assert answers() == (["ズンダリンガ"] * 2, True)

    discovery.get_by_text("Undo").click()
    wait_for_rules(0)
    assert answers() == (["ズンダリンガー"] * 2, True)

    assert stack.run("export", "sudachi", "-o", tmp_path / "user.csv").returncode == 0
    assert sudachi_normalizer(build_sudachi(tmp_path / "user.csv"))("ズンダリンガは") == ["ズンダリンガー", "は"]
