"""Says why a word has its form, why two words are or are not variants, and what a rule would change.

It teaches the lexicon nothing.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from nvcore.discovery.privacy import public_rows
from nvcore.engine import Engine
from nvcore.lexicon.records import Event, Rule
from nvcore.normalized import Normalized, Phrase
from nvcore.occurrences import Decision, decisions
from nvcore.pairs.judge import Judge, Verdict
from nvcore.reasons import Step
from nvcore.rewriting import Batch, rewrite
from nvcore.rules.checks import check_form, refuse_contradictions
from nvcore.text.folding import fold
from nvcore.text.terms import is_learnable

_SMALLEST_PUSH = 0.005


class WordExplanation(NamedTuple):
    canonical: str
    steps: list[Step]
    why_it_stays: str | None
    group: list[str]  # the spellings of it that the lexicon has seen
    rules: list[Rule]
    suggestions: list[Event]


class Rewrite(NamedTuple):
    """Tokens `start` up to but not including `end` of a document."""

    start: int
    end: int
    spelling: str
    becomes: str
    steps: list[Step]


class DocumentExplanation(NamedTuple):
    rewrites: list[Rewrite]
    left: list[Decision]  # the words that were offered another spelling, and stay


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


class Piece(NamedTuple):
    """A stretch of a document, as it is normalized now and as it would be."""

    before: str
    after: str


def explain_word(engine: Engine, word: str) -> WordExplanation:
    lexicon = engine.lexicon
    _, draft = engine.dry_run([[word]])
    canonical = draft.canonical(word)
    group = [member for member in lexicon.group(canonical) if member in lexicon]
    rules = _rules_about(engine, word, canonical, *group)
    events = [*lexicon.suggestions.values(), *draft.record().events]
    suggestions = [e for e in events if e.type == "suggested" and fold(word) in (e.variant, e.canonical)]
    if canonical == word:
        stays = _why_it_stays(engine, word, draft.answers.steps(word))
        return WordExplanation(canonical, [], stays, group, rules, suggestions)
    return WordExplanation(
        canonical, _arriving(draft.answers.steps(word), word, canonical), None, group, rules, suggestions
    )


def explain_document(engine: Engine, tokens: Sequence[str]) -> DocumentExplanation:
    batch, draft = engine.dry_run([tokens])
    [result], decided = rewrite(batch, engine.lexicon.version).documents(), decisions(batch)
    by_model = {(each.start, each.end): each for each in decided if each.probability is not None}
    rewrites = []
    for span in _spans(result):
        written = "".join(tokens[span.start : span.end])
        if written == span.canonical:
            continue
        usual, steps = draft.canonical(written), draft.answers.steps(written)
        decision = by_model.get((span.start, span.end))
        if ruled := draft.answers.rulebook.step_in_sentence(fold(written), span.canonical):
            steps = [ruled]
        elif span.canonical == fold(written):
            steps = [Step(written, span.canonical, "folding")]
        elif span.canonical != usual:
            steps = [Step(written, span.canonical, "context", decision.reason if decision else "")]
        rewrites.append(
            Rewrite(span.start, span.end, written, span.canonical, _arriving(steps, written, span.canonical))
        )
    return DocumentExplanation(rewrites, [each for each in decided if not each.is_rewritten])


def explain_pair(engine: Engine, first: str, second: str) -> PairExplanation:
    verdict = engine.judge.verdict(first, second)
    _, draft = engine.dry_run([[first], [second]])
    one, other = draft.canonical(first), draft.canonical(second)
    was_scored = verdict.source == "classifier" and verdict.score > 0
    evidence = _evidence(engine.judge, first, second) if was_scored else []
    return PairExplanation(verdict, evidence, (one, other), _rules_about(engine, first, second, one, other))


def foresee(engine: Engine, rule: Rule, rules: Sequence[Rule], documents: Sequence[Sequence[str]]) -> list[list[Piece]]:
    """Each document under `rules`, and with `rule` added to them. Raises what adding it would raise."""
    check_form(rule)
    added = [*rules, Rule(rule.kind, rule.words, engine.lexicon.last_rule_id + 1)]
    refuse_contradictions(rules, added[-1:])

    def answer(under: Sequence[Rule]) -> list[list[Phrase]]:
        return list(map(_spans, rewrite(engine.dry_run(documents, under)[0], engine.lexicon.version).documents()))

    return list(map(_pieces, answer(rules), answer(added)))


def documents_that_teach(engine: Engine, batch: Batch) -> set[int]:
    """The numbers of those whose answer learning could change: they hold a new word that has a variant."""
    speller, published = engine.judge.speller, engine.published
    new = [term for term in batch.new_terms(*public_rows(batch)) if not speller.is_plain(term)]
    draft = engine.draft_with(new)
    words = {word for root, link in draft.composer.new_links.items() if link for word in (root, link.head)}
    words.update(fold(term) for term in new if draft.canonical(term) != published.canonical(term))
    if not words:
        return set()
    words |= {fold(term) for term in new if published.canonical(term) in words}
    texts = (fold("".join(batch.tokens[start:end])) for start, end in pairwise(batch.starts))
    return {at for at, text in enumerate(texts) if any(word in text for word in words)}


def _spans(result: Normalized) -> list[Phrase]:
    """The phrases and the tokens between them, in order."""
    in_phrases = {at for phrase in result.phrases for at in range(phrase.start, phrase.end)}
    singles = (Phrase(at, at + 1, new) for at, new in enumerate(result.normalized) if at not in in_phrases)
    return sorted([*result.phrases, *singles], key=lambda span: span.start)


def _pieces(before: list[Phrase], after: list[Phrase]) -> list[Piece]:
    """Two answers for the same tokens, cut where both have a boundary. Unchanged neighbours are one piece."""
    ends = sorted({span.end for span in before} & {span.end for span in after})
    pieces: list[Piece] = []
    for start, end in pairwise([0, *ends]):
        old, new = ("".join(span.canonical for span in spans if start < span.end <= end) for spans in (before, after))
        if pieces and old == new and pieces[-1].before == pieces[-1].after:
            old = new = pieces.pop().before + old
        pieces.append(Piece(old, new))
    return pieces


def _arriving(steps: list[Step], word: str, canonical: str) -> list[Step]:
    return steps or [Step(word, canonical, "earlier")]


def _rules_about(engine: Engine, *words: str) -> list[Rule]:
    return [rule for rule in engine.lexicon.rules.values() if not set(words).isdisjoint(rule.words)]


def _why_it_stays(engine: Engine, word: str, ruled: list[Step]) -> str:
    speller = engine.judge.speller
    if ruled:
        return ruled[0].reason
    if engine.pins.suggest_only:
        return "with --suggest-only, only rules rewrite"
    if options := speller.options(fold(word)):
        return f"each sentence decides whether it is {' or '.join(options)}"
    if not is_learnable(word):
        return "numbers, ids, URLs, markup and very long tokens pass through unlearned"
    if len(engine.lexicon.group(word)) > 1:
        return "it is the most standard spelling of its group"
    if speller.is_builtin(word):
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
