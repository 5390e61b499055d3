"""Finds the stretches of a batch that stay as they are written: code, readings, titles and quoted spellings."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from enum import IntEnum
from itertools import accumulate
from typing import NamedTuple

from nvcore.text.scripts import has_kanji

END = "\n"  # stands twice between the documents of a batch, so that none is the context of another


class Hold(IntEnum):
    SPELLING = 1  # only width and rules apply
    EVERYTHING = 2


class Protected(NamedTuple):
    """Tokens `start` up to but not including `end`."""

    start: int
    end: int
    hold: Hold
    reason: str


# Each token has one letter for its shape, so that one search over the letters finds the stretches.
_SHAPES = {
    END: "\n",
    **dict.fromkeys("(〔【[", "("),
    **dict.fromkeys(")〕】]", ")"),
    **dict.fromkeys("、,;", ","),
    **dict.fromkeys(" 　・-=", "s"),
    "関する": "R",
    **dict.fromkeys("法律 条約 政令 省令 条例 協定".split(), "L"),
    **dict.fromkeys("はがをでと", "p"),
    **dict(zip("《》『』「」“”", "<>{}[][]", strict=True)),
    **dict.fromkeys("株式会社 有限会社 合同会社 合資会社 合名会社 (株) (有) ㈱ ㈲".split(), "C"),
    **dict.fromkeys(
        "表記 綴り 綴る 綴ら 書く 書か 書き 書い 読む 読ま 読み 読ん ふりがな フリガナ よみがな".split(), "M"
    ),
}
_BY_CHARACTERS = re.compile(r"(?P<h>[ぁ-ゖゝゞー]+\Z)|(?P<k>[ァ-ヺー]+\Z)|(?P<T>.*?[/\\@#<`_.{])", re.DOTALL)
_STRETCH = re.compile(
    rb"""[\n(<{\[CRTM](?:
        (?<=\n)(?P<kana>[hps]++)(?=\n)
      | (?<=[^\n]\()(?:[^\n(),]{1,12}+,){0,4}?(?P<reading>(?:[ks]*+[hp][hpks]*+(?=[),]),?)++)
      | (?<=<)(?P<ruby>[hpks]++)(?=>)
      | (?P<title>(?<=\{)[^\n{}]{1,40}+(?=\})|(?<=\[)[whks]{1,6}+(?=\]))
      | (?<=C)(?P<company>s?+[wk]*+)
      | (?<=R)(?P<law>L)
      | (?<=[TM])(?P<text>)
    )""",
    re.VERBOSE,
)
_NAME_BEFORE = {"company": re.compile(rb"[wk]{1,8}s?C\Z"), "law": re.compile(rb"[whk,]{1,24}R\Z")}
_REASONS = {
    "kana": (Hold.SPELLING, "a text in hiragana alone may be a reading"),
    "reading": (Hold.EVERYTHING, "it is a reading in brackets"),
    "ruby": (Hold.EVERYTHING, "it is a reading in ruby"),
    "title": (Hold.SPELLING, "it stands in a title or a quoted name"),
    "law": (Hold.SPELLING, "it stands in the title of a law"),
    "company": (Hold.SPELLING, "it stands in the name of a company"),
}

_UNBROKEN = r"[^\s、。「」『』（）()<>\"'`]"
_CODE = re.compile(
    rf"""
    (?<![A-Za-z])(?:[A-Za-z][A-Za-z+]{{1,15}}://|www\.|[A-Za-z]:[\\/]){_UNBROKEN}*+
  | (?:\\\\|(?<![^\s(（「:：、。をはがにでのと])(?:\.{{0,2}}|~)/(?=[^\s/]{{1,60}}[/.]|[A-Za-z])){_UNBROKEN}++
  | <(?P<tag>rt|code|pre|kbd|script|style)\b[^<>]*+>[^<]*+(?:<(?!/?(?P=tag)\b)[^<]*+)*+
  | </?[A-Za-z!?][^<>]*+>
  | ```(?:[^`]++|`(?!``))*+``` | `[^`\n]++` | \]\([^()\s]++\) | \{{\{{[^{{}}]*+\}}\}} | \$\{{[^{{}}]*+\}}
  | (?<![0-9A-Za-z])[@＠#＃](?![0-9A-Za-z-]++\.[A-Za-z])\w++
  | (?P<suffix>@[0-9A-Za-z.-]++ | \.[a-z][a-z0-9]{{0,4}}(?![A-Za-z]) | _\w*+)
    """,
    re.VERBOSE,
)
# Read backwards from an extension or an @. A name in Latin letters ends at the particle before it.
_STEM_BACKWARDS = re.compile(r"[0-9A-Za-z.-]++(?=[ぁ-ゖ])|(?:(?![をはが])[\w./\\-])*+")
_LONGEST_STEM = 80
_ABOUT_SPELLING = re.compile("とも?(?:表記|綴)|とも[書読]|」と[書読]|表記[はもがでを]|ふりがな|フリガナ|よみがな")
_SENTENCE = re.compile("[^。\n]+")
_QUOTED = re.compile(
    "(?<=「)[^「」]{1,24}(?=」)|(?<![^、。\n])[^、。は]{1,24}(?=は)|[ァ-ーｦ-ﾟＡ-ｚ]{1,24}(?=とも?[表綴書読])"
)


def shape_of(token: str) -> int:
    """For a folded token."""
    if token in _SHAPES:
        return ord(_SHAPES[token])
    match = _BY_CHARACTERS.match(token)
    return ord(match.lastgroup or "" if match else "w" if has_kanji(token) or token.isalnum() else "x")


def protected_in(tokens: list[str], shapes: bytes, starts: list[int], holds_names: bool) -> Iterator[Protected]:
    """`starts` has the place of each document's first token, and then that of a document after the last."""
    searched = 0
    for match in _STRETCH.finditer(shapes):
        kind = match.lastgroup or ""
        start, end = match.span(kind)
        if kind in _NAME_BEFORE and (name := _NAME_BEFORE[kind].search(shapes, max(start - 25, 0), start)):
            start = name.start()
        if kind in _REASONS and (holds_names or kind not in ("title", *_NAME_BEFORE)):
            yield Protected(start, end, *_REASONS[kind])
        elif kind == "text" and start > searched:
            number = bisect_right(starts, start - 1)
            searched = starts[number]
            yield from _in_text(tokens, starts[number - 1], searched - 2)


def _in_text(tokens: list[str], first: int, last: int) -> Iterator[Protected]:
    found = list(_by_characters("".join(tokens[first:last])))
    offsets = list(accumulate(map(len, tokens[first:last]), initial=0)) if found else []
    for start, end, hold, reason in found:
        yield Protected(first + bisect_right(offsets, start) - 1, first + bisect_left(offsets, end), hold, reason)


def _by_characters(text: str) -> Iterator[Protected]:
    for match in _CODE.finditer(text):
        start = match.start()
        if match["suffix"] and (stem := _STEM_BACKWARDS.match(text[max(start - _LONGEST_STEM, 0) : start][::-1])):
            start -= stem.end()
        yield Protected(start, match.end(), Hold.EVERYTHING, "it stands in a URL, a path, a name for machines or code")
    for sentence in _SENTENCE.finditer(text) if _ABOUT_SPELLING.search(text) else ():
        if _ABOUT_SPELLING.search(sentence[0]):
            reason = "the sentence is about spellings"
            yield Protected(*sentence.span(), Hold.SPELLING, reason)
            for quoted in _QUOTED.finditer(text, *sentence.span()):
                yield Protected(*quoted.span(), Hold.EVERYTHING, reason)
