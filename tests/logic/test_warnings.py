"""A row that may be wrong says so. All the texts are model-written."""

import pytest

from tests.logic.test_understanding import rows

WARNED = [
    "会社は、この期間を短縮し、又は設けないことがある。",
    "店長は、本部に報告するか、自ら対応しなければならない。",
    "甲は、乙に対し、30日以内に是正するよう求めることができる。",
    "会員は、規約を確認後、変更についても遵守するものとする。",
    "許可なく、構内で業務に関係のない集会は開かないこと。",
    "乙は、甲が引き取るまでの間、車両を保管しなければならない。",
    "通知は、投函をもって完了するものとする。",
    "応答のない会員は、退会したものとして扱うものとする。",
    "社員は、国内の場合は3日以内、国外の場合は9日以内に報告しなければならない。",
    "妊娠中の社員は、夜間に労働させてはならない。",
    "欠勤した社員は、その日の賃金を支払わない。",
    "当社は、点検を行いません。",
    "架空の氏名を登録すること",
    "You may withdraw, and we will return the deposit.",
    "You may Copy and Publish the data.",
    "乙は、権限を超えて氏名を含む名簿を作成してはならない。",
    "甲は、誤りがあるときは、申し出ることができる。乙は、これを訂正しなければならない。",
    "We will call you, where possible, before closing the account.",
    "You are responsible for locking the shed and for all tools in it.",
    "We may not answer every message.",
    "The agent shall show the file to no one.",
    "The winner shall recover its costs.",
    "We will not reimburse postage.",
    "The following is for members. You may park.",
    "The agent may park. This applies to weekdays only.",
    "乙は、甲が請求したときはもちろん、請求しないときも、報告しなければならない。",
    "社員は、金品を私用に供さず、大切に扱わなければならない。",
    "会社は、前日までに振り替える休日を通知しなければならない。",
    "会社は、祝金を別に定めた規程によって支給するものとする。",
    "社員は、会社が貸した鍵を返還し、債務があるときは完済しなければならない。",
    "会社は、事情を考慮し、配置を変更することができる。",
    "~~乙は、図面を複写してはならない。~~",
    "甲は、乙が違反したときは、解約できる。また、乙は、図面を返還しなければならない。",
    "The seller shall ship the goods, especially when the buyer complains.",
    "Client shall pay $500 upon signing and $500 upon completion.",
    "You may not use the app if you are a rival or to build a copy.",
    "You may not click your own ads or direct others to click them.",
    "The buyer shall not be permitted to assign it, nor to lend it.",
    "The agent must respond within 2 days for faults and within 5 days for questions.",
    "We will erase your data 30 days after you cancel.",
    "Employees may falsify records.",
    "If the buyer defaults, the seller may sue. The buyer shall then return the goods.",
    "### Paid plans only\nYou may use the API.",
    "Where the buyer is a consumer:\n\nThe buyer may cancel.\n\nThe seller shall refund the price.",
    "The Buyer shall pay the freight on arrival.",
    "The Seller shall ship the crates by Monday.",
    "You must use the forum for honest purposes.",
    "You agree to waive all objections.",
    "We will keep the deposit.",
    "We will close dormant accounts.",
    "You cannot restore the archive.",
    "The Buyer may return the crates with the exception of pallets.",
    "The Agent shall sell the van absent objection.",
    "You shall not lend the van and the Owner pays.",
    "Autosave will deliver the draft.",
    "We may show the plan to the public eye.",
    "You may park the van (except on Sundays).",
    "The Seller shall ship the crates. Provided that the Buyer asks.",
    "You may park the van. However, we may tow it.",
    "You may park the van. Guests cannot.",
    "When renting a van:\n\n#### Rules\n- You must wash the van",
    "You must not post:\n- **Photos of others**: Without consent",
    "**Trial users:** You may not export the data.",
    "You must not disrupt or interfere with the forum.",
    "乙は、事故が起きたときは、報告しなければならない。\nまた、乙は、記録を提出しなければならない。",
    "嘱託社員は、慰労金を支払う。",
    "見習中の者は、登用を見送ることができる。",
    "会員は、履歴を復元できません。",
    "会社は、社員の申出により書類を交付する。",
    "社員は、上長の承認を得て残業を行わなければならない。",
    "着任にあたり社員は、規程を確認しなければならない。",
    "社員が転居したときは、届け出なければならない。",
    "当社は、電話対応を提供しないものとします。",
    "乙は、図面（写しを除く。）を返還しなければならない。",
    "乙は、図面を返還しなければならない。ただし、写しは廃棄しなければならない。",
    "社員は、次の行為をしてはならない。\n(1) 業務の放棄及び秩序を乱すこと",
    "会員は、次の行為をしてはならない。\n次の画像を投稿する行為\n他人の写真",
    "会社は、次の手当を与える。\n(1) 係長・・・月1万円",
]


@pytest.mark.parametrize("text", WARNED, ids=range(len(WARNED)))
def test_a_shape_or_a_place_that_is_not_known_gives_a_warning(text):
    notes = [notes for modality, notes in rows(text, "modality", "notes") if modality != "unread"][-1]
    assert "check it" in notes or "may limit it" in notes


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("The Agent shall sell the van absent objection.", 'the object "the van absent objection" may be misread'),
        ("We may not answer every message.", 'the act "answer" may state no such norm with this modal and bearer'),
        (
            "社員が転居したときは、届け出なければならない。",
            "its parts are not those of a plain sentence: condition, act",
        ),
    ],
    ids=range(3),
)
def test_a_warning_says_what_was_not_understood(text, warning):
    assert rows(text, "notes") == [(f"check it: {warning}",)]


