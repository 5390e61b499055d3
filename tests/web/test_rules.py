"""Making, previewing, finding and undoing rules."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.proxy import Proxy
from tests.web.sites import add_rule, in_chromium_alone

FULL_WIDTH = str.maketrans("0123456789", "０１２３４５６７８９")


@pytest.fixture(scope="module")
def shared_site(start_site):
    site = start_site("--web-token", "open-sesame")
    site.stream_apart("プリンタ", "ﾌﾟﾘﾝﾀ", "プリンター")
    return lambda _browser: site


@pytest.mark.parametrize(
    ("words", "earlier"), [(("サーバー", "サーバ"), None), (("利用者", "顧客"), ("顧客", "利用者"))]
)
def test_a_merge_of_two_spellings_of_one_word_chooses_the_second(site, page, words, earlier):
    if earlier:
        site.add_rule("merge", *earlier)
    page.goto(site.link)
    add_rule(page, "merge", *words)
    expect(page.locator("#toast")).to_contain_text(f"Canonical{words[1]}")
    assert site.stream_apart(*words) == [words[1]] * 2


def test_a_preview_finds_every_spelling_that_the_rule_then_changes(site, page):
    site.stream_apart(*(f"ユーザー{tail}" for tail in "ガイド グループ モード データ リスト メニュー".split()))
    site.stream_apart("ユーザ", "ユーザー", "ﾕｰｻﾞ", "エンドユーザ", "スーパーユーザ")
    site.add_rule("style", "ユーザ")
    wish = {"kind": "canonical", "words": ["ユーザー"]}
    foreseen = {each["after"] for each in site.request("POST", "/api/preview", wish)[1]["terms"]}
    page.goto(site.link)
    page.get_by_label("Kind of rule").select_option("canonical")
    page.get_by_label("Word", exact=True).fill("ユーザー")
    expect(page.locator("#rule-preview")).to_contain_text(re.compile("ユーザ → ユーザー.*and more"))
    moved = {event["canonical"] for event in site.request("POST", "/api/rules", wish, site.token)[1]["events"]}
    assert foreseen == moved >= {"ユーザーメニュー", "スーパーユーザー"}


def test_an_undo_that_is_cancelled_at_the_token_deletes_nothing_later(site, page):
    site.add_rule("protect", "甲")
    page.goto(site.url)
    page.locator("#rules .undo").click()
    page.get_by_role("dialog").get_by_text("Cancel").click()
    expect(page.locator("#refusals li")).to_contain_text("Not undone:")
    expect(page.locator("#rules .undo")).to_be_visible()
    page.locator("#unlock").click()
    page.get_by_label("Token", exact=True).fill(site.token)
    page.keyboard.press("Enter")
    expect(page.locator("#unlock")).to_be_hidden()
    add_rule(page, "protect", "乙")  # decisions are sent in order, so this shows that none came before it
    expect(page.locator("#toast")).to_contain_text("Protected乙")
    assert site.rules() == [("protect", "甲"), ("protect", "乙")]


@in_chromium_alone  # it starts two more workers
def test_a_tab_that_outlives_its_lexicon_takes_no_other_rule_for_its_own(start_site, page):
    old, new = (start_site("--web-token", "open-sesame") for _ in range(2))
    with Proxy(old) as proxy:
        page.goto(proxy.link)
        for word in "甲乙":
            add_rule(page, "protect", word)
            expect(page.locator("#toast")).to_contain_text(f"Protected{word}")
        page.locator("#toast").get_by_text("Undo").click()
        expect(page.locator("#toast")).to_contain_text("Undone")
        assert [new.add_rule("protect", word)["id"] for word in "丙丁"] == [1, 2]
        proxy.site = new
        expect(page.locator("#rules li")).to_have_text(["Rule 2Protected丁Undo", "Rule 1Protected丙Undo"])
        page.keyboard.press("u")
        expect(page.locator("#toast")).to_contain_text("Rule 1 is no longer in force")
        assert new.rules() == [("protect", "丙"), ("protect", "丁")]


def test_a_rule_is_found_by_its_name_by_its_number_in_full_width_and_by_a_word_that_it_rewrites(site, page):
    number = site.add_rule("canonical", "サーバ")["id"]
    site.add_rule("canonical", "分かる")
    page.goto(site.link)
    searches = [f"Rule {number}", f"ルール{number}", str(number).translate(FULL_WIDTH), "ｻｰﾊﾞｰ", "メールサーバー"]
    for search, word in [*((each, "サーバ") for each in searches), ("わかります", "分かる")]:
        page.get_by_label("Search the rules").fill("")
        expect(page.locator("#rules li")).to_have_count(2)
        page.get_by_label("Search the rules").fill(search)
        expect(page.locator("#rules li .word")).to_have_text([word])


def test_at_1280_by_800_a_groups_preview_is_on_the_screen(site, new_page):
    page = new_page(1280, 800)
    page.goto(site.link)
    page.get_by_label("Try a sentence").fill("ﾓﾆﾀとハード・ディスクとｻｰﾊﾞの申込")
    expect(page.locator("#result .steps").first).to_be_visible()
    page.get_by_label("Look up a word").fill("ﾌﾟﾘﾝﾀ")
    page.locator(".members > li").last.get_by_text("Make canonical").hover()
    expect(page.locator("#choice-preview .pair").first).to_be_visible()
    expect(page.locator("#choice-preview")).to_be_in_viewport(ratio=0.99)


@in_chromium_alone  # only its driver can play a finger
def test_on_a_phone_a_tap_shows_the_preview_first_and_buttons_fit_a_finger(site, new_page):
    page = new_page(390, 700, has_touch=True, is_mobile=True)
    page.goto(site.link)
    page.get_by_label("Found by").select_option("")
    expect(page.locator("#discoveries .reject").first).to_be_visible()
    page.get_by_label("Look up a word").fill("プリンタ")
    choose = page.locator(".members > li").nth(1).get_by_text("Make canonical")
    choose.tap()
    expect(page.get_by_role("dialog").locator(".preview")).to_contain_text("プリンター → プリンタ")
    heights = "(nodes) => nodes.map((node) => node.getBoundingClientRect().height)"
    assert min(page.locator("button:visible").evaluate_all(heights)) >= 44
    page.get_by_role("dialog").get_by_text("Cancel").tap()
    choose.tap()
    expect(page.get_by_role("dialog")).to_be_visible()
    assert site.rules() == []
    page.get_by_text("Save the rule").tap()
    expect(page.locator("#toast")).to_contain_text("Canonicalプリンタ")
    assert site.rules() == [("canonical", "プリンタ")]
