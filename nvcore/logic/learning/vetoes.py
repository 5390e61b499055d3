"""Meanings that Inverse-Lambda may not give a word.

It can derive nearly any pair by giving one word whatever is missing, which then turns up wherever that word does.
"""

from collections.abc import Sequence

from nvcore.logic.calculus.terms import Application, Constant, Lambda, Term, constants, subterms
from nvcore.logic.chunking.english_tokens import is_noun_only
from nvcore.logic.chunking.vocabulary import DETERMINERS
from nvcore.logic.grammar.categories import NP, N
from nvcore.logic.grammar.lexicon import Entry, Lexicon, phrase_key
from nvcore.logic.parsing.generalization import LIGHT_VERBS, own_name
from nvcore.logic.parsing.words import Kind, Word

_OPERATORS = frozenset(("implies", ">", "obl", "perm", "not", "or", "within"))
_BEFORE_NOUN = DETERMINERS | {"of"}
_AFTER_NOUN = ("shall", "must", "may", "will")


def is_noun(words: Sequence[Word], position: int, lexicon: Lexicon) -> bool:
    """A unit after its number, and a Japanese noun before する, do other work."""
    word = words[position]
    before = words[position - 1] if position else None
    after = words[position + 1] if position + 1 < len(words) else None
    if (before and before.kind is Kind.NUMBER) or (after and after.lemma in LIGHT_VERBS):
        return False
    if word.kind is not Kind.CONTENT:
        return word.kind in (Kind.NOUN, Kind.SUFFIX, Kind.OPAQUE)
    is_placed = (before and before.text in _BEFORE_NOUN) or (after and after.text in _AFTER_NOUN)
    is_listed = any(entry.category in (N, NP) for entry in lexicon.lookup(word.text))
    return bool(is_placed) or is_listed or is_noun_only(word.lemma)


def veto(entry: Entry, words: Sequence[Word], position: int, form: Term, lexicon: Lexicon) -> str | None:
    """What kind of word is at this position, if it cannot have the entry."""
    if not any(map(str.isalnum, entry.word)):
        return "the punctuation mark"
    own, has_operator = own_name(entry), bool(_OPERATORS.intersection(entry.names))
    is_name = own is not None and Constant(own[0]) in subterms(form) and Constant(own[0]) in subterms(entry.meaning)
    if is_name or is_noun(words, position, lexicon):
        takes_function = any(type(part) is Application for part in subterms(entry.meaning))
        is_other = own is None and type(entry.meaning) is Lambda and bool(entry.category.slash)
        return "the noun" if has_operator or is_other or (takes_function and len(entry.names) > 1) else None
    if own is not None and own[0] not in _OPERATORS:  # it would lend its meaning to every other verb
        is_repeated = sum(part.name == own[0] for part in constants(entry.meaning)) > 1
        return "the verb" if has_operator or is_repeated else None
    listed = lexicon.lookup(phrase_key([entry.word]))
    is_empty = any(not other.names for other in listed)
    is_new_condition = listed and "implies" in entry.names and not any("implies" in other.names for other in listed)
    return "the known word" if (is_empty and has_operator) or is_new_condition else None
