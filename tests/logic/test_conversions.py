import contextlib

import pytest
from hypothesis import given, settings

from nvcore.errors import InputError
from nvcore.logic.calculus.notation import parse_term
from nvcore.logic.conversions import to_action_law, to_asp, to_first_order, to_realm, to_temporal
from nvcore.logic.norms.reading import NotConvertible
from tests.logic.strategies import forms
from tests.logic.support import THEORY

RIGHTS = "rights(X) ∧ type(X,possessory) ∧ agent(Y) > acquirable(X,Y,may)"
INVOICE = "implies(receipt(invoice,T1) ∧ (T2 > T1),obl(pay(customer,T2)))"
SHIPPING = "implies(receive(seller,price),obl(within(ship(seller,goods),days(7))))"


@pytest.mark.parametrize(
    ("convert", "form", "expected"),
    [
        (to_first_order, RIGHTS, "∀X∀Y(rights(X) ∧ type(X,possessory) ∧ agent(Y) → acquirable(X,Y,may))"),
        (to_first_order, "implies(implies(a,b),not(or(c,d ∧ e)))", "(a → b) → ¬(c ∨ (d ∧ e))"),
        (to_first_order, "#x.p(x) ∧ exists(#y.r(x,y)) ∧ exists(#y.q(y))", "p(x1) ∧ ∃x2(r(x1,x2)) ∧ ∃x3(q(x3))"),
        (to_temporal, INVOICE, "∀T1(receipt(invoice,T1) → ∃T2((T2 > T1) ∧ obl(pay(customer,T2))))"),
        (
            to_temporal,
            SHIPPING,
            "∀T1(receive(seller,price,T1) → ∃T2((T2 > T1) ∧ (T2 − T1 ≤ days(7)) ∧ obl(ship(seller,goods,T2))))",
        ),
        (to_temporal, "obl(not(sublet(a,b)))", "∀T1((T1 > T0) → obl(¬sublet(a,b,T1)))"),
        (
            to_temporal,
            "implies(not(within(pay(a),days(3))),perm(sue(b)))",
            "∀T1((T1 − T0 > days(3)) ∧ ¬∃T2((T2 ≤ T1) ∧ pay(a,T2) ∧ (T2 − T0 ≤ days(3))) → "
            "∀T3((T3 > T1) → perm(sue(b,T3))))",
        ),
        (to_action_law, "implies(order(a),obl(pay(a)))", "[order(a)]O(⊤ U<pay(a)> ⊤)"),
        (to_action_law, "obl(not(pay(a)))", "O(¬(⊤ U<pay(a)> ⊤))"),
        (to_action_law, "perm(pay(a))", "¬O(¬(⊤ U<pay(a)> ⊤))"),
        (
            to_realm,
            SHIPPING,
            "□t_receive(DoOnF(seller,receive,price) → ◇t_ship(DoOnF(seller,ship,goods) ∧ t_ship − t_receive ≤ 7[day]))",
        ),
        (
            to_realm,
            "implies(g(do(a,pay,b,T1)),f(do(b,pay,c,T2)))",
            "□t_pay(DoOnF(a,pay,b) → ◇t_pay'(DoOnF(b,pay,c)))",
        ),
        (to_asp, RIGHTS, "acquirable(X,Y,may) :- rights(X), type(X,possessory), agent(Y)."),
        (to_asp, "p(X) ∧ not(q(X)) > not(r(X))", "-r(X) :- p(X), not q(X)."),
        (to_asp, '支払う(買主,"1,000")', 'fact(("支払う","買主","1,000")).'),
        (
            to_asp,
            INVOICE,
            "norm(1,duty,pay(customer),unlimited,T) :- happens(receipt(invoice),T). "
            "imposes(1,pay(customer),unlimited).",
        ),
    ],
)
def test_conversion(convert, form, expected):
    assert convert(parse_term(form)) == expected


@pytest.mark.parametrize(
    ("convert", "form", "reason"),
    [
        (to_first_order, "argmax(#x.p(x),#x.f(x))", "no lambdas"),
        (to_temporal, "loves(john,mary)", "neither obl"),
        (to_action_law, SHIPPING, "no place for a deadline"),
        (to_realm, "perm(use(a,b))", "one duty on one condition"),
        (to_realm, "implies(g(do(a,b,c,T1)),f(do(a,d,c,T2) ∧ equals(difference(T2,T1),soon)))", "not a duration"),
        (to_asp, "p(X)", "unsafe"),
        (to_asp, "obl(within(pay(a),fortnights(3)))", "not a whole number of hours"),
        (to_asp, "implies(p(a,T1) ∧ (T1 > T2),obl(q(a,T2)))", "does not say that a duty follows"),
    ],
)
def test_a_form_without_a_counterpart_is_refused(convert, form, reason):
    with pytest.raises(NotConvertible, match=reason):
        convert(parse_term(form))


def test_clingo_draws_the_conclusion_from_a_converted_rule():
    clingo = pytest.importorskip("clingo")
    control = clingo.Control()
    control.add(to_asp(parse_term(RIGHTS)) + to_asp(parse_term("rights(r) ∧ type(r,possessory) ∧ agent(代理人)")))
    control.ground()
    with control.solve(yield_=True) as answers:
        assert 'acquirable(r,"代理人",may)' in map(str, next(iter(answers)).symbols(atoms=True))


@settings(max_examples=400)
@given(forms)
def test_any_form_is_converted_to_one_line_or_refused(form):
    for convert in (to_first_order, to_temporal, to_action_law, to_realm, to_asp):
        with contextlib.suppress(InputError):
            assert len(convert(form).splitlines()) == 1


@settings(max_examples=400)
@given(forms)
def test_clingo_grounds_whatever_is_converted(form):
    control = pytest.importorskip("clingo").Control(logger=lambda *_: None)
    with contextlib.suppress(InputError):
        control.add(THEORY.read_text("utf-8") + to_asp(form) + "start(1). today(5).")
        control.ground()
        assert control.solve().satisfiable
