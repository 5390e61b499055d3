"""How large a document may be. docs/input.md states these limits."""

import re
from itertools import accumulate

from nvcore.errors import InputError
from nvcore.text.terms import MAX_TOKENS, too_many_tokens

MAX_RECORD_BYTES = 4 * 1024 * 1024
MAX_NESTING = 100
MAX_DIFFERENT_TOKENS = 100_000  # each costs a kilobyte while it is learned
MAX_OVERLAP = 2  # characters that spans may name, for each byte of `text` and `tokens`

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


def check_nesting(valid_json: bytes) -> None:
    if len(valid_json.translate(None, _NOT_BRACKETS)) <= 2 * MAX_NESTING:
        return
    brackets = _STRING.sub(b"", valid_json).translate(None, _NOT_BRACKETS)
    if max(accumulate(1 if bracket in b"[{" else -1 for bracket in brackets), default=0) > MAX_NESTING:
        raise too_deep()
