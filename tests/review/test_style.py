import pytest

from tests.review.tools import canonical_forms, json_lines, nvstream


def normalized(state, text):
    return json_lines(nvstream("normalize", "--state", state, "--emit", "text", input=text).stdout)[0][
        "normalized_text"
    ]


def test_lint_reports_each_word_that_is_spelled_in_several_ways_with_its_places(tmp_path):
    one, other = tmp_path / "one.txt", tmp_path / "other.txt"
    one.write_text("サーバを止める。\n\n申込は一週間で、サーバが分かる。\n", "utf-8")
    other.write_bytes("\ufeff次のサーバーは1週間でわかります。\r\n申込は10時です。\r\n".encode())
    words = json_lines(nvstream("lint", "--json", one, other, status=1).stdout)
    found = {spelling["spelling"]: spelling["places"] for word in words for spelling in word["spellings"]}
    assert found == {
        "サーバ": [f"{one}:1:1", f"{one}:3:9"],
        "サーバー": [f"{other}:1:3"],
        "一週間": [f"{one}:3:4"],
        "1週間": [f"{other}:1:8"],
        "分かる": [f"{one}:3:13"],
        "わかり": [f"{other}:1:12"],
    }
    assert (
        f"サーバ 2, サーバー 1\n  {one}:1:1: サーバ\n  {other}:1:3: サーバー\n"
        in nvstream("lint", one, other, status=1).stdout
    )


def test_lint_passes_text_that_is_consistent_in_its_own_way():
    assert nvstream("lint", "-", input="サーバの申込。\nサーバに申込。映画を見る。食べてみる。").stdout == ""


def test_a_style_is_taken_from_text_and_lint_checks_against_it(tmp_path):
    manual = "サーバを止める。サーバとサーバー。\n申込が出来る。結果が分かった。ユーザーは三人。\n"
    nvstream("seed", "--style-from", "-", "--state", tmp_path, input=manual)
    text = "メールサーバーの申し込みができますか。ユーザは三人とわかる。"
    assert normalized(tmp_path, text) == "メールサーバの申込が出来ますか。ユーザーは3人と分かる。"
    before = (tmp_path / "lexicon.log").read_bytes()
    said = nvstream("lint", "-", "--state", tmp_path, input="サーバーとズンダリンガ", status=1).stdout
    assert said.startswith("サーバー 1; the style is サーバ\n")
    assert (tmp_path / "lexicon.log").read_bytes() == before


def test_a_rule_outranks_a_style_and_a_newer_style_an_older(tmp_path):
    nvstream("rule", "canonical", "ユーザー", "--state", tmp_path)
    nvstream("seed", "--style-from", "-", "--state", tmp_path, input="ユーザとサーバ")
    assert canonical_forms(tmp_path, "ユーザ", "サーバー") == ["ユーザー", "サーバ"]
    nvstream("seed", "--style-from", "-", "--state", tmp_path, input="サーバー")
    assert canonical_forms(tmp_path, "サーバ") == ["サーバー"]
    nvstream("seed", "--style-from", "-", "--state", tmp_path, input="サーバ")
    assert canonical_forms(tmp_path, "サーバー") == ["サーバ"]


def test_a_brand_in_a_house_style_does_not_respell_the_word_that_it_is_like(tmp_path):
    nvstream("seed", "-", "--house-style", "--state", tmp_path, input="ストウブ\nチョコレイトー\n")
    words = ["ストーブ", "ストウブ", "チョコレート", "チョコレイトー"]
    assert canonical_forms(tmp_path, *words) == words


@pytest.mark.parametrize(
    ("terms", "text"),
    [
        ("女将 きれい", "宿の女将がきれいだ。"),
        ("たまご 出来る", "たまごを割ることが出来る。"),
        ("沢山 女将さん 三人", "女将さんが三人で沢山食べた。"),
    ],
)
def test_a_house_style_keeps_a_word_that_only_its_sentence_respells(tmp_path, terms, text):
    terms = terms.replace(" ", "\n")
    assert "will be rewritten" in nvstream("seed", "-", "--state", tmp_path, input=terms).stdout
    assert normalized(tmp_path, text) != text
    assert "→" not in nvstream("seed", "-", "--house-style", "--state", tmp_path, input=terms).output
    assert normalized(tmp_path, text) == text


def test_a_house_style_with_two_spellings_of_a_word_says_which_gives_way(tmp_path):
    said = nvstream("seed", "-", "--house-style", "--state", tmp_path, input="きれい\n綺麗\nサーバ\n").stderr
    assert [line for line in said.splitlines() if "→" in line] == [
        "Still rewritten: 綺麗 → きれい; `nvstream rule protect` keeps it"
    ]


def test_seed_refuses_a_count_that_is_no_number(tmp_path):
    said = nvstream("seed", "-", "--state", tmp_path, input="ズンダリンガ,about 1200\nズンダリンガー,3\n", status=1)
    assert "<stdin>:1: the count is 'about 1200'" in said.stderr
