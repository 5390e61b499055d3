"""Finds the words whose keys a record moves. No key is stored, so it asks for them before and after."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping

from nvcore.answers import Answers, Offers, phrasebook_of
from nvcore.dictionary.tables import variant_kanji
from nvcore.lexicon.records import Link
from nvcore.lexicon.state import Lexicon
from nvcore.lookup.table import Table
from nvcore.rewriting import Batch, Documents
from nvcore.text.scripts import HIRAGANA, has_kanji, is_hiragana, is_katakana, kanji_of
from nvcore.words.keys import Keyer

Keys = tuple[str, ...]


class Version:
    """A lexicon or a draft, as far as keys follow from it. `new_links` are a draft's."""

    def __init__(
        self,
        answers: Answers,
        canonical: Callable[[str], str],
        key_links: Mapping[str, str],
        new_links: Mapping[str, Link | None] = {},
    ) -> None:
        self.answers, self.canonical, self.key_links, self._new_links = answers, canonical, key_links, new_links
        self.published = self

    def scan(self, documents: Documents) -> Batch:
        offers = Offers(self.answers, self.canonical)
        if changed := set(filter(has_kanji, self._new_links)):
            linked = self.answers.composer.lexicon.linked_compounds - changed
            terms = self.answers.rulebook.phrases.union(linked, filter(self._new_links.get, changed))
            offers.phrasebook = phrasebook_of(terms) if terms else None
        return Batch(documents, Table(offers), offers)

    def keys(self, words: Collection[str]) -> dict[str, Keys]:
        """Of each word as a document of its own."""
        found = Keyer(self).words([[word] for word in words]) if words else []
        return {word: tuple(each.key for each in own) for word, own in zip(words, found, strict=True)}


def moved_keys(before: Version, after: Version, terms: Collection[str]) -> dict[str, tuple[Keys, Keys]]:
    """Among these terms, the words that changed rules reach, and the known terms that hold either."""
    lexicon, rulebooks = before.answers.composer.lexicon, (before.answers.rulebook, after.answers.rulebook)

    def compared(words: Iterable[str]) -> dict[str, tuple[Keys, Keys]]:
        old = before.keys(dict.fromkeys(words))
        return {word: (old[word], new) for word, new in after.keys(old).items() if new != old[word]}

    ruled = [] if rulebooks[0] is rulebooks[1] else [*Keyer(after).ruled_otherwise(Keyer(before))]
    moved = compared([*terms, *ruled])
    # Where the text moves, it brings the terms that hold the word.
    sharers = [root for root, head in after.key_links.items() if head in moved or root in moved] if moved else []
    holders = [*sharers, *(term for word in sorted(moved.keys() & ruled) for term in _like(word, lexicon))]
    spellings = (each for term in holders for each in (term, *lexicon.spellings_of(term)))
    return moved | compared(term for term in spellings if term not in moved)


def _like(word: str, lexicon: Lexicon) -> list[str]:
    """The known terms that may hold the word, in any inflected form, okurigana, letter case or form of its kanji."""
    old_kanji = variant_kanji()
    if not (kanji := kanji_of(word).translate(old_kanji)) or is_katakana(word[0]):
        stem = word[:-1] if len(word) > 2 and is_hiragana(word[-1]) else word
        return [
            term for each in sorted({stem, stem.lower(), stem.upper(), stem.title()}) for term in lexicon.holding(each)
        ]
    initials = [kanji[0], *(chr(old) for old, new in old_kanji.items() if new == kanji[0])]
    holds_it = re.compile(f"[{HIRAGANA}]*".join(kanji)).search
    return [term for initial in initials for term in lexicon.holding(initial) if holds_it(term.translate(old_kanji))]
