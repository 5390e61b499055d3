"""`logic check` on sentences."""

import json

import pytest

from tests.logic.support import DATA, logic

UNLESS = "The provider shall not disclose the confidential information unless the customer consents."
DISCLOSE = "disclose(provider,confidential_information)"


@pytest.fixture
def run(tmp_path):
    def run(contract, events, *flags):
        (tmp_path / "events.tsv").write_text("".join(event.replace("  ", "\t") + "\n" for event in events), "utf-8")
        grammar = "contracts-en" if contract.isascii() else "contracts-ja"
        return logic("check", "-", tmp_path / "events.tsv", "--grammar", grammar, *flags, input=contract)

    return run


@pytest.fixture
def found(run):
    def found(*arguments, fields=("kind", "date")):
        findings = map(json.loads, run(*arguments, "--json").stdout.splitlines())
        return [tuple(finding[field] for field in fields) for finding in findings]

    return found


@pytest.mark.parametrize("today", ["2026-02-05", "2026-02-06", "2030-01-01"])
@pytest.mark.parametrize("later", [[], ["2026-02-06  consent(customer)", f"2026-02-07  {DISCLOSE}"]])
def test_a_later_day_does_not_erase_a_breach(found, today, later):
    assert found(UNLESS, [f"2026-02-05  {DISCLOSE}", *later], "--today", today) == [("breach", "2026-02-05")]


def test_an_exception_holds_a_ban_up_even_while_another_clause_gives_time_for_it(found):
    contract = "The seller shall not ship the goods unless the buyer pays.\nThe buyer shall pay within 30 days."
    assert found(contract, ["2026-01-02  ship(seller,goods)", "2026-01-09  pay(buyer)"]) == [("breach", "2026-01-02")]


@pytest.mark.parametrize(("waived", "expected"), [("2026-01-05", []), ("2026-01-20", [("missed", "2026-01-11")])])
def test_an_exception_lifts_a_duty_only_before_its_deadline(found, waived, expected):
    contract = "The tenant shall pay the fee within 10 days unless the landlord waives the fee."
    assert (
        found(contract, [f"{waived}  waive(landlord,fee)"], "--start", "2026-01-01", "--today", "2026-02-01")
        == expected
    )


@pytest.mark.parametrize(
    ("contract", "event", "kinds"),
    [
        ("乙は、仕様書に従い、成果物を納入しなければならない。", "納入(乙,成果物)", []),
        ("乙は、仕様書に従い、成果物を納入しなければならない。", "納入(甲,成果物)", ["open"]),
        ("乙は、甲に届出をしなければならない。", "届出(乙,甲)", []),
        ("秘密情報は、複製してはならない。", "複製(乙,秘密情報)", ["breach"]),
        ("秘密情報は、複製してはならない。", "複製(乙,図面)", []),
        ("乙は、秘密情報を第三者に開示してはならない。", "開示(乙,秘密情報,丙社)", ["breach"]),
        ("乙は、秘密情報を第三者に開示してはならない。", "開示(乙,秘密情報,甲)", []),
        ("乙は、秘密情報を第三者に開示してはならない。", "開示(乙,秘密情報)", ["judgement"]),
        ("乙は、第三者に再委託してはならない。", "再委託(乙,業務,甲)", []),
        ("甲及び乙は、権利を譲渡してはならない。", "譲渡(乙,権利,丙)", ["breach"]),
        ("乙は、甲から受領した資料を複製してはならない。", "複製(乙,図面)", ["judgement"]),
        ("Neither party may assign this Agreement.", "assign(vendor,agreement)", ["breach"]),
        ("We will not sell data to third parties.", "sell(we,data,acme)", ["breach"]),
        ("Recipient will return or destroy the files.", "destroy(recipient,files)", []),
        ("You may not copy or sell the code.", "sell(you,code)", ["breach"]),
        ("Customer may not use the Service to send spam.", "use(customer,service)", ["judgement"]),
        ("Developer must only collect logs.", "sleep(developer)", []),
    ],
    ids=range(17),
)
def test_events_match_by_role(found, contract, event, kinds):
    assert found(contract, [f"2026-01-01  {event}"], fields=["kind"]) == [(kind,) for kind in kinds]


