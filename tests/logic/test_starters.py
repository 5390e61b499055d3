import pytest

from nvcore.logic.calculus.notation import show
from nvcore.logic.storage.tables import read_examples
from tests.logic.support import DATA, answer, starter

ENGLISH = {
    "The Tenant may not sublet the premises.": "obl(not(sublet(tenant,premises)))",
    "The Tenant need not paint the walls.": "perm(not(paint(tenant,walls)))",
    "The employee shall not disclose confidential information to any third party.": (
        "obl(not(disclose(employee,confidential_information,third_party)))"
    ),
    "If the Buyer fails to pay the purchase price within thirty (30) days, the Seller may terminate this Agreement.": (
        "implies(not(within(pay(buyer,purchase_price),days(30))),perm(terminate(seller,agreement)))"
    ),
    "The buyer shall, within 2 weeks, pay the price of the goods.": "obl(within(pay(buyer,of(price,goods)),weeks(2)))",
    "Unless the landlord objects, the tenant may keep a dog.": "implies(not(object(landlord)),perm(keep(tenant,dog)))",
    "The supplier shall notify the customer of the defect.": "obl(notify(supplier,defect,customer))",
    "The agent must keep a copy of the minutes of meetings.": "obl(keep(agent,of(copy,of(minutes,meetings))))",
    "The licensee must comply with applicable law.": "obl(comply_with(licensee,applicable_law))",
    "The bank may sue if the buyer defaults or the seller resigns.": (
        "implies(or(default(buyer),resign(seller)),perm(sue(bank)))"
    ),
}
JAPANESE = {
    "甲は、乙に対し、三十日以内に申込書を提出するものとする。": "obl(within(提出(甲,申込書,乙),days(30)))",
    "乙は代金を甲に１０日以内に支払わなければなりません。": "obl(within(支払う(乙,代金,甲),days(10)))",
    "賃借人は、第三者に建物を転貸してはならない。": "obl(not(転貸(賃借人,建物,第三者)))",
    "受託者は、業務を再委託することができない。": "obl(not(再委託(受託者,業務)))",
    "買主は代金を支払わなくてもよい。": "perm(not(支払う(買主,代金)))",
    "乙は、甲の秘密情報の複製を持ち出してはならない。": "obl(not(持ち出す(乙,of(複製,of(秘密情報,甲)))))",
    "売主は、買主が代金を支払わない場合、契約を解除できる。": "implies(not(支払う(買主,代金)),perm(解除(売主,契約)))",
    "甲は、請求書を受領した日から3か月以内に代金を支払わなければならない。": (
        "implies(受領(甲,請求書),obl(within(支払う(甲,代金),months(3))))"
    ),
    "甲は、第5条に規定する場合には、書面により通知しなければならない。": (
        "implies(case_of(第5条),obl(by(通知(甲),書面)))"
    ),
    "甲は、届出をしなければならない。": "obl(する(甲,届出))",
}


@pytest.mark.parametrize(("sentence", "form"), ENGLISH.items())
def test_english(sentence, form):
    assert answer(starter("en"), sentence) == form


@pytest.mark.parametrize(("sentence", "form"), JAPANESE.items())
def test_japanese(sentence, form):
    assert answer(starter("ja"), sentence) == form


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("part", ["train", "test"])
def test_the_starters_agree_with_the_learnable_clauses(language, part):
    for example in read_examples(DATA / f"{language}_{part}.tsv"):
        assert answer(starter(language), example.tokens) == show(example.form)


@pytest.mark.parametrize("language", ["en", "ja"])
def test_a_starter_gives_the_forms_of_its_own_pairs(language):
    pairs = starter(language).model.pairs
    assert len(pairs) > 10
    assert [answer(starter(language), pair.tokens) for pair in pairs] == [show(pair.form) for pair in pairs]
