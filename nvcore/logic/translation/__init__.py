"""From a sentence to its form and its frames."""

from nvcore.logic.translation.documents import describe, is_layout, translate_document, translate_line
from nvcore.logic.translation.frames import Frame
from nvcore.logic.translation.translator import Translation, Translator

__all__ = ["Frame", "Translation", "Translator", "describe", "is_layout", "translate_document", "translate_line"]
