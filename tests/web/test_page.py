import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect


def card(page, panel, variant):
    return page.locator(f"#{panel} .cards > li").filter(has_text=re.compile(f"^{re.escape(variant)} [→≈]"))


def rules_of(site):
    return [(rule["kind"], *rule["words"]) for rule in site.get("/api/rules")["rules"]]


def test_a_discovery_appears_live_with_its_difference_score_and_reason(site, page):
    addresses = []
    page.on("request", lambda request: addresses.append(request.url))
    page.goto(site.link)
    expect(page.locator("#connection")).to_have_text("Live")
    site.stream("ズンダリンガー", "ズンダリンガ")
    event = site.get("/api/events")["events"][0]
    row = card(page, "discoveries", event["variant"])
    expect(row.locator("mark")).to_have_text(["ー"])
    expect(row.locator(".score")).to_have_text(f"{event['score']:.2f}")
    expect(row.locator(".reason")).to_have_text(event["reason"])
    expect(page.locator("#peak")).to_have_text(re.compile("peak [1-9]"))
    assert page.locator("#chart .line").evaluate("line => line.getBBox().height") > 0
    assert all(address.startswith(site.url) and site.token not in address for address in addresses)
    assert site.token not in page.url


def test_the_list_holds_still_under_the_pointer(site, page):
    site.stream("ﾃﾞｰﾀ")
    page.goto(site.link)
    card(page, "discoveries", "ﾃﾞｰﾀ").hover()
    site.stream("ﾌｧｲﾙ")
    expect(page.locator("#held")).to_be_visible()
    expect(card(page, "discoveries", "ﾌｧｲﾙ")).to_have_count(0)
    page.locator("#word").hover()
    expect(card(page, "discoveries", "ﾌｧｲﾙ")).to_be_visible()


def test_suggestions_are_decided_by_keyboard_alone(start_site, page):
    site = start_site("--suggest-only")
    words = ["サーバ", "ユーザ", "プリンタ"]

    def stream(*words):
        """With particles between them, or they would be a compound too."""
        return site.stream(*" と ".join(words).split())[::2]

    assert stream(*words) == words
    page.goto(site.link)
    expect(page.locator("#notice")).to_contain_text("Suggest-only")
    rows = page.locator("#suggestions .cards > li")
    expect(rows).to_have_count(3)
    first, second, third = rows.locator(".word:first-child").all_inner_texts()

    page.keyboard.type("sjar")
    expect(rows).to_have_count(1)
    assert rules_of(site) == [("apart", third, f"{third}ー"), ("merge", second, f"{second}ー")]
    assert stream(first, second, third) == [first, f"{second}ー", third]
    expect(rows).to_be_focused()

    page.keyboard.type("uu")
    expect(page.locator("#rule-count")).to_have_text("0")
    assert stream(*words) == words
    expect(rows).to_have_count(3)


def test_typing_in_a_field_decides_nothing(site, page):
    site.stream("ﾒｰﾙ")
    page.goto(site.link)
    expect(card(page, "discoveries", "ﾒｰﾙ")).to_be_visible()
    page.keyboard.type("d/radar")
    expect(page.locator("#word")).to_have_value("radar")
    expect(page.locator("#group")).to_contain_text("radar")
    page.keyboard.press("Escape")
    expect(page.locator("#word")).not_to_be_focused()
    expect(page.locator("#word")).to_have_value("radar")
    assert rules_of(site) == []


def test_a_search_shows_the_group_and_sets_the_house_style(site, page):
    site.stream("プリンタ", "ﾌﾟﾘﾝﾀ", "プリンター")
    page.goto(site.link)
    page.get_by_label("Look up a word").fill("ﾌﾟﾘﾝﾀ")
    members = page.locator(".members > li")
    expect(members.locator(".word")).to_have_text(["プリンター", "プリンタ", "ﾌﾟﾘﾝﾀ"])
    members.nth(1).get_by_text("Make canonical").click()
    expect(members.first.locator(".word")).to_have_text("プリンタ")
    assert site.stream("プリンター") == ["プリンタ"]


def test_a_sentence_is_tried_without_being_learned(site, page):
    version = site.get("/api/status")["lexicon_version"]
    page.goto(site.link)
    page.get_by_label("Try a sentence").fill("ﾓﾆﾀとハード・ディスク")
    expect(page.locator("#result ins")).to_have_text(["モニター", "ハードディスク"])
    expect(page.locator("#result rt")).to_have_text(["ﾓﾆﾀ", "ハード・ディスク"])
    assert site.get("/api/status")["lexicon_version"] == version