PLAIN = {
    "We may suspend your access to the forum at any time.": ("suspend", "your access to the forum", ""),
    "The Buyer shall pay each invoice within ten (10) days of receipt.": ("pay", "each invoice", ""),
    "You must not post images that infringe a copyright.": ("post", "images that infringe a copyright", ""),
    "社員は、特段の事情がない限り研修を受けなければならない。": ("受ける", "研修", "特段の事情がない限り"),
    "甲は、必要があると認めるときは、乙が作成した帳簿を閲覧できる。": ("閲覧", "乙が作成した帳簿", ""),
    "乙は、図面を契約終了後直ちに返還しなければならない。": ("返還", "図面", ""),
    "乙は、修理に必要な費用を支払わなければならない。": ("支払う", "修理に必要な費用", ""),
    "You may not use the app other than for testing.": ("use", "the app", "other than for testing"),
    "当社は、点検のためサービスを停止できる。": ("停止", "サービス", ""),
    "Employees may carry over up to five days.": ("carry over", "up to five days", ""),
    "The agent may dispose of the car.": ("dispose of", "the car", ""),
    "You must consider defences such as fair use.": ("consider", "defences", ""),
}


@pytest.mark.parametrize(("text", "cells"), PLAIN.items(), ids=range(len(PLAIN)))
def test_a_known_shape_gives_none(text, cells):
    assert rows(text, "action", "object", "exceptions", "notes") == [(*cells, "")]


def test_a_proviso_with_a_norm_of_its_own_warns_the_line_before_it():
    text = "乙は、図面を返還しなければならない。\nただし、乙は、写しを廃棄しなければならない。"
    assert "line 2 may limit it" in rows(text, "notes")[0][0]


def test_no_item_of_a_choice_is_owed_by_itself():
    text = "乙は、次のいずれかの措置をとらなければならない。\n(1) 代品を納入すること\n(2) 代金を返還すること"
    part = ("", "check it: what it adds to its lead-in was not read | part of line 1")
    assert rows(text, "action", "notes") == [("とる", ""), part, part]


@pytest.mark.parametrize(("heading", "modality"), [("解雇事由", "unread"), ("服務の心得", "duty")], ids=range(2))
def test_an_item_is_a_duty_only_under_a_heading_that_says_so(heading, modality):
    assert rows(f"## {heading}\n- 帳簿を持ち出すこと", "modality") == [(modality,)]


@pytest.mark.parametrize(
    "text", ["## 禁止事項\n- 無断撮影\n- 喫煙", "## Prohibited Uses\n- Send spam\n- Malware"], ids=range(2)
)
def test_a_short_item_is_no_heading(text):
    assert rows(text, "line") == [("2",), ("3",)]


def test_paragraphs_that_are_all_numbered_1_are_no_items_of_the_first():
    text = "1. 社員は、退職するときは、届け出なければならない。\n"
    text += "1. 社員は、備品を返すこと。\n1. 社員は、名札を着けること。"
    assert rows(text, "action", "conditions")[1:] == [("返す", ""), ("着ける", "")]


def test_a_note_after_a_long_item_is_no_part_of_it():
    text = "社員は、次の書類を提出しなければならない。\n"
    text += "(1) 住民票その他会社が必要と認めて個別に指定した書類\nなお、変更は届け出ること。"
    assert rows(text, "line", "action")[-1] == ("3", "届け出る")


def test_a_sentence_may_start_with_a_number():
    assert rows("You must pay the rent. 3 Guests may stay.", "action") == [("pay",), ("stay",)]


def test_the_escapes_of_markdown_do_not_reach_the_cells():
    assert rows(r"1\. You must pay the fee \(in yen\).", "object") == [("the fee (in yen)",)]


def test_a_sentence_of_countless_phrases_is_unread():
    assert rows("乙は、" + "あ、" * 900 + "報告しなければならない。", "modality") == [("unread",)]


@pytest.mark.parametrize(
    "item", ["他人になりすます行為、他人の口座を利用する行為", "勧誘を目的とする行為"], ids=range(2)
)
def test_an_item_that_is_not_one_act_stays_one_phrase(item):
    assert rows(f"乙は、次の行為をしてはならない。\n(1) {item}", "action", "object")[1] == ("する", item)


def test_lines_without_markers_are_items_up_to_the_next_lead_in():
    text = "You must not use the app for any of the following:\nthe sale of access.\nBanned uses exclude:\n<br>"
    assert rows(text, "line", "modality")[1:] == [("2", "prohibition"), ("3", "unread")]


def test_long_items_without_markers_are_no_wrapped_sentence():
    items = ["年齢、性別、出身地その他の属性を理由とする差別につながる表現", "他の会員への勧誘"]
    assert rows("\n".join(["会員は、次の行為をしてはならない。", *items]), "object")[1:] == [(item,) for item in items]


def test_a_remark_beside_a_norm_gives_it_no_warning():
    assert rows("You must pay the rent. Parking is scarce.", "modality", "notes")[0] == ("duty", "")


def test_a_proviso_in_an_item_is_an_exception_to_that_item_alone():
    text = "乙は、次の行為をしてはならない。\n(1) 洗車をすること。ただし、洗車場を除く。\n(2) 区画を転貸すること"
    assert rows(text, "line", "exceptions")[1:] == [("2", "ただし、洗車場を除く"), ("2", ""), ("3", "")]
