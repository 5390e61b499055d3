"""How large a document may be. docs/input.md states these limits."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate

from nvcore.errors import InputError
from nvcore.text.terms import MAX_TOKENS, too_many_tokens

MAX_RECORD_BYTES = 4 * 1024 * 1024
MAX_NESTING = 100
MAX_DIFFERENT_TOKENS = 50_000  # each costs kilobytes while it is learned; 440,000 tokens of Wikipedia had 31,000
# Sudachi reads a text for these fields, however few tokens it came in, and it reads ﷺ as 18 characters.
MAX_CHARACTERS_TO_EMIT = {"words": 200_000, "terms": MAX_RECORD_BYTES, "edits": MAX_RECORD_BYTES}
MAX_OVERLAP = 2  # characters that spans may name, for each byte of `text` and `tokens`

_LONGEST_EXPANSION = 18
_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"')
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))


def too_large() -> InputError:
    return InputError(f"the record is too large: the limit is {MAX_RECORD_BYTES:,} bytes; split the document")


def too_deep() -> InputError:
    return InputError(f"the JSON is nested too deeply: the limit is {MAX_NESTING} levels")


def check_token_count(count: int) -> None:
    if count > MAX_TOKENS:
        raise too_many_tokens(f"{count:,}")


def check_variety(tokens: list[str]) -> None:
    if len(tokens) > MAX_DIFFERENT_TOKENS and (count := len(set(tokens))) > MAX_DIFFERENT_TOKENS:
        raise InputError(
            f"too many different tokens ({count:,}): the limit is {MAX_DIFFERENT_TOKENS:,}; split the document"
        )


def check_length(text: str, emit: Iterable[str]) -> None:
    for name in emit:
        if len(text) * _LONGEST_EXPANSION > (limit := MAX_CHARACTERS_TO_EMIT.get(name, math.inf)):
            length = sum(len(unicodedata.normalize("NFKC", each)) * times for each, times in Counter(text).items())
            if length > limit:
                raise InputError(
                    f"too many characters for --emit {name} ({length:,} in NFKC): "
                    f"the limit is {limit:,}; split the document"
                )


def check_nesting(valid_json: bytes) -> None:
    if len(valid_json.translate(None, _NOT_BRACKETS)) <= 2 * MAX_NESTING:
        return
    brackets = _STRING.sub(b"", valid_json).translate(None, _NOT_BRACKETS)
    if max(accumulate(1 if bracket in b"[{" else -1 for bracket in brackets), default=0) > MAX_NESTING:
        raise too_deep()
