"""All that keys take from the engine."""

from weakref import WeakKeyDictionary

from nvcore.engine import Engine
from nvcore.text.sudachi import analyzer_with
from nvcore.words.keys import Keyer

_KEYERS: WeakKeyDictionary[Engine, Keyer] = WeakKeyDictionary()


def keyer_of(engine: Engine) -> Keyer:
    """For the lexicon as it is now. Later changes do not reach it."""
    if engine not in _KEYERS:
        _KEYERS[engine] = Keyer(analyzer_with(engine.settings.user_dictionary))
    return _KEYERS[engine]
