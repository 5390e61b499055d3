"""Each sentence and each word is read or reported. All the texts are model-written."""

import pytest

from tests.logic.support import answer, logic, starter
from tests.logic.test_contracts import columns, table


def language_of(text):
    return "en" if text.isascii() else "ja"


def rows(text, *names):
    return columns(table(language_of(text), input=text), *names)


FORMS = {
    "乙は、図面を持ち出さないこと。": "obl(not(持ち出す(乙,図面)))",
    "当社は、料金を改定することがあります。": "perm(改定(当社,料金))",
    "会員は、住所を届け出ていただきます。": "obl(届け出る(会員,住所))",
    "会員は、鍵を保管する責任を負います。": "obl(保管(会員,鍵))",
    "買主は代金を支払う。": "obl(支払う(買主,代金))",
    "送料は、買主の負担とする。": "obl(負担(買主,送料))",
    "乙は、勧誘も行ってはならない。": "obl(not(qualified(行う(乙),{勧誘も})))",
    "喫煙を禁止します。": "obl(not(する(unnamed,喫煙)))",
    "賃金は、社員に全額を支払う。": "obl(qualified(支払う(unnamed,全額,社員),{賃金}))",
    "違反した社員は、減給とする。": "obl(減給(unnamed,{違反した社員}))",
    "賞与は支給しない。": "perm(not(支給(unnamed,賞与)))",
    "当社は、一切の責任を負いません。": "perm(not(負う(当社,of(責任,一切))))",
    "違反した社員は、解雇することがある。": "perm(解雇(unnamed,{違反した社員}))",
    "「甲」は、代金を支払わなければならない。": "obl(支払う(甲,代金))",
    "乙は、図面を複写したり、配布したりしてはならない。": "obl(not(or(配布(乙,図面),複写(乙,図面))))",
    "乙は、図面を保管し、第三者に開示してはならない。": "obl(not(開示(乙,図面,第三者))) ∧ obl(保管(乙,図面))",
    "乙は、図面を複写せず、原本を返還しなければならない。": "obl(返還(乙,原本)) ∧ obl(not(複写(乙,図面)))",
    "社員は、支障がない限り研修を受けなければならない。": "implies(not({支障}),obl(受ける(社員,研修)))",
    "乙は、過失がない場合であっても、損害を賠償しなければならない。": (
        "obl(qualified(賠償(乙,損害),{過失がない場合であっても}))"
    ),
    "The tenant is prohibited from subletting the flat.": "obl(not(sublet(tenant,flat)))",
    "The agent is prohibited from lending or using the car.": "obl(not(or(lend(agent,car),use(agent,car))))",
    "You are solely responsible for renewing the domain.": "obl(renew(you,domain))",
    "You are responsible for shipping costs.": "obl(be_responsible_for(you,shipping_costs))",
    "We reserve the right, without notice, to close the forum.": "perm(qualified(close(we,forum),{without notice}))",
    "We are not liable to you for lost files.": "perm(not(qualified(be_responsible_for(we,lost_files),{to you})))",
    "We'll erase the logs.": "obl(erase(we,logs))",
    "The logs will be erased within 9 days.": "obl(within(erase(unnamed,logs),days(9)))",
    "The order must be cancelled.": "obl(cancel(unnamed,order))",
    "Rent is payable within 5 days.": "obl(within(pay(unnamed,rent),days(5)))",
    "We do not sell your address.": "obl(not(sell(we,address)))",
    "Do not share the key.": "obl(not(share(unnamed,key)))",
    "If the owner objects, please do not share the key.": "implies(object(owner),obl(not(share(unnamed,key))))",
    "The agent shall accept no gifts.": "obl(not(accept(agent,gifts)))",
    "The agent shall neither lend nor sell the car.": "obl(not(or(lend(agent,car),sell(agent,car))))",
    "The agent shall keep a log and not alter the file.": "obl(keep(agent,log)) ∧ obl(not(alter(agent,file)))",
    'Acme Ltd ("Seller") shall ship the goods.': "obl(ship(seller,goods))",
    "The bank may sue only if the buyer defaults.": (
        "implies(default(buyer),perm(sue(bank))) ∧ implies(not(default(buyer)),obl(not(sue(bank))))"
    ),
}


@pytest.mark.parametrize(("sentence", "form"), FORMS.items(), ids=range(len(FORMS)))
def test_the_common_wordings_are_read(sentence, form):
    assert answer(starter(language_of(sentence)), sentence) == form


UNREAD = [
    "無断転載禁止",
    "支払期限は、月末とする。",
    "混雑時には、表示が遅れる場合があります。",
    "会員は、資格を取り消されることがあります。",
    "当社は、返金を保証しておりません。",
    "No refunds",
    "Resale is not permitted.",
    "Late payments accrue interest.",
    "We bill you every month.",
    "Nothing here prevents the agent from competing.",
    "We cannot restore a deleted file.",
    "Keep your receipts",
    "Notices shall be in writing.",
    "The price shall not exceed the estimate.",
    "Each account is limited to one person.",
    "Licensee is to report sales.",
    "The winner is entitled to damages.",
    "Acme charges a fee for returned checks.",
    "It is not okay to lie about your name.",
    "Staff who work on holidays will receive double pay.",
    "所定労働時間は、8時間とする。",
    "本アプリは、再生履歴を表示するアプリです。",
    "変更後の規約は、掲示した時点から効力を生じるものとします。",
    "See our blog for details.",
    "本会は、当社とは無関係の団体です。",
    "・構内禁煙",
    "支払期限：毎月末日",
    "| 返却期限 | 翌日 |",
    "<table>\n<tr><td>返却期限</td><td>翌日</td></tr>\n</table>",
    "Payment: Net 30",
    "会員は、現金しか使用できません。",
    "## 料金は返金の対象外となります",
    "Please refer to the manual.",
    "The app includes all features, including but not limited to search.",
    "The app is provided as is.",
    "Late payment means we close the account.",
    '"Scraping" is a violation.',
]


