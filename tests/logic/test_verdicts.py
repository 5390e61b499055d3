"""`logic check` is clean only if it understood, and firm only if nothing unread may change the finding."""

import json

import pytest

from tests.logic.support import logic

NOTICE = "会社は、社員を解雇する場合は、少なくとも30日前に予告しなければならない。"
ONLY_IF = "The bank may sue only if the buyer is insolvent."
LEAD_IN = (
    "If the Buyer defaults then:\n(a) the Buyer shall return the goods within 10 days; and\n(b) the Seller may sue."
)
LIFTED = "第1条 乙は、図面を複写してはならない。\n2 前項の規定は、甲が承諾した場合には適用しない。"
OVERRIDDEN = "1. The agent shall not sell the car.\n"
OVERRIDDEN += "2. Notwithstanding Section 1, the agent may sell the car if the owner consents."
COPY, CONSENT = "第1条 乙は、図面を複写してはならない。", ["01-05 承諾(甲)", "02-01 複写(乙,図面)"]
REPORT = "第1条 乙は、5日以内に報告しなければならない。"
RENT = "The tenant shall pay the rent by the 5th day of each month."

CASES = [
    (NOTICE, ["03-01 解雇(会社,社員)", "03-05 予告(会社)"], 1, ["missed 01-30"]),
    (NOTICE, ["03-01 解雇(会社,社員)", "01-30 予告(会社)"], 0, []),
    ("会社は、少なくとも30日前に予告しなければならない。", ["03-05 予告(会社)"], 1, ["judgement 01-01"]),
    (
        "The bank shall give notice at least ten (10) business days before termination.",
        ["03-16 terminate(bank,loan)", "03-03 give(bank,notice)"],
        1,
        ["missed 03-02"],
    ),
    (ONLY_IF, ["01-01 not({the buyer is insolvent})", "02-01 sue(bank)"], 1, ["breach 02-01"]),
    (ONLY_IF, ["02-01 sue(bank)"], 1, ["judgement 02-01"]),
    (ONLY_IF, ["01-01 {the buyer is insolvent}", "02-01 sue(bank)"], 0, []),
    ("甲は、乙が破産した場合に限り、契約を解除できる。", ["02-01 解除(甲,契約)"], 1, ["breach 02-01"]),
    ("The bank may sue if the buyer defaults.", ["02-01 sue(bank)"], 1, ["judgement 02-01"]),
    ("乙は、天災による場合であっても、3日以内に報告しなければならない。", [], 1, ["missed 01-04"]),
    ("The agent shall refrain from selling the car.", ["02-01 sell(agent,car)"], 1, ["breach 02-01"]),
    ("The agent shall keep the plan confidential.", ["02-01 disclose(agent,plan)"], 1, ["breach 02-01", "open 01-01"]),
    ("Fees are due and payable within 30 days.", ["03-01 pay(buyer,fees)"], 1, ["missed 01-31"]),
    (LEAD_IN, [], 0, []),
    (LEAD_IN.replace("\n", " "), [], 0, []),
    (LEAD_IN, ["02-01 default(buyer)"], 1, ["missed 02-11"]),
    (LIFTED, ["01-05 承諾(甲)", "02-01 複写(乙,図面)"], 0, []),
    (LIFTED, ["02-01 複写(乙,図面)"], 1, ["breach 02-01"]),
    (OVERRIDDEN, ["01-05 consent(owner)", "02-01 sell(agent,car)"], 0, []),
    (OVERRIDDEN, ["02-01 sell(agent,car)"], 1, ["breach 02-01"]),
    ("1. You must not sell it.\n2. Section 1 is waived for dealers.", ["02-01 sell(you,it)"], 1, ["judgement 02-01"]),
    ("1. You must not sell it.\n2. No refunds.", ["02-01 sell(you,it)"], 1, ["breach 02-01"]),
    ("You must not sell it.", ["02-01 lend(you,it)"], 1, []),
    (
        RENT,
        ["01-04 pay(tenant,rent)", "02-09 pay(tenant,rent)", "03-05 pay(tenant,rent)"],
        1,
        ["missed 02-05", "open 03-06"],
    ),
    ("乙は、毎月末日までに報告する。", ["01-20 報告(乙)", "03-20 報告(乙)"], 1, ["missed 02-28"]),
    ("甲は、乙が納入したときは、翌月末日までに支払う。", ["01-10 納入(乙)", "03-04 支払う(甲)"], 1, ["missed 02-28"]),
    ("The seller shall ship by February 10, 2026.", ["02-11 ship(seller)"], 1, ["missed 02-10"]),
    ("乙は、令和8年2月10日までに納入しなければならない。", ["02-10 納入(乙)"], 0, []),
    ("The seller shall ship the goods annually.", ["02-11 ship(seller,goods)"], 1, ["judgement 02-11"]),
    ("The seller shall promptly ship the goods.", ["02-11 ship(seller,goods)"], 1, ["judgement 02-11"]),
    ("To the extent possible, the seller shall ship within 5 days.", [], 1, ["judgement 01-06"]),
    # Words about an act may set it a time or a term, unless they are known to say only how it is done.
    ("The seller shall ship the goods by Friday.", ["02-11 ship(seller,goods)"], 1, ["judgement 02-11"]),
    ("The buyer shall pay the monthly fee.", ["02-11 pay(buyer,monthly_fee)"], 1, ["judgement 02-11"]),
    ("甲は、早急に代金を支払わなければならない。", ["02-11 支払う(甲,代金)"], 1, ["judgement 02-11"]),
    ("The buyer shall pay the fee in full.", ["02-11 pay(buyer,fee)"], 0, []),
    ("The bank may sue with the consent of the court.", ["02-01 sue(bank)"], 1, ["judgement 02-01"]),
    ("甲は、乙の承諾により解約できる。", ["02-01 解約(甲)"], 1, ["judgement 02-01"]),
    ("甲は、いつでも書面により解約できる。", ["02-01 解約(甲)"], 0, []),
    ("The bank may sue if and only if the buyer defaults.", ["02-01 sue(bank)"], 1, ["breach 02-01"]),
    ("The bank may sue, but only if the buyer defaults.", ["01-09 default(buyer)", "02-01 sue(bank)"], 0, []),
    ("Even if the buyer defaults, the seller shall ship within 5 days.", [], 1, ["missed 01-06"]),
    # A period may run from something that has not happened.
    ("The buyer may cancel. The seller shall refund the price within 5 days.", [], 1, ["judgement 01-06"]),
    ("The seller shall repair any defect within 5 days.", [], 1, ["judgement 01-06"]),
    ("事故を起こした社員は、5日以内に報告しなければならない。", [], 1, ["judgement 01-06"]),
    ("第1条 乙が破産したときは、通知する。\n2 乙は、5日以内に報告しなければならない。", [], 1, ["judgement 01-06"]),
    ("乙は、前条の報告を5日以内に行わなければならない。", [], 1, ["judgement 01-06"]),
    ("乙が破産した場合：\n(1) 乙は、5日以内に報告しなければならない。", [], 0, []),
    ("乙が破産したときは、\n(1) 乙は、5日以内に報告しなければならない。", ["02-01 破産(乙)"], 1, ["missed 02-06"]),
    ("乙が破産したときは、次のとおりとする。\n(1) 乙は、5日以内に報告しなければならない。", [], 0, []),
    ("Fees are due upon receipt.", ["03-01 pay(buyer,fees)"], 1, ["judgement 03-01"]),
    # Other ways to make an exception.
    ("乙は、図面を複写してはならないが、甲が承諾したときは、複写できる。", CONSENT, 1, ["judgement 02-01"]),
    (COPY + "\n第9条 本契約は、試作品には適用しない。", CONSENT[1:], 1, ["judgement 02-01"]),
    (COPY + "\n2 甲が承諾したときは、この限りでない。", CONSENT, 0, []),
    (COPY + "\n2 甲が承諾したときは、前項の規定を適用しない。", CONSENT, 0, []),
    (COPY + "（甲が承諾した場合を除く）", CONSENT[1:], 1, ["judgement 02-01"]),
    (COPY + "\n2 乙は、甲が承諾したときは、図面を複写できる。", CONSENT, 0, []),
    (COPY + "\n2 乙は、甲が承諾したときは、図面を複写できる。", CONSENT[1:], 1, ["breach 02-01"]),
    (COPY + "\n第2条 前条の定めに関わらず、乙は、甲が承諾したときは、図面を複写できる。", CONSENT, 0, []),
    (COPY[4:] + "\nなお、甲が承諾したときは、乙は図面を複写できる。", CONSENT, 0, []),
    (
        "乙は、図面を送付してはならない。\n乙は、親会社に図面を送付できる。",
        ["02-01 送付(乙,図面,親会社)"],
        1,
        ["judgement 01-01", "judgement 02-01"],
    ),
    (REPORT + "\n2 前項の規定にかかわらず、甲が承諾したときは、乙は報告することを要しない。", CONSENT[:1], 0, []),
    (REPORT + "\n第9条 乙は、不可抗力による遅延について責任を負わない。", [], 1, ["judgement 01-06"]),
    ("甲は、乙が破産した場合のみ、契約を解除できる。", ["02-01 解除(甲,契約)"], 1, ["breach 02-01"]),
    (REPORT + "\n2 甲は、前項の期間を延長できる。", [], 1, ["judgement 01-06"]),
    ("1. You must pay within 5 days.\n2. We may extend this period.", [], 1, ["judgement 01-06"]),
    ("1. You must not lend it.\n2. The above shall not bar gifts.", ["02-01 lend(you,it)"], 1, ["judgement 02-01"]),
    ("1. You must pay within 5 days.\n\n9. We are not liable for lost files.", [], 1, ["missed 01-06"]),
    ("1. You must pay within 5 days.\n\n9. No party is liable for a delay in a storm.", [], 1, ["judgement 01-06"]),
    (REPORT + "\n第9条 不可抗力による遅れは、違反に当たらない。", [], 1, ["judgement 01-06"]),
    (
        "乙は、次の事項を守らなければならない。\n(1) 図面を複写してはならないこと。",
        ["02-01 複写(乙,図面)"],
        1,
        ["breach 02-01"],
    ),
    ("If you default, the following shall apply:\n\nYou must pay within 5 days.", [], 0, []),
    (REPORT + "\n2 甲は、乙が前項に違反したときは、解約できる。", [], 1, ["missed 01-06"]),
]


