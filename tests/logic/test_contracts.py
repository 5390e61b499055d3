"""Whole contracts, as they are saved."""

import csv
import json

import pytest

from nvcore.logic.chunking.structure import split_document
from tests.logic.support import DATA, logic


def table(language, *arguments, input=None):
    result = logic("translate", f"contracts-{language}", "--table", *arguments, input=input)
    assert result.exit_code == 0
    return list(csv.DictReader(result.stdout.splitlines(), dialect="excel-tab"))


def columns(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


def test_a_japanese_contract_gives_a_row_for_each_norm():
    rows = table("ja", DATA / "contract_ja.txt")
    assert columns(rows, "line", "modality", "bearer", "action", "deadline") == [
        ("3", "unread", "", "", ""),
        ("6", "unread", "", "", ""),
        ("9", "duty", "乙", "納入", ""),
        ("10", "duty", "甲", "通知", "成果物を受領した日から5営業日以内"),
        ("10", "duty", "甲", "検査", "成果物を受領した日から5営業日以内"),
        ("13", "duty", "甲", "支払う", "30日以内"),
        ("13", "duty", "甲", "負担", ""),
        ("14", "permission", "甲", "請求", ""),
        ("18", "prohibition", "乙", "開示", ""),
        ("18", "exception", "", "", ""),
        ("19", "prohibition", "", "複製", ""),
        ("20", "prohibition", "乙", "再委託", ""),
        ("23", "duty", "乙", "提出", "毎月末日まで"),
    ]
    assert rows[8]["exceptions"] == "ただし、甲が承諾したときは、この限りでない"


def test_an_english_contract_gives_a_row_for_each_norm():
    assert columns(table("en", DATA / "contract_en.txt"), "line", "modality", "action", "conditions", "exceptions") == [
        ("7", "duty", "pay", "If Provider sends an invoice", ""),
        ("7", "permission", "suspend", "if Customer fails to pay the fees", ""),
        ("9", "duty", "be responsible for", "", ""),
        ("12", "prohibition", "use", "", ""),
        ("13", "prohibition", "", "", ""),
        ("14", "prohibition", "resell", "", ""),
        ("15", "prohibition", "disclose", "", ""),
        (
            "18",
            "duty",
            "notify",
            "If Provider discovers an incident",
            "However, this does not apply during a free trial",
        ),
        ("18", "exception", "", "", ""),
        ("21", "unread", "", "", ""),
    ]


@pytest.mark.parametrize(("encoding", "mark"), [("utf-8", "\ufeff"), ("cp932", ""), ("utf-16", "")])
def test_a_contract_saved_on_windows_gives_the_same_table(encoding, mark):
    text = mark + (DATA / "contract_ja.txt").read_text("utf-8").replace("\n", " \r\n")
    assert table("ja", "--encoding", encoding, input=text.encode(encoding)) == table("ja", DATA / "contract_ja.txt")


def test_a_cell_is_never_a_formula():
    (row,) = table("en", input="The buyer shall enter =SUM(A1) in the sheet.")
    assert row["object"] == "'=SUM(A1)"


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Section 7.1 does not apply.", ["Section 7.1 does not apply."]),
        (
            "Section 7. Fees. Acme Inc. Affiliates may pay. The U.S. Army may not.",
            ["Acme Inc. Affiliates may pay.", "The U.S. Army may not."],
        ),
        ("**2.1 Fees.** You must pay.", ["You must pay."]),
        ("30 days later, you must pay.", ["30 days later, you must pay."]),
        (
            "the buyer shall pay the price within 30 days\nthe seller may sue",
            ["the buyer shall pay the price within 30 days", "the seller may sue"],
        ),
        ("You must not sell it\nunless we agree.", ["You must not sell it unless we agree."]),
        ("第3条の規定は、適用しない。", ["第3条の規定は、適用しない。"]),
        ("第3条の2（期限）\u3000甲は支払う（税を除く。）。乙は待つ。", ["甲は支払う（税を除く。）。", "乙は待つ。"]),
        ("額に〇．八を乗ずる。", ["額に〇．八を乗ずる。"]),
        ("30 日 以内 に 支払う 。", ["30 日 以内 に 支払う 。"]),
        ("①甲は支払う．\n三\u3000乙は待つ。", ["甲は支払う．", "乙は待つ。"]),
    ],
    ids=range(11),
)
def test_sentences_are_cut_from_their_numbering_and_each_other(text, sentences):
    assert [sentence.text for sentence in split_document(enumerate(text.split("\n"), 1))] == sentences


def test_frames_come_as_a_line_of_json_for_each_sentence():
    text = "賃借人は、建物が滅失したときは、三十日以内にその旨を通知しなければならない。賃料は、月十万円とする。\n"
    norm, other = map(json.loads, logic("translate", "contracts-ja", "--frames", input=text).stdout.splitlines())
    assert (norm["form"], norm["partial"]) == ("implies(滅失(建物),obl(within(通知(賃借人,旨),days(30))))", False)
    assert norm["frames"] == [
        {
            "modality": "duty",
            "bearer": "賃借人",
            "action": "通知",
            "object": "その旨",
            "recipient": None,
            "conditions": ["建物が滅失したとき"],
            "exceptions": [],
            "deadline": "三十日以内",
            "qualifiers": [],
            "alternative": False,
        }
    ]
    assert (other["line"], other["form"], other["frames"]) == (1, None, [])


def test_an_exemption_is_not_passed_off_as_a_permission_to_act():
    sentence = "The tenant need not paint the walls."
    assert json.loads(logic("translate", "contracts-en", "--frames", input=sentence).stdout)["frames"] == []
    assert columns(table("en", input=sentence), "modality", "action") == [("exemption", "paint")]


def test_a_model_without_chunks_has_frames_too():
    sentence = "If the Tenant does not pay the rent, the Landlord may terminate the lease."
    (frame,) = json.loads(logic("translate", DATA / "release1/en.model", "--frames", input=sentence).stdout)["frames"]
    assert (frame["bearer"], frame["action"], frame["object"]) == ("Landlord", "terminate", "lease")
    assert frame["conditions"] == ["If the Tenant does not pay the rent"]


def test_the_form_of_a_line_has_all_its_norms_or_is_withheld():
    text = "1. You may vote. We must count.\n2. You may vote. Nobody may cheat.\n"
    assert logic("translate", "contracts-en", input=text).stdout == "perm(vote(you)) ∧ obl(count(we))\n\n"
