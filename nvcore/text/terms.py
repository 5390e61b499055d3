"""Which strings are worth remembering. Ids, URLs, markup and numbers are endless, and may identify a person."""

import re

from nvcore.errors import InputError
from nvcore.text.folding import fold
from nvcore.text.word_lists import any_of

MAX_TERM_LENGTH = 64
MAX_TOKENS = 500_000  # in a document

_NUMERAL = "[0-9〇一二三四五六七八九十]"
_PRIVATE = re.compile(
    rf"""
      [@_/\\] | [0-9](?:[^0-9]?[0-9]){{2}} | [〇一二三四五六七八九]{{4}} | \A[0-9]+\Z | [0-9]-[0-9]
    | [都道府県市区町村].*{_NUMERAL}(?:丁目|番|号)
    | \A(?![おご御皆])(?![ぁ-ゖ]+\Z)(?:.{{2,}}{any_of("honorifics")})\Z
    """,
    re.VERBOSE,
)
_MARKUP = re.compile(r"[\x00-\x1f\x7f<>{}\[\]:;|\"`$]")
_ASCII_WORD = re.compile(r"[A-Za-z]{1,32}(?:[-&' ][A-Za-z]{1,16}){0,2}(?:-?[0-9]{1,2})?|\W+")
_LETTER_SOUP = re.compile("(?:[a-z][A-Z].*){4}")
_is_plain = re.compile("[ぁ-ヺー・]{1,64}(?<![まん])|[一-鿿]{1,2}[ぁ-ゖ]{0,8}(?<![まん])").fullmatch


def too_many_tokens(count: str) -> InputError:
    return InputError(f"too many tokens ({count}): the limit is {MAX_TOKENS:,}; split the document")


def is_private(term: str) -> bool:
    """Whether it may be a card or phone number, an id, an address, or a person with a title."""
    return _PRIVATE.search(fold(term)) is not None


def is_learnable(term: str) -> bool:
    """Whether a term may enter the lexicon, and be counted."""
    if _is_plain(term):
        return True
    if not 0 < len(term) <= MAX_TERM_LENGTH or _MARKUP.search(folded := fold(term)) or _PRIVATE.search(folded):
        return False
    return not folded.isascii() or (bool(_ASCII_WORD.fullmatch(folded)) and not _LETTER_SOUP.search(folded))
