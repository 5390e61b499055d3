import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.support.waiting import wait_for
from tests.web.proxy import Proxy
from tests.web.sites import add_rule, card, in_chromium_alone, open_discoveries, variants


def test_a_discovery_appears_live_with_its_difference_score_and_reason(site, page):
    addresses = []
    page.on("request", lambda request: addresses.append(request.url))
    page.goto(site.link)
    expect(page.locator("#connection")).to_have_text("Live")
    site.stream_apart("ズンダリンガー", "ズンダリンガ")
    [event] = site.get("/api/events", search="ズンダリンガ", source="classifier")["events"]
    row = card(page, "discoveries", event["variant"])
    expect(row.locator(".title mark")).to_have_text(["ー"])
    expect(row.locator(".score")).to_have_text(f"{event['score']:.2f}")
    expect(row.locator(".reason")).to_have_text(event["steps"][0]["reason"])
    expect(page.locator("#peak")).to_have_text(re.compile("peak [1-9]"))
    # The line is flat while every sample is the same, as the only one is.
    wait_for(lambda: page.locator("#chart .line").evaluate("line => line.getBBox().height") > 0, "the chart to rise")
    assert all(address.startswith(site.url) and site.token not in address for address in addresses)
    assert site.token not in page.url


def test_the_list_holds_still_under_the_pointer(site, page):
    site.stream("ﾃﾞｰﾀ")
    open_discoveries(page, site.link)
    card(page, "discoveries", "ﾃﾞｰﾀ").hover()
    site.stream("ﾌｧｲﾙ")
    expect(page.locator("#discoveries .held")).to_be_visible()
    expect(card(page, "discoveries", "ﾌｧｲﾙ")).to_have_count(0)
    page.locator("#word").hover()
    expect(card(page, "discoveries", "ﾌｧｲﾙ")).to_be_visible()


def test_a_suggestion_shows_counts_examples_and_what_accepting_would_change(site, page):
    site.write("ファンが多い。", "ファンは喜んだ。")
    site.write("フアン・ボルジアは枢機卿だ。", "熱心なファンもいる。")
    page.goto(site.link)
    row = card(page, "suggestions", "フアン")
    expect(row.locator(".usage > p")).to_have_text(["フアン1×", "ファン3×"])
    expect(row.locator(".usage").first.locator("q")).to_have_text(["フアン・ボルジアは枢機卿だ。"])
    expect(row.locator(".usage").last.locator("q").first).to_contain_text("ファン")
    expect(row.locator(".preview .pair")).to_have_text(["フアン → ファン", "フアン・ボルジア → ファン・ボルジア"])
    expect(row.locator(".preview q")).to_have_text(["フアンファン・ボルジアは枢機卿だ。"])
    expect(row.locator(".preview del")).to_have_text(["フアン"])
    assert site.rules() == []


def test_a_discovery_shows_counts_examples_and_what_rejecting_would_change(site, page):
    site.write("センサを買う。", "センサーは高い。", "センサが届く。")
    open_discoveries(page, site.link)
    row = card(page, "discoveries", "センサ")
    expect(row.locator(".usage > p")).to_have_text(["センサ2×", "センサー1×"])
    expect(row.locator(".usage q")).to_have_text(["センサが届く。", "センサを買う。", "センサーは高い。"])
    expect(row.locator(".preview ins")).to_have_text(["センサ"] * 2)


def test_look_up_never_denies_a_spelling_that_was_streamed(site, page):
    site.write("Yahoo！で32,000円の本を買う。")
    page.goto(site.link)
    for word, is_denied in (("Yahoo！", False), ("32,000", False), ("円の本", False), ("ホゲホゲ", True)):
        page.get_by_label("Look up a word").fill(word)
        expect(page.locator(".members .word").last).to_have_text(word)
        expect(page.locator("#group").get_by_text("No document has contained")).to_have_count(int(is_denied))


def test_typing_in_a_field_decides_nothing(site, page):
    site.stream("ﾒｰﾙ")
    open_discoveries(page, site.link)
    expect(card(page, "discoveries", "ﾒｰﾙ")).to_be_visible()
    page.keyboard.type("d/radar")
    expect(page.locator("#word")).to_have_value("radar")
    expect(page.locator("#group")).to_contain_text("radar")
    page.keyboard.press("Escape")
    expect(page.locator("#word")).not_to_be_focused()
    expect(page.locator("#word")).to_have_value("radar")
    assert site.rules() == []


