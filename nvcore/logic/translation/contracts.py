"""Translates a whole contract, in which lead-ins, items and references give sentences their meaning."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from nvcore.logic.chunking.cues import Cues
from nvcore.logic.chunking.english_items import complete, left_out, under
from nvcore.logic.chunking.passage import is_japanese
from nvcore.logic.chunking.references import Reference, References
from nvcore.logic.chunking.sentences import MAX_PROVISOS, Sentence
from nvcore.logic.chunking.structure import is_fragment, split_document
from nvcore.logic.chunking.vocabulary import PHRASES
from nvcore.logic.parsing.words import MAX_CHARACTERS
from nvcore.logic.translation.answers import Answer, answer_to, make_exception, place_provisos, translate_lines
from nvcore.logic.translation.frames import Frame
from nvcore.logic.translation.places import warn_of_places
from nvcore.logic.translation.translator import Translation, Translator

MAX_NAMED = 6  # sentences; a mere mention of a longer section says little about each of them

_LIFTS = {"permission": "prohibition", "exemption": "duty"}
_PART = Translation(reason="it is part of another sentence", is_part_of_lead=True)


def translate_document(translator: Translator, lines: Iterable[tuple[int, str]]) -> list[Answer]:
    """A later clause can limit an earlier one, so no answer is final before the end."""
    if not translator.chunker:
        return list(translate_parts(translator, lines))
    return _Contract(translator, translator.chunker.cues, list(split_document(lines))).answers


def translate_parts(translator: Translator, lines: Iterable[tuple[int, str]]) -> Iterator[Answer]:
    """Like `translate_document`, but does not wait for the end of input that has no numbered sections."""
    if not translator.chunker:
        yield from (answer for _, answers in translate_lines(translator, lines) for answer in answers)
        return
    part: list[Sentence] = []
    for sentence in split_document(lines):
        is_tied = sentence.is_proviso or sentence.lead is not None or not sentence.starts_block
        if not (is_tied or sentence.address.section or References([sentence]).of(sentence).effect != "mentions"):
            yield from _Contract(translator, translator.chunker.cues, part).answers
            part = []
        part.append(sentence)
    yield from _Contract(translator, translator.chunker.cues, part).answers


def _takes_in(item: Answer, lead: Answer) -> bool:
    """Whether all that the lead-in says went into what was read for the item."""
    said = lead.sentence.text
    if lead.sentence.lead is not None or lead.is_heading:  # a list within a list is not understood
        return lead.is_heading and not PHRASES["titled_case"].search(said)
    if not is_japanese(said):
        return not left_out(said, item.text)
    is_read = lead.translation.form is not None and not lead.translation.doubts and PHRASES["pointer"].search(said)
    return item.sentence.starts_block and bool(is_read or PHRASES["only_case"].fullmatch(said))


def _points_back(sentence: Sentence) -> bool:
    return sentence.is_proviso or bool(PHRASES["points_back"].match(sentence.text))


def _lifts(special: Frame, general: Frame) -> bool:
    is_same = special.verb == general.verb and special.object in (None, "これ", "it", general.object)
    return is_same and _LIFTS[special.modality] == general.modality


def _words(answer: Answer) -> set[str]:
    return {word for frame in answer.translation.frames for word in (frame.verb, frame.object) if word}


def _follow(answer: Answer, before: Answer) -> None:
    """A period that does not say from when it runs may run from the case of the paragraph before it."""
    own, section = answer.translation.frames, answer.sentence.address.section
    is_near = section == before.sentence.address.section != "" and answer.sentence.lead is None
    has_period = any(f.modality == "duty" and PHRASES["bare_period"].fullmatch(f.deadline or "") for f in own)
    if is_near and has_period and before.has_case and not answer.has_case:
        answer.touched_by.append(before)


class _Contract:
    def __init__(self, translator: Translator, cues: Cues, sentences: Sequence[Sentence]) -> None:
        self._translator, self._cues, self._index = translator, cues, References(sentences)
        self._sentences = {sentence.position: sentence for sentence in sentences}
        self._items: dict[int | None, list[Sentence]] = defaultdict(list)
        for sentence in sentences:
            self._items[sentence.lead] += [sentence] * sentence.starts_block
        references = {each.position: self._reference(each) for each in sentences if not each.is_heading}
        self._texts: dict[int, str] = {}
        self._answers: dict[int, Answer] = {}
        for position, (effect, targets) in references.items():
            for target in targets if effect == "lifts" or self._sentences[position].is_proviso else ():
                self._add_provisos(target.position, [self._sentences[position].text])
        for sentence in sentences:
            self._answers[sentence.position] = self._read(sentence.position)
        self.answers = list(self._answers.values())
        place_provisos(self.answers)
        for answer in reversed(self.answers):
            self._close_list(answer)
        for position, reference in references.items():
            self._link(self._answers[position], reference)
        for before, answer in itertools.pairwise(a for a in self.answers if not a.sentence.is_proviso):
            _follow(answer, before)
            self._rank(answer)
        warn_of_places(self.answers, cues)

    def _reference(self, sentence: Sentence) -> Reference:
        """A proviso that follows a list is one to all of it."""
        effect, targets = self._index.of(sentence)
        before = self._sentences.get(sentence.position - 1)
        if sentence.is_proviso:
            follows_list = before is not None and before.lead is not None and sentence.lead is None
            own = self._index.paragraph(sentence, -1) if follows_list else []
            return Reference(effect, own + (targets if effect in ("lifts", "overrides") else []))
        return Reference(effect, targets)

    def _add_provisos(self, position: int, texts: Sequence[str]) -> None:
        sentence = self._sentences[position]
        if not sentence.is_proviso:
            provisos = tuple(dict.fromkeys((*sentence.provisos, *texts)))
            self._sentences[position] = replace(sentence, provisos=provisos[: 4 * MAX_PROVISOS])

    def _read(self, position: int) -> Answer:
        lead = self._answers.get(-1 if (at := self._sentences[position].lead) is None else at)
        self._add_provisos(position, lead.sentence.provisos if lead else ())
        sentence = self._sentences[position]
        if is_japanese(sentence.text):
            intro = lead.sentence.text if lead and sentence.starts_block else ""
            answer = answer_to(self._translator, sentence, sentence.text, intro)
            if lead and lead.sentence.lead is not None and is_fragment(intro or "する") and is_fragment(sentence.text):
                answer.translation = _PART  # an item has its modality from a lead-in that this one was not read with
        else:
            text = self._texts.get(position, under(lead.sentence.text, sentence.text) if lead else sentence.text)
            items = self._items[position]
            if items and text and len(text) <= MAX_CHARACTERS:
                text, texts = complete(text, [item.text[: 2 * MAX_CHARACTERS] for item in items], self._cues)
                self._texts |= {item.position: each for item, each in zip(items, texts, strict=True)}
            is_part = not items or not self._texts.get(items[0].position)
            waiting = replace(_PART, is_part_of_lead=is_part)
            answer = answer_to(self._translator, sentence, text) if text else Answer(sentence, waiting)
        return self._as_item(answer, lead) if lead and not answer.is_heading else answer

    def _as_item(self, answer: Answer, lead: Answer) -> Answer:
        """An item is no more a definition than its lead-in is."""
        translation = answer.translation
        if translation.frames and not _takes_in(answer, lead):
            answer.qualified_by.append(lead)
        elif translation.is_part_of_lead and not lead.translation.states_no_norm:
            answer.part_of = [lead]
        elif translation.is_part_of_lead:
            is_defined = not lead.is_heading and PHRASES["pointer"].search(lead.sentence.text)
            answer.translation = lead.translation if is_defined else Translation(reason="its list has no norm")
        return answer

    def _close_list(self, lead: Answer) -> None:
        items = [self._answers[item.position] for item in self._items[lead.sentence.position]]
        items = [item for item in items if not item.is_heading]
        is_case = lead.is_unread and PHRASES["only_case"].fullmatch(lead.sentence.text)
        have_case = all(frame.conditions for item in items for frame in item.translation.frames)
        is_spent = not lead.text or (is_case and have_case and all(item.translation.form for item in items))
        if items and is_spent and not lead.is_heading and not lead.part_of:
            lead.part_of = items
        frames = lead.translation.frames
        points = bool(frames) and all(PHRASES["pointer"].search(frame.object or "") for frame in frames)
        lead.is_restated = points and bool(items) and all(item.translation.form for item in items)
        for item in items[:-1] if items and PHRASES["list_tail"].search(items[-1].sentence.text) else ():
            item.qualified_by += [items[-1]] if item.translation.frames else []

    def _rank(self, answer: Answer) -> None:
        """A permission for a special case is an exception to a ban on that act earlier in its section."""
        sentence = answer.sentence
        before = self._index.paragraph(sentence, -1) if _points_back(sentence) else []
        for special in (frame for frame in answer.translation.frames if frame.conditions and frame.modality in _LIFTS):
            for each in self._index.section(sentence) + before:
                other = self._answers[each.position]
                if each.position < sentence.position and any(_lifts(special, f) for f in other.translation.frames):
                    other.overridden_by.append(answer)

    def _spoken_of(self, answer: Answer) -> list[Answer]:
        """The clauses that a sentence names outside its conditions. 前項に違反したときは takes nothing from 前項."""
        text = answer.sentence.text
        for case in (case for frame in answer.translation.frames for case in frame.conditions):
            text = text.replace(case, "")
        targets = self._index.of(replace(answer.sentence, text=text)).targets
        if PHRASES["earlier_norm"].search(text):
            targets += self._index.paragraph(answer.sentence) + self._index.paragraph(answer.sentence, -1)
        return [self._answers[target.position] for target in targets if target.position != answer.sentence.position]

    def _link(self, answer: Answer, reference: Reference) -> None:
        effect, targets = reference.effect, [self._answers[target.position] for target in reference.targets]
        sentence, frames = answer.sentence, answer.translation.frames
        is_unsure = answer.translation.is_implied or answer.translation.doubts
        if effect == "mentions" and (is_unsure or not {"duty", "prohibition"} & {frame.modality for frame in frames}):
            for target in self._spoken_of(answer):  # 前項の期間を延長できる, "is not liable under Section 2"
                target.touched_by.append(answer)
        if effect == "lifts" and targets and not answer.translation.frames:
            make_exception(answer, [*answer.part_of, *targets])
        elif answer.translation.form is not None:
            if effect == "yields":
                answer.overridden_by += targets
            elif effect == "overrides" and not targets and not sentence.is_proviso:  # "anything to the contrary"
                targets = [other for other in self.answers if other is not answer and _words(answer) & _words(other)]
            for target in targets if effect == "overrides" or sentence.is_proviso else ():
                target.overridden_by.append(answer)
                target.qualified_by += [answer] * sentence.is_proviso
        elif answer.translation.states_no_norm and effect != "mentions":
            answer.translation = Translation(reason="it changes another clause in a way that was not read")
        if answer.is_unread:
            self._cast_doubt(answer, targets)
        is_general = PHRASES["excuses"].search(sentence.text) or (answer.is_unread and effect in ("lifts", "overrides"))
        answer.may_qualify_any = bool(is_general) and not targets and not sentence.is_proviso

    def _cast_doubt(self, unread: Answer, targets: Sequence[Answer]) -> None:
        """No finding on its paragraph is firm. A row gets a warning only if the sentence is tied to it."""
        sentence, points_back = unread.sentence, _points_back(unread.sentence)
        narrows = PHRASES["narrows"].search(sentence.text)
        near = self._index.paragraph(sentence, -1) if sentence.starts_block and (points_back or narrows) else []
        near = [*near, *self._index.paragraph(sentence)]
        near = [each for each in near if each.lead is None or sentence.lead is None or each.line == sentence.line]
        for other in dict.fromkeys([*targets, *(self._answers[each.position] for each in near)]):
            distance = other.sentence.position - sentence.position
            is_tied = distance == -1 and (points_back or narrows)
            is_named = other in targets and (narrows or len(targets) <= MAX_NAMED)
            if distance and other.translation.frames:
                (other.qualified_by if is_tied or is_named else other.touched_by).append(unread)
