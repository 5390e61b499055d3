"""The one pass over a batch: protect, look up, choose, apply.

A batch is one list of tokens and one array of their rows in the table, so each step is a few calls for all of it.
"""

import math
import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from nvcore.context.features import OWN, TARGET
from nvcore.context.model import ContextModel
from nvcore.lookup.encoded import EncodedDocuments
from nvcore.lookup.joining import Phrasebook, Span, runs_in
from nvcore.lookup.table import FOLDS, HEAD_BYTES, NEW, OFFERED, Certainty, Ids, Source, Table, Weighed, flagged
from nvcore.normalized import Phrase, Rewritten
from nvcore.numbers import quantities
from nvcore.text.folding import fold
from nvcore.text.protected import END, LIST_REACH, Hold, Protected, protected_in, spellings_listed

Documents = Sequence[Sequence[str]] | EncodedDocuments

# How likely the model must find a rewrite: one of a pair that no labelled row vouches for, and any other.
# docs/accuracy.md says how these were chosen.
THRESHOLDS = {
    Certainty.GUESSED: (0.97, 0.92),
    Certainty.NUMBER: (0.9, 0.9),
    Certainty.LIKELY: (0.95, 0.8),
    Certainty.USUAL: (0.95, 0.6),
    Certainty.REGULAR: (0.75, 0.6),
}

_NEEDED = np.array(
    [[math.log(p / (1 - p)) if p else -math.inf for p in THRESHOLDS.get(each, (0, 0))] for each in Certainty]
)
_HELD_BY = np.array([Hold.EVERYTHING if each >= Certainty.RULED else Hold.SPELLING for each in Certainty])
_IS_ALWAYS = np.array([each in (Certainty.CERTAIN, Certainty.RULED) for each in Certainty])
_NEIGHBOURS = np.array([0, 0, 0, 1, 1, 0]), np.array([-2, -1, 0, 0, 1, 0])
_STIRS, _NONE = np.array([1, 1, -4, 1, 1, 0], np.int8), np.array(0, np.int8)  # a neighbour has moved, and it has not
_START_AND_END = np.arange(2)
_ONE, _OFFERED = np.array(1), np.array(OFFERED, np.uint8)  # quicker than plain numbers
_EVERYTHING = Hold.EVERYTHING.value  # NumPy is slow to compare with an enumeration
_NO_SPANS, _NO_IDS = np.zeros((0, 2), np.intp), np.zeros(0, np.intp)
_FOLDS, _HAS_OFFER, _MAY_CHANGE = (re.compile(flagged(flag)) for flag in (FOLDS, OFFERED, FOLDS | OFFERED))
_USUAL = frozenset((Certainty.USUAL, Certainty.REGULAR, Certainty.CERTAIN, Certainty.RULED))
_MOST_ROUNDS = 8
_FEW_WINDOWS, _WINDOWS_AT_ONCE, _MOST_WEIGHED = 4, 4096, 1 << 15
_LOOK_BACK = 16  # tokens before a number, which may hold the start of its range


class Knowledge(Source, Protocol):
    """All that the pass asks about words, besides the table's rows."""

    @property
    def model(self) -> ContextModel: ...

    @property
    def phrasebook(self) -> Phrasebook | None: ...

    @property
    def joins_tokens(self) -> bool: ...

    @property
    def holds_names(self) -> bool: ...

    def listed_words(self, tokens: tuple[str, ...]) -> Sequence[Span]: ...

    def confirms_rule(self, tokens: list[str], at: int) -> bool: ...


class Proposals(NamedTuple):
    """Rewrites in question. Each has a span of tokens, the row of their term, and the row of what it may become."""

    spans: Ids
    terms: Ids
    targets: Ids

    def among(self, chosen: NDArray[np.bool_]) -> "Proposals":
        return Proposals(self.spans.compress(chosen, 0), self.terms[chosen], self.targets[chosen])


_NO_PROPOSALS = Proposals(_NO_SPANS, _NO_IDS, _NO_IDS)


