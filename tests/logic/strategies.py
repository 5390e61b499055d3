from hypothesis import strategies as st

from nvcore.logic.calculus.terms import Application, Constant, Lambda, Variable, conjoin

NAMES = st.sampled_from(["a", "b", "x1", "x2", "T1", "T2", "30", "3.5", "買主", "1,000", 'say "hi"', "c++", ">"])


@st.composite
def terms(draw, binders=0, depth=4, may_be_lambda=True):
    def child(**options):
        return draw(terms(binders, depth - 1, **options))

    kinds = ["name", *["variable"] * bool(binders)]
    if depth:
        kinds += ["call", "and", *["lambda"] * may_be_lambda, *["application"] * bool(binders)]
    match draw(st.sampled_from(kinds)):
        case "name":
            return Constant(draw(NAMES))
        case "variable":
            return Variable(draw(st.integers(0, binders - 1)))
        case "call":
            return Constant(draw(NAMES), [child() for _ in range(draw(st.integers(1, 3)))])
        case "and":
            return conjoin([child(may_be_lambda=False), child(may_be_lambda=False)])
        case "lambda":
            return Lambda(draw(terms(binders + 1, depth - 1)))
    return Application(Variable(draw(st.integers(0, binders - 1))), child())


def _call(name, *arguments):
    return st.tuples(*arguments).map(lambda drawn: Constant(name, drawn))


def _operators(inner):
    unary = [_call(name, inner) for name in ("obl", "perm", "not", "g", "f", "O", "days", "promptly")]
    binary = [_call(name, inner, inner) for name in ("implies", "or", "within", ">", "until", "equals")]
    return st.one_of(*unary, *binary)


forms = st.recursive(terms(depth=2), _operators, max_leaves=5)
