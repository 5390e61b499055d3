"""`lint` on a repository: folders, Markdown, `--fix` and what it is told to ignore."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nvcore.style.markdown import prose_of
from tests.review.tools import json_lines, nvstream

# ☆ is prose, and ★ is not.
MANUAL = """\
---
title: ★
---
# ☆の設定 {#★}

> 1. **☆**を止める。`★`と``a ` ★``、<code>★</code>も。
>    [☆の話](docs/★.md "★")と![☆の図](★.png)、[★]、[☆][★]。

| ☆ | `a\\|★` ☆ | ☆ |
|---|---|---|
| <a title="★">☆</a> | https://example.com/★ | {{ ★ }} |

```sh
echo ★
```

    ★

<!-- ★
★ -->

★のまま。 <!-- nvstream-ignore -->

<!-- nvstream-ignore-next-line -->
★のまま。
次の☆。[^★]

[★]: https://example.com/★
"""
MAJORITY = "サーバーを使う。\n" * 20


def headings(*arguments, **options):
    return [line for line in nvstream("lint", *arguments, status=1, **options).stdout.splitlines() if line[0] != " "]


def test_only_the_prose_of_markdown_is_reported_at_its_own_columns(tmp_path):
    (tmp_path / "a.md").write_text(MANUAL.replace("☆", "サーバ").replace("★", "サーバ"), "utf-8")
    (tmp_path / "b.txt").write_text(MAJORITY, "utf-8")
    [word] = json_lines(nvstream("lint", "--json", tmp_path, status=1).stdout)
    lines = MANUAL.replace("☆", "☆..").replace("★", "...").splitlines()
    assert word["spellings"][1]["places"] == [
        f"{tmp_path / 'a.md'}:{number}:{column}"
        for number, line in enumerate(lines, 1)
        for column, character in enumerate(line, 1)
        if character == "☆"
    ]


@pytest.mark.parametrize(
    ("encoding", "mark", "end"), [("utf-8", "\ufeff", "\r\n"), ("cp932", "", "\n"), ("utf-16", "", "\r")]
)
def test_a_fix_changes_nothing_else_in_the_file(tmp_path, encoding, mark, end):
    def saved(spelling):
        text = MANUAL.replace("{#★}", "{#top}").replace("☆", spelling).replace("★", "サーバ") + "\n" + MAJORITY
        return (mark + text.rstrip().replace("\n", end)).encode(encoding)

    (path := tmp_path / "a.md").write_bytes(saved("サーバ"))
    path.chmod(0o640)
    assert "Places fixed: 10" in nvstream("lint", "--fix", "--encoding", encoding, tmp_path).stderr
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (saved("サーバー"), 0o640)
    assert list(tmp_path.iterdir()) == [path]


def test_a_fix_follows_the_texts_own_majority_in_each_form_and_a_rule_before_that(tmp_path):
    (path := tmp_path / "a.txt").write_text(
        "答えが分かる。理由も分かった。意味がわかります。\nユーザとユーザとユーザー。\n", "utf-8"
    )
    nvstream("lint", "--fix", path)
    assert path.read_text("utf-8") == "答えが分かる。理由も分かった。意味が分かります。\nユーザとユーザとユーザ。\n"
    nvstream("rule", "merge", "ユーザ", "利用者", "--state", tmp_path / "state")
    nvstream("lint", "--fix", path, "--state", tmp_path / "state")
    assert path.read_text("utf-8").endswith("\n利用者と利用者と利用者。\n")


def test_a_fix_gives_no_kanji_to_kana_that_may_be_another_word(tmp_path):
    text = "猫が寝て居る。犬も寝て居る。鳥が鳴いて居る。\n旅にはお金がいる。\n座って下さい。見て下さい。\n"
    (path := tmp_path / "a.txt").write_text(text + "読んでください。\n", "utf-8")
    assert headings("--fix", path) == ["居る 3, いる 1"]
    assert path.read_text("utf-8") == text + "読んで下さい。\n"


def test_a_command_in_lower_case_is_no_misspelled_name_and_a_name_is_never_miswritten(tmp_path):
    (path := tmp_path / "a.txt").write_text(
        text := "Perl と Perl で perl を使う。\nGithub と Github と GitHub。\n", "utf-8"
    )
    assert headings("--fix", path) == ["Github 2, GitHub 1"]
    assert path.read_text("utf-8") == text


def test_a_heading_that_a_link_points_to_is_reported_and_not_fixed(tmp_path):
    (path := tmp_path / "a.md").write_text("## サーバの設定\n\n[上](#サーバの設定)のサーバ。\n\n" + MAJORITY, "utf-8")
    assert headings("--fix", path) == ["サーバー 21, サーバ 1"]
    assert path.read_text("utf-8").startswith("## サーバの設定\n\n[上](#サーバの設定)のサーバー。")


@pytest.mark.parametrize(("encoding", "extra"), [("utf-8", b"\xff\n"), ("cp932", b"\xfa\x5b\n")])
def test_a_file_that_would_not_be_saved_as_it_was_is_not_fixed(tmp_path, encoding, extra):
    (path := tmp_path / "a.txt").write_bytes(data := (MAJORITY + "サーバ\n").encode(encoding) + extra)
    assert "is not fixed" in nvstream("lint", "--fix", "--encoding", encoding, path, status=1).stderr
    assert path.read_bytes() == data


def test_a_folder_gives_its_text_files_once_and_none_of_its_tools(tmp_path):
    for name in ("docs/deep/a.MD", "b.txt", "code.py", ".git/c.txt", "node_modules/d/e.md"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("サーバとサーバー\n", "utf-8")
    assert headings(tmp_path, tmp_path / "b.txt") == ["サーバー 2, サーバ 2"]
    (tmp_path / "empty").mkdir()
    assert "holds no file" in nvstream("lint", tmp_path / "empty", status=1).stderr
    assert "standard input" in nvstream("lint", "--fix", "-", status=2).stderr


@pytest.mark.parametrize("word", ["サーバ", "サーバー", "ｻｰﾊﾞ"])
def test_a_word_is_ignored_in_any_of_its_spellings(word):
    assert headings("-", "--ignore", word, input="サーバとサーバー、ユーザとユーザー") == ["ユーザー 1, ユーザ 1"]


def test_a_group_is_headed_by_spellings_that_stand_in_the_text():
    text = (
        "確認のために止める。安全のために待つ。練習の為に走る。水をためて使う。\n設定について話す。費用に就いて話す。\n"
    )
    found = headings("-", input=text)
    assert "ため 2, 為 1" in found
    assert all(part.split()[0] in text for heading in found for part in heading.split(", "))


@pytest.mark.parametrize(
    ("text", "heading"),
    [
        ("データとデータとデ―タ", "データ (U+30FC) 2, デ―タ (U+2015) 1"),
        ("大人と大人と\u2f24人", "大人 (U+5927) 2, \u2f24人 (U+2F24) 1"),
        ("ガスとガスとカ\u3099ス", "ガス (U+30AC) 2, カ\u3099ス (U+30AB U+3099) 1"),
        ("ガスとガスとｶﾞｽ", "ガス 2, ｶﾞｽ 1"),
    ],
)
def test_spellings_that_look_alike_show_their_code_points(text, heading):
    assert headings("-", input=text) == [heading]


@given(st.lists(st.text("あい `[]()!<>|\\#*-\t&;a:", max_size=14), max_size=5))
def test_prose_stands_where_it_stood(lines):
    for line, prose in zip(lines, prose_of(lines), strict=True):
        assert all(kept in (" ", line[at]) for at, kept in enumerate(prose))


@pytest.mark.parametrize("compound", ["Webサーバ", "ファイルサーバ"])
def test_a_compound_is_compared_with_its_parts(tmp_path, compound):
    (path := tmp_path / "a.md").write_text(f"サーバーとサーバーと{compound}を使う。\n", "utf-8")
    nvstream("lint", "--fix", path)
    assert path.read_text("utf-8") == f"サーバーとサーバーと{compound}ーを使う。\n"
