"""Translates the sentences of a line or of a whole contract, and gives each answer as plain data."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, replace
from typing import Any

from nvcore.errors import InputError
from nvcore.logic.calculus.terms import Term
from nvcore.logic.chunking.sentences import Sentence, split_document, split_line
from nvcore.logic.translation.translator import Translation, Translator

Translated = tuple[Sentence, Translation]

_HEADING = Translation(reason="it is a heading", states_no_norm=True)


def translate_line(translator: Translator, number: int, line: str) -> list[Translated]:
    """A line that is not blank gives at least one answer. Only a grammar with chunks expects a contract's layout."""
    if not line.strip():
        return []
    sentences = split_line(number, line) if translator.chunker else [Sentence(number, line.strip())]
    answers = [(sentence, _translate(translator, sentence)) for sentence in sentences]
    return [answer for answer in answers if answer[1] is not _HEADING] or [(Sentence(number, line.strip()), _HEADING)]


def translate_document(translator: Translator, lines: Iterable[tuple[int, str]]) -> Iterator[Translated]:
    """Joins the lines of a sentence, and so answers a line only once it has seen the next."""
    if translator.chunker:
        return ((sentence, _translate(translator, sentence)) for sentence in split_document(lines))
    return (answer for number, line in lines for answer in translate_line(translator, number, line))


def is_layout(sentence: Sentence, translation: Translation) -> bool:
    """Whether nothing is lost by passing over it: a heading, or a proviso that its sentence has as an exception."""
    return translation is _HEADING or (sentence.is_proviso and translation.form is None)


def _translate(translator: Translator, sentence: Sentence) -> Translation:
    translation = translator.translate(sentence.text, sentence.provisos)
    if translation.form is not None or not translator.chunker:
        return translation
    if sentence.is_proviso:
        return replace(translation, reason="it is a proviso to the sentence before it", states_no_norm=True)
    return _HEADING if sentence.is_heading else translation


def describe(translation: Translation, convert: Callable[[Term], str]) -> dict[str, Any]:
    """The fields that `--frames` and the worker share. An exemption has no frame, since it permits no act."""
    frames = [asdict(frame) for frame in translation.frames if frame.modality != "exemption"]
    for frame in frames:
        del frame["verb"]
    fields = {"frames": frames, "partial": translation.is_partial}
    if translation.form is None:
        return {"form": None, **fields, "reason": translation.reason}
    try:
        return {"form": convert(translation.form), **fields}
    except InputError as error:
        return {"form": None, **fields, "reason": f"not converted: {error}"}
