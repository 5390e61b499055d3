"""The rules that make a lexicon write as its user does."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from nvcore.engine import Engine
from nvcore.lexicon.records import Rule, RuleKind
from nvcore.lexicon.store import decide_and_commit
from nvcore.rules.checks import identity
from nvcore.style.survey import Survey
from nvcore.text.folding import fold
from nvcore.text.keys import loses_long_vowel
from nvcore.text.terms import MAX_TERM_LENGTH

_RULES_AT_ONCE = 100


def rules_for_terms(engine: Engine, terms: Sequence[str]) -> list[Rule]:
    """A rule for the first of these terms in each group whose canonical form is none of them."""
    own = set(terms)
    rules: dict[str, Rule] = {}
    for term in terms:
        canonical = engine.published.canonical(term)
        # The style would give an unlisted loanword its long vowel once the stream brought it.
        is_open = loses_long_vowel(term + "ー", term) and not engine.judge.speller.is_builtin(term)
        if canonical not in own or (is_open and canonical == term and term + "ー" not in own):
            rule = _keeping(engine, term, "canonical")
            rules.setdefault(term if rule.kind == "protect" else canonical, rule)
    return list(rules.values())


def rules_for_text(engine: Engine, lines: Sequence[str]) -> list[Rule]:
    """A rule for each word that the text mostly spells otherwise, the commonest first.

    A word's rule reaches its compounds, so a second round gives back those that the text spells their own way.
    Numbers are endless, and are left to `--keep numbers`.
    """
    survey = Survey(engine, lines)
    rules: dict[object, Rule] = {}
    for _ in range(2):
        new = []
        for word in sorted(survey.words(), key=lambda word: -sum(map(len, word.spellings.values()))):
            counts: Counter[str] = Counter()
            for spelling, places in word.spellings.items():
                counts[fold(spelling)] += len(places)
            leader = max(counts, key=counts.__getitem__)
            is_number = any(map(str.isdigit, leader + word.canonical))
            if counts[leader] > counts[word.canonical] and not is_number and len(leader) <= MAX_TERM_LENGTH:
                new.append(_keeping(survey.engine, leader, "style"))
        rules |= {identity(rule): rule for rule in new}
        for at in range(0, len(new), _RULES_AT_ONCE):
            decide_and_commit(partial(survey.engine.propose_rules, new[at : at + _RULES_AT_ONCE]), survey.store)
    return list(rules.values())


def _keeping(engine: Engine, term: str, kind: RuleKind) -> Rule:
    """A term that only the classifier likens to a built-in word may be a brand, so that word is left as it is."""
    answers = engine.published.answers
    is_guess = any(step.kind == "classifier" for step in answers.steps(term))
    return Rule("protect" if is_guess and engine.judge.speller.is_builtin(answers.canonical(term)) else kind, (term,))
