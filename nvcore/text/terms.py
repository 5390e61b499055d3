"""Which strings are worth remembering. Ids, URLs, markup and large numbers are endless, so they are not."""

import re

MAX_TERM_LENGTH = 64
_MAX_DIGITS = 8  # enough for a date

_NOT_A_WORD = re.compile(r"[\x00-\x1f\x7f<>{}\[\]\\/@_:;|\"`$]|[0-9](?:,?[0-9]){4}")
_ASCII_WORD = re.compile(
    r"[A-Za-z]{1,32}(?:[-&' ][A-Za-z]{1,16}){0,2}(?:-?[0-9]{1,2})?|[0-9][0-9,.]{0,4}[A-Za-z%]{0,4}|\W+"
)
_LETTER_SOUP = re.compile("(?:[a-z][A-Z].*){4}")
_DIGIT = re.compile("[0-9]")


def is_learnable(term: str) -> bool:
    """Whether a folded term may enter the lexicon."""
    if len(term) < 2:
        return True
    if len(term) > MAX_TERM_LENGTH or _NOT_A_WORD.search(term):
        return False
    if term.isascii():
        return bool(_ASCII_WORD.fullmatch(term)) and not _LETTER_SOUP.search(term)
    return len(_DIGIT.findall(term)) <= _MAX_DIGITS
