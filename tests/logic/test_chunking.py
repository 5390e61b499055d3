"""Sentences as contracts and statutes have them. All are model-written."""

import contextlib
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nvcore.errors import InputError
from nvcore.logic.calculus.notation import parse_term, show
from nvcore.logic.conversions import to_action_law, to_asp, to_first_order, to_realm, to_temporal
from tests.logic.support import answer, starter

ENGLISH = {
    "Customer may not use the Service to send spam.": "obl(not(qualified(use(customer,service),{to send spam})))",
    "The vendor may use the data to train models.": "perm(qualified(use(vendor,data),{to train models}))",
    "We will not sell your data to third parties.": "obl(not(sell(we,data,third_parties)))",
    "Neither party may assign this agreement.": "obl(not(assign(party,agreement)))",
    "In no event shall Provider disclose the data.": "obl(not(disclose(provider,data)))",
    "You will also not share the key.": "obl(not(share(you,key)))",
    "Provider warrants that it will keep a log.": "obl(keep(provider,log))",
    "The tenant shall give the landlord notice.": "obl(give(tenant,notice,landlord))",
    "Vendor will provide Company with a report.": "obl(provide(vendor,report,company))",
    "The tenant shall pay rent monthly.": "obl(qualified(pay(tenant,rent),{monthly}))",
    "The fees must be paid by Customer within 5 days.": "obl(within(pay(customer,fees),days(5)))",
    "Recipient will return or destroy the files.": "obl(or(return(recipient,files),destroy(recipient,files)))",
    "The agent shall pay the tax and file a return.": "obl(pay(agent,tax) ∧ file(agent,return))",
    "Zorblat may terminate this agreement.": "perm(terminate(zorblat,agreement))",
    "You must be an adult.": "obl(be(you,adult))",
    "You shall fix it and send a note within 2 days.": (
        "obl(within(fix(you,{it}),days(2)) ∧ within(send(you,note),days(2)))"
    ),
    "You must object within 9 days of delivery, billing, or notice.": (
        "implies({delivery, billing, or notice},obl(within(object(you),days(9))))"
    ),
    "The agent shall pay taxes and charges.": "obl(pay(agent,{taxes and charges}))",
    "We may use cookies, and you may block cookies.": "perm(use(we,cookies)) ∧ perm(block(you,cookies))",
    "Developer must only collect logs.": "obl(only(collect(developer,logs)))",
    "You may, but are not required to, keep a copy.": "perm(qualified(keep(you,copy),{but are not required to}))",
    "You must not (even in part) copy the code.": "obl(not(qualified(copy(you,code),{(even in part)})))",
    "The buyer may sue if the buyer pays the fees and the service charges.": (
        "implies({the buyer pays the fees and the service charges},perm(sue(buyer)))"
    ),
    "Within ten (10) business days after receipt of an invoice, Customer will pay the fees.": (
        "implies({receipt of an invoice},obl(within(pay(customer,fees),business_days(10))))"
    ),
    "A party that receives a subpoena shall notify the other party, except where the law forbids it.": (
        "implies(not({the law forbids it}),obl(notify({A party that receives a subpoena},other_party)))"
    ),
}
JAPANESE = {
    "国債は、登録することができない。": "obl(not(登録(unnamed,国債)))",
    "申出は、書面により行わなければならない。": "obl(by(行う(unnamed,申出),書面))",
    "手数料は、申請者が納付するものとする。": "obl(納付(申請者,手数料))",
    "照会は、文書を添えてしなければならない。": "obl(qualified(する(unnamed,照会),{文書を添えて}))",
    "国又は県は、道路を管理しなければならない。": "obl(管理({国又は県},道路))",
    "窓口は、結果を申請者に通知するものとする。": "obl(通知(窓口,結果,申請者))",
    "道路は、第一種から第四種までに区分するものとする。": (
        "obl(qualified(区分(unnamed,道路),{第一種から第四種までに}))"
    ),
    "乙は、甲が承諾した場合を除き資料を複製してはならない。": "implies(not(承諾(甲)),obl(not(複製(乙,資料))))",
    "甲は乙に商品を使用させてはならない。": "obl(not(使用させる(甲,商品,乙)))",
    "甲は毎月賃料を支払わなければならない。": "obl(qualified(支払う(甲,賃料),{毎月}))",
    "甲は、百日以内に代金を支払わなければならない。": "obl(within(支払う(甲,代金),days(100)))",
    "乙は、資料を複製、改変又は翻案してはならない。": ("obl(not(or(翻案(乙,資料),or(複製(乙,資料),改変(乙,資料)))))"),
    "甲は、書類を作成し、これを保存しなければならない。": "obl(保存(甲,書類) ∧ 作成(甲,書類))",
    "乙は、無断で、権利を譲渡し、又は担保に供してはならない。": (
        "obl(not(or(qualified(供する(乙,権利,担保),{無断で}),qualified(譲渡(乙,権利),{無断で}))))"
    ),
    "買主は、代金を支払わなければならず、商品を転売してはならない。": (
        "obl(not(転売(買主,商品))) ∧ obl(支払う(買主,代金))"
    ),
    "職員は、証票を携帯し、請求があるときは、証票を提示しなければならない。": (
        "implies({請求がある},obl(提示(職員,証票))) ∧ obl(携帯(職員,証票))"
    ),
    "代金を支払わないときは、甲は、契約を解除できる。": "implies({代金を支払わない},perm(解除(甲,契約)))",
    "甲は、乙が遅れた場合（天災を除く。）には、契約を解除できる。": (
        "implies({乙が遅れた場合(天災を除く。)},perm(解除(甲,契約)))"
    ),
    "乙は、資料を業務にのみ使用するものとする。": "obl(only(qualified(使用(乙,資料),{業務にのみ})))",
}
FORMS = [("en", *pair) for pair in ENGLISH.items()] + [("ja", *pair) for pair in JAPANESE.items()]


