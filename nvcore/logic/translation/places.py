"""A norm is trusted only in a place that is understood. Any other sentence that may bear on it gives it a warning."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from nvcore.logic.chunking.audit import is_remark
from nvcore.logic.chunking.cues import Cues
from nvcore.logic.chunking.vocabulary import PHRASES
from nvcore.logic.translation.answers import Answer

MAX_NEIGHBOURS = 20  # sentences


def warn_of_places(answers: Sequence[Answer], cues: Cues) -> None:
    blocks: list[list[Answer]] = []
    for answer in answers:
        sentence = answer.sentence
        goes_on = sentence.is_proviso or (sentence.lead is None and PHRASES["goes_on"].match(sentence.text))
        if not blocks or (sentence.starts_block and not goes_on):
            blocks.append([])
        blocks[-1].append(answer)
    limits: dict[int | None, list[Answer]] = {}
    scopes = dict(_scopes(answers))
    for block in blocks:
        unknown = {each for each in block if each.is_unread and not is_remark(each.sentence.text, cues)}
        for n, answer in enumerate(block):
            before, after = block[max(n - 2, 0) : n], block[n + 1 : n + MAX_NEIGHBOURS]
            found = [*_earlier(answer, before), *_later(answer, after, unknown), *scopes.get(answer, [])]
            found += limits.get(answer.sentence.lead, [])  # what limits a lead-in limits its items
            answer.qualified_by += found if answer.translation.frames else []
            _doubt_label(answer)
            limits[answer.sentence.position] = [*found, *answer.qualified_by][:MAX_NEIGHBOURS]


def _doubt_label(answer: Answer) -> None:
    """A title before a paragraph is a heading. Before an item or a colon, it may be the object or the case."""
    end, translation = answer.sentence.label_end, answer.translation
    if translation.form is not None and (end == ":" or (end and answer.sentence.lead is not None)):
        answer.translation = replace(translation, doubts=(*translation.doubts, "the label before it was not read"))


def _scopes(answers: Sequence[Answer]) -> Iterator[tuple[Answer, list[Answer]]]:
    """A title such as "In case of fire" holds until the next one, and so does a lead-in whose list was not found."""
    leads = Counter(answer.sentence.lead for answer in answers if answer.sentence.starts_block)
    title: Answer | None = None
    opener: Answer | None = None
    for before, answer in zip([*answers[:1], *answers], answers, strict=False):
        sentence = answer.sentence
        if before is not opener and (answer.is_heading or sentence.address.section != before.sentence.address.section):
            opener = None
        yield answer, [each for each in (None if answer.has_case else title, opener) if each]
        is_loose = answer.is_unread and sentence.lead is None and answer.text[-1:].isalnum()
        if answer.is_heading or is_loose or (leads[sentence.position] == 1 and answer.part_of):
            title = answer if PHRASES["titled_case"].search(sentence.text) else None
        announces = sentence.text.endswith((":", "：")) or PHRASES["pointer"].search(sentence.text)
        opener = answer if announces and not leads[sentence.position] and not answer.is_heading else opener


def _earlier(answer: Answer, before: Sequence[Answer]) -> Iterator[Answer]:
    """A sentence without a condition may go on from a case, or from another party's use of a permission."""
    if answer.sentence.is_proviso:
        yield from before[-1:]
    elif not answer.has_case:
        yield from (other for other in before if other.has_case and not other.is_exception)
        bound = _bearers(answer, "duty")
        yield from (other for other in before[-1:] if bound and _bearers(other, "permission") - bound)


def _bearers(answer: Answer, modality: str) -> set[str | None]:
    return {frame.bearer for frame in answer.translation.frames if frame.modality == modality}


def _later(answer: Answer, after: Sequence[Answer], unknown: set[Answer]) -> Iterator[Answer]:
    """The only proviso that is understood lifts the one norm just before it."""
    yield from unknown.intersection(after[:1])
    is_single = len({(frame.modality, frame.object) for frame in answer.translation.frames}) <= 1
    for other in after:
        is_lifting = other.is_exception and answer in other.part_of and is_single
        narrows = other in after[:2] and PHRASES["narrows"].search(other.sentence.text)
        if not is_lifting and (other.sentence.is_proviso or narrows):
            yield other
