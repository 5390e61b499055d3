"""What tells who or where someone is gets normalized, and is not counted."""

import pickle
import shutil

import pytest

from nvcore import Normalizer, Settings
from nvcore.discovery.usage import documents_with_each_term
from nvcore.engine import Engine
from nvcore.lexicon.store import MemoryStore, decide_and_commit
from tests.review.tools import ROOT, canonical_forms, nvstream

PRIVATE = {
    "カード4111111111111111で申込をします。": "4111",
    "電話は090-1234-5678なので申込をします。": "090 1234 5678",
    "患者鈴木花子様が申込をします。": "鈴木 花子",
    "昨日、佐々木　健太郎　様から申込がありました。": "佐々木 健太郎",
    "ジョン・スミスさんの申込です。": "ジョン スミス",
    "Maria Gonzalez氏の申込です。": "Maria Gonzalez",
    "山本さくらちゃんの申込です。": "山本 さくら",
    "長谷川部長に申込を頼む。": "長谷川",
    "東京都港区南青山一丁目2番3号に申込を送る。": "港区 青山",
    "申込は大阪市北区梅田3-1-3 グランメゾン梅田502号室へ。": "北区 梅田 メゾン",
    "申込は神奈川県横浜市中区山下町２７９番地まで。": "横浜 山下",
    "申込は北海道札幌市中央区北1条西2丁目まで。": "札幌 北 西",
    "申込はhanako.suzuki@example.co.jpへ。": "hanako suzuki example",
    "申込はｔａｒｏ．ｙａｍａｄａ＠ｅｘａｍｐｌｅ．ｊｐへ。": "ｔａｒｏ ｙａｍａｄａ",
    "申込は https://example.com/users/yamada?key=secret から。": "yamada secret",
    "会員番号はQZXW-88412-KPLMで、申込をします。": "QZXW 88412 KPLM",
    "申込の鍵は sk-live-abcDEFghiJKLmnoPQR です。": "abc",
    "中村弁護士と斎藤専務と木村係長と中島マネージャーが申込をします。": "中村 斎藤 木村 中島",
    "Dr. Patelとミスター・タナカの申込です。": "Patel タナカ",
    "岡田ゆきのさんと野村一様と村上(むらかみ)様の申込です。": "岡田 野村 村上",
    "申込は京都府京都市下京区烏丸通塩小路下ル東塩小路町901まで。": "烏丸 塩小路",
    "申込はさいたま市大宮区桜木町一の七の五まで。": "大宮 桜木",
    "申込は六本木6-10-1か、鎌倉市御成町18まで。": "六本木 御成",
}


def counted(text):
    engine = Engine(Settings())
    return documents_with_each_term(engine.scan([engine.split(text)]))


@pytest.mark.parametrize("text", PRIVATE)
def test_its_pieces_are_not_counted_and_the_rest_of_the_sentence_is(text):
    terms = counted(text)
    assert [term for term in terms if any(piece in term for piece in PRIVATE[text].split())] == []
    assert "申込" in terms


@pytest.mark.parametrize(
    "text",
    [
        "サーバが一番だ。",
        "サーバを使う田中さん",
        "サーバは3-1で勝った。",
        "サーバのお客様",
        "サーバの先生",
        "サーバマネージャー",
        "サーバ同士",
    ],
)
def test_a_word_near_a_title_or_a_number_is_counted(text):
    assert "サーバ" in counted(text)


@pytest.mark.parametrize(
    "tokens",
    [["1", "-"], ["1"], ["番", "甲"], ["様", "甲"], ["丁目", "市"], ["1", "の"], ["県", "甲"], ["Dr", "."]],
    ids="".join,
)
def test_a_flood_of_marks_is_searched_in_one_pass(tokens):
    """A search that started again at each would not end."""
    assert "申込" in documents_with_each_term(Engine(Settings()).scan([[*tokens * 100_000, "。", "申込"]]))


def test_a_lexicon_learns_none_of_them():
    engine = Engine(Settings())
    decide_and_commit(lambda: engine.process(list(map(engine.split, PRIVATE))), MemoryStore(engine.lexicon))
    pieces = " ".join(PRIVATE.values()).split()
    assert [term for term in engine.lexicon.terms if any(piece in term for piece in pieces)] == []
    assert "申込" in engine.lexicon


def test_usage_holds_none_of_them_and_a_pickle_no_sentence():
    normalizer = Normalizer()
    for text in PRIVATE:
        normalizer.normalize_text(text)
    state = normalizer.__getstate__()
    assert [piece for pieces in PRIVATE.values() for piece in pieces.split() if piece.encode() in state.usage] == []
    assert [
        piece for piece in ("花子", "健太郎", "スミス", "青山", "hanako") if piece.encode() in pickle.dumps(state)
    ] == []
    assert [text for text in ("4111111111111111", "申込をします") if text.encode() in pickle.dumps(normalizer)] == []


def holding(folder, text):
    return [path.name for path in folder.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]


def test_forget_leaves_a_word_in_no_file_of_a_state_folder(tmp_path):
    state = shutil.copytree(ROOT / "tests" / "upgrade" / "release2" / "state", tmp_path / "state")
    text = "ギョロッペンとギョロッペーンと、ｷﾞｮﾛｯﾍﾟﾝの申込。\n"
    nvstream("normalize", "--state", state, "--examples", input=text)
    assert {path.stat().st_mode & 0o077 for name in holding(state, "申込") for path in state.rglob(name)} == {0}
    listed = nvstream("forget", "ギョロッペン", "ズンダリンガ", "--dry-run", "--state", state).stdout
    assert {"ギョロッペン", "ｷﾞｮﾛｯﾍﾟﾝ"} <= set(listed.split())
    assert holding(state, "ギョロッペン")
    assert nvstream("forget", "ギョロッペン", "ズンダリンガ", "--state", state).stdout == listed
    assert [holding(state, word) for word in ("ギョロッペン", "ｷﾞｮﾛｯﾍﾟﾝ", "ズンダリンガ")] == [[], [], []]
    assert canonical_forms(state, "申込") == ["申し込み"]


def test_forget_refuses_a_word_that_a_rule_names(tmp_path):
    nvstream("rule", "protect", "ギョロッペン", "--state", tmp_path)
    assert "nvstream rule undo 1" in nvstream("forget", "ギョロッペン", "--state", tmp_path, status=1).stderr
    nvstream("rule", "undo", 1, "--state", tmp_path)
    nvstream("forget", "ギョロッペン", "--state", tmp_path)
    assert holding(tmp_path, "ギョロッペン") == []


def test_a_migration_by_a_command_that_counts_nothing_still_rewrites_usage(tmp_path):
    state = shutil.copytree(ROOT / "tests" / "upgrade" / "release2" / "state", tmp_path / "state")
    nvstream("rejudge", "--state", state)
    assert b"4111111111111111" not in (state / "usage").read_bytes()
