import itertools
import math

import pytest

from nvcore.logic.calculus.notation import parse_term, show
from nvcore.logic.grammar.categories import parse_category
from nvcore.logic.grammar.lexicon import Lexicon, phrase_key
from nvcore.logic.grammar.model import Model
from nvcore.logic.grammar.rules import Grammar
from nvcore.logic.learning.learner import learn
from nvcore.logic.parsing.chart import Leaf, Parser
from nvcore.logic.storage.models import load_lexicons
from nvcore.logic.storage.tables import read_examples
from nvcore.logic.translation.translator import Translator
from tests.logic.support import DATA, answer, legal, lexicon, pairs

NAMES = [("john", "NP", "john"), ("mary", "NP", "mary")]


@pytest.mark.parametrize("language", ["en", "ja"])
def test_twelve_clauses_teach_it_the_eight_others_in_tokens_or_raw(language):
    assert legal(language).blocked == []
    translator = Translator(legal(language).model)
    for example in read_examples(DATA / f"{language}_test.tsv"):
        assert answer(translator, example.tokens) == show(example.form)
        assert answer(translator, phrase_key(example.tokens)) == show(example.form)


@pytest.mark.parametrize(
    ("language", "sentence", "form"),
    [
        ("en", "The guarantor shall not transfer the shares.", "obl(not(transfer(guarantor,shares)))"),
        ("en", "the auditor must charge the report within 90 days", "obl(within(charge(auditor,report),days(90)))"),
        ("en", "the testator may revoke the will", "perm(revoke(testator,will))"),
        (
            "en",
            "the buyer may use a tool if the seller fixes a de\u00adfect",
            "implies(fix(seller,defect),perm(use(buyer,tool)))",
        ),
        ("en", "the agent may sell the goods within 3 months", "perm(within(sell(agent,goods),months(3)))"),
        (
            "en",
            "If the carrier loses a parcel, the sender may claim damages.",
            "implies(lose(carrier,parcel),perm(claim(sender,damages)))",
        ),
        (
            "en",
            "the bank may close the account if the client moves the funds and the court issues an order",
            "implies(move(client,funds) ∧ issue(court,order),perm(close(bank,account)))",
        ),
        ("ja", "受託者 は 資料 を 持ち出し て は なら ない 。", "obl(not(持ち出す(受託者,資料)))"),
        ("ja", "会社 は 調査 を 行わ なけれ ば なら ない 。", "obl(行う(会社,調査))"),
        ("ja", "会社 は 結果 を 届け出 なけれ ば なら ない 。", "obl(届け出る(会社,結果))"),
        ("ja", "借主は、十四日以内に鍵を返さなければならない。", "obl(within(返す(借主,鍵),days(14)))"),
        ("ja", "顧客は申込み書を撤回することができる", "perm(撤回(顧客,申込み書))"),
        (
            "ja",
            "会員 が 3 日 以内 に 会費 を 納め ない とき は 、 協会 は 資格 を 取り消す こと が できる 。",
            "implies(not(within(納める(会員,会費),days(3))),perm(取り消す(協会,資格)))",
        ),
    ],
)
def test_unseen_clauses_of_the_same_constructions(language, sentence, form):
    assert answer(Translator(legal(language).model), sentence) == form


@pytest.mark.parametrize(
    ("language", "sentence", "reason"),
    [
        ("en", "the buyer shall never pay the price", "no meaning for never"),
        ("en", "the buyer shall pay nothing", "no meaning for nothing"),
        ("en", "unless the buyer pays the price the seller may sell the goods", "no meaning for unless"),
        ("en", "the buyer shall the price", "the words do not combine into a sentence"),
        ("en", "dogs chase cats", "none of the words is known"),
        ("en", "the " * 81, "the sentence has 81 tokens, and the limit is 80"),
        ("ja", "買主も代金を支払わなければならない。", "no meaning for も"),
        ("ja", "あ" * 100_000, "the sentence has 100,000 characters, and the limit is 2,000"),
    ],
    ids=range(8),
)
def test_it_abstains_and_says_why(language, sentence, reason):
    assert answer(Translator(legal(language).model), sentence) == reason


def test_two_equally_likely_readings_are_not_settled_by_chance():
    model = Model(lexicon(("it", "NP", "it"), ("runs", r"S\NP", "#x.jog(x)"), ("runs", r"S\NP", "#x.flow(x)")))
    assert answer(Translator(model), "it runs").startswith("ambiguous: ")


def test_weights_prefer_the_meaning_that_the_pairs_use():
    supplied = lexicon(*NAMES, ("runs", r"S\NP", "#x.flow(x)"), ("runs", r"S\NP", "#x.jog(x)"))
    model = learn(pairs(("john runs", "jog(john)")), supplied).model
    assert answer(Translator(model), "mary runs") == "jog(mary)"


