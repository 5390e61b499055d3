"""The words by which a chunker finds its way. They come from the lexicon, so that learning adds to them."""

from nvcore.logic.chunking.outline import Role
from nvcore.logic.grammar.categories import Category, atom, parse_category
from nvcore.logic.grammar.lexicon import Lexicon, phrase_key

ACTOR = atom("ACTOR")  # of a noun that can bear a norm, although its shape does not show it

MODAL_BEFORE, MODAL_AFTER = parse_category(r"(S\NP)/VP"), parse_category(r"M\V")  # its verb

_CONNECTIVES = [parse_category(text) for text in ("(S/S)/C", r"(S\S)/C", r"(S/S)\C", r"(M/M)\C")]
# The last words of a Japanese modal, plain and polite. The first pair that fits is the one.
_POLITE = [
    pair.split(":")
    for pair in """である:です する:します ある:あります ならない:なりません しない:しません
        はない:はありません がない:がありません わない:いません ない:ません う:います く:きます る:ます""".split()
]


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
        self.spellings = {other: word for word in self.modals for other in _other_styles(word)}
        self.spellings |= {word: word for word in self.modals}
        self._by_first_word: dict[str, list[str]] = {}
        for modal in sorted((modal for modal in self.modals if " " in modal), key=len, reverse=True):
            self._by_first_word.setdefault(modal.split()[0], []).append(modal)
        self.connectives: dict[str, Role] = {
            word: "exception" if "not" in names else "condition"
            for word, category, names in listed
            if category in _CONNECTIVES
        }
        self.actors = frozenset(word for word, category, _ in listed if category is ACTOR)

    def modals_from(self, word: str) -> list[str]:
        """The modals of several words that start with this one, the longest first."""
        return self._by_first_word.get(word, [])

    def negates(self, modal: str) -> bool:
        return "not" in self.modals[modal]

    def permits(self, modal: str) -> bool:
        return "perm" in self.modals[modal]

    def lists(self, word: str, category: Category) -> bool:
        return any(entry.category is category for entry in self._lexicon.lookup(word))


def _other_styles(modal: str) -> list[str]:
    """ことがある is also ことがあります, and the other way round; and ものとする adds nothing to either."""
    styles = [modal]
    for source in (0, 1):
        pair = next((pair for pair in _POLITE if modal.endswith(pair[source])), None)
        styles += [modal.removesuffix(pair[source]) + pair[1 - source]] if pair else []
    closes = ("", "ものとする", "ものとします", "こととする", "こととします")
    return [style + close for style in styles for close in closes] if styles[1:] else []
