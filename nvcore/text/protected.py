"""Finds the stretches of a batch that stay as they are written: code, readings, titles and quoted spellings."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from enum import IntEnum
from importlib.resources import files
from itertools import accumulate, chain
from typing import NamedTuple

from nvcore.text.folding import fold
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


# Each token has one letter for its shape, so that one search over the letters finds the stretches. cues.tsv has the
# words with a shape of their own. The rest are h: hiragana, k: katakana, w: other words, T: maybe code, x: symbols.
_CUES = (line.split("\t") for line in (files("nvcore") / "data/cues.tsv").read_text("utf-8").splitlines()[1:])
_SHAPES = {END: "\n", " ": "s", "　": "s", **{word: shape for shape, _, words in _CUES for word in words.split()}}
_BY_CHARACTERS = re.compile(r"(?P<h>[ぁ-ゖゝゞー]+\Z)|(?P<k>[ァ-ヺー]+\Z)|(?P<T>.*?[/\\@#<`_.{])", re.DOTALL)
_CLASSES = {b"kana": b"hatmpinO", b"noun": b"wkSD"}
_STRETCH = re.compile(
    rb"""[\n(<{\[CSRTMNm](?<![^t][mN])(?<!\n(?=\n))(?:
        (?<=\n)(?P<kana>[%(kana)bs]++)(?=\n)
      | (?<=[^\n]\()(?:[^\n(),]{1,12}+,){0,4}?(?P<reading>(?:[kSs]*+[%(kana)b][%(kana)bkSs]*+(?=[),]),?)++)
      | (?<=<)(?P<ruby>[%(kana)bks]++)(?=>)
      | (?P<title>(?<=\{)[^\n{}]{1,40}+(?=\})|(?<=\[)[%(noun)bhmiIs]{1,6}+(?=\]))
      | (?<=C)(?P<company>s?+[%(noun)b]*+(?:sk++)*+)
      | (?:(?<=kS)|(?<=ksS))(?P<name>)
      | (?<=R)(?P<law>L)
      | (?:(?<=t[NM])|(?<=tm)(?=[NIi.,)]))(?P<named>)
      | (?<=[TM])(?P<text>)
    )"""
    % _CLASSES,
    re.VERBOSE,
)
# The stretch before a cue, read backwards from the cue.
_BEFORE = {
    "company": re.compile(rb"C(s?(?:ks(?=k)|[%(noun)b]){1,8})" % _CLASSES),
    "name": re.compile(rb"(S(?:s?k){1,8}w?)"),
    "law": re.compile(rb"R((?:[%(noun)bhmiI,]|a?O){1,24})" % _CLASSES),
    "named": re.compile(rb"[NMm]th?((?:[\[\]%(noun)bs]++(?:(?:a?O|,)++(?=[%(noun)b\]]))?)++)" % _CLASSES),
}
_LONGEST_BEFORE, _WORD = 25, ord("w")
_NAMES = ("title", "company", "name", "law")
_REASONS = {
    "kana": (Hold.SPELLING, "a text in hiragana alone may be a reading"),
    "reading": (Hold.EVERYTHING, "it is a reading in brackets"),
    "ruby": (Hold.EVERYTHING, "it is a reading in ruby"),
    "title": (Hold.SPELLING, "it stands in a title or a quoted name"),
    "law": (Hold.SPELLING, "it stands in the title of a law"),
    "company": (Hold.SPELLING, "it stands in the name of a company"),
    "name": (Hold.SPELLING, "it stands in a name"),
    "named": (Hold.SPELLING, "the sentence gives it as what something is called"),
    "read": (Hold.SPELLING, "its reading follows it"),
    "compared": (Hold.SPELLING, "the sentence compares the spellings of a word"),
}
_LIST = re.compile(rb"(?:[%(noun)bs,]|h(?=\()|Oa?|\([^\n()]{0,24}+\)?)++" % _CLASSES)
_ITEM = re.compile(rb"[%(noun)b]++(?:s[%(noun)b]++)*+|h" % _CLASSES)
_IS_DEFINED = re.compile(rb".*[O(]|[^%(kana)b]*(?:t?a|tm)" % _CLASSES, re.DOTALL)
_CONTRAST = re.compile(rb"[%(noun)b]++(?:[tp][%(noun)b]++(?=hh?D)|(?:pa|n)n,?[%(noun)b]++)" % _CLASSES)
LIST_REACH = 6  # tokens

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
_ABOUT_SPELLING = re.compile(
    "とも?(?:表記|綴)|とも[書読]|」と[書読]|表記[はもがでを]|の誤[記字]|ふりがな|フリガナ|よみがな"
)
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
        if kind in ("reading", "ruby") and shapes[match.start() - 1] == _WORD:
            yield Protected(match.start() - 1, match.start(), *_REASONS["read"])
        if kind in _REASONS and (holds_names or kind not in _NAMES):
            if start < end:
                yield Protected(start, end, *_REASONS[kind])
            if kind in _BEFORE and (name := _BEFORE[kind].match(shapes[max(start - _LONGEST_BEFORE, 0) : start][::-1])):
                yield Protected(start - name.end(1), start - name.start(1), *_REASONS[kind])
        if shapes[match.start()] in b"TM" and start > searched:
            number = bisect_right(starts, start - 1)
            searched = starts[number]
            yield from _in_text(tokens, starts[number - 1], searched - 2)


def spellings_listed(tokens: list[str], written: list[str], shapes: bytes, at: int) -> Protected | None:
    """The list around a token, if it sets side by side two spellings that are written alike: ライブまたはライヴ."""
    around = shapes, max(at - 3 * LIST_REACH, 0), at + 3 * LIST_REACH
    lists = (each for each in _LIST.finditer(*around) if _IS_DEFINED.match(shapes, each.start(), each.end() + 2))
    for start, end in (each.span() for each in chain(lists, _CONTRAST.finditer(*around))):
        items = [slice(*each.span()) for each in _ITEM.finditer(shapes, start, end)] if start <= at < end else []
        before, after = ({fold("".join(words[item])) for item in items} for words in (tokens, written))
        if len(after) < len(before):
            return Protected(start, end, *_REASONS["compared"])
    return None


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
