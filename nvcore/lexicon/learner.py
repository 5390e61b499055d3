"""Decides where a new term belongs: it joins a group, or founds one."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from nvcore.lexicon.draft import Draft, Why
from nvcore.lexicon.neighbours import Neighbours, can_have_neighbours
from nvcore.lexicon.ranking import Ranking
from nvcore.lexicon.roles import NOUN, role_of_unlisted
from nvcore.pairs.judge import FOLDING_REASON, Judge, Verdict
from nvcore.text.folding import fold
from nvcore.text.numerals import has_numeral, is_counted_number
from nvcore.text.scripts import HIRAGANA
from nvcore.text.terms import is_learnable, plain_form

Cuts = Mapping[str, Sequence[str] | None]  # each term, with its tokens if it arrived as several

_TERMS_AT_ONCE = 1000
_MAX_CANDIDATES = 8  # a flood of near-identical terms must not make each one dearer than the last
_MAX_MEMBERS_CHECKED = 8
_MAX_RESPELLINGS = 4
_SHORT_KANA = re.compile(f"[{HIRAGANA}ー]{{1,4}}").fullmatch


class _Plan(NamedTuple):
    """The way from a term to its root, the form that neither folding nor the dictionary changes."""

    steps: list[tuple[str, str, Why]]  # a spelling, what it becomes, and why
    root: str
    key: str | None  # None if the root looks for no other variants


class Learner:
    def __init__(self, draft: Draft, judge: Judge, neighbours: Neighbours, remember: bool = True) -> None:
        self.draft = draft
        self._judge, self._speller, self._neighbours = judge, judge.speller, neighbours
        self._remember, self._rank = remember, Ranking(judge.speller)
        self._ruled: set[str] = set()
        neighbours.follow(draft.lexicon)

    def respect_rules(self) -> None:
        """From here on, a compound of a word that a rule names follows that word and nothing else."""
        words = {word for rule in self.draft.rules for word in rule.words}
        self._ruled = words | set(map(self._speller.word, words))

    def learn(self, terms: Cuts | Iterable[str], stop: Callable[[], bool] = bool) -> bool:
        """Settle the terms in order. Says whether all were settled before `stop` held."""
        draft = self.draft
        cuts = iter(terms.items() if isinstance(terms, Mapping) else ((term, None) for term in terms))
        while batch := list(islice(cuts, _TERMS_AT_ONCE)):
            plans = [self._plan(term, tokens) for term, tokens in batch if term not in draft]
            nearby = self._nearby(plans)
            for plan in plans:
                if stop():
                    return False
                self._settle(plan, nearby.get(plan.root, []))
        return True

    def parts(self, term: str) -> list[str]:
        """The words of a compound that a rule can reach."""
        pieces = self._speller.pieces(fold(term))
        return self._speller.analyzer.parts(pieces[0]) if len(pieces) == 1 else pieces

    def _plan(self, term: str, tokens: Sequence[str] | None) -> _Plan:
        steps = []
        if (plain := plain_form(term)) != term:
            reason = FOLDING_REASON if plain == fold(term) else "the same number in another notation"
            steps.append((term, plain, Why(1.0, "folding", reason)))
            tokens = tokens and list(map(fold, tokens))
            term, tokens = plain, tokens if tokens and "".join(tokens) == plain else None
        for _ in range(_MAX_RESPELLINGS):
            if term in self.draft or not is_learnable(term):
                break
            better, key, why = self._respell(term, tokens)
            if better == term or any(better == earlier for earlier, _, _ in steps):
                return _Plan(steps, term, key)
            steps.append((term, better, why))
            term, tokens = better, None
        return _Plan(steps, term, None)

    def _respell(self, term: str, tokens: Sequence[str] | None) -> tuple[str, str | None, Why]:
        spelling = self._speller.spell(term, tokens, self._canonical_of_word)
        if self._ruled and (ruled := self._as_ruled(term, spelling.standard, spelling.pieces)):
            return plain_form(ruled), None, _BY_A_RULE
        if spelling.standard == term:
            return term, spelling.key, _ITSELF
        return plain_form(spelling.standard), None, _why_respelled(term, spelling.standard, spelling.pieces)

    def _canonical_of_word(self, word: str) -> str:
        return self.draft.canonical(word if word in self.draft else self._speller.word(word))

    def _as_ruled(self, term: str, standard: str, pieces: list[str]) -> str | None:
        word, canonical = self._speller.word, self._canonical_of_word
        if len(pieces) > 1:
            ruled = [not self._ruled.isdisjoint((piece, word(piece), canonical(piece))) for piece in pieces]
            if not any(ruled):
                return None
            respelled = "".join(
                canonical(piece) if it_is else piece for piece, it_is in zip(pieces, ruled, strict=True)
            )
            return respelled if respelled != term or self.draft.pins.suggest_only else standard
        for parts in map(self._speller.analyzer.parts, (term, standard)):
            overruled = [
                len(part) > 1 and word(part) in self._ruled and canonical(part) != word(part) for part in parts
            ]
            if len(parts) > 1 and any(overruled):
                return "".join(canonical(part) if it_is else part for part, it_is in zip(parts, overruled, strict=True))
        return None

    def _nearby(self, plans: list[_Plan]) -> dict[str, list[str]]:
        roots = list({plan.root: None for plan in plans if plan.key and can_have_neighbours(plan.root)})
        roots = [
            root for root in roots if (entry := self._speller.vocabulary.entry(root)) is None or entry.role == NOUN
        ]
        if not roots:
            return {}
        nearby = dict(zip(roots, self._neighbours.learned(roots, self._remember), strict=True))
        unlisted = [root for root in roots if not self._speller.is_listed(root)]
        for root, words in zip(unlisted, self._neighbours.builtin(unlisted), strict=True):
            nearby[root] = words + nearby[root]
        return nearby

    def _settle(self, plan: _Plan, nearby: list[str]) -> None:
        if plan.root not in self.draft:
            self._place(plan.root, plan.key, nearby)
        for term, better, why in reversed(plan.steps):
            if term not in self.draft:
                self._join(term, better, why)

    def _join(self, term: str, other: str, why: Why) -> None:
        if self.draft.pins.suggest_only and why is not _BY_A_RULE:
            self.draft.found(term, self.draft.role(other))
            self.draft.suggest(term, self.draft.canonical(other), why)
        else:
            self.draft.join(term, other, why)

    def _place(self, term: str, key: str | None, nearby: list[str]) -> None:
        draft, vocabulary = self.draft, self._speller.vocabulary
        entry = vocabulary.entry(term)
        candidates = []
        if key:
            candidates = [mate for mate in (None if entry else vocabulary.with_key(key), draft.with_key(key)) if mate]
            candidates += [other for other in nearby if other in draft or (not entry and vocabulary.entry(other))]
        draft.found(term, entry.role if entry else role_of_unlisted(term))
        if key:
            draft.add_key(key, term)
        if candidates:
            self._consider(term, [other for other in dict.fromkeys(candidates) if other != term][:_MAX_CANDIDATES])

    def _consider(self, term: str, candidates: list[str]) -> None:
        """Join the one group that the term safely fits. Groups are never bridged, and doubt is a suggestion."""
        draft = self.draft
        verdicts = [(self._judge.verdict(term, other), other) for other in candidates]
        # Short kana such as あい are many words, so that no one could accept a suggestion about them.
        likely = [
            (verdict, other)
            for verdict, other in verdicts
            if verdict.action == "merge" or (verdict.action == "suggest" and not any(map(_SHORT_KANA, (term, other))))
        ]
        likely.sort(key=lambda item: (-item[0].score, item[1]))
        likely = [(verdict, other) for verdict, other in likely if self._canonical_of_word(other) != term]
        fitting = [(v, other) for v, other in likely if v.action == "merge" and self._fits_group(term, other, v)]
        words = set(filter(self._speller.is_builtin, (self._canonical_of_word(other) for _, other in fitting)))
        if fitting and (len(words) < 2 or fitting[0][0].source == "dictionary"):
            verdict, other = fitting[0]
            self._settle(self._plan(other, None)._replace(key=None), [])
            self._unite(term, other, Why(verdict.score, verdict.source, f"like {other}: {verdict.reason}"))
        elif likely:
            verdict, other = likely[0]
            doubt = "" if verdict.action == "suggest" else ", but the rest of the group leaves doubt"
            draft.suggest(
                term, self._canonical_of_word(other), Why(verdict.score, verdict.source, verdict.reason + doubt)
            )

    def _fits_group(self, term: str, other: str, verdict: Verdict) -> bool:
        canonical = self._canonical_of_word(other)
        if self._speller.is_builtin(term) and self._speller.is_builtin(canonical):
            return False
        if verdict.source == "dictionary" or self._speller.word(other) != other:
            return True  # the dictionary vouches for the rest of the way
        # Only a group's roots were judged; the other members follow from them.
        members = [fold(member) for member in self.draft.group(other)[:_MAX_MEMBERS_CHECKED] if member != other]
        roots = [member for member in members if self._speller.spell_alone(member).standard == member != other]
        return not any(self._judge.veto(term, root) for root in roots)

    def _unite(self, term: str, other: str, why: Why) -> None:
        draft = self.draft
        canonical = draft.canonical(other)
        if self._rank(term) < self._rank(canonical) and not draft.pins.suggest_only:
            group = draft.group(canonical)
            if self._ruled.isdisjoint(group):
                draft.regroup(group, term, why._replace(reason=f"{term} is the more standard spelling; {why.reason}"))
                return
        if draft.canonical(other) != term and not (self._speller.is_builtin(term) or is_counted_number(term)):
            self._join(term, other, why)


_BY_A_RULE = Why(1.0, "dictionary", "a rule decides the spelling of one of its parts")
_ITSELF = Why(1.0, "dictionary", "it is the standard spelling")


def _why_respelled(term: str, standard: str, pieces: list[str]) -> Why:
    if has_numeral(term) and has_numeral(standard) and any(map(str.isdigit, term + standard)):
        return Why(1.0, "folding", "the same number in another notation")
    if len(pieces) == 1:
        return Why(1.0, "dictionary", f"the dictionary lists it as a spelling of {standard}")
    return Why(1.0, "dictionary", f"its parts, {'/'.join(pieces)}, are spellings of those of {standard}")