def run(tmp_path, contract, events, *flags):
    (tmp_path / "events.tsv").write_text("".join(f"2026-{e[:5]}\t{e[6:]}\n" for e in events), "utf-8")
    grammar = ["--grammar", "contracts-en" if contract.isascii() else "contracts-ja"] * ("obl(" not in contract)
    return logic(
        "check", "-", tmp_path / "events.tsv", *grammar, "--fail-on-findings", "--json", *flags, input=contract
    )


@pytest.mark.parametrize(("contract", "events", "status", "findings"), CASES, ids=range(len(CASES)))
def test_the_status_and_the_findings(tmp_path, contract, events, status, findings):
    result = run(tmp_path, contract, events, "--start", "2026-01-01", "--today", "2026-03-31")
    found = [f"{each['kind']} {each['date'][5:]}" for each in map(json.loads, result.stdout.splitlines())]
    assert (result.exit_code, found) == (status, findings)


def test_a_log_that_starts_with_the_act_cannot_show_that_it_was_in_time(tmp_path):
    result = run(tmp_path, "The buyer shall pay within 30 days.", ["12-01 pay(buyer)"])
    assert result.exit_code == 1
    assert "--start" in result.stderr


def test_a_clause_that_has_no_form_is_not_passed_as_clean(tmp_path):
    assert run(tmp_path, "obl(pay(buyer))\n", ["01-01 pay(buyer)"]).exit_code == 0
    assert run(tmp_path, "\nobl(pay(buyer))\n", ["01-01 pay(buyer)"]).exit_code == 1
