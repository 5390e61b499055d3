"""What the page says, and what becomes of decisions, while Kafka or the worker is away."""

import pytest
from playwright.sync_api import expect

from tests.support.kafka import Kafka, free_port
from tests.support.stack import Stack
from tests.support.waiting import wait_for
from tests.web.proxy import Proxy
from tests.web.sites import HALF_WIDTH, Site, card


@pytest.fixture(scope="module")
def shared_site(can_run_kafka, tmp_path_factory):
    with Kafka(tmp_path_factory.mktemp("kafka")) as kafka, Stack(kafka, tmp_path_factory.mktemp("site")) as stack:
        site = Site(stack, "--suggest-only", "--web-port", free_port(), "--web-token", "open-sesame")
        site.stream_apart(*HALF_WIDTH[:8])
        yield lambda _browser: site


def test_a_decision_made_while_kafka_is_down_is_pending_and_then_has_its_real_outcome(site, page):
    earlier, during, *_ = site.queue()
    page.goto(site.link)
    expect(card(page, "suggestions", earlier[0])).to_be_visible()
    page.keyboard.type("sr")
    expect(page.locator("#rule-count")).to_have_text("1")

    site.stack.kafka.kill()
    try:
        expect(page.locator("#connection")).to_have_text("Kafka is down")
        assert site.get("/api/status")["broker"] is False
        page.keyboard.press("a")
        outcome = card(page, "suggestions", during[0]).locator(".outcome")
        expect(outcome).to_contain_text("Waiting for Kafka")
        page.reload()  # which gives up on the first request, as its time limit would
        expect(outcome).to_contain_text("Pending")
        expect(page.locator("#pending")).to_contain_text("1Waiting for Kafka")
    finally:
        site.stack.kafka.start()

    expect(page.locator("#toast")).to_contain_text(f"Merged{during[0]}")
    expect(page.locator("#connection")).to_have_text("Live")
    assert site.rules() == [("apart", *earlier), ("merge", *during)]
    page.keyboard.press("u")
    expect(page.locator("#toast")).to_contain_text("Undone")
    assert site.rules() == [("apart", *earlier)]


def test_decisions_made_while_the_worker_is_stopped_are_kept_and_sent_later(site, page):
    queue = site.queue()
    page.goto(site.link)
    expect(card(page, "suggestions", queue[0][0])).to_be_visible()
    site.worker.stop()
    try:
        expect(page.locator("#connection")).to_have_text("Reconnecting")
        page.keyboard.type("saaaaaru")
        expect(page.locator("#suggestions .outcome .pending")).to_have_count(5)
        expect(page.locator("#pending")).to_contain_text("5Waiting for the worker")
    finally:
        site.start()
    expect(page.locator("#pending")).to_be_empty()
    assert site.rules() == [("merge", *pair) for pair in queue[:5]]
    expect(page.locator("#refusals li")).to_have_count(0)


def test_a_rule_whose_answer_died_with_the_worker_is_still_this_tabs_to_undo(site, page):
    first, *_ = site.queue()
    with Proxy(site) as proxy:
        page.goto(proxy.link)
        expect(card(page, "suggestions", first[0])).to_be_visible()
        proxy.loses_answer = lambda method, path: (method, path) == ("POST", "/api/rules")
        page.keyboard.type("sa")
        wait_for(site.rules, "the rule to be saved")
        site.worker.kill()
        site.start()
        proxy.loses_answer = lambda *_: False
        expect(page.locator("#toast")).to_contain_text(f"Merged{first[0]}")
        page.keyboard.press("u")
        expect(page.locator("#toast")).to_contain_text("Undone")
        assert site.rules() == []