def test_expected_counts_are_the_gradient_of_the_log_probability():
    entries = lexicon(
        ("a", "S", "a"), ("a", "S", "b"), ("x", r"(S\S)/S", "#q.#p.f(p,q)"), ("x", r"(S\S)/S", "#q.#p.p ∧ q")
    )
    tokens = ["a", "x", "a", "x", "a"]
    leaves = [Leaf(n, n + 1, e, 0.0, (e.key,)) for n, token in enumerate(tokens) for e in entries.lookup(token)]
    weights = {entry.key: 0.3 * n for n, entry in enumerate(entries)}

    def parsed(weights):
        chart = Parser(Grammar(), weights).parse(len(tokens), leaves)
        return chart, chart.reading_of(parse_term("a ∧ b ∧ a"))

    chart, reading = parsed(weights)
    for key in weights:
        nudged, same = parsed(weights | {key: weights[key] + 1e-6})
        slope = (math.log(nudged.probability(same)) - math.log(chart.probability(reading))) / 1e-6
        expected = chart.expectation([reading])[key] - chart.expectation(chart.readings)[key]
        assert expected == pytest.approx(slope, abs=1e-4)


def test_a_pair_waits_for_a_later_one_and_a_blocked_one_names_its_words():
    learned = learn(
        pairs(
            ("john perhaps sleeps", "maybe(asleep(john))"),
            ("mary really sleeps", "asleep(mary)"),
            ("john frobs blargs", "f(john)"),
        ),
        lexicon(*NAMES, ("really", r"(S\NP)/(S\NP)", "#x.x")),
    )
    assert answer(Translator(learned.model), "mary perhaps sleeps") == "maybe(asleep(mary))"
    assert [(blocked.example.line, blocked.words) for blocked in learned.blocked] == [(3, ("frobs", "blargs"))]


def test_an_override_can_span_tokens_and_never_replaces_a_supplied_entry():
    supplied = lexicon(*NAMES, overrides=[("looks after", r"(S\NP)/NP"), ("john", "N")])
    learned = learn(pairs(("john looks after mary", "care(john,mary)")), supplied)
    assert [(entry.word, show(entry.meaning)) for entry in learned.entries] == [("looks after", "#x1.#x2.care(x2,x1)")]


def test_a_phrase_can_be_taught_to_mean_other_than_its_words():
    supplied = legal("en").model.lexicon
    supplied = Lexicon(supplied, [("may not", parse_category(r"(S\NP)/VP"))])
    rows = [
        ("the buyer may not pay the price", "obl(not(pay(buyer,price)))"),
        ("the buyer may pay a fee", "perm(pay(buyer,fee))"),
    ]
    translator = Translator(learn(pairs(*rows), supplied).model)
    assert answer(translator, "the bank may not sell the goods") == "obl(not(sell(bank,goods)))"
    assert answer(translator, "the bank may sell the goods") == "perm(sell(bank,goods))"


def test_a_starter_grammar_can_be_taught_more():
    supplied = load_lexicons(["contracts-en"], [("ought to", parse_category(r"(S\NP)/VP"))])
    learned = learn(pairs(("the buyer ought to pay the price", "obl(pay(buyer,price))")), supplied)
    assert answer(Translator(learned.model), "the tenant ought to pay the late fee") == "obl(pay(tenant,late_fee))"
    assert answer(Translator(learned.model), "the tenant may not keep a dog") == "obl(not(keep(tenant,dog)))"


def test_a_wildly_ambiguous_sentence_is_given_up():
    entries = [("a", category, f"#x.f{n}(x)") for n in range(30) for category in ("S/S", r"S\S")] + [("a", "S", "a")]
    assert "too many ways" in answer(Translator(Model(lexicon(*entries))), "a " * 80)


def test_a_meaning_that_never_reduces_only_fails_to_combine():
    model = Model(lexicon(("a", "S/N", "#x.x@x"), ("b", "N", "#x.x@x")))
    assert answer(Translator(model), "a b") == "the words do not combine into a sentence"


def test_many_well_formed_clauses_still_give_a_strict_grammar():
    nouns = ["buyer", "seller", "tenant", "bank", "agent", "lender"]
    rows = [
        (f"the {a} {modal} {verb} the {b}", f"{force}({verb}({a},{b}))")
        for a, b in itertools.permutations(nouns, 2)
        for modal, force in (("shall", "obl"), ("may", "perm"))
        for verb in ("pay", "sue")
    ]
    supplied = lexicon(
        ("the", "NP/N", "#x.x"),
        ("buyer", "N", "buyer"),
        ("pay", "VP/NP", "#y.#x.pay(x,y)"),
        overrides=[("shall", r"(S\NP)/VP"), ("may", r"(S\NP)/VP")],
    )
    assert not learn(pairs(*rows), supplied).model.grammar.relaxed
