"""The list of discoveries follows from the lexicon, whatever a worker has heard."""

import asyncio

from playwright.sync_api import expect

from nvcore.engine import Engine
from nvcore.lexicon.records import Rule
from nvcore.lexicon.store import MemoryStore, decide_and_commit
from nvcore.settings import Settings
from streams.web.discoveries import Discoveries
from streams.web.paging import Page
from tests.support.waiting import wait_for
from tests.web.sites import Site, open_discoveries, variants

WORDS = [f"ﾃﾞｰﾀ{a}{b}" for a in "ｱｶｻﾀﾅﾊﾏﾔﾗﾜｺｿﾄ" for b in "ｷｼﾁﾆﾋﾐﾘｸｽﾂ"]


def test_an_index_that_followed_the_records_equals_one_built_afresh():
    engine, following = Engine(Settings()), Discoveries()
    store = MemoryStore(engine.lexicon, following.observe)

    def listed(index, source=None):
        return asyncio.run(index.find(engine, source, Page.asked({})))

    def write(*words):
        return lambda: engine.process([[word] for word in words])

    steps = [
        write("モニャリティ", "ｻｰﾊﾞ", "ユーザ"),
        write("ズンダリンガー", "ﾃﾞｰﾀ"),
        write("モニャリティー"),
        write(*["モニャリティ"] * 50),
        lambda: engine.propose_upkeep(now=True),
        write(*["モニャリティー"] * 500),
        lambda: engine.propose_upkeep(now=True),
        lambda: engine.propose_rules([Rule("apart", ("ユーザ", "ユーザー"))]),
        lambda: engine.propose_rules([Rule("canonical", ("サーバ",))]),
        lambda: engine.propose_undo(1),
    ]
    led_by = set()
    for step in steps:
        decide_and_commit(step, store)
        for source in (None, "folding", "dictionary", "classifier", "curator"):
            assert listed(following, source) == listed(Discoveries(), source)
        led_by.update(listed(following, "classifier"))
    assert led_by == {"モニャリティ", "モニャリティー"}
    assert listed(following) == ["ﾃﾞｰﾀ", "ユーザ", "ｻｰﾊﾞ", "モニャリティ"]


def test_forty_decisions_push_no_discovery_away_and_a_restarted_worker_shows_the_same(stack, page):
    def listed(site, **query):
        answer = site.get("/api/events", **{"limit": 1000} | query)
        return answer["total"], [(each["id"], each["variant"], each["canonical"]) for each in answer["events"]]

    first, second = Site(stack), Site(stack)
    first.stream_apart(*WORDS)
    wait_for(lambda: first.get("/api/status")["variants"] >= len(WORDS), "the discoveries to spread")
    total, before = listed(first)
    assert total == len(before) >= len(WORDS)
    assert listed(first, offset=100, limit=5) == (total, before[100:105])

    assert second.worker.stop() == 0
    for _, variant, canonical in before[:40]:
        first.add_rule("apart", variant, canonical)
    second.start(snapshots=second.worker.snapshots)
    assert "from a snapshot" in second.worker.log()
    assert [each[1] for each in listed(first)[1]] == [variant for _, variant, _ in before]
    for source in ("", "folding", "curator"):
        assert listed(second, source=source) == listed(first, source=source)

    open_discoveries(page, second.link)
    expect(page.locator("#discoveries .count")).to_have_text(str(total))
    expect(page.locator("#discoveries .outcome").first).to_contain_text("Rejected by another reviewer")
    page.locator("#discoveries").get_by_text("Next").click()
    expect(variants(page, "discoveries")).to_have_text([variant for _, variant, _ in before[20:40]])
    page.get_by_label("Search the discoveries").fill(WORDS[0])
    expect(variants(page, "discoveries").last).to_have_text(WORDS[0])