@pytest.mark.parametrize(
    ("ruling", "expected"),
    [
        ([], [("judgement", ["unless {it is required by law}"])]),
        (["2026-01-01  {it is required by law}"], []),
        (["2026-01-01  not({it is required by law})"], [("breach", [])]),
    ],
)
def test_opaque_words_need_a_person_whose_ruling_can_be_logged(found, ruling, expected):
    contract, events = "You must not share the key unless it is required by law.", ["2026-01-02  share(you,key)"]
    assert found(contract, events + ruling, fields=["kind", "depends_on"]) == expected


def test_the_report_shows_what_a_person_has_to_judge(run):
    result = run(
        "乙は、事故があったときは、3日以内に報告しなければならない。", ["2026-01-01  開始(乙)"], "--today", "2026-02-01"
    )
    assert result.stdout.splitlines()[:2] == [
        "2026-01-01  Needs a person's judgement: 報告(乙): not done, if it is owed",
        "    if {事故があった}",
    ]


def test_one_event_meets_one_duty(found):
    contract = "If the seller ships, the buyer shall pay within 30 days."
    events = [
        "2026-01-01  ship(seller)",
        "2026-01-01  ship(seller)",
        "2026-01-05  ship(seller)",
        "2026-01-09  pay(buyer)",
    ]
    assert found(contract, events, "--today", "2026-03-01") == [("missed", "2026-01-31"), ("missed", "2026-02-04")]


def test_a_duty_that_two_clauses_state_is_met_once(found):
    assert found("The buyer shall pay.\nThe buyer shall pay within 5 days.", ["2026-01-01  pay(buyer)"]) == []


def test_business_days_skip_weekends_and_holidays(found, tmp_path):
    arguments = ("甲は、3営業日以内に回答しなければならない。", ["2026-05-01  開始(甲)"], "--today", "2026-06-01")
    (tmp_path / "days.csv").write_text("日付,名称\n2026/5/4,休み\n", "utf-8")
    assert found(*arguments) == [("missed", "2026-05-06")]
    assert found(*arguments, "--holidays", tmp_path / "days.csv") == [("missed", "2026-05-07")]
    assert found(*arguments, "--holidays", "JP") == [("missed", "2026-05-11")]


@pytest.mark.parametrize(
    ("discovered", "reported", "kinds"),
    [
        ("2026-01-01 10:00", "2026-01-02 10:00", []),
        ("2026-01-01 10:00", "2026-01-02 10:01", ["missed"]),
        ("2026-01-01 10:00 AM", "2026-01-02 1:00 PM", ["missed"]),
        ("2026-01-01T10:00+09:00", "2026-01-02T02:00Z", ["missed"]),
        ("2026-01-01", "2026-01-02", ["judgement"]),
        ("2026-01-01", "2026-01-01", []),
        ("2026-01-01", "2026-01-03", ["missed"]),
    ],
)
def test_hours_run_by_the_clock(found, discovered, reported, kinds):
    contract = "If the vendor discovers a leak, the vendor shall report within 24 hours."
    events = [f"{discovered}  discover(vendor,leak)", f"{reported}  report(vendor)"]
    assert found(contract, events, fields=["kind"]) == [(kind,) for kind in kinds]


def test_findings_set_the_status_only_when_asked(run):
    breach = (UNLESS, [f"2026-02-05  {DISCLOSE}"])
    assert (run(*breach).exit_code, run(*breach, "--fail-on-findings").exit_code) == (0, 1)
    assert run("The buyer shall pay.", [], "--fail-on-findings").exit_code == 0


def test_a_whole_contract_is_checked_and_what_was_not_read_is_named(run):
    result = run(
        (DATA / "contract_en.txt").read_text("utf-8") + "No refunds.", ["2026-04-03  resell(customer,service)"]
    )
    assert "Breach: resell(customer,service)" in result.stdout
    assert [line for line in result.stderr.splitlines() if "not translated" in line] == [
        '<stdin>:21: not translated: "shall be" describes a state, and not an act',
        "<stdin>:22: not translated: it has no subject with a word that marks a duty, a permission or a ban",
    ]
    assert result.exit_code == 1
