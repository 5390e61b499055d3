"""From a sentence to its form and its frames."""

from nvcore.logic.translation.answers import Answer, describe, translate_lines
from nvcore.logic.translation.contracts import translate_document, translate_parts
from nvcore.logic.translation.frames import Frame
from nvcore.logic.translation.translator import Translation, Translator

__all__ = [
    "Answer",
    "Frame",
    "Translation",
    "Translator",
    "describe",
    "translate_document",
    "translate_lines",
    "translate_parts",
]