class Batch:
    """Documents that have been looked up. All places count tokens from the start of the batch."""

    def __init__(self, documents: Documents, table: Table, knowledge: Knowledge) -> None:
        self.table, self.knowledge = table, knowledge
        if isinstance(documents, EncodedDocuments):
            self.starts, (tokens, ids) = documents.starts, documents.look_up(table)
        else:
            self.starts, tokens = [2], [END, END]
            for document in documents:
                tokens += document
                tokens += END, END
                self.starts.append(len(tokens))
            ids = table.look_up(tokens)
        self.tokens = tokens
        self._protected: list[Protected] | None = None
        self._take_rows(ids)
        self._find_runs()

    def follow(self, knowledge: Knowledge) -> None:
        """Take the table's rows again, after the lexicon has learned from these documents."""
        has_same_runs, self.knowledge = knowledge.phrasebook is self.knowledge.phrasebook, knowledge
        self._take_rows(self.table.current(self.ids))
        if has_same_runs:
            self.run_ids: Ids = self.table.current(self.run_ids)
        else:
            self._find_runs()

    def _take_rows(self, ids: Ids) -> None:
        self.ids, self._heads = ids, self.table.head.take(ids, 0)
        heads = self._heads.tobytes()  # for one sentence, bytes are far quicker than NumPy
        self.flags, self.roles, self.shapes = heads[::HEAD_BYTES], heads[1::HEAD_BYTES], heads[2::HEAD_BYTES]
        self.rewrites: dict[Span, str] = {}  # what `rewrite` chose, folding aside

    def _find_runs(self) -> None:
        knowledge = self.knowledge
        numbers, words = runs_in(self.tokens, self.roles, knowledge.listed_words)
        words = words if words and knowledge.joins_tokens else []
        if knowledge.phrasebook and (phrases := knowledge.phrasebook.find(self.table, self.ids, self.flags)):
            taken = {at for start, end in phrases for at in range(start, end)}
            numbers, words = ([run for run in runs if taken.isdisjoint(range(*run))] for runs in (numbers, words))
            words += phrases
        self.numbers, self.words, self.runs = numbers, words, numbers + words
        self.spans, self.run_ids = _NO_SPANS, _NO_IDS
        if self.runs:
            self.spans = np.fromiter(chain.from_iterable(self.runs), np.intp, 2 * len(self.runs)).reshape(-1, 2)
            self.run_ids = self.table.look_up(["".join(self.tokens[start:end]) for start, end in self.runs])

    @property
    def protected(self) -> list[Protected]:
        if self._protected is None:
            self._protected = list(protected_in(self.tokens, self.shapes, self.starts, self.knowledge.holds_names))
        return self._protected

    def document_at(self, place: int) -> int:
        return bisect_right(self.starts, place) - 1

    def new_terms(self, ids: Ids, run_ids: Ids) -> list[str]:
        """Among these rows, the terms that the lexicon has yet to learn, in order."""
        rows = np.concatenate((ids[(self._heads[:, 0] & NEW).nonzero()], run_ids))
        rows = rows[(self.table.head[rows, 0] & NEW).nonzero()]
        return [self.table.terms[row] for row in dict.fromkeys(rows.tolist())]

    def holds(self) -> NDArray[np.uint8]:
        holds = np.zeros(len(self.tokens), np.uint8)
        for start, end, hold, _ in sorted(self.protected, key=lambda stretch: stretch.hold):
            holds[start:end] = hold.value
        return holds

    def proposals(self) -> Proposals:
        """Each spelling that is offered to a run, or to a token outside one, and that the token before it allows."""
        offered = self._heads[:, 0] & _OFFERED
        for start, end in self.runs:
            offered[start:end] = 0
        places = offered.nonzero()[0]
        spans, terms = places[:, None] + _START_AND_END, self.ids.take(places)
        if self.runs:
            rows, offers = self.run_ids.tolist(), self.table.offers
            is_asked = list(map(self._stands_free, self.numbers, rows))
            is_asked += [bool(offers[row].options) for row in rows[len(self.numbers) :]]
            if any(is_asked):
                spans = np.concatenate((spans, self.spans.compress(is_asked, 0)))
                terms = np.concatenate((terms, self.run_ids.compress(is_asked)))
        return self.offered_to(spans, terms) if len(terms) else _NO_PROPOSALS

    def offered_to(self, spans: Ids, terms: Ids) -> Proposals:
        allowed = self._heads.take(spans[:, 0] - _ONE, 0)[:, 3:]
        sites, slots = (self.table.where.take(terms, 0) & allowed).nonzero()
        if not len(sites):
            return _NO_PROPOSALS
        terms = terms.take(sites)
        return Proposals(spans.take(sites, 0), terms, self.table.targets[terms, slots])

    def windows(self, proposals: Proposals, ids: Ids) -> Ids:
        """The rows of each proposal's neighbours, its term and its target."""
        windows: Ids = ids.take(neighbours_of(proposals))
        windows[:, OWN], windows[:, TARGET] = proposals.terms, proposals.targets
        return windows

    def _stands_free(self, number: Span, row: int) -> bool:
        """Whether the stretch is a whole number, and not the end of a model's name or of a range."""
        (start, end), tokens, offer = number, self.tokens, self.table.offers[row]
        if not offer.options or (end - start > 1 and not self.knowledge.joins_tokens):
            return False
        before = ""
        if _may_continue(tokens[start - 1][-1:]):
            before = fold("".join(tokens[max(start - _LOOK_BACK, 0) : start])[-2 * _LOOK_BACK :].rpartition(END)[2])
        after = fold(tokens[end][:2] + tokens[end + 1][:1]) if self.roles[end - 1] not in b"cfqEF" else ""
        if not (before or after):
            return True
        return not quantities.is_piece(before, offer.folded, offer.options[0].spelling, after)