def test_look_up_shows_the_steps_and_the_canonical_form_can_be_chosen_again_and_again(site, page):
    site.stream("プリンタ", "ﾌﾟﾘﾝﾀ", "プリンター")
    page.goto(site.link)
    page.get_by_label("Look up a word").fill("ﾌﾟﾘﾝﾀ")
    members = page.locator(".members > li")
    expect(members.locator(".word")).to_have_text(["プリンター", "プリンタ", "ﾌﾟﾘﾝﾀ"])
    expect(page.locator("#group .steps .tag")).to_have_text(["Folding", "Dictionary"])
    members.nth(1).get_by_text("Make canonical").hover()
    expect(page.locator("#choice-preview .pair").first).to_have_text("プリンター → プリンタ")
    for word in ("プリンタ", "プリンター", "プリンタ"):  # each choice takes the place of the one before
        members.filter(has_text=re.compile(f"^{word}(?!ー)")).get_by_text("Make canonical").click()
        expect(members.first.locator(".word")).to_have_text(word)
        assert site.stream("ﾌﾟﾘﾝﾀ") == [word]
    expect(page.locator("#refusals li")).to_have_count(0)


def test_a_sentence_is_tried_with_its_steps_and_without_being_learned(site, page):
    version = site.get("/api/status")["lexicon_version"]
    page.goto(site.link)
    page.get_by_label("Try a sentence").fill("ﾓﾆﾀとハード・ディスク")
    expect(page.locator("#result ins")).to_have_text(["モニター", "ハードディスク"])
    expect(page.locator("#result rt")).to_have_text(["ﾓﾆﾀ", "ハード・ディスク"])
    steps = page.locator("#result .steps").first
    expect(steps.locator(".pair")).to_have_text(["ﾓﾆﾀ → モニタ", "モニタ → モニター"])
    expect(steps.locator(".tag")).to_have_text(["Folding", "Dictionary"])
    expect(steps.locator(".reason").first).to_contain_text("another width")
    assert site.get("/api/status")["lexicon_version"] == version


def test_a_merge_says_which_spelling_wins_and_a_refusal_names_the_rule_as_the_list_does(site, page):
    page.goto(site.link)
    page.get_by_label("Word", exact=True).fill("鯖")
    page.get_by_label("Other word").fill("サーバ")
    expect(page.locator("#rule-preview .pair").first).to_contain_text("→ サーバー")
    add_rule(page, "merge", "鯖", "サーバ")
    expect(page.locator("#toast")).to_contain_text("鯖 → サーバnow written サーバー")
    number = site.get("/api/rules")["rules"][0]["id"]
    expect(page.locator("#rules li .id")).to_have_text([f"Rule {number}"])
    add_rule(page, "apart", "鯖", "サーバ")
    expect(page.get_by_role("alert")).to_contain_text(f"contradicts rule {number} ")
    assert site.rules() == [("merge", "鯖", "サーバ")]


def test_a_rule_that_exists_is_said_to_be_in_force_and_is_not_undone(site, page):
    site.add_rule("apart", "ビル", "ビール")
    page.goto(site.link)
    add_rule(page, "protect", "ビラ")
    add_rule(page, "apart", "ビール", "ビル")
    expect(page.locator("#toast")).to_contain_text("Already in force")
    page.keyboard.press("u")
    expect(page.locator("#toast")).to_contain_text("Nothing was undone")
    assert site.rules() == [("apart", "ビル", "ビール"), ("protect", "ビラ")]
    page.keyboard.press("u")
    expect(page.locator("#toast")).to_contain_text("Undone")
    assert site.rules() == [("apart", "ビル", "ビール")]


def test_going_back_leaves_the_form_with_the_fields_of_its_kind(site, page):
    page.goto(site.link)
    page.get_by_label("Kind of rule").select_option("protect")
    expect(page.get_by_label("Other word")).to_be_hidden()
    page.goto(f"{site.url}/healthz")
    page.evaluate("history.back()")
    expect(page.locator("#connection")).to_have_text("Live")
    is_consistent = """() => {
        const {kind, other} = document.querySelector("#new-rule").elements;
        return (kind.value === "protect") === other.hidden;
    }"""
    wait_for(lambda: page.evaluate(is_consistent), "the form to show the fields of its kind")


