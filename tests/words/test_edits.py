import json
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nvcore import Edit, InputError, Normalizer
from nvcore.normalized import Phrase
from nvcore.settings import KINDS
from nvcore.words.edits import find_edits
from tests.review.tools import json_lines, nvstream

PIECES = "ｻｰﾊﾞ 申込 受付 を ハード ・ ディスク 二十 五 1,200 円 ㌔ ㍿ …".split()
PIECES += "\u200b \u3099 か ＡＢ − 𠮷 葛\U000e0100 ㈱ ﷺ İ".split()
CHARACTERS = st.characters(exclude_categories=["Cs"])
TOKENS = st.lists(st.sampled_from([*PIECES, " ", "\n", ""]) | st.text(CHARACTERS, max_size=3), max_size=12)


@pytest.fixture(scope="module")
def frozen():
    return Normalizer().freeze()


def applied(source, edits):
    for edit in reversed(edits):
        source = source[: edit.start] + edit.text + source[edit.end :]
    return source


@settings(max_examples=300, derandomize=True, deadline=None)
@given(TOKENS, st.booleans(), st.data())
def test_offsets_hold_on_random_unicode(frozen, tokens, is_text, data):
    source = "".join(tokens)
    result = frozen.normalize_text(source) if is_text else frozen.normalize(tokens)
    assert applied(source, result.edits) == result.text
    assert all(edit.kind in KINDS and source[edit.start : edit.end] != edit.text for edit in result.edits)
    places = [0, *(place for edit in result.edits for place in (edit.start, edit.end)), len(source)]
    assert places == sorted(places)

    start, end = sorted(data.draw(st.integers(0, len(result.text))) for _ in range(2))
    first, last = result.source_span(start, end)
    assert 0 <= first <= last <= len(source)
    inside = [edit for edit in result.edits if first <= edit.start and edit.end <= last]
    shifted = [Edit(edit.start - first, edit.end - first, edit.text, edit.kind) for edit in inside]
    assert result.text[start:end] in applied(source[first:last], shifted)
    if not inside:
        assert source[first:last] == result.text[start:end]

    assert all(0 <= word.start < word.end <= len(source) and word.key for word in result.words)
    assert all(a.start <= b.start and a.end <= b.end for a, b in pairwise(result.words))


@pytest.mark.parametrize(
    ("tokens", "text", "expected"),
    [
        (["青木", "女流", "二冠", "−", "高橋", "戦"], "青木女流二冠-高橋戦", [("−", "-")]),
        (["ハード", "・", "ディスク"], "ハードディスク", [("・", "")]),
        (["申込", "受付", "窓口"], "申し込み受け付け窓口", [("申込", "申し込み"), ("受付", "受け付け")]),
        (["約", "二十", "五", "件"], "約25件", [("二十五", "25")]),
        (["1", "万", "2000", "円"], "12000円", [("1万2000", "12000")]),
        (["業務用ｻｰﾊﾞの保守"], "業務用サーバーの保守", [("ｻｰﾊﾞ", "サーバー")]),
    ],
)
def test_an_edit_is_no_wider_than_the_word_or_number(tokens, text, expected):
    edits = find_edits(tokens, tokens, [Phrase(0, len(tokens), text)])
    assert [("".join(tokens)[edit.start : edit.end], edit.text) for edit in edits] == expected


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        ("ＡＢＣ", "ABC", "width"),
        ("三十", "30", "numbers"),
        ("1,200", "1200", "numbers"),
        ("ｻｰﾊﾞ", "サーバー", "katakana"),
        ("綺麗", "きれい", "kana"),
        ("いっしょ", "一緒", "kana"),
        ("申込", "申し込み", "okurigana"),
        ("藝術", "芸術", "kanji"),
        ("Youtube", "YouTube", "case"),
    ],
)
def test_an_edit_names_its_kind(old, new, kind):
    assert find_edits([old], [new], []) == [Edit(0, len(old), new, kind)]


def test_each_name_maps_to_itself(frozen):
    source = "ｻｰﾊﾞ担当の青木美咲主任−ＡＢＣ商事高橋健部長"
    result = frozen.normalize_text(source)
    for name, written in [("青木美咲", "青木美咲"), ("高橋健", "高橋健"), ("サーバー", "ｻｰﾊﾞ"), ("ABC", "ＡＢＣ")]:
        start = result.text.index(name)
        assert source[slice(*result.source_span(start, start + len(name)))] == written


@pytest.mark.parametrize("span", [(-1, 2), (3, 2), (0, 5)])
def test_a_span_outside_the_text_is_refused(frozen, span):
    with pytest.raises(InputError, match="which has 4 characters"):
        frozen.normalize_text("ｻｰﾊﾞ").source_span(*span)


def test_a_gap_between_tokens_is_an_inserted_space():
    tokens = [{"token": "ｻｰﾊﾞ", "start_offset": 0, "end_offset": 4}, {"token": "申込", "start_offset": 9}]
    flags = "--format", "jsonl", "--emit", "text,edits,words"
    [document] = json_lines(nvstream("normalize", *flags, input=json.dumps({"tokens": tokens})).stdout)
    edits = [Edit(**edit) for edit in document["edits"]]
    assert applied("ｻｰﾊﾞ申込", edits) == document["normalized_text"] == "サーバー 申し込み"
    assert [(word["start"], word["end"]) for word in document["words"]] == [(0, 4), (4, 6)]
