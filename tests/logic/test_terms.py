import pytest
from hypothesis import given
from hypothesis import strategies as st

from nvcore.logic.calculus.inverse import Inverter
from nvcore.logic.calculus.notation import NotationError, parse_term, show
from nvcore.logic.calculus.terms import Constant, Lambda, apply, subterms
from nvcore.logic.grammar.categories import parse_category
from tests.logic.strategies import terms


@given(terms())
def test_a_printed_term_reads_back(term):
    assert parse_term(show(term)) == term
    assert show(parse_term(show(term))) == show(term)


@given(st.text('#@().,∧>xy" ', max_size=14))
def test_any_text_is_a_term_or_has_a_fault_inside_it(text):
    try:
        parse_term(text)
    except NotationError as error:
        assert 0 <= error.offset <= len(text)  # noqa: PT017


@pytest.mark.parametrize(
    ("written", "printed"),
    [
        ("(#y.#x.loves(x,y))@mary@john", "loves(john,mary)"),
        ("#x.x@#y.f(y) ∧ g(y)", "#x1.x1@(#x2.f(x2) ∧ g(x2))"),
        ("a ∧ b > c", "a ∧ b > c"),
        ("a ∧ (b > c)", "a ∧ (b > c)"),
        ("p(T1) & (T2 > T1)", "p(T1) ∧ (T2 > T1)"),
        ("(a ∧ b) ∧ (c ∧ d)", "a ∧ b ∧ c ∧ d"),
        ("#f.f(a,b)", "#x1.x1@a@b"),
        ("#y.(#x.#y.f(x,y))@y", "#x1.#x2.f(x1,x2)"),  # the inner y must not capture the outer one
        ("(#x.#y.f(x,y))@y", "#x1.f(y,x1)"),  # nor the constant y
        ("#y.f(x1,y)", "#x2.f(x1,x2)"),
    ],
)
def test_reading_and_reducing(written, printed):
    assert show(parse_term(written)) == printed


def test_terms_are_equal_up_to_variable_names_and_conjunct_order():
    assert parse_term("#a.p(a) ∧ q(a)") == parse_term("#b.q(b) ∧ p(b)")
    assert parse_term("#a.#b.r(a,b)") != parse_term("#a.#b.r(b,a)")


@pytest.mark.parametrize(
    ("text", "column", "problem"),
    [
        ("f(a,", 5, "found the end"),
        ("f(a b)", 5, "expected ',' or ')'"),
        ("#x f(x)", 1, "#name.body"),
        ("f(a))", 5, "the end of the term"),
        ("john@mary", 5, "only a lambda or a variable"),
        ("(#x.x@x)@(#x.x@x)", 9, "no result"),
        ("f(" * 100 + "a" + ")" * 100, 121, "nests more than"),
        ("a" * 30_000, 20_001, "longer than"),
    ],
    ids=range(8),
)
def test_a_malformed_term_has_its_column(text, column, problem):
    with pytest.raises(NotationError, match=f"^column {column}: ") as caught:
        parse_term(text)
    assert problem in caught.value.problem


def test_reduction_gives_up_on_a_term_that_loops_or_explodes():
    assert apply(parse_term("#x.x@x"), parse_term("#x.x@x")) is None
    twice = parse_term("#f.#x.f@(f@x)")
    assert apply(twice, twice, twice, twice, parse_term("#x.pair(x,x)"), Constant("a")) is None


def test_categories():
    assert parse_category(r"S\NP/NP") is parse_category(r"( (S\NP) / NP )") is parse_category("(S¥NP)/NP")
    assert str(parse_category(r"S[dcl]/(S\動詞)")) == r"S[dcl]/(S\動詞)"
    with pytest.raises(NotationError, match="column 6: expected '\\)'"):
        parse_category(r"(S\NP")


@pytest.mark.parametrize(
    ("whole", "argument", "function"),
    [
        ("f(a)", "#v.v", "#v.v@f(a)"),
        ("loves(john,mary)", "john", "#v.loves(v,mary)"),
        ("obl(pay(c,T2))", "#t.pay(c,t)", "#w.obl(w@T2)"),
        ("#p.#x.obl(not(p@x))", "#p.#x.obl(p@x)", "#w.#p.w@(#x.not(p@x))"),
        ("a ∧ b ∧ c", "b ∧ c", "#v.a ∧ v"),
        ("#x.p(x) ∧ r(x) ∧ q(x)", "#x.p(x) ∧ q(x)", "#w.#x.w@x ∧ r(x)"),
    ],
)
def test_inverse_left(whole, argument, function):
    assert Inverter().left(parse_term(whole), parse_term(argument))[0] == parse_term(function)


@pytest.mark.parametrize(
    ("whole", "function", "argument"),
    [
        ("f(a)", "#v.v", "f(a)"),
        ("loves(john,mary)", "#v.v@john", "#v.loves(v,mary)"),
        ("obl(pay(a))", "#v.obl(v)", "pay(a)"),
        ("obl(pay(c,T2))", "#v.obl(v@c@T2)", "#x.#t.pay(x,t)"),
        ("p(X) ∧ q(X) ∧ r(Y)", "#v.v@X ∧ r(Y)", "#x.p(x) ∧ q(x)"),
        ("g(not(p(a)))", "#v.g(v@(#x.p(x)))", "#w.not(w@a)"),
    ],
)
def test_inverse_right(whole, function, argument):
    assert Inverter().right(parse_term(whole), parse_term(function))[0] == parse_term(argument)


def test_an_inverse_may_have_no_answer_or_several():
    assert Inverter().left(parse_term("f(a)"), parse_term("b")) == []
    assert Inverter().right(parse_term("f(a)"), parse_term("#v.g(v)")) == []
    assert Inverter().right(parse_term("#x.f(x)"), parse_term("#v.#x.f(v)")) == []  # v cannot be the inner variable
    found = Inverter().left(parse_term("f(a,a)"), parse_term("a"))
    assert list(map(show, found)) == ["#x1.f(x1,x1)", "#x1.f(x1,a)", "#x1.f(a,x1)"]


@given(terms(), st.data())
def test_any_closed_subterm_can_be_taken_out_and_put_back(whole, data):
    part = data.draw(st.sampled_from([term for term in subterms(whole) if not term.loose]))
    function = Inverter().left(whole, part)[0]
    assert apply(function, part) == whole
    if type(part) is not Lambda:
        assert part in Inverter().right(whole, function)
