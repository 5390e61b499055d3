"""What a rule reaches, and what it leaves, with the release's dictionaries."""

from itertools import product

import pytest

from nvcore.lexicon.records import Rule, encode_record
from nvcore.lexicon.store import decide_and_commit
from tests.engine.tiny import Rig


@pytest.mark.parametrize(
    ("rule", "text", "ruled"),
    [
        (("canonical", "サーバ"), "電子メールサーバーとサーバー管理者", "電子メールサーバとサーバ管理者"),
        (("canonical", "サーバ"), "サーバントとオブザーバー", "サーバントとオブザーバー"),
        (("canonical", "ユーザ"), "ユーザー名とエンドユーザー", "ユーザ名とエンドユーザ"),
        (("canonical", "コンピュータ"), "スーパーコンピューター開発", "スーパーコンピュータ開発"),
        (("canonical", "申込"), "申し込み期限と口座申し込み", "申込期限と口座申込"),
        (("apart", "ルイ十四世", "ルイ14世"), "国王ルイ十四世の三年間", "国王ルイ十四世の3年間"),
        (("apart", "ヘンリー八世", "ヘンリー8世"), "国王ヘンリー八世", "国王ヘンリー八世"),
        (("canonical", "分かる"), "わかります。分かった。わからない", "分かります。分かった。分からない"),
        (("canonical", "出来る"), "利用できます。できれば", "利用出来ます。出来れば"),
        (("protect", "出来る"), "利用出来ます。", "利用出来ます。"),
        (("canonical", "行なう"), "調査を行わない", "調査を行なわない"),
        (("canonical", "行なう"), "学校へ行った", "学校へ行った"),
        (("protect", "美味い"), "美味かった", "美味かった"),
        (("protect", "問合せる"), "担当者に問合せる。", "担当者に問合せる。"),
        (("protect", "Ｗｅｂ サイト"), "当社のＷｅｂ サイトのｻｰﾊﾞ", "当社のＷｅｂ サイトのサーバー"),
        (("merge", "Web サイト", "ウェブサイト"), "当社のＷｅｂ サイトへ", "当社のウェブサイトへ"),
        (("protect", "サーバ"), "ユーザ管理サーバ", "ユーザー管理サーバ"),
        (("canonical", "ズンダリンガ"), "ズンダリンガーとズンダリンガー対応", "ズンダリンガとズンダリンガ対応"),
        (("canonical", "タバコ"), "『たばこの話』", "『タバコの話』"),
    ],
)
@pytest.mark.parametrize("is_seen", [False, True])
def test_a_rule_reaches_each_occurrence_and_an_undo_none(rule, text, ruled, is_seen):
    rig, never = Rig(), Rig()
    if is_seen:
        rig.text(text)
    rule_id = rig.rule(*rule)
    assert rig.text(text) == ruled
    rig.undo(rule_id)
    assert rig.text(text) == never.text(text)


@pytest.mark.parametrize(("rule", "texts"), [("行為", "わいせつ行為 ワイセツ行為"), ("装置", "ろ過装置 濾過装置")])
def test_a_rule_leaves_the_rest_of_a_compound_as_it_was(rule, texts):
    rig, never = Rig(), Rig()
    rig.rule("protect", rule)
    assert [rig.text(text) for text in texts.split() * 2] == [never.text(text) for text in texts.split() * 2]
    assert len(set(map(rig.text, texts.split()))) == 1


def test_the_newer_choice_of_a_spelling_holds_until_it_is_undone():
    rig = Rig()
    rig.rule("canonical", "サーバ")
    newer = rig.rule("canonical", "サーバー")
    assert rig.text("サーバ") == "サーバー"
    again = rig.rule("canonical", "サーバ")
    assert (rig.text("サーバー"), rig.rule("canonical", "サーバ")) == ("サーバ", None)
    rig.undo(again)
    rig.undo(newer)
    assert rig.text("サーバー") == "サーバ"


def test_a_group_of_thousands_of_spellings_moves_in_records_that_kafka_takes():
    rig = Rig()
    paddings = map("".join, product("\u200b\u2060\u00ad\ufeff", repeat=6))
    spellings = [[f"サ{padding}ーバー"] for padding in paddings]
    rig.stream(*spellings)
    records = decide_and_commit(lambda: rig.engine.propose_rules([Rule("canonical", ("サーバ",))]), rig.store).records
    assert len(records) > 1
    assert max(len(encode_record(record)) for record in records) < 1_000_000
    assert {rig.keys[spelling] for [spelling] in spellings} == set(rig.answers(*spellings)) == {"サーバ"}


def test_a_change_that_its_writer_left_unfinished_is_finished_before_the_next_answer():
    rig = Rig()
    spellings = [[f"サーバー{'管理' * (number % 20)}{chr(0x6000 + number)}"] for number in range(2000)]
    rig.stream(*spellings)
    rig.store.commit(rig.engine.propose_rules([Rule("canonical", ("サーバ",))]))
    assert not rig.lexicon.is_settled
    other = Rig(lexicon=rig.lexicon)
    assert not any("サーバー" in answer for answer in other.stream(*spellings))
    assert not any("サーバー" in (rig.keys | other.keys)[spelling] for [spelling] in spellings)


@pytest.mark.parametrize("text", ["食感違い", "占い見", "第二十八条", "コメダ珈琲店"])
def test_an_answer_depends_neither_on_the_cut_nor_on_room(text):
    whole, by_character = Rig().stream([text]), Rig(max_vocabulary=0).text(text)
    assert whole == [by_character] == [text.replace("二十八", "28")]


def test_a_term_that_went_out_while_the_lexicon_was_full_moves_with_a_changed_event():
    full = Rig(max_vocabulary=1)
    answers = decide_and_commit(lambda: full.engine.process([["ズンダリンガー"], ["ズンダリンガ"]]), full.store).answer
    assert answers[1].normalized == ["ズンダリンガ"]
    roomy = Rig(lexicon=full.lexicon)
    roomy.rejudge()
    assert roomy.stream(["ズンダリンガ"]) == ["ズンダリンガー"]
    assert [(event.type, event.previous) for event in roomy.events] == [
        ("discovered", None),
        ("changed", "ズンダリンガ"),
    ]
