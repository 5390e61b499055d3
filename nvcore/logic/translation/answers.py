"""What became of each sentence: a form, a part in the form of another, no norm, or unread."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from nvcore.errors import InputError
from nvcore.logic.calculus.terms import Term
from nvcore.logic.chunking.passage import is_japanese
from nvcore.logic.chunking.sentences import Sentence, split_line
from nvcore.logic.chunking.structure import LeadTracker
from nvcore.logic.chunking.vocabulary import PHRASES
from nvcore.logic.grammar.lexicon import fold
from nvcore.logic.translation.translator import Translation, Translator

_HEADING = Translation(reason="it is a heading", states_no_norm=True)


@dataclass(eq=False)
class Answer:
    sentence: Sentence
    translation: Translation = _HEADING
    text: str = ""  # what was read, with its lead-in and its provisos
    part_of: list["Answer"] = field(default_factory=list)  # whose forms hold its meaning, if it has none of its own
    is_exception: bool = False  # whether it is a part of them as their exception
    is_restated: bool = False  # whether it is a lead-in whose items each state its norm in full
    overridden_by: list["Answer"] = field(default_factory=list)
    qualified_by: list["Answer"] = field(default_factory=list)  # sentences that may limit it in a way that was not read
    touched_by: list["Answer"] = field(
        default_factory=list
    )  # sentences that may narrow it, but give its row no warning
    may_qualify_any: bool = False  # whether it limits clauses that could not be found

    @property
    def is_heading(self) -> bool:
        return self.translation is _HEADING

    @property
    def is_unread(self) -> bool:
        return self.translation.form is None and not self.translation.states_no_norm and not self.part_of

    @property
    def is_doubted(self) -> bool:
        """Whether it has a form that rests on words which were not accounted for."""
        return self.translation.form is not None and bool(self.translation.doubts or self.qualified_by)

    @property
    def has_case(self) -> bool:
        """Whether it has a condition, or may have one that was not read."""
        is_possible = self.is_unread and PHRASES["any_case"].search(self.text)
        return bool(is_possible) or any(frame.conditions for frame in self.translation.frames)

    def _is_placed(self) -> bool:
        """Of the items without a norm of their own, only one kind is understood: a case of the lead-in's condition."""
        leads = [lead for lead in self.part_of if lead.sentence.position == self.sentence.lead]
        if self.is_exception or not leads:
            return True
        said, cases = leads[0].sentence.text, {case for f in leads[0].translation.frames for case in f.conditions}
        points = [bool(PHRASES["pointer"].search(part)) for case in cases for part in (case, said.replace(case, ""))]
        return points == [True, False] and bool(PHRASES["listed_case"].fullmatch(self.sentence.text))

    def wholes(self) -> list["Answer"]:
        """The sentences that hold its meaning in the end, through lists within lists."""
        found, waiting = {self: None}, [self]
        while waiting:
            fresh = [other for other in waiting.pop().part_of if other not in found]
            found |= dict.fromkeys(fresh)
            waiting += fresh
        return [other for other in found if not other.part_of]

    def limited_by(self, unsure: Sequence["Answer"]) -> list["Answer"]:
        """The sentences that keep a finding on it from being firm: they refer to it, or speak of the same act."""
        stems = {re.sub("(e|[ぁ-ん])$", "", frame.verb.replace("_", " ")) for frame in self.translation.frames}
        same = re.compile(
            "|".join(rf"\b{re.escape(s)}" if s.isascii() else re.escape(s) for s in stems - {"す", ""}) or "(?!)"
        )
        others = [other for other in unsure if other.may_qualify_any or same.search(fold(other.sentence.text))]
        others += [other for other in self.overridden_by if other.is_unread]
        return [other for other in dict.fromkeys([*self.qualified_by, *self.touched_by, *others]) if other is not self]

    def notes(self) -> list[str]:
        """What a reader has to know besides its frames."""
        notes = [self.translation.reason] if self.is_unread else []
        notes += [f"check it: {doubt}" for doubt in self.translation.doubts]
        notes += ["check it: a line that it is part of has a warning"] * any(each.is_doubted for each in self.part_of)
        notes += ["check it: what it adds to its lead-in was not read"] * (not self._is_placed())
        notes += ["it may be a plain statement"] * self.translation.is_implied
        is_beside = any(other.sentence.line == self.sentence.line for other in self.qualified_by)
        notes += ["another sentence of its line may limit it"] * is_beside
        links = {"part of line {}": self.part_of, "overridden by line {}": self.overridden_by}
        for text, others in (links | {"line {} may limit it": self.qualified_by}).items():
            lines = [str(line) for line in sorted({each.sentence.line for each in others} - {self.sentence.line})]
            notes += [text.format(", ".join(lines))] if lines else []
        return notes


def translate_lines(translator: Translator, lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, list[Answer]]]:
    """Answers each line at once. Only a grammar with chunks expects a contract's layout."""
    leads = LeadTracker()
    for number, line in lines:
        sentences = split_line(number, line) if translator.chunker else [Sentence(number, line.strip())]
        answers = [answer_to(translator, each, each.text, leads.lead_of(each.text)) for each in sentences if each.text]
        place_provisos(answers)
        headings = [Answer(Sentence(number, line.strip()))] if line.strip() else []
        yield number, [answer for answer in answers if not answer.is_heading] or headings


def answer_to(translator: Translator, sentence: Sentence, text: str, lead: str = "") -> Answer:
    translation = translator.translate(text, sentence.provisos, lead)
    if sentence.is_heading and not (lead and is_japanese(text)) and (translation.is_implied or not translation.frames):
        return Answer(sentence)
    return Answer(sentence, translation, " ".join(" ".join((lead, text, *sentence.provisos)).split()))


def place_provisos(answers: Sequence[Answer]) -> None:
    """A proviso is an exception in the form of the sentence before it. It may state a norm of its own as well."""
    host = None
    for answer in answers:
        if not answer.sentence.is_proviso:
            host = answer
        elif host and answer.translation.frames:
            host.overridden_by.append(answer)
        elif host and PHRASES["only_lifts"].search(fold(answer.sentence.text)):
            make_exception(answer, [host])


def make_exception(answer: Answer, targets: Sequence[Answer]) -> None:
    answer.part_of, answer.is_exception = list(targets), True
    answer.translation = Translation(reason="it is an exception to another sentence")


def describe(translation: Translation, convert: Callable[[Term], str]) -> dict[str, Any]:
    """The fields that `--frames` and the worker share. An exemption has no frame, since it permits no act."""
    frames = [asdict(frame) for frame in translation.frames if frame.modality != "exemption"]
    for frame in frames:
        del frame["verb"]
    fields = {"frames": frames, "partial": translation.is_partial, "implied": translation.is_implied}
    fields["doubts"] = translation.doubts
    if translation.form is None:
        return {"form": None, **fields, "reason": translation.reason}
    try:
        return {"form": convert(translation.form), **fields}
    except InputError as error:
        return {"form": None, **fields, "reason": f"not converted: {error}"}
