"""Working through the suggestions, alone and beside another reviewer."""

import pytest
from playwright.sync_api import expect

from tests.support.waiting import wait_for
from tests.web.proxy import Proxy
from tests.web.sites import HALF_WIDTH, add_rule, card, variants

PAGE = 20


@pytest.fixture(scope="module")
def shared_site(start_site):
    """One for both browsers, since undoing a test's rules restores the queue. The last word is the commonest."""
    site = start_site("--suggest-only", "--web-token", "open+sesame")
    for first in range(len(HALF_WIDTH)):  # a word counts once in a document
        site.stack.send([{"tokens": " と ".join(HALF_WIDTH[first:]).split()}])
    site.stream("と")
    return lambda _browser: site


@pytest.fixture
def queue(site):
    return site.queue()


def open_queue(page, link):
    page.goto(link)
    rows = page.locator("#suggestions .cards > li")
    expect(rows).to_have_count(PAGE)
    return rows


def words(pairs):
    return [variant for variant, _ in pairs]


def test_the_queue_starts_with_what_would_change_the_most_text(queue):
    assert words(queue) == HALF_WIDTH[::-1]


def test_suggestions_are_decided_by_keyboard_alone(site, page, queue):
    rows = open_queue(page, site.link)
    expect(page.locator("#notice")).to_contain_text("Suggest-only")
    page.keyboard.type("sjar")
    expect(variants(page, "suggestions")).to_have_text(words([queue[0], *queue[3 : PAGE + 2]]))
    assert site.rules() == [("merge", *queue[1]), ("apart", *queue[2])]
    answer = site.request("POST", "/normalize", [{"tokens": [word]} for word in words(queue[:3])])[1]
    assert [each["normalized"] for each in answer] == [[queue[0][0]], [queue[1][1]], [queue[2][0]]]
    expect(rows.nth(1)).to_be_focused()


def test_an_undo_leaves_the_queue_as_it_was(site, page, queue):
    open_queue(page, site.link)
    page.keyboard.type("sja")
    expect(card(page, "suggestions", queue[1][0])).to_have_count(0)
    page.keyboard.press("u")
    expect(variants(page, "suggestions")).to_have_text(words(queue[:PAGE]))
    expect(page.locator("#suggestion-count")).to_have_text(str(len(queue)))
    assert (site.rules(), site.queue()) == ([], queue)


def test_the_shortcuts_work_with_an_ime_on(site, page, queue):
    open_queue(page, site.link)
    press = "(init) => document.activeElement.dispatchEvent(new KeyboardEvent('keydown', {...init, bubbles: true}))"
    for key, code in (("Process", "KeyS"), ("ｊ", "KeyJ"), ("ち", "KeyA"), ("Process", "KeyR"), ("・", "Slash")):
        page.evaluate(press, {"key": key, "code": code, "keyCode": 229})
    expect(page.locator("#word")).to_be_focused()
    expect(page.locator("#rule-count")).to_have_text("2")
    assert site.rules() == [("merge", *queue[1]), ("apart", *queue[2])]


def test_every_suggestion_is_reached_by_pages_by_keys_and_by_search(site, page, queue):
    rows = open_queue(page, site.link)
    place = page.locator("#suggestions .place")
    expect(place).to_have_text(f"1–{PAGE} of {len(queue)}")
    page.keyboard.type("s" + "j" * PAGE)
    expect(variants(page, "suggestions")).to_have_text(words(queue[PAGE:]))
    expect(rows.first).to_be_focused()
    page.locator("#suggestions").get_by_text("Previous").click()
    expect(place).to_have_text(f"1–{PAGE} of {len(queue)}")
    page.get_by_label("Search the suggestions").fill("カメラ")
    expect(variants(page, "suggestions")).to_have_text(["ｶﾒﾗ"])
    expect(page.locator("#suggestion-count")).to_have_text("1")
    page.get_by_label("Search the suggestions").fill("(")
    expect(page.locator("#suggestions .empty:visible")).to_have_text("Nothing matches.")


