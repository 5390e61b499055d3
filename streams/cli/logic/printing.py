"""The three outputs of `logic translate`: forms, frames and a table."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence

import click

from nvcore.errors import InputError
from nvcore.formats.cells import as_text_cell, join_rows
from nvcore.logic.calculus.terms import Term, conjoin
from nvcore.logic.translation import (
    Answer,
    Frame,
    Translator,
    describe,
    translate_document,
    translate_lines,
    translate_parts,
)
from streams.cli.logic.drawing import draw

Lines = Iterable[tuple[int, str]]

_COLUMNS = (
    "line modality bearer action object recipient deadline conditions exceptions qualifiers sentence notes".split()
)


class Printer:
    """Gives the lines of standard output, and says on standard error what it leaves out."""

    def __init__(self, translator: Translator, convert: Callable[[Term, int], str], name: str, *, draws: bool) -> None:
        self._translator, self._convert, self._name, self._draws = translator, convert, name, draws
        self.sentences = self.translated = 0

    def forms(self, lines: Lines) -> Iterator[str]:
        """The norms of one line make one form, which is withheld if any of them is missing."""
        for number, answers in translate_lines(self._translator, lines):
            needed = [each for each in answers if not each.translation.states_no_norm and not each.part_of] or answers
            for answer in needed:
                self._note(answer)
            forms = [answer.translation.form for answer in needed if answer.translation.form is not None]
            yield self._converted(forms, number) if forms and len(forms) == len(needed) else ""

    def _converted(self, forms: list[Term], number: int) -> str:
        try:
            return self._convert(conjoin(forms) if forms[1:] else forms[0], number)
        except InputError as error:
            self.translated -= len(forms)
            click.echo(f"{self._name}:{number}: not converted: {error}", err=True)
            return ""

    def frames(self, lines: Lines) -> Iterator[str]:
        for answer in translate_parts(self._translator, lines):
            if not answer.is_heading and not answer.part_of:
                self._note(answer)
            yield self._as_json(answer)

    def table(self, lines: Lines) -> Iterator[str]:
        rows = ([as_text_cell(" ".join(cell.split())) for cell in row] for row in self._rows(lines))
        return join_rows(rows, line_end="")

    def _as_json(self, answer: Answer) -> str:
        line, text = answer.sentence.line, answer.sentence.text
        fields = describe(answer.translation, lambda form: self._convert(form, line))
        return json.dumps(fields | {"line": line, "text": text, "notes": answer.notes()}, ensure_ascii=False)

    def _rows(self, lines: Lines) -> Iterator[list[str]]:
        """Only headings and definitions have no row."""
        yield _COLUMNS
        left_out = []
        for answer in translate_document(self._translator, lines):
            line, notes = answer.sentence.line, " | ".join(answer.notes())
            if answer.translation.states_no_norm:
                left_out += [] if answer.is_heading else [str(line)]
                continue
            if not answer.part_of:
                self._note(answer)
            rows: list[Sequence[str]] = [_cells(frame) for frame in answer.translation.frames]
            rows += [["unread"]] if answer.is_unread or not rows else []
            for cells in _as_part(answer) if answer.part_of else rows:
                yield [str(line), *cells, *[""] * (9 - len(cells)), answer.sentence.text, notes]
        if left_out:
            listed = ", ".join(dict.fromkeys(left_out))
            click.echo(f"{self._name}: definitions, by line: {listed}", err=True)

    def _note(self, answer: Answer) -> None:
        translation = answer.translation
        self.sentences += 1
        self.translated += translation.form is not None
        if translation.form is None:
            click.echo(f"{self._name}:{answer.sentence.line}: not translated: {translation.reason}", err=True)
        for doubt in translation.doubts:
            click.echo(f"{self._name}:{answer.sentence.line}: check it: {doubt}", err=True)
        if translation.form is not None and self._draws:
            click.echo("\n".join(draw(translation)), err=True)


def _as_part(answer: Answer) -> list[Sequence[str]]:
    """A lead-in, an item or a proviso shows whose norm it belongs to. A case shows that norm in full."""
    frames = [frame for whole in answer.wholes() for frame in whole.translation.frames]
    if not frames:
        return [["unread"]]
    if answer.is_exception or any(each.is_exception for each in answer.part_of):
        return [["exception"]]
    is_item = all(whole.sentence.position < answer.sentence.position for whole in answer.part_of)
    cases = [_cells(case) for frame in frames if (case := frame.in_case(answer.sentence.text)) != frame and is_item]
    return [*cases] or [*dict.fromkeys((frame.modality, frame.bearer or "") for frame in frames)]


def _cells(frame: Frame) -> list[str]:
    modality = f"{frame.modality} (one of)" if frame.alternative else frame.modality
    names = [frame.bearer, frame.verb.replace("_", " "), frame.object, frame.recipient, frame.deadline]
    lists = [frame.conditions, frame.exceptions, frame.qualifiers]
    return [modality, *(name or "" for name in names), *map(" | ".join, lists)]