def test_a_contradiction_is_explained(site, page):
    page.goto(site.link)
    for kind, message in (("Merge", "Merged"), ("Keep apart", "contradicts")):
        page.get_by_label("Kind of rule").select_option(label=kind)
        page.get_by_label("Word", exact=True).fill("ビル")
        page.get_by_label("Other word").fill("ビール")
        page.get_by_role("button", name="Add").click()
        expect(page.get_by_role("alert")).to_contain_text(message)
        expect(page.locator("#rules li")).to_have_count(1)


def test_markup_stays_text(site, page):
    script, image = "<script>document.title='x'</script>", "<img src=x onerror=document.title='x'>"
    site.stream(script, image)
    assert site.request("POST", "/api/rules", {"kind": "merge", "words": [script, image]}, site.token)[0] == 200
    page.goto(site.link)
    page.get_by_label("Try a sentence").fill(script + image)
    page.get_by_label("Look up a word").fill(script)
    for panel in ("#discoveries", "#result", "#group", "#rules"):
        expect(page.locator(panel)).to_contain_text("<script", ignore_case=True)
        expect(page.locator(panel)).to_contain_text("<img")
    expect(page.locator("main script, main img")).to_have_count(0)
    assert page.title() == "nvstream"


def test_an_invisible_difference_is_named(site, page):
    site.stream("デー\u200bタ")
    page.goto(site.link)
    expect(page.locator("#discoveries mark").filter(has_text="U+200B")).to_be_visible()


def test_a_change_asks_for_the_token_and_then_goes_through(site, page):
    site.stream("ユーザ")
    page.goto(site.url)
    card(page, "discoveries", "ユーザ").get_by_text("Reject").click()
    page.get_by_label("Token", exact=True).fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("not the token")
    assert rules_of(site) == []
    page.get_by_label("Token", exact=True).fill(site.token)
    page.keyboard.press("Enter")
    expect(card(page, "discoveries", "ユーザ")).to_contain_text("Rejected")
    assert rules_of(site) == [("apart", "ユーザ", "ユーザー")]


def test_on_another_address_the_page_is_locked_and_later_notices_the_worker_gone(start_site, page):
    site = start_site("--web-host", "0.0.0.0", "--web-token", "open-sesame")
    site.stream("ｻｰﾊﾞ")
    page.goto(site.url)
    expect(page.locator("#connection")).to_have_text("Locked")
    expect(page.locator("#discoveries li")).to_have_count(0)
    page.get_by_label("Token", exact=True).fill("open-sesame")
    page.keyboard.press("Enter")
    expect(card(page, "discoveries", "ｻｰﾊﾞ")).to_be_visible()
    site.worker.kill()
    expect(page.locator("#connection")).to_have_text("Reconnecting")


@pytest.fixture
def other_site():
    class Blank(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Blank) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def test_another_site_in_the_same_tab_can_neither_change_nor_read_nor_frame(site, page, other_site):
    page.goto(site.link)
    expect(page.locator("#connection")).to_have_text("Live")
    page.goto(other_site)
    attempts = """async ([url, token]) => {
        const body = JSON.stringify({kind: "protect", words: ["a"]});
        const headers = {Authorization: `Bearer ${token}`};
        const outcome = (request) => request.then(() => "read", () => "blocked");
        await outcome(fetch(`${url}/api/rules`, {method: "POST", body, mode: "no-cors", credentials: "include"}));
        const frame = Object.assign(document.createElement("iframe"), {src: url});
        await new Promise((loaded) => { frame.onload = loaded; document.body.append(frame); });
        return [
            await outcome(fetch(`${url}/api/rules`, {method: "POST", body, headers})),
            await outcome(fetch(`${url}/api/events`)),
        ];
    }"""
    assert page.evaluate(attempts, [site.url, site.token]) == ["blocked", "blocked"]
    assert rules_of(site) == []
    assert page.frames[1].locator("#discoveries").count() == 0


@pytest.mark.parametrize("width", [380, 800, 1360])
def test_the_page_fits_the_window(site, page, width):
    site.stream("ｽｰﾊﾟｰｺﾝﾋﾟｭｰﾀ" * 4)
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(site.link)
    expect(page.locator("#discoveries li").first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == width
