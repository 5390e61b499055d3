"""The three outputs of `logic translate`: forms, frames and a table."""

import json
from collections.abc import Callable, Iterable, Iterator

import click

from nvcore.errors import InputError
from nvcore.formats.cells import as_text_cell, join_rows
from nvcore.logic.calculus.terms import Term, conjoin
from nvcore.logic.chunking.sentences import Sentence
from nvcore.logic.translation import (
    Frame,
    Translation,
    Translator,
    describe,
    is_layout,
    translate_document,
    translate_line,
)
from streams.cli.logic.drawing import draw

Lines = Iterable[tuple[int, str]]

_COLUMNS = "line modality bearer action object recipient deadline conditions exceptions qualifiers sentence".split()


class Printer:
    """Gives the lines of standard output, and says on standard error what it leaves out."""

    def __init__(self, translator: Translator, convert: Callable[[Term, int], str], name: str, *, draws: bool) -> None:
        self._translator, self._convert, self._name, self._draws = translator, convert, name, draws
        self.sentences = self.translated = 0

    def forms(self, lines: Lines) -> Iterator[str]:
        """The norms of one line make one form, which is withheld if any of them is missing."""
        for number, line in lines:
            answers = translate_line(self._translator, number, line)
            needed = [answer for answer in answers if not answer[1].states_no_norm] or answers
            for answer in needed:
                self._note(*answer)
            forms = [translation.form for _, translation in needed if translation.form is not None]
            yield self._converted(forms, number) if forms and len(forms) == len(needed) else ""

    def _converted(self, forms: list[Term], number: int) -> str:
        try:
            return self._convert(conjoin(forms) if forms[1:] else forms[0], number)
        except InputError as error:
            self.translated -= len(forms)
            click.echo(f"{self._name}:{number}: not converted: {error}", err=True)
            return ""

    def frames(self, lines: Lines) -> Iterator[str]:
        for sentence, translation in translate_document(self._translator, lines):
            if not is_layout(sentence, translation):
                self._note(sentence, translation)
            yield self._as_json(sentence, translation)

    def table(self, lines: Lines) -> Iterator[str]:
        rows = ([as_text_cell(" ".join(cell.split())) for cell in row] for row in self._rows(lines))
        return join_rows(rows, line_end="")

    def _as_json(self, sentence: Sentence, translation: Translation) -> str:
        fields = describe(translation, lambda form: self._convert(form, sentence.line))
        return json.dumps(fields | {"line": sentence.line, "text": sentence.text}, ensure_ascii=False)

    def _rows(self, lines: Lines) -> Iterator[list[str]]:
        """A sentence that may state a norm has a row even if it was not read."""
        yield _COLUMNS
        left_out = []
        for sentence, translation in translate_document(self._translator, lines):
            if not translation.states_no_norm:
                self._note(sentence, translation)
                for cells in map(_cells, translation.frames) if translation.frames else [["unread", *[""] * 8]]:
                    yield [str(sentence.line), *cells, sentence.text]
            elif not is_layout(sentence, translation):
                left_out.append(str(sentence.line))
        if left_out:
            click.echo(f"{self._name}: sentences that state no norm, by line: {', '.join(left_out)}", err=True)

    def _note(self, sentence: Sentence, translation: Translation) -> None:
        self.sentences += 1
        self.translated += translation.form is not None
        if translation.form is None:
            click.echo(f"{self._name}:{sentence.line}: not translated: {translation.reason}", err=True)
        elif self._draws:
            click.echo("\n".join(draw(translation)), err=True)


def _cells(frame: Frame) -> list[str]:
    modality = f"{frame.modality} (one of)" if frame.alternative else frame.modality
    names = [frame.bearer, frame.verb.replace("_", " "), frame.object, frame.recipient, frame.deadline]
    lists = [frame.conditions, frame.exceptions, frame.qualifiers]
    return [modality, *(name or "" for name in names), *map(" | ".join, lists)]
