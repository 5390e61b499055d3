"""Says why the pass rewrote or left each word of a sentence."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from nvcore.context.features import OWN, TARGET
from nvcore.context.model import probability
from nvcore.lookup.joining import Span
from nvcore.lookup.table import Certainty
from nvcore.rewriting import THRESHOLDS, Batch, Proposals, choose, is_held


class Decision(NamedTuple):
    """About tokens `start` up to but not including `end` of a document."""

    start: int
    end: int
    spelling: str
    offered: str
    is_rewritten: bool
    reason: str
    probability: float | None = None  # the model's, if it was asked


def decisions(batch: Batch) -> list[Decision]:
    """For a batch of one document: each word that is offered another spelling, with its likeliest one."""
    chosen = choose(batch, batch.holds())
    best: dict[Span, Decision] = {}
    for decision in sorted(_each_proposal(batch, chosen), key=lambda each: (each.is_rewritten, each.probability or 0)):
        best[decision.start, decision.end] = decision
    for (start, end), row in zip(batch.numbers, batch.run_ids.tolist(), strict=False):
        if (start, end) not in best and (options := batch.table.offers[row].options):
            reason = "the number may go on before or after it"
            best[start, end] = Decision(start, end, batch.table.terms[row], options[0].spelling, False, reason)
    first = batch.starts[0]
    return [each._replace(start=each.start - first, end=each.end - first) for _, each in sorted(best.items())]


def _last_steps(batch: Batch, chosen: dict[Span, str]) -> Proposals:
    """A word may be rewritten twice, and then the second step is the one to explain: すゝむ, すすむ, 進む."""
    table, (spans, terms, targets) = batch.table, (column.copy() for column in batch.proposals())
    for at, (start, end) in enumerate(spans.tolist()):
        first, second = ({each.spelling for each in table.offers[row].options} for row in (terms[at], targets[at]))
        if (last := chosen.get((start, end), "")) in second - first:
            terms[at], targets[at] = targets[at], table.ids[last]
    return Proposals(spans, terms, targets)


def _each_proposal(batch: Batch, chosen: dict[Span, str]) -> Iterator[Decision]:
    table, proposals, model = batch.table, _last_steps(batch, chosen), batch.knowledge.model
    final = batch.ids.copy()
    for (start, end), spelling in chosen.items():
        if end - start == 1:
            final[start] = table.ids[spelling]
    held = is_held(batch, proposals, batch.holds()).tolist()
    windows = zip(batch.windows(proposals, batch.ids), batch.windows(proposals, final), strict=True)
    for (start, end), is_protected, (before, after) in zip(proposals.spans.tolist(), held, windows, strict=True):
        own, target, certainty = (
            table.terms[before[OWN]],
            table.terms[before[TARGET]],
            table.offers[before[OWN]].certainty,
        )
        decision = Decision(start, end, own, target, chosen.get((start, end)) == target, "")
        if is_protected:
            stretch = max(
                (each for each in batch.protected if each.start < end and start < each.end), key=lambda each: each.hold
            )
            yield decision._replace(reason=stretch.reason)
        elif certainty >= Certainty.CERTAIN:
            yield decision._replace(
                reason="" if decision.is_rewritten else "here it is not the word that its rule names"
            )
        else:
            # It may have been decided before or after its neighbours were rewritten.
            both = [before, after] if decision.is_rewritten else [after]
            weighed, is_labelled = model.weigh(*table.described(np.array(both)))
            odds, at = float(weighed.max()), int(weighed.argmax())
            groups = model.reasons(*table.described(both[at][None]), decision.is_rewritten)
            reason = _by_model(probability(odds), THRESHOLDS[certainty][int(is_labelled[at])], groups)
            yield decision._replace(
                reason=reason.format(own=own, target=target), probability=round(probability(odds), 4)
            )


def _by_model(chance: float, threshold: float, groups: list[str]) -> str:
    shown = f"{int(chance * 1000) / 10:g}%"
    verdict = f"the context model is {shown} sure of {{target}} here"
    verdict += "" if chance > threshold else f", and needs {threshold:.0%}"
    return verdict + (f". What weighed most: {'; '.join(groups)}" if groups else "")