@lru_cache(maxsize=1 << 12)
def _may_continue(character: str) -> bool:
    return not character or bool(quantities.may_continue(fold(character)))


def neighbours_of(proposals: Proposals) -> Ids:
    places: Ids = proposals.spans.take(_NEIGHBOURS[0], 1) + _NEIGHBOURS[1]
    return places


def is_held(batch: Batch, proposals: Proposals, holds: NDArray[np.uint8]) -> NDArray[np.bool_]:
    held_by = _HELD_BY[batch.table.certainty[proposals.terms]]
    held: NDArray[np.bool_] = holds[proposals.spans - _START_AND_END].max(axis=1) >= held_by
    return held


def weigh(batch: Batch, proposals: Proposals, ids: Ids) -> Weighed:
    """The log-odds of each proposal, and those that it needs."""
    table, model, windows = batch.table, batch.knowledge.model, batch.windows(proposals, ids)
    if len(windows) > _FEW_WINDOWS:
        parts = [_weigh(model, table, part) for part in np.array_split(windows, len(windows) // _WINDOWS_AT_ONCE + 1)]
        return np.concatenate([odds for odds, _ in parts]), np.concatenate([needed for _, needed in parts])
    # For one sentence the calls cost more than the arithmetic, and short texts such as queries repeat.
    if (weighed := table.weighed.get(key := windows.tobytes())) is None:
        if len(table.weighed) >= _MOST_WEIGHED:
            table.weighed.clear()
        weighed = table.weighed[key] = _weigh(model, table, windows)
    return weighed


def _weigh(model: ContextModel, table: Table, windows: Ids) -> Weighed:
    log_odds, is_labelled = model.weigh(*table.described(windows))
    return log_odds, _NEEDED[table.certainty.take(windows[:, OWN]), is_labelled.view(np.uint8)]


def choose(batch: Batch, holds: NDArray[np.uint8] | None) -> dict[Span, str]:
    """The rewrites that are sure. What is left beside one is asked again, so that a second pass finds nothing."""
    table, ids, proposals = batch.table, batch.ids, batch.proposals()
    if holds is not None:
        proposals = proposals.among(~is_held(batch, proposals, holds))
    chosen: dict[Span, str] = {}
    offers, in_sentence = table.offers, Certainty.RULED_IF_CONFIRMED
    if not len(proposals.terms):
        return chosen
    if len(proposals.terms) > 1 and np.count_nonzero(
        is_always := _IS_ALWAYS.take(table.certainty.take(proposals.terms))
    ):
        is_always &= ids.take(proposals.spans[:, 0]) == proposals.terms
        ids = ids.copy()  # a neighbour that is always rewritten must count alike in either spelling
        ids[proposals.spans[is_always, 0]] = proposals.targets[is_always]
    for _ in range(_MOST_ROUNDS):
        odds, needed = weigh(batch, proposals, ids)
        if not len(sure := (odds > needed).nonzero()[0]):
            break
        if len(sure) > 1:
            sure = sure[(odds - needed)[sure].argsort(kind="stable")]  # of two for one word, the better is written last
        spans, terms, targets = proposals.spans.take(sure, 0), proposals.terms.take(sure), proposals.targets.take(sure)
        ids, moved, open_again = ids.copy(), np.zeros(len(ids), np.int8), {}
        for (start, end), term, target in zip(spans.tolist(), terms.tolist(), targets.tolist(), strict=True):
            certainty = offers[term].certainty
            if certainty is not in_sentence or _is_confirmed(batch, start, term, target):
                chosen[start, end], moved[start] = table.terms[target], True
                if end - start == 1:
                    ids[start], following = target, offers[target]
                    if following.options and following.certainty <= Certainty.LIKELY and certainty < Certainty.RULED:
                        open_again[start] = start, end  # the new spelling may have options of its own
        if len(sure) == len(odds) and not open_again:
            break
        is_stirred = moved.take(neighbours_of(proposals)).dot(_STIRS) > _NONE
        if not (open_again or np.count_nonzero(is_stirred)):
            break
        proposals = proposals.among(is_stirred)
        if open_again:
            further = batch.offered_to(np.array([*open_again.values()]), ids[[*open_again]])
            proposals = Proposals(*map(np.concatenate, zip(proposals, further, strict=True)))
    return _without_lists_of_spellings(batch, chosen) if chosen else chosen


def _without_lists_of_spellings(batch: Batch, chosen: dict[Span, str]) -> dict[Span, str]:
    """Only the rewrites show that two items of a list are one word, so this protection comes after them."""
    tokens, written = batch.tokens, batch.tokens.copy()
    for (start, end), spelling in chosen.items():
        written[start] = spelling
        if end - start > 1:
            written[start + 1 : end] = [""] * (end - start - 1)
    listed: set[int] = set()
    numbers = set(batch.numbers)
    for (start, end), spelling in chosen.items():
        near = written[start - LIST_REACH if start > LIST_REACH else 0 : end + LIST_REACH]
        may_repeat = near.count(spelling) > 1 or (end - start > 1 and (start, end) not in numbers)
        if may_repeat and (stretch := spellings_listed(tokens, written, batch.shapes, start)):
            batch.protected.append(stretch)
            listed.update(range(stretch.start, stretch.end))
    if not listed:
        return chosen
    is_ruled = (batch.table.offer("".join(tokens[start:end])).certainty >= Certainty.RULED for start, end in chosen)
    return {span: chosen[span] for span, stays in zip(chosen, is_ruled, strict=True) if stays or span[0] not in listed}


def _is_confirmed(batch: Batch, at: int, term: int, target: int) -> bool:
    """A rule's spelling holds where the sentence shows the rule's word, and the usual one everywhere else."""
    is_the_rules = batch.table.terms[target] == batch.table.offers[term].options[-1].spelling
    return batch.knowledge.confirms_rule(batch.tokens, at) == is_the_rules


def rewrite(batch: Batch, version: int) -> Rewritten:
    tokens, written = batch.tokens, batch.tokens.copy()
    if not (batch.runs or _MAY_CHANGE.search(batch.flags)):
        return Rewritten(tokens, written, batch.starts, {}, version)
    holds = batch.holds() if batch.protected else None
    row_at, offers = batch.ids.item, batch.table.offers
    for at in map(re.Match.start, _FOLDS.finditer(batch.flags)):
        if holds is None or holds.item(at) < _EVERYTHING:
            written[at] = offers[row_at(at)].folded
    has_offers = batch.runs or _HAS_OFFER.search(batch.flags)
    phrases: dict[int, list[Phrase]] = {}
    for start, end, spelling in _respell(batch, holds, written) if has_offers else ():
        first = batch.starts[number := batch.document_at(start)]
        phrases.setdefault(number, []).append(Phrase(start - first, end - first, spelling))
    return Rewritten(batch.tokens, written, batch.starts, phrases, version)


def _respell(batch: Batch, holds: NDArray[np.uint8] | None, written: list[str]) -> list[tuple[int, int, str]]:
    """Writes what is chosen. Gives the runs whose spelling is not what their tokens then spell."""
    table = batch.table
    # A run may fold otherwise than its tokens do: カ/゛ is ガ, and a rule may protect Ｗｅｂ/サイト.
    rewrites = {}
    if batch.words:
        for run, row in zip(batch.words, batch.run_ids[len(batch.numbers) :].tolist(), strict=True):
            offer = table.offers[row]
            differs = offer.folded != table.terms[row] or offer.certainty == Certainty.RULED
            if differs and (holds is None or holds[run[0]] < _EVERYTHING):
                rewrites[run] = offer.folded
    batch.rewrites = choose(batch, holds)
    phrases = []
    for (start, end), spelling in (rewrites | batch.rewrites).items():
        if end - start == 1:
            written[start] = spelling
            continue
        written[start:end] = pieces = _pieces(table, batch.tokens[start:end], written[start:end], spelling)
        if "".join(pieces) != spelling:
            phrases.append((start, end, spelling))
    phrases.sort()
    return phrases


def _pieces(table: Table, tokens: list[str], folded: list[str], spelling: str) -> list[str]:
    """The tokens of a run are rewritten too, if that leaves the run the same term."""
    if "".join(tokens) == spelling:  # a rule protects it, width included
        return tokens
    own = [_usual(table, token) for token in tokens]
    return own if own == folded or spelling in ("".join(own), _usual(table, "".join(own))) else folded


def _usual(table: Table, term: str) -> str:
    offer = table.offer(term)
    is_usual = offer.options and offer.certainty in _USUAL
    return offer.options[0].spelling if is_usual and not quantities.is_numeral(offer.folded) else offer.folded
