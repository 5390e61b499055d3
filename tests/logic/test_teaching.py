"""Learning on top of a starter grammar."""

import pytest

from nvcore.logic.learning.learner import learn
from nvcore.logic.storage.models import load_lexicons
from nvcore.logic.translation import Translator
from tests.logic.support import answer, legal, logic, pairs


def taught(language, *rows):
    return learn(pairs(*rows), load_lexicons([f"contracts-{language}"]))


@pytest.mark.parametrize(
    ("language", "sentence", "form"),
    [
        ("en", "User the bank may sue", "implies(user,perm(sue(bank)))"),
        ("en", "The bank may sue user the buyer defaults", "implies(default(buyer),perm(sue(bank)))"),
        ("en", "The buyer shall pay, the seller ships", "implies(ship(seller),obl(pay(buyer)))"),
        ("ja", "乙が納入し、甲は代金を支払わなければならない。", "implies(納入(乙),obl(支払う(甲,代金)))"),
        ("ja", "乙が納入した事情甲は支払わなければならない。", "implies(納入(乙),obl(支払う(甲)))"),
    ],
    ids=range(5),
)
def test_a_missing_connective_is_not_pushed_into_a_noun_a_comma_or_a_known_word(language, sentence, form):
    learned = taught(language, (sentence, form))
    (blocked,) = learned.blocked
    assert learned.entries == []
    assert blocked.reason.startswith("a construction is missing: no word brings implies into the form; refused to give")


def test_a_new_construction_goes_to_its_function_word():
    learned = taught("en", ("The bank may use the form to send spam", "perm(for(use(bank,form),send(bank,spam)))"))
    assert [entry.word for entry in learned.entries if entry.method == "inverse"] == ["to"]


@pytest.mark.parametrize(
    ("sentence", "form", "reason"),
    [
        ("The agent on whose land it lies shall pay the tax", "obl(pay(agent))", "no meaning for on, whose, it"),
        (
            "The tenant shall pay the fees, the taxes, the costs",
            "obl(pay(tenant,fees) ∧ pay(tenant,taxes) ∧ pay(tenant,costs))",
            "a construction is missing: nothing joins [the tenant shall pay the fees ,] + [the taxes ,] + [the costs]",
        ),
    ],
    ids=range(2),
)
def test_ordinary_nouns_are_not_blamed(sentence, form, reason):
    assert [blocked.reason for blocked in taught("en", (sentence, form)).blocked] == [reason]


@pytest.mark.parametrize(
    ("language", "pair", "sentence", "form"),
    [
        (
            "en",
            ("The buyer promises to pay the price.", "obl(pay(buyer,price))"),
            "Upon request, the bank promises to refund all fees that were paid in error.",
            "implies({Upon request},obl(refund(bank,{all fees that were paid in error})))",
        ),
        (
            "ja",
            ("甲は、報告書を提出すべきである。", "obl(提出(甲,報告書))"),
            "乙は、甲が指定した資料を返すべきである。",
            "obl(返す(乙,{甲が指定した資料}))",
        ),
        ("en", ("The system shall keep a log.", "obl(keep(system,log))"), "The system will stop.", "obl(stop(system))"),
        (
            "en",
            ("The tenant shall pay rent monthly.", "obl(monthly(pay(tenant,rent)))"),
            "The tenant shall clean all rooms and halls monthly.",
            "obl(monthly(clean(tenant,{all rooms and halls})))",
        ),
    ],
    ids=["modal", "ending", "actor", "adverb"],
)
def test_what_a_short_pair_teaches_holds_in_a_long_sentence(language, pair, sentence, form):
    assert answer(Translator(taught(language, pair).model), sentence) == form


def test_a_pair_may_have_opaque_parts():
    learned = taught("en", ("We undertake now to fix what you report.", "obl(fix(we,{what you report}))"))
    assert learned.blocked == []
    assert answer(Translator(learned.model), "You undertake now to pay.") == "obl(pay(you))"


def test_learn_reports_each_earlier_answer_that_it_changes(tmp_path):
    first, second, model = tmp_path / "first.tsv", tmp_path / "second.tsv", tmp_path / "model"
    first.write_text("The clerk may stamp the form.\tperm(stamp(clerk,form))\n", "utf-8")
    second.write_text("The buyer may pay the price.\tobl(pay(buyer,price))\n", "utf-8")
    (tmp_path / "mine.txt").write_text("The bank may sue.\nThe bank must pay.\n", "utf-8")
    assert (
        "0 earlier answers of contracts-en changed."
        in logic("learn", first, "--lexicon", "contracts-en", "-o", model).stdout
    )
    report = logic("learn", second, "--lexicon", model, "--earlier", tmp_path / "mine.txt", "-o", model).stdout
    assert (
        "  The clerk may stamp the form.\n    was: perm(stamp(clerk,form))\n    now: obl(stamp(clerk,form))\n" in report
    )
    assert ("The bank may sue." in report, "The bank must pay." in report) == (True, False)


@pytest.mark.parametrize(
    ("language", "pair", "sentence", "form"),
    [
        (
            "en",
            ("The tenant is barred from keeping a dog.", "obl(not(keep(tenant,dog)))"),
            "The lodger is barred from subletting the room.",
            "obl(not(sublet(lodger,room)))",
        ),
        (
            "ja",
            ("甲は、契約を解除する権限がある。", "perm(解除(甲,契約))"),
            "乙は、資料を閲覧する権限があります。",
            "perm(閲覧(乙,資料))",
        ),
    ],
    ids=["gerund", "polite"],
)
def test_a_taught_modal_holds_whatever_the_verb_or_the_style(language, pair, sentence, form):
    assert answer(Translator(taught(language, pair).model), sentence) == form


@pytest.mark.parametrize("form", ["obl(支払う(甲,報酬))", "perm(支払う(甲,報酬))"])
def test_a_particle_gains_no_modality(form):
    assert "は" not in [entry.word for entry in taught("ja", ("甲は報酬を支払う", form)).entries]


def test_learn_reports_a_sentence_that_gains_a_form(tmp_path):
    (tmp_path / "new.tsv").write_text("The buyer vows to pay.\tobl(pay(buyer))\n", "utf-8")
    (tmp_path / "mine.txt").write_text("The bank vows to lend.\n", "utf-8")
    arguments = ("--lexicon", "contracts-en", "--earlier", tmp_path / "mine.txt", "-o", tmp_path / "model")
    report = logic("learn", tmp_path / "new.tsv", *arguments).stdout
    assert "1 earlier answer of contracts-en changed:\n  The bank vows to lend.\n    was: no form" in report


def test_may_not_is_never_composed_as_a_permission():
    translation = Translator(legal("en").model).translate("the tenant may not sublet the premises")
    assert translation.form is None
    assert "may not" in translation.reason