@pytest.mark.parametrize("text", UNREAD, ids=range(len(UNREAD)))
def test_what_is_no_heading_or_definition_has_a_row(text):
    assert rows(text, "modality") == [("unread",)]


@pytest.mark.parametrize(
    "text",
    [
        "## 第3条 兼業の禁止",
        "2. Payment Terms",
        "---\ntitle: What you agree to\n---",
        "「会員」とは、入会した者をいう。",
        "用語の意味は、次のとおりとする。\n(1) 会員 入会した者",
        '"Service" means the application that Provider may offer.',
        "Business Day means a day on which banks are open.",
        'A "Guest" is a person without an account.',
    ],
    ids=range(8),
)
def test_a_heading_or_a_definition_has_none(text):
    assert rows(text, "modality") == []


@pytest.mark.parametrize(
    "sentence",
    [
        "乙は、図面を複写し、販売してはならない。",
        "We may close your account if you cheat, and you will not receive a refund.",
        "We do not review posts, but we may remove them.",
        "You must pay on time, otherwise we may close the account.",
        "The agent shall keep a log and send a report if the bank asks.",
    ],
    ids=range(5),
)
def test_a_sentence_that_is_read_in_part_has_no_form_and_says_so(sentence):
    translation = starter(language_of(sentence)).translate(sentence)
    assert translation.form is None
    assert translation.frames
    assert rows(sentence, "modality")[-1] == ("unread",)


def test_a_wording_that_could_be_a_plain_statement_is_noted():
    notes = rows("甲は代金を支払う。\n甲は代金を支払わなければならない。", "notes")
    assert notes == [("it may be a plain statement",), ("",)]


@pytest.mark.parametrize(
    ("lead", "modality"),
    [
        ("乙は、次の各号の行為をしてはならない。", "prohibition"),
        ("乙は、次の事項を遵守しなければならない。", "duty"),
        ("乙は、次の措置をとることができる。", "permission"),
    ],
    ids=range(3),
)
def test_an_item_takes_its_bearer_modality_and_condition_from_its_lead_in(lead, modality):
    found = rows(
        f"契約が終了したときは、{lead}\n(1) 図面を廃棄すること", "line", "modality", "bearer", "action", "conditions"
    )
    assert found[1] == ("2", modality, "乙", "廃棄", "契約が終了したとき")


def test_an_item_under_a_heading_or_a_line_of_bans_is_no_duty():
    assert rows("## 禁止事項\n- 図面を複写すること", "modality", "action") == [("prohibition", "複写")]
    lines = "乙は、次の行為をしてはならない。\n一 図面を複写すること。\n"
    assert logic("translate", "contracts-ja", input=lines).stdout.splitlines()[1] == "obl(not(複写(乙,図面)))"


def test_an_item_does_not_replace_words_that_deny_it():
    text = "会員は、次の各号に該当しないことを保証しなければならない。\n(1) 資金を提供すること"
    thing, notes = rows(text, "object", "notes")[1]
    assert not thing
    assert notes.startswith("check it: a line that it is part of has a warning")


def test_items_that_are_cases_point_to_their_lead_in():
    text = "甲は、次の場合には、契約を解除できる。\n1) 乙が破産したとき\n\n乙は、代金を支払わなければならない。"
    assert rows(text, "action", "conditions", "notes") == [
        ("解除", "次の場合", ""),
        ("解除", "次の場合: 乙が破産したとき", "part of line 1"),
        ("支払う", "", ""),
    ]


def test_english_items_complete_their_lead_in_unless_none_holds_alone():
    text = "You must not do any of the following:\n\n- Copy the **code**\n- Sell the [data](https://example.com/data)"
    assert rows(text, "line", "modality", "action", "object")[1:] == [
        ("3", "prohibition", "copy", "the code"),
        ("4", "prohibition", "sell", "the data"),
    ]
    choice = "The agent shall:\n(a) return the file; or\n(b) destroy the file."
    assert rows(choice, "modality", "action")[:2] == [("duty (one of)", "return"), ("duty (one of)", "destroy")]


def test_an_item_within_an_item_is_a_part_of_it():
    text = "乙は、次の行為をしてはならない。\n1. 次の物を持ち込むこと\n    - 火薬"
    assert rows(text, "modality", "notes")[2] == (
        "prohibition",
        "check it: what it adds to its lead-in was not read | part of line 2",
    )


def test_a_letter_after_roman_numerals_goes_back_to_the_outer_list():
    text = "The agent shall:\n(a) never:\n(i) lend the car; or\n(ii) sell the car;\n(b) wash the car."
    assert rows(text, "modality", "action")[-1] == ("duty", "wash")


def test_a_reference_reaches_its_clause_and_no_other():
    text = "第1条 甲は、代金を支払わなければならない。\n第2条 乙は、図面を複写してはならない。\n"
    text += "第3条 第1条の規定は、乙が遅れたときは、適用しない。"
    assert [bool(cell) for (cell,) in rows(text, "exceptions")] == [True, False, False]
    assert rows(text, "modality", "notes")[2] == ("exception", "part of line 1")