def test_a_stale_link_is_reported_and_a_fresh_one_mends_it(site, page):
    page.goto(f"{site.url}/#token=of-an-earlier-worker")
    expect(page.get_by_role("dialog")).to_contain_text("The token of your link is not this worker's")
    page.get_by_label("Token", exact=True).fill(site.link)
    page.keyboard.press("Enter")
    expect(page.locator("#unlock")).to_be_hidden()


def test_the_page_follows_the_browser_into_japanese_and_can_be_switched(site, new_page):
    site.write("ファンが多い。", "フアンは枢機卿だ。")
    site.add_rule("apart", "ビル", "ビール")
    page = new_page(locale="ja-JP")
    page.goto(site.link)
    expect(page.locator("#connection")).to_have_text("稼働中")
    page.get_by_label("文を試す").fill("ｻｰﾊﾞ")
    expect(page.locator("#result .reason").first).to_have_text("幅や文字コードだけが違う同じ文字です")
    reason = card(page, "suggestions", "フアン").locator(".reason")
    expect(reason).to_contain_text("「ア」と「ァ」が違います。ただし、")
    expect(reason).not_to_contain_text(re.compile("[a-z]"))
    page.locator("[name=word]").fill("ビル")
    page.locator("[name=other]").fill("ビール")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("（区別 ビル ビール）と矛盾します")
    expect(page.get_by_role("alert")).not_to_contain_text(re.compile("[a-z]"))

    page.get_by_role("button", name="English").click()
    expect(page.get_by_role("alert")).to_contain_text("contradicts")
    page.reload()
    expect(page.locator("#connection")).to_have_text("Live")
    expect(page.locator("html")).to_have_attribute("lang", "en")
    page.get_by_role("button", name="日本語").click()
    expect(page.locator("#connection")).to_have_text("稼働中")


@in_chromium_alone  # only its driver can play an IME
def test_the_enter_that_ends_a_composition_submits_nothing(site, page):
    page.goto(site.link)
    page.get_by_label("Kind of rule").select_option("protect")
    field = page.get_by_label("Word", exact=True)
    field.focus()
    ime = page.context.new_cdp_session(page)
    ime.send("Input.imeSetComposition", {"text": "さば", "selectionStart": 2, "selectionEnd": 2})
    page.keyboard.press("Enter")
    ime.send("Input.insertText", {"text": "鯖"})
    expect(field).to_have_value("鯖")
    page.keyboard.press("Enter")
    expect(page.locator("#rules li")).to_have_count(1)
    assert site.rules() == [("protect", "鯖")]


@pytest.mark.parametrize("sign", [{"isComposing": True}, {"keyCode": 229}], ids=str)
def test_keys_that_belong_to_a_composition_neither_submit_nor_leave_the_field(site, page, sign):
    page.goto(site.link)
    expect(page.locator("#connection")).to_have_text("Live")
    field = page.get_by_label("Word", exact=True)
    field.focus()
    is_let_through = """(field, init) =>
        field.dispatchEvent(new KeyboardEvent("keydown", {...init, code: init.key, bubbles: true, cancelable: true}))"""
    assert not field.evaluate(is_let_through, {"key": "Enter", **sign})
    assert field.evaluate(is_let_through, {"key": "Escape", **sign})
    expect(field).to_be_focused()
    assert field.evaluate(is_let_through, {"key": "Enter"})


def test_the_page_works_under_a_path_of_a_tls_proxy(site, page):
    site.stream("ﾙｰﾀ")
    with Proxy(site) as proxy:
        open_discoveries(page, proxy.link)
        card(page, "discoveries", "ﾙｰﾀ").locator(".reject").click()
        expect(card(page, "discoveries", "ﾙｰﾀ")).to_contain_text("Rejected")
        assert site.rules() == [("apart", "ﾙｰﾀ", "ルーター")]
        assert page.url == proxy.link.partition("#")[0]
        assert page.url.startswith("https://")


def test_markup_stays_text(site, page):
    script, image = "<script>document.title='x'</script>", "<img src=x onerror=document.title='x'>"
    site.stream(script, image, "ｻｰﾊﾞ")
    assert site.request("POST", "/api/rules", {"kind": "merge", "words": [script, image]}, site.token)[0] == 200
    open_discoveries(page, site.link)
    page.get_by_label("Try a sentence").fill(script + image)
    page.get_by_label("Look up a word").fill(script)
    expect(card(page, "discoveries", "ｻｰﾊﾞ").locator(".usage q").first).to_have_attribute("title", re.compile("'x'>"))
    for panel in ("#result", "#group", "#rules"):
        expect(page.locator(panel)).to_contain_text("<script", ignore_case=True)
        expect(page.locator(panel)).to_contain_text("<img")
    expect(page.locator("main script, main img")).to_have_count(0)
    assert page.title() == "nvstream"


