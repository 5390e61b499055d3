"""What the stream does to the text: the list of rewrites, the order of discoveries, and why a word stays."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.sites import card, open_discoveries, variants

SENTENCES = [
    *["出かける時は鍵をかける。"] * 4,
    *["サーバを止める。"] * 3,
    *["参加者は三人です。"] * 2,
    "時が経つのは早い。",
    "ｽｷｬﾅを買った。",
    "パスタサーバを移す。",
    "電話は〇九〇一二三四五六七八、1,234円です。",
    "ズンダリンガーとモニャリティーを試す。",
    *["ズンダリンガとモニャリティ。", "ズンダリンガは速い。"],
]


@pytest.fixture(scope="module")
def shared_site(start_site):
    """One for both browsers, since its tests stream nothing more."""
    site = start_site()
    site.write(*SENTENCES[:-2])
    site.write(*SENTENCES[-2:])
    return lambda _browser: site


def normalized(site, text):
    return site.request("POST", "/normalize?emit=text", {"text": text})[1]["normalized_text"]


def open_rewrites(page, site):
    page.goto(site.link)
    page.get_by_role("button", name="Rewrites").click()


def test_rewrites_are_listed_commonest_first_with_counts_and_the_sentences_that_show_them(site, page):
    open_rewrites(page, site)
    expect(variants(page, "rewrites").first).to_have_text("時")
    row = card(page, "rewrites", "時")
    expect(row.locator(".usage > p")).to_have_text("時4×")
    expect(row.locator(".usage q")).to_have_text([SENTENCES[0]])
    expect(row.locator(".steps .tag")).to_have_text("Context")
    expect(row.locator(".preview ins")).to_have_text(["時"])
    listed = site.get("/api/rewrites")["rewrites"]
    expect(variants(page, "rewrites")).to_have_text([each["variant"] for each in listed])
    assert [each["count"] for each in listed] == sorted((each["count"] for each in listed), reverse=True)
    assert not any(re.search("九〇|234", each["variant"]) for each in listed)


@pytest.mark.parametrize(
    ("word", "text"),
    [
        ("時", "寝る時は暗い"),
        ("サーバ", "次のサーバ"),
        ("三人", "参加者は三人です。"),
        ("ズンダリンガ", "次のズンダリンガ"),
    ],
)
def test_rejecting_a_rewrite_stops_it_and_can_be_undone(site, page, word, text):
    before = normalized(site, text)
    open_rewrites(page, site)
    row = card(page, "rewrites", word)
    row.locator(".reject").click()
    expect(row.locator(".outcome")).to_contain_text("Rejected")
    assert normalized(site, text) == text != before
    row.get_by_text("Undo").click()
    expect(page.locator("#toast")).to_contain_text("Undone")
    expect(row.locator(".reject")).to_be_visible()
    assert normalized(site, text) == before


def test_the_rewrites_are_reviewed_by_keyboard(site, page):
    page.goto(site.link)
    expect(page.locator("#connection")).to_have_text("Live")
    page.keyboard.press("w")
    expect(card(page, "rewrites", "時")).to_be_focused()
    page.keyboard.press("r")
    expect(page.locator("#toast")).to_contain_text("Protected時")
    page.keyboard.press("d")
    expect(card(page, "discoveries", "ズンダリンガ")).to_be_focused()


def test_discoveries_open_on_the_classifiers_commonest(site, page):
    page.goto(site.link)
    expect(variants(page, "discoveries")).to_have_text(["ズンダリンガ", "モニャリティ"])
    page.get_by_label("Found by").select_option("")
    expect(variants(page, "discoveries").first).to_have_text("サーバ")
    page.get_by_label("Order").select_option("newest")
    expect(variants(page, "discoveries").first).to_have_text("モニャリティ")


def test_a_spelling_in_another_width_has_one_card_with_its_count_and_sentence(site, page):
    open_discoveries(page, site.link)
    page.get_by_label("Search the discoveries").fill("スキャナ")
    expect(variants(page, "discoveries")).to_have_text(["ｽｷｬﾅ"])
    expect(card(page, "discoveries", "ｽｷｬﾅ").locator(".usage").first).to_have_text("ｽｷｬﾅ1×ｽｷｬﾅを買った。")


def test_a_compounds_card_names_the_pair_that_rewrites_it_and_rejects_that_everywhere(site, page):
    open_discoveries(page, site.link)
    row = card(page, "discoveries", "パスタサーバ")
    row.get_by_role("button", name="Reject サーバ → サーバー").click()
    expect(row.locator(".outcome")).to_contain_text("Kept apartサーバ ≠ サーバー")
    assert normalized(site, "パスタサーバとチーズサーバ") == "パスタサーバとチーズサーバ"


def test_a_tried_sentence_offers_to_reject_each_pair_that_changes_it(site, page):
    page.goto(site.link)
    page.get_by_label("Try a sentence").fill(text := "困った時はチーズサーバを見る。")
    for pair in ("時 → とき", "サーバ → サーバー"):
        page.locator("#result").get_by_role("button", name=f"Reject {pair}").click()
        expect(page.locator("#result").get_by_role("button", name=f"Reject {pair}")).to_have_count(0)
    expect(page.locator("#result .sentence")).to_have_text(f"{text}unchanged")


@pytest.mark.parametrize(
    ("locale", "model", "address"),
    [
        ("en-US", "the context model is .*% sure of 桜 here, and needs", "in a URL"),
        ("ja-JP", "文脈モデル", "URL・パス"),
    ],
)
def test_a_tried_sentence_says_why_words_stay(site, new_page, locale, model, address):
    page = new_page(locale=locale)
    page.goto(site.link)
    page.locator("#sentence").fill("さくらさんと『サーバの本』は https://example.com/ユーザ にある。")
    left = page.locator("#result .left > li")
    expect(left.filter(has_text=re.compile("^さくら"))).to_contain_text(re.compile(model))
    expect(left.filter(has_text=re.compile("^ユーザ"))).to_contain_text(address)
    assert locale == "en-US" or not re.search("[a-z]", " ".join(left.all_inner_texts()))
