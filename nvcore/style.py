"""The rules that make a lexicon write as its user does."""

from collections.abc import Sequence

from nvcore.engine import Engine
from nvcore.lexicon.records import Rule


def rules_for_terms(engine: Engine, terms: Sequence[str]) -> list[Rule]:
    """A rule for the first of these terms in each group whose canonical form is none of them.

    A term that only the classifier likens to a built-in word may be a brand (ストウブ), so it is protected, and the
    word is left as it is.
    """
    published, own = engine.published, set(terms)
    rules: dict[str, Rule] = {}
    for term in terms:
        if (canonical := published.canonical(term)) not in own:
            is_guess = any(step.kind == "classifier" for step in published.answers.steps(term))
            if is_guess and engine.judge.speller.is_builtin(canonical):
                rules[term] = Rule("protect", (term,))
            else:
                rules.setdefault(canonical, Rule("canonical", (term,)))
    return list(rules.values())
