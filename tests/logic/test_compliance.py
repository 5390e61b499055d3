import calendar
from collections import Counter
from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nvcore.logic.calculus.notation import parse_term, show
from nvcore.logic.compliance import Clause, Event, check
from nvcore.logic.conversions.asp import to_asp
from tests.logic.support import THEORY

START = date(2026, 1, 1)
PAY_IN_10 = "implies(bill,obl(within(pay,days(10))))"


def findings(forms, today, **days):
    """Days count from the start. Each finding is its kind, its day, its act and its clauses' numbers."""
    clauses = [Clause(line, form, parse_term(form)) for line, form in enumerate(forms, 1)]
    events = [Event(START + timedelta(day), parse_term(act)) for act in days for day in days[act]]
    found = check(clauses, events, START, START + timedelta(today))
    return [(f.kind, (f.day - START).days, show(f.act), *(clause.line for clause in f.clauses)) for f in found]


@pytest.mark.parametrize(
    ("today", "paid", "expected"),
    [
        (30, [15], []),
        (30, [5], []),
        (30, [16], [("missed", 15, "pay", 1)]),
        (30, [4], [("missed", 15, "pay", 1)]),
        (15, [], [("open", 5, "pay", 1)]),
        (16, [], [("missed", 15, "pay", 1)]),
        (4, [], []),
    ],
)
def test_a_deadline_runs_from_its_condition_to_its_last_day(today, paid, expected):
    assert findings([PAY_IN_10], today, bill=[5], pay=paid) == expected


def test_each_occurrence_of_a_condition_starts_a_deadline():
    assert findings([PAY_IN_10], 99, bill=[0, 30, 60], pay=[3, 65]) == [("missed", 40, "pay", 1)]


def test_a_conjunction_comes_true_with_its_last_part_and_a_disjunction_with_any():
    forms = ["implies(a ∧ b,obl(within(x,days(1))))", "implies(or(a,b),obl(within(y,days(1))))"]
    assert findings(forms, 20, a=[2], b=[9]) == [("missed", 3, "y", 2), ("missed", 10, "x", 1), ("missed", 10, "y", 2)]


def test_a_ban_is_breached_only_while_it_holds():
    forms = ["implies(notice,obl(not(within(sell,weeks(1)))))"]
    assert findings(forms, 30, notice=[10], sell=[9, 17, 18]) == [("breach", 17, "sell", 1)]


@pytest.mark.parametrize("omission", ["not(pay)", "not(within(pay,days(10)))"])
def test_a_missed_deadline_sets_off_the_clause_that_speaks_of_it(omission):
    forms = [PAY_IN_10, f"implies({omission},obl(within(give_back,days(2))))"]
    assert findings(forms, 30, bill=[5]) == [("missed", 15, "pay", 1), ("missed", 18, "give_back", 2)]
    assert findings(forms, 30, bill=[5], pay=[12]) == []
    assert findings(forms, 30) == []


def test_clauses_that_set_each_other_off_come_to_an_end():
    forms = [
        "obl(within(a,days(1)))",
        "implies(not(a),obl(within(b,days(1))))",
        "implies(not(b),obl(within(a,days(1))))",
    ]
    assert [found[1:3] for found in findings(forms, 6)] == [(1, "a"), (3, "b"), (5, "a"), (6, "b")]


@pytest.mark.parametrize(
    ("forms", "conflicts"),
    [
        (["obl(not(x))", "implies(a,perm(x))"], [(3, "x", 2, 1)]),
        (["obl(not(x))", "implies(never,perm(x))"], []),
        (["obl(x)", "obl(not(x))"], [(0, "x", 1, 2)]),
        (["obl(x)", "perm(not(x))"], [(0, "x", 1, 2)]),
        (["obl(within(x,days(30)))", "obl(not(within(x,days(10))))"], []),
        (["obl(a)", "implies(b,obl(not(a)))"], []),  # the duty was done before the ban arose
    ],
)
def test_conflicts(forms, conflicts):
    assert [found[1:] for found in findings(forms, 9, a=[3], b=[5]) if found[0] == "conflict"] == conflicts


@settings(max_examples=60)
@given(
    st.dates(date(1900, 1, 1), date(9000, 1, 1)) | st.sampled_from([date(2024, 1, 31), date(2024, 2, 29)]),
    st.integers(0, 30),
)
def test_months_follow_the_calendar(start, months):
    year, month = divmod(start.year * 12 + start.month - 1 + months, 12)
    expected = date(year, month + 1, min(start.day, calendar.monthrange(year, month + 1)[1]))
    clause = Clause(1, "", parse_term(f"obl(within(支払う(買主),months({months})))"))
    (finding,) = check([clause], [], start, expected + timedelta(1))
    assert (finding.kind, finding.day) == ("missed", expected)


FORMS = [
    PAY_IN_10,
    "implies(not(waive),obl(not(sell)))",
    "implies(not(pay),obl(within(give_back,days(2))))",
    "implies(bill ∧ not(waive),obl(within(sell,business_days(3))))",
    "implies(not(within(pay,days(5))),obl(not(give_back)))",
]
LOGS = st.dictionaries(
    st.sampled_from(["bill", "pay", "waive", "sell", "give_back"]), st.lists(st.integers(0, 30), max_size=3)
)


@settings(max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(FORMS), min_size=1, unique=True), LOGS, st.integers(0, 30), st.integers(1, 20))
def test_what_was_breached_or_missed_stays_so_on_every_later_day(forms, days, today, later):
    def settled(today):
        return Counter(found for found in findings(forms, today, **days) if found[0] in ("breach", "missed"))

    assert settled(today) <= settled(today + later)


@settings(max_examples=60, deadline=None)
@given(st.sampled_from(FORMS[:2] + FORMS[3:]), LOGS)
def test_the_answer_set_theory_agrees_where_each_act_happens_once(form, days):
    clingo = pytest.importorskip("clingo")
    days, first = {act: found[:1] for act, found in days.items()}, START.toordinal()
    log = "".join(f"happens({act},{first + day})." for act in days for day in days[act])
    control = clingo.Control()
    control.add(THEORY.read_text("utf-8") + to_asp(parse_term(form)) + f"{log} start({first}). today({first + 60}).")
    control.ground()
    with control.solve(yield_=True) as answers:
        solved = [(found.name, found.arguments[-1].number - first) for found in next(iter(answers)).symbols(shown=True)]
    assert sorted(solved) == sorted(found[:2] for found in findings([form], 60, **days))
