"""Says why a word has its canonical form, and why two words are or are not variants. It teaches the lexicon nothing."""

from collections import defaultdict
from typing import NamedTuple

from nvcore.engine import Engine
from nvcore.lexicon.records import Event, Rule
from nvcore.pairs.judge import FOLDING_REASON, Judge, Verdict
from nvcore.text.folding import fold
from nvcore.text.terms import is_learnable, plain_form

_FULL_STOP = "。"  # keeps two words from being read as one phrase
_SMALLEST_PUSH = 0.005


class Step(NamedTuple):
    spelling: str
    becomes: str
    reason: str


class WordExplanation(NamedTuple):
    canonical: str
    steps: list[Step]
    group: list[str]  # the spellings of it that the lexicon has seen
    rules: list[Rule]
    suggestions: list[Event]


class Evidence(NamedTuple):
    """One group of the classifier's features. A positive `push` speaks for one word."""

    group: str
    push: float
    strongest: str


class PairExplanation(NamedTuple):
    verdict: Verdict
    evidence: list[Evidence]
    canonicals: tuple[str, str]  # as the stream would now write the two, where groups and rules count too
    rules: list[Rule]


def explain_word(engine: Engine, word: str) -> WordExplanation:
    lexicon = engine.lexicon
    canonical = engine.preview([word]).normalized[0]
    group = [member for member in lexicon.group(canonical) if member in lexicon]
    rules = _rules_about(engine, word, canonical, *group)
    record = engine.propose_terms([word])
    events = [*lexicon.suggestions.values(), *(record.events if record else ())]
    suggestions = [e for e in events if e.type == "suggested" and fold(word) in (e.variant, e.canonical)]
    if canonical == word:
        steps = [Step(word, word, _why_it_stays(engine, word, rules))]
    else:
        folded = fold(word)
        steps = [Step(word, folded, FOLDING_REASON)] if folded != word else []
        if folded != canonical:
            steps.append(Step(folded, canonical, _why_it_moves(engine.judge, folded, canonical, rules)))
    return WordExplanation(canonical, steps, group, rules, suggestions)


def explain_pair(engine: Engine, first: str, second: str) -> PairExplanation:
    verdict = engine.judge.verdict(first, second)
    one, _, other = engine.preview([first, _FULL_STOP, second]).normalized
    was_scored = verdict.source == "classifier" and verdict.score > 0
    evidence = _evidence(engine.judge, first, second) if was_scored else []
    return PairExplanation(verdict, evidence, (one, other), _rules_about(engine, first, second, one, other))


def _rules_about(engine: Engine, *words: str) -> list[Rule]:
    return [rule for rule in engine.lexicon.rules.values() if not set(words).isdisjoint(rule.words)]


def _why_it_moves(judge: Judge, word: str, canonical: str, rules: list[Rule]) -> str:
    if any(rule.kind in ("merge", "canonical") for rule in rules):
        return "a rule decides the spelling of its group"
    if judge.speller.word(word) == canonical:
        return "the dictionary lists it as a spelling of that word"
    verdict = judge.verdict(word, canonical)
    if verdict.action != "merge":
        return "it joined through another spelling, a rule about one of its parts, or an earlier model"
    if verdict.source == "classifier":
        return f"{verdict.reason} (score {verdict.score:.3f})"
    return verdict.reason


def _why_it_stays(engine: Engine, word: str, rules: list[Rule]) -> str:
    if any(word in rule.words for rule in rules):
        return "a rule names it"
    if not is_learnable(plain_form(word)):
        return "ids, URLs, markup, large numbers and very long tokens pass through unlearned"
    pins = engine.lexicon.pins or engine.settings
    if pins.suggest_only:
        return "with --suggest-only, only rules rewrite"
    if len(engine.lexicon.group(word)) > 1:
        return "it is the most standard spelling of its group"
    if engine.judge.speller.is_builtin(word):
        return "the dictionary lists it, and no commoner spelling is safe in every sense of it"
    return "no more standard spelling of it has been seen"


def _evidence(judge: Judge, first: str, second: str) -> list[Evidence]:
    pushes: dict[str, dict[str, float]] = defaultdict(dict)
    for name, value in judge.features(first, second).items():
        group, _, detail = name.partition(":")
        pushes[group][detail] = value * judge.model.svm.weights.get(name, 0.0)
    evidence = [
        Evidence(group, sum(details.values()), max(details.items(), key=lambda item: abs(item[1]))[0])
        for group, details in pushes.items()
    ]
    return sorted((each for each in evidence if abs(each.push) >= _SMALLEST_PUSH), key=lambda each: -abs(each.push))