@pytest.mark.parametrize(("language", "sentence", "form"), FORMS, ids=range(len(FORMS)))
def test_the_skeleton_is_parsed_and_the_rest_kept(language, sentence, form):
    translation = starter(language).translate(sentence)
    assert answer(starter(language), sentence) == form
    assert translation.is_partial == ("{" in form)
    assert parse_term(form) == translation.form
    for convert in (to_first_order, to_temporal, to_asp):
        assert all(words in convert(translation.form) for words in re.findall(r"\{.*?\}", form))


def test_a_partial_form_is_an_action_law_and_a_realm_rule():
    form = starter("en").translate("Upon request, Provider will delete the data in a safe way.").form
    assert to_action_law(form) == "{Upon request} → O(⊤ U<qualified(delete(provider,data),{in a safe way})> ⊤)"
    assert to_realm(form) == (
        "□t_occur(DoOnF(unnamed,occur,{Upon request}) → "
        "◇t_delete(DoOnF(provider,delete,data) ∧ qualified(t_delete,{in a safe way})))"
    )


@pytest.mark.parametrize(
    ("language", "sentence"),
    [
        ("en", "This Agreement will renew each year."),
        ("en", "Violations may result in suspension."),
        ("en", "This SOW will expire."),
        ("en", "You may lose your data."),
        ("en", "We cannot guarantee uptime."),
        ("en", "This Agreement shall be governed by Ohio law."),
        ("ja", "政令で定める行為は、次に掲げるものとする。"),
        ("ja", "所有権は、完済時に甲に移転するものとする。"),
        ("ja", "この規則は、手続に必要な事項を定めるものとする。"),
    ],
    ids=range(9),
)
def test_a_sentence_that_states_no_norm_has_no_frame(language, sentence):
    translation = starter(language).translate(sentence)
    assert (translation.form, translation.frames) == (None, ())