def test_every_rule_is_reached_by_pages_and_by_its_id(site, page):
    oldest, *_ = [site.add_rule("protect", word) for word in HALF_WIDTH]
    page.goto(site.link)
    expect(page.locator("#rule-count")).to_have_text(str(len(HALF_WIDTH)))
    page.locator("#rules").get_by_text("Next").click()
    expect(page.locator("#rules li .word")).to_have_text(HALF_WIDTH[::-1][PAGE:])
    page.get_by_label("Search the rules").fill(str(oldest["id"]))
    expect(page.locator("#rules li .word")).to_have_text(HALF_WIDTH[:1])


def test_a_card_that_another_decides_holds_still_under_the_pointer_and_says_who_was_first(site, page, queue):
    rows = open_queue(page, site.link)
    accept = rows.nth(1).locator(".accept")
    accept.hover()
    box = accept.bounding_box()
    site.add_rule("merge", *queue[0])
    rule = site.add_rule("apart", *queue[1])
    expect(rows.nth(1).locator(".outcome")).to_contain_text(f"Another reviewer was first:Rule {rule['id']}Kept apart")
    assert accept.evaluate("(node) => node.getBoundingClientRect().y") == pytest.approx(box["y"], abs=0.1)
    page.mouse.down()
    page.mouse.up()
    rows.nth(2).locator(".reject").click()  # decisions are sent in order, so this shows that none came before it
    expect(page.locator("#rule-count")).to_have_text("3")
    assert site.rules() == [("merge", *queue[0]), ("apart", *queue[1]), ("apart", *queue[2])]
    page.locator("#word").hover()
    expect(variants(page, "suggestions").first).to_have_text(queue[3][0])


def test_a_key_that_comes_a_moment_after_another_reviewers_decision_decides_no_other_card(site, page, queue):
    open_queue(page, site.link)
    page.keyboard.type("sj")
    site.add_rule("apart", *queue[1])
    row = card(page, "suggestions", queue[1][0])
    expect(row.locator(".outcome")).to_contain_text("Another reviewer was first")
    expect(row).to_be_focused()
    page.keyboard.type("ajr")  # decisions are sent in order, so the last shows that none came before it
    expect(page.locator("#toast")).to_contain_text("Kept apart")
    assert site.rules() == [("apart", *queue[1]), ("apart", *queue[2])]


@pytest.mark.parametrize("waits", [False, True], ids=["at once", "after each answer"])
def test_a_key_after_an_undo_decides_the_restored_card(site, page, queue, waits):
    open_queue(page, site.link)
    page.keyboard.type("sja")
    if waits:
        expect(card(page, "suggestions", queue[1][0])).to_have_count(0)
    page.keyboard.press("u")
    if waits:
        expect(page.locator("#toast")).to_contain_text("Undone")
    page.keyboard.press("r")
    expect(page.locator("#toast")).to_contain_text("Kept apart")
    assert site.rules() == [("apart", *queue[1])]


def test_the_keys_go_on_past_a_page_of_pending_decisions_and_next_moves_only_with_its_rows(site, page, queue):
    with Proxy(site) as proxy:
        open_queue(page, proxy.link)
        proxy.refuses = lambda *_: True
        expect(page.locator("#connection")).to_have_text("Reconnecting")
        page.locator("#suggestions .next").click()
        expect(page.locator("#toast")).to_contain_text("The worker answered 502")
        expect(page.locator("#suggestions .place")).to_have_text(f"1–{PAGE} of {len(queue)}")
        expect(variants(page, "suggestions")).to_have_text(words(queue[:PAGE]))
        page.keyboard.type("s" + "r" * (PAGE + 3))
        expect(page.locator("#pending")).to_contain_text(str(PAGE + 3))
        proxy.refuses = lambda *_: False
        expect(page.locator("#pending")).to_be_empty()
        assert site.rules() == [("apart", *pair) for pair in queue[: PAGE + 3]]


