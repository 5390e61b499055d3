"""What a rule reaches, and what it leaves, with the release's dictionaries."""

from functools import cache
from itertools import product

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from nvcore.dictionary.roles import NOUN
from nvcore.errors import RuleConflict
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
        (("canonical", "行なう"), "調査を行った", "調査を行なった"),
        (("canonical", "行なう"), "学校へ行つた", "学校へ行った"),
        (("canonical", "申込"), "講座に申し込みます。申し込み書の", "講座に申し込みます。申込書の"),
        (("canonical", "見積"), "費用を見積もりたい。見積もりが要る", "費用を見積もりたい。見積が要る"),
        (("canonical", "ご飯"), "朝ごはんと晩御飯", "朝ご飯と晩ご飯"),
        (("canonical", "カビ"), "カビ臭い", "カビ臭い"),
        (("protect", "ＮＴＴ"), "ＮＴＴグループとＮＴＴ東日本とＫＤＤＩ", "ＮＴＴグループとＮＴＴ東日本とKDDI"),
        (("protect", "ｻｰﾊﾞ"), "ｳｪﾌﾞｻｰﾊﾞとｻｰﾊﾞ管理", "ウェブｻｰﾊﾞとｻｰﾊﾞ管理"),
        (("apart", "か所", "箇所"), "3箇所と3か所", "3箇所と3か所"),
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


@pytest.mark.parametrize(
    "rules",
    [
        [("protect", "ユーザ"), ("merge", "ユーザ", "利用者")],
        [("apart", "サーバ", "サーバー"), ("merge", "ｻｰﾊﾞ", "サーバー")],
        [("apart", "PC", "パソコン"), ("merge", "パソコン", "ＰＣ")],
    ],
)
@pytest.mark.parametrize("step", [1, -1])
def test_a_rule_that_could_not_take_effect_is_refused(rules, step):
    rig, (first, second) = Rig(), rules[::step]
    rig.rule(*first)
    with pytest.raises(RuleConflict, match="contradicts rule 1"):
        rig.rule(*second)


SENTENCES = "今日は{}について話す|新しい{}の件です|その{}と別の件".split("|")
BYSTANDERS = "サーバの申込を受付けた。子供が3ヶ月前に引越した。学校へ行った。"


@cache
def listed_nouns():
    """Each common noun that has a built-in variant, with that variant."""
    speller = Rig().engine.judge.speller
    entries = ((word, speller.dictionary.entry(word)) for word in speller.dictionary.words())
    common = (word for word, entry in entries if entry.level > 35 and entry.variants and entry.role == NOUN)
    return [(word, variant) for word in common for variant in speller.variants(word)[:1] if len(word) > 1]


@settings(max_examples=60)
@given(st.data(), st.sampled_from(["canonical", "protect", "apart"]), st.sampled_from(SENTENCES))
def test_any_rule_on_a_built_in_word_reaches_it_and_no_other_word(data, kind, sentence):
    word, variant = data.draw(st.sampled_from(listed_nouns()))
    rig = Rig()
    others = rig.text(BYSTANDERS)
    assume(word not in others)
    rig.rule(kind, *((word, variant) if kind == "apart" else [variant]))
    before, after = sentence.split("{}")
    written = [[*rig.engine.split(before), each, *rig.engine.split(after)] for each in (word, variant)]
    expected = [variant if kind == "canonical" else word, variant]
    assert rig.stream(*written) == [sentence.format(each) for each in expected]
    assert rig.text(BYSTANDERS) == others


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
    answers = decide_and_commit(
        lambda: full.engine.process([["ズンダリンガー"], ["ズンダリンガ"]]), full.store
    ).answer.documents()
    assert answers[1].normalized == ["ズンダリンガ"]
    roomy = Rig(lexicon=full.lexicon)
    roomy.rejudge()
    assert roomy.stream(["ズンダリンガ"]) == ["ズンダリンガー"]
    assert [(event.type, event.previous) for event in roomy.events] == [
        ("discovered", None),
        ("changed", "ズンダリンガ"),
    ]