@pytest.mark.parametrize(
    ("language", "sentence"),
    [
        ("en", "The seller shall ship the goods and the buyer shall pay the price if the bank agrees."),
        ("en", "The buyer shall pay nothing."),
        ("en", "The buyer shall not copy and sell the goods."),
        ("en", "Only the owner may close the account."),
        ("en", "The buyer pays the price."),
        ("en", "The buyer shall pay only if the goods are sound."),
        ("ja", "乙は、資料を複製し、販売してはならない。"),
        ("ja", "甲は、割合を変更し、又は給与を支給しないものとする。"),
        ("ja", "通路の幅は、八十センチメートル以上でなければならない。"),
        ("ja", "事故のときは、甲は通知するものとし、乙は修理するものとする。"),
        ("ja", "甲は書類を作成し、乙は代金を支払わなければならない。"),
    ],
    ids=range(11),
)
def test_it_abstains_where_a_form_could_misstate_a_norm(language, sentence):
    translation = starter(language).translate(sentence)
    assert (translation.form, translation.states_no_norm) == (None, False)


def parts(frame):
    return frame.modality, frame.bearer, frame.action, frame.object, frame.conditions, frame.exceptions, frame.deadline


def test_frames_quote_the_sentence_as_it_was_written():
    sentence = "ＡＢＣ社は、ﾃﾞｰﾀを受領したときは、その日から３０日以内に、その旨を通知しなければならない。"
    (frame,) = starter("ja").translate(sentence).frames
    assert parts(frame) == ("duty", "ＡＢＣ社", "通知", "その旨", ("ﾃﾞｰﾀを受領したとき",), (), "その日から３０日以内")


def test_a_condition_an_exception_and_the_start_of_a_deadline_are_told_apart():
    sentence = "If it rains, the Buyer’s agent shall pay the fee within 3 days of delivery, unless the bank objects."
    (frame,) = starter("en").translate(sentence).frames
    assert parts(frame) == (
        *("duty", "the Buyer’s agent", "pay", "the fee"),
        *(("If it rains",), ("unless the bank objects",), "within 3 days of delivery"),
    )


def test_a_duty_with_a_choice_says_so_in_each_frame():
    frames = starter("en").translate("Recipient will return or destroy the files.").frames
    assert [(frame.action, frame.alternative) for frame in frames] == [("return", True), ("destroy", True)]


PIECES = {
    "en": """the buyer|it|you|neither|no|shall|will|may|not|be|paid|by|pay|give|the fees|notice|to|send|of|and|or|nor
        |,|;|:|(a)|(|)|if|unless|except|upon|that|only|within|3 days|after|agrees that|in no event|then|"|.|{|}|ﷺ|İ""",
    "ja": """甲|書類|は|が|を|に|の|で|と|、|。|（|）|「|」|又は|かつ|提出|し|する|支払わ|た|て|とき|場合|を除き|から
        |3日|以内に|まで|なければならない|できる|ものとし|ものとする|ものでなければならない|もの|うち|これ|ただし
        |この限りでない|よう| |㍿""",
}


@pytest.mark.parametrize("language", ["en", "ja"])
@settings(max_examples=300, deadline=None)
@given(data=st.data())
def test_any_text_gets_a_reason_or_a_form_whose_frames_quote_it(language, data):
    pieces = st.sampled_from([piece.strip() or " " for piece in PIECES[language].split("|")]) | st.text(max_size=2)
    before, after, proviso = (data.draw(st.lists(pieces, max_size=6)) for _ in range(3))
    core = data.draw(st.sampled_from(["", "the buyer shall pay" if language == "en" else "提出しなければならない"]))
    space = " " * (language == "en")
    sentence, provisos = space.join([*before, core, *after * len(space)]), [space.join(proviso)] * (len(proviso) > 4)
    translation = starter(language).translate(sentence, provisos)
    assert (translation.form is None) == bool(translation.reason)
    for frame in translation.frames:
        quoted = [frame.bearer, frame.action, frame.object, frame.deadline, *frame.conditions, *frame.qualifiers]
        assert all(piece in sentence for piece in quoted if piece)
    if translation.form is not None:
        assert parse_term(show(translation.form)) == translation.form
        with contextlib.suppress(InputError):
            assert "\n" not in to_asp(translation.form)
