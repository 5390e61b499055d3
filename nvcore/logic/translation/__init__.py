"""From a sentence to its form."""

from nvcore.logic.translation.translator import Translation, Translator

__all__ = ["Translation", "Translator"]
