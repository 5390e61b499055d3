"""The words by which a chunker finds its way. They come from the lexicon, so that learning adds to them."""

from nvcore.logic.chunking.outline import Role
from nvcore.logic.grammar.categories import Category, atom, parse_category
from nvcore.logic.grammar.lexicon import Lexicon, phrase_key

ACTOR = atom("ACTOR")  # of a noun that can bear a norm, although its shape does not show it

MODAL_BEFORE, MODAL_AFTER = parse_category(r"(S\NP)/VP"), parse_category(r"M\V")  # its verb

_CONNECTIVES = [parse_category(text) for text in ("(S/S)/C", r"(S\S)/C", r"(S/S)\C", r"(M/M)\C")]


def has_chunks(lexicon: Lexicon) -> bool:
    return bool(lexicon.lookup("{name}"))


class Cues:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        # A word that has only its override so far is the one that a pair is about to teach.
        listed: list[tuple[str, Category, tuple[str, ...]]]
        listed = [(word, category, ()) for word, categories in lexicon.overrides.items() for category in categories]
        listed += [(phrase_key([entry.word]), entry.category, entry.names) for entry in lexicon]
        self.modals = {word: names for word, category, names in listed if category in (MODAL_BEFORE, MODAL_AFTER)}
        self.connectives: dict[str, Role] = {
            word: "exception" if "not" in names else "condition"
            for word, category, names in listed
            if category in _CONNECTIVES
        }
        self.actors = frozenset(word for word, category, _ in listed if category is ACTOR)

    def negates(self, modal: str) -> bool:
        return "not" in self.modals[modal]

    def permits(self, modal: str) -> bool:
        return "perm" in self.modals[modal]

    def lists(self, word: str, category: Category) -> bool:
        return any(entry.category is category for entry in self._lexicon.lookup(word))