def test_an_invisible_difference_is_named(site, page):
    site.stream("デー\u200bタ")
    open_discoveries(page, site.link)
    expect(page.locator("#discoveries .title mark").filter(has_text="U+200B")).to_be_visible()


def test_a_change_asks_for_the_token_and_then_goes_through(site, page):
    site.stream("ユーザ")
    open_discoveries(page, site.url)
    card(page, "discoveries", "ユーザ").locator(".reject").click()
    page.get_by_label("Token", exact=True).fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("not the token")
    assert site.rules() == []
    page.get_by_label("Token", exact=True).fill(site.token)
    page.keyboard.press("Enter")
    expect(card(page, "discoveries", "ユーザ")).to_contain_text("Rejected")
    assert site.rules() == [("apart", "ユーザ", "ユーザー")]


def test_a_locked_page_says_so_and_not_that_there_is_nothing_to_review(site, page):
    site.stream("ﾀｲﾏ")
    with Proxy(site, host="review.example") as proxy:
        page.goto(proxy.url)
        expect(page.locator("#connection")).to_have_text("Locked")
        expect(page.locator(".empty:visible")).to_have_text(["Locked. Enter the token to see these."] * 3)
        page.get_by_label("Token", exact=True).fill(site.token)
        page.keyboard.press("Enter")
        page.get_by_label("Found by").select_option("")
        expect(card(page, "discoveries", "ﾀｲﾏ")).to_be_visible()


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


@in_chromium_alone  # Firefox reports each blocked request as an error of the page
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
    assert site.rules() == []
    assert page.frames[1].locator("#discoveries").count() == 0


@pytest.mark.parametrize(("width", "locale"), [(320, "en-US"), (320, "ja-JP"), (390, "ja-JP"), (800, "en-US")])
def test_the_page_fits_a_narrow_window_and_a_tap_shows_the_group(site, new_page, width, locale):
    word = "ｽｰﾊﾟｰｺﾝﾋﾟｭｰﾀ" * 4
    site.stream(word)
    site.add_rule("merge", "Supercalifragilistic" * 3, word)
    page = new_page(width, 700, locale)
    open_discoveries(page, site.link)
    card(page, "discoveries", word).locator(".title").click()
    expect(page.locator(".members > li").first).to_be_in_viewport(ratio=0.99)
    expect(page.locator("#rules li")).to_have_count(1)
    overflowing = """() => [...document.querySelectorAll("html, .panel, .rows")]
        .filter((node) => node.scrollWidth > node.clientWidth)
        .map((node) => node.id || node.className || node.tagName)"""
    assert page.evaluate(overflowing) == []
    assert min(field.bounding_box()["width"] for field in page.locator("#new-rule input").all()) > 200


def test_accepting_a_pair_takes_the_focus_past_its_mirror(site, page):
    site.stream("ﾍｯﾀﾞ")
    version = site.get("/api/status")["lexicon_version"]
    pairs = [("鏡甲", "鏡乙"), ("鏡乙", "鏡甲"), ("鏡丙", "鏡丁")]
    event = {"type": "suggested", "score": 0.9, "source": "classifier", "reason": "", "lexicon_version": version + 1}
    events = [event | {"id": a, "variant": a, "canonical": b, "time": "2026-01-01T00:00:00.000Z"} for a, b in pairs]
    # Release 1 suggested a pair both ways round, and its lexicons still hold them.
    site.stack.send([{"format": 1, "id": "mirrors", "base": version, "events": events}], topic="lexicon")
    page.goto(site.link)
    page.get_by_label("Search the suggestions").fill("鏡")
    expect(variants(page, "suggestions")).to_have_text([variant for variant, _ in pairs])
    page.keyboard.press("Enter")
    expect(card(page, "suggestions", "鏡甲")).to_be_focused()
    page.keyboard.type("ar")
    expect(variants(page, "suggestions")).to_have_count(0)
    assert site.rules() == [("merge", *pairs[0]), ("apart", *pairs[2])]
    page.keyboard.press("u")
    expect(card(page, "suggestions", "鏡丙")).to_be_focused()
