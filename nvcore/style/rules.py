"""The rules that make a lexicon write as its user does."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from nvcore.engine import Engine
from nvcore.lexicon.records import Rule, RuleKind
from nvcore.lexicon.store import decide_and_commit
from nvcore.normalized import with_phrases
from nvcore.rules.checks import identity
from nvcore.style.survey import Survey
from nvcore.text.folding import fold
from nvcore.text.keys import loses_long_vowel
from nvcore.text.terms import MAX_TERM_LENGTH

_RULES_AT_ONCE, _TERMS_AT_ONCE = 100, 1000


def rules_for_terms(engine: Engine, terms: Sequence[str]) -> list[Rule]:
    """A rule for the first of these terms in each group whose canonical form is none of them.

    A term that only its sentence respells has no group to lead, so it is protected.
    """
    own = set(terms)
    rules: dict[str, Rule] = {}
    in_sentences = respellings(engine, terms)
    for term in terms:
        canonical = engine.published.canonical(term)
        # The style would give an unlisted loanword its long vowel once the stream brought it.
        is_open = loses_long_vowel(term + "ー", term) and not engine.judge.speller.is_builtin(term)
        if canonical not in own or (is_open and canonical == term and term + "ー" not in own):
            rule = _keeping(engine, term, "canonical")
            rules.setdefault(term if rule.kind == "protect" else canonical, rule)
        elif canonical == term and term in in_sentences:
            rules[term] = Rule("protect", (term,))
    return list(rules.values())


def respellings(engine: Engine, terms: Sequence[str]) -> dict[str, str]:
    """What becomes of each term that is rewritten on its own, or may be in a sentence."""
    found = {}
    for at in range(0, len(terms), _TERMS_AT_ONCE):
        some = terms[at : at + _TERMS_AT_ONCE]
        documents = [["次", "は", *engine.split(term), "です"] for term in some]  # hiragana alone would stay
        table = engine.scan([some]).table
        for term, result in zip(some, engine.answer(documents).documents(), strict=True):
            written = "".join(with_phrases(result.normalized, result.phrases))[len("次は") : -len("です")]
            offered = (option.spelling for option in table.offer(term).options)
            forms = engine.published.canonical(term), written, *offered
            if other := next((form for form in forms if form != term), None):
                found[term] = other
    return found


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