def test_at_1280_by_800_no_message_covers_a_control_and_a_refusal_keeps_the_form(site, new_page, queue):
    site.add_rule("merge", "甲", "乙")
    page = new_page(1280, 800)
    open_queue(page, site.link)
    add_rule(page, "apart", "甲", "乙")
    expect(page.locator("#refusals li")).to_contain_text("contradicts")
    expect(page.locator("#new-rule input")).to_have_count(2)
    assert [field.input_value() for field in page.locator("#new-rule input").all()] == ["甲", "乙"]
    card(page, "suggestions", queue[0][0]).locator(".accept").click()
    expect(page.locator("#toast button")).to_be_visible()
    is_on_top = """(node) => {
        node.scrollIntoView({block: "nearest"});
        const {left, top, right, bottom} = node.getBoundingClientRect();
        const points = [[left + 4, top + 4], [right - 4, top + 4], [left + 4, bottom - 4], [right - 4, bottom - 4]];
        return points.every((point) => node.contains(document.elementFromPoint(...point)));
    }"""
    for control in ("#suggestions .next", "#rules .search", "#toast button", "#refusals button"):
        assert page.locator(control).evaluate(is_on_top), control


def test_switching_the_language_keeps_the_panels_while_the_worker_is_away(site, page, queue):
    with Proxy(site) as proxy:
        rows = open_queue(page, proxy.link)
        page.get_by_label("Look up a word").fill("ｶﾒﾗ")
        page.get_by_label("Try a sentence").fill("猫")
        expect(page.locator("#group .reason")).to_contain_text("only rules rewrite")
        expect(page.locator("#result")).to_contain_text("unchanged")
        proxy.refuses = lambda _, path: not path.startswith(("/api/group", "/api/explain"))
        expect(page.locator("#connection")).to_have_text("Reconnecting")
        proxy.refuses = lambda *_: True
        try:
            page.get_by_role("button", name="日本語").click()
            expect(page.locator("#connection")).to_have_text("再接続中")
            expect(rows.locator(".accept")).to_have_text(["承認"] * PAGE)
            expect(page.locator("#group .reason")).to_contain_text("ルールだけが書き換えます")
            expect(page.locator("#result")).to_have_text("猫変更なし")
        finally:
            page.evaluate("localStorage.clear()")


def test_a_refusal_stays_until_it_is_dismissed(site, page, queue):
    with Proxy(site) as proxy:
        open_queue(page, proxy.link)
        proxy.refuses = lambda method, _: method == "GET"  # so that the page cannot hear of the other decision
        expect(page.locator("#connection")).to_have_text("Reconnecting")
        site.add_rule("apart", *queue[0])
        page.keyboard.type("saa")
        expect(page.locator("#toast")).to_contain_text("Merged")
        refusal = page.locator("#refusals li")
        expect(refusal).to_contain_text(f"Not saved:Merge{queue[0][0]}")
        expect(card(page, "suggestions", queue[0][0])).to_contain_text("Yours was not saved")
        proxy.refuses = lambda *_: False
        page.reload()
        expect(page.locator("#rule-count")).to_have_text("2")
        expect(refusal).to_contain_text("contradicts")
        refusal.get_by_text("Dismiss").click()
        expect(refusal).to_have_count(0)


def test_eight_decisions_typed_before_a_reload_are_all_kept(site, page, queue):
    with Proxy(site) as proxy:
        open_queue(page, proxy.link)
        proxy.loses_answer = lambda method, path: (method, path) == ("POST", "/api/rules")
        page.keyboard.type("s" + "ar" * 4)
        expect(page.locator("#pending")).to_contain_text("8")
        wait_for(site.rules, "the first decision to arrive")
        page.reload()
        expect(page.locator("#pending")).to_contain_text("8")
        proxy.loses_answer = lambda *_: False
        expect(page.locator("#pending")).to_be_empty()
        assert site.rules() == [(kind, *pair) for kind, pair in zip(["merge", "apart"] * 4, queue, strict=False)]
        page.keyboard.type("u" * 8)  # the first is this tab's own too, though its answer was lost
        expect(page.locator("#pending")).to_be_empty()
        assert site.rules() == []
