"""The sentences of a contract as it is saved: numbered, under headings, several on a line or one over several."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from nvcore.logic.chunking.passage import HIDDEN, is_japanese, without_asides
from nvcore.logic.chunking.vocabulary import PHRASES
from nvcore.logic.grammar.lexicon import fold, phrase_key
from nvcore.logic.parsing.words import MAX_CHARACTERS

MAX_PROVISOS = 5
MAX_HEADING = 80  # characters
WRAPPED_WIDTH = 40  # columns; a shorter line was not broken for want of room
MAX_WRAPPED_LINES = 60
MAX_MARKED_LINE = 10_000  # characters; a longer line keeps its marks, since finding them takes quadratic time


_KANJI = "一二三四五六七八九十百千〇"
_NO_UNIT = r"(?![\s\d]*([日年月週かカヵヶケ箇時営人名円号条項%％]|以[上内下]|の))"
_NUMBERING = re.compile(
    r"\s*(?:#+\s|[-*+•–]\s|[・●○■□◆>①-⑳※|]"
    rf"|第[\d{_KANJI}]+[条項章節](?:の[\d{_KANJI}]+)*"
    r"(?:\s*[（(【][^）)】]{1,40}[）)】](?![のに、及又])"
    r"|\s+(?![\sのに第、]|及び|又は|から)|(?=[甲乙丙])|$)"
    r"|[（(](?:\d{1,3}|[a-zA-Z]|[ivx]+|[ァ-ン])[）)]"
    r"|[（(【][^）)】。]{1,40}[）)】](?![のにはを])"
    r"|\d{1,3}(?:[.．]\d{1,3})*(?:[.．)）](?!\d)|\s+(?=[A-Z*(\"“]))"
    rf"|[\d{_KANJI}]{{1,3}}\s{_NO_UNIT}(?=[^\x00-\x7f])|\d{{1,3}}\u3000"
    rf"|[\d{_KANJI}]{{1,2}} (?=\d+[^\x00-\x7f]\S*$)|\d{{1,2}}(?=[甲乙丙前本当])"
    r"|[イロハニホヘトアウエオ][\s.．)）]|(?:[a-zA-Z]|[IVX]+)[.)]\s"
    r"|(?:Section|Article|Clause|SECTION|ARTICLE)\s[\dIVX]+(?:\.\d+)*(?:[.:]\s|\s[-–—]\s|\s(?=[A-Z(])|\.?$))"
)
_TITLE_WORD = r"(?:[A-Z][\w'’/-]*[,;]?|of|and|or|the|to|for|on|in|by|with|&)"
_RUN_IN = re.compile(rf"\s*(?:{_TITLE_WORD} ){{0,6}}[A-Z][\w'’/-]*(?:[.:]| [-–—])\s+(?=[A-Z(\"“])")
_SECTION = re.compile(r"#|第.+[条章節]|section|article|clause", re.IGNORECASE)
_LINK = re.compile(r"!?\[([^\[\]]*)\]\((?:[^()]|\([^()]*\))*\)")
_BOLD_TITLE = re.compile(r"^([-*+\w.() ]{0,12}?)\*\*([\d.]+ )?((?:[^* ]+ ){0,5}[^* ]+)([.:]\*\*|\*\*[.:])\s+(?=[A-Z])")
_EMPHASIS = re.compile(r"(\*{1,3}|`|(?<!\w)_{1,2})(?=[^\s*_])([^*`]{1,2000}?)(?<=\S)\1(?![A-Za-z\d])")
_TAG = re.compile(r"</?(?:a|b|i|u|p|br|em|strong|span|div|li|ol|ul|table|thead|tbody|tr)\b[^<>]*>|<!--.*?-->")
_CELL = re.compile(r"(</?t[dh]\b[^<>]*>)+")
_STOP = re.compile(r"[。｡]|(?<=[ぁ-ん)])．|[.?!][\"”’]?(?=\s+(?:[\"“]?[A-Z]|\d+(\.\d+\.?)? ?[A-Z]))")
_QUOTATION = re.compile(r"「[^「」]*」")
_ITEM = re.compile(r"[-*+•]\s|\(?([a-z]|[ivx]+|\d{1,2})[.)]\s|\d+\.\d")
_FIRST_ITEM = re.compile(r"[-*+•]\s|\(?[ai1][.)]\s")
_FINISHED = re.compile(r"[.。．｡?!][\"”’)）」*]*$")


class Address(NamedTuple):
    section: str = ""
    number: int = 0  # of its paragraph within the section
    paragraph: int = 0  # counted through the whole contract
    is_titled: bool = False  # whether numbered paragraphs may follow within the section


NOWHERE = Address()


@dataclass(frozen=True)
class Sentence:
    line: int
    text: str
    provisos: tuple[str, ...] = ()  # the sentences that make exceptions to it
    is_proviso: bool = False
    is_heading: bool = False  # a title, a date or a name, unless it turns out to state a norm
    position: int = 0
    address: Address = NOWHERE
    lead: int | None = None  # the position of its lead-in, if it stands in a list
    starts_block: bool = True
    label_end: str = ""  # the stop or colon after a title that stood before it on its line


@dataclass
class Block:
    """A paragraph, a heading or an item."""

    sentences: list[Sentence]
    numbering: str  # all that stands before its first sentence
    marker: str  # the number or bullet at the start of that
    indent: int

    @property
    def is_section(self) -> bool:
        return bool(_SECTION.search(self.numbering))


def _is_heading(text: str, numbering: str) -> bool:
    """On the evidence of its markup, or of being a short name with no word that could bind anyone."""
    is_finished = bool(_FINISHED.search(text))
    if PHRASES["no_words"].fullmatch(text) or _after_numbering(text, 0) == len(text):
        return True
    if "#" in numbering and not PHRASES["headed_norm"].search(text):
        return not is_finished or (len(text.split()) < 6 and not is_japanese(text))
    is_entry = PHRASES["entry"].search(numbering + text) and not _SECTION.search(numbering)
    if len(text) > MAX_HEADING or is_entry or PHRASES["finite_verb"].search(text) or is_proviso(text):
        return False
    if is_japanese(text):
        is_name = not is_finished and not re.search("[うくすつむるいたん、]$|は、", text)
        return is_name and (bool(_SECTION.search(numbering)) or not (PHRASES["says_more"].search(text) or "を" in text))
    words = text.split()
    is_titled = all(re.fullmatch(rf"\W*({_TITLE_WORD}|[\d.]+)?\W*", word) for word in words)
    is_label = len(words) <= 6 and not is_finished and not text.endswith((":", ";", ",")) and text[0].isupper()
    is_label &= not re.search(r"(?i)\b(the|your?|we|our|any|all)\b", text)
    is_numbered_title = is_titled and not is_finished and bool(re.search(r"\d", numbering))
    return is_numbered_title or (
        ((is_titled and len(words) <= 10) or is_label) and not PHRASES["says_more"].search(text)
    )


def _plain(line: str) -> str:
    """Without the marks of Markdown and HTML. A table's row is its cells, behind a bar."""
    if len(line) > MAX_MARKED_LINE:
        return line.strip()
    line = _CELL.sub("|", _TAG.sub("", _LINK.sub(r"\1", line))).strip()
    if (title := _BOLD_TITLE.match(line)) and not PHRASES["finite_verb"].search(title[3]):
        # One word stands in for it, to be skipped like any other run-in title.
        line = f"{title[1]}{title[2] or ''}Title{title[4].strip('*')} {line[title.end() :]}"
    line = _EMPHASIS.sub(r"\2", _EMPHASIS.sub(r"\2", line))
    line = re.sub(r"\\([()\[\].*_$#-])", r"\1", line)
    return line.rstrip("| ") if line.startswith("|") else line


def is_proviso(text: str) -> bool:
    return bool(PHRASES["proviso"].match(fold(text[:MAX_CHARACTERS])))


def split_line(number: int, line: str) -> list[Sentence]:
    """The sentences of one line, without its numbering."""
    return list(with_provisos(each for block in blocks([(number, line)]) for each in block.sentences))


def blocks(lines: Iterable[tuple[int, str]]) -> Iterator[Block]:
    in_front_matter = False
    for indent, paragraph in _paragraphs(lines):
        text, starts = "", []
        for number, line in paragraph:
            text += "" if not text or phrase_key([text[-1], line[0]]) == text[-1] + line[0] else " "
            starts.append((len(text), number))
            text += line
        is_setting = in_front_matter and bool(re.match(r"[a-z_-]+:", text))
        in_front_matter = is_setting or (text == "---" and starts[0][1] == 1)
        found = [] if is_setting else list(_split(text))
        numbering = text[: found[0][0]] if found else text
        marker = match[0] if (match := _NUMBERING.match(text)) else ""
        blank = Sentence(0, "", label_end=numbering[-2] if re.search(r"[A-Za-z]{4}[.:] $", numbering) else "")
        sentences = [
            replace(
                blank, line=max(n for at, n in starts if at <= offset), text=s, is_heading=_is_heading(s, numbering)
            )
            for offset, s in found
        ]
        yield Block(sentences or [Sentence(starts[0][1], text, is_heading=True)], numbering, marker, indent)


def with_provisos(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    held: list[Sentence] = []
    for sentence in sentences:
        if held and len(held) <= MAX_PROVISOS and is_proviso(sentence.text):
            held[0] = replace(held[0], provisos=(*held[0].provisos, sentence.text))
            held.append(replace(sentence, is_proviso=True))
        else:
            yield from held
            held = [sentence]
    yield from held


def _split(text: str) -> Iterator[tuple[int, str]]:
    """Each sentence with its offset. A stop inside brackets or after an abbreviation ends none."""
    masked = without_asides(text.translate({ord("（"): "(", ord("）"): ")"}))
    masked = _QUOTATION.sub(lambda match: HIDDEN * len(match[0]), masked)
    start = _after_numbering(text, 0)
    for stop in _STOP.finditer(masked):
        is_short_form = stop[0] == "." and PHRASES["abbreviation"].search(
            text[max(start, stop.start() - 8) : stop.start()]
        )
        if stop.start() > start and (not is_short_form or PHRASES["opens_sentence"].match(text, stop.end())):
            yield start, text[start : stop.end()].strip()
            start = _after_numbering(text, stop.end())
    if text[start:].strip():
        yield start, text[start:].strip()


def _after_numbering(text: str, position: int) -> int:
    while True:
        match = _NUMBERING.match(text, position) or _RUN_IN.match(text, position)
        if not match or _is_wording(match):
            return next((n for n in range(position, len(text)) if not text[n].isspace()), len(text))
        position = match.end()


def _is_wording(match: re.Match[str]) -> bool:
    """Whether what looks like a run-in title is a part of the sentence, as "No Refunds." and "Acme Inc." are."""
    is_run_in = match.re is _RUN_IN
    if not is_run_in and not (match[0].isascii() and match[0].strip().startswith("(")):
        return is_proviso(match[0].strip())
    is_short_form = is_run_in and PHRASES["abbreviation"].search(match[0].rstrip(". "))
    return bool(is_short_form or PHRASES["finite_verb"].search(match[0]) or PHRASES["says_more"].search(match[0]))


def _paragraphs(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, list[tuple[int, str]]]]:
    """The lines that make one block, and its indent."""
    indent, paragraph = 0, list[tuple[int, str]]()
    for number, written in lines:
        line, written = _plain(written), _TAG.sub("", written[:MAX_MARKED_LINE])
        if paragraph and not (line and len(paragraph) < MAX_WRAPPED_LINES and _runs_on(paragraph, line)):
            yield from ((indent, each) for each in _unwrapped(paragraph))
            paragraph = []
        if line or written.strip():
            indent = indent if paragraph else len(written.expandtabs(4)) - len(written.expandtabs(4).lstrip())
            paragraph.append((number, line or written.strip()))
    if paragraph:
        yield from ((indent, each) for each in _unwrapped(paragraph))


def _unwrapped(paragraph: list[tuple[int, str]]) -> list[list[tuple[int, str]]]:
    """Japanese lines that have no number and never come to a full stop are a list, and no wrapped sentence."""
    lines = [line for _, line in paragraph]
    is_wrapped = _NUMBERING.match(lines[0]) or any("。" in line or line.endswith("、") for line in lines)
    return [[each] for each in paragraph] if is_japanese(lines[0]) and not is_wrapped else [paragraph]


def _runs_on(paragraph: list[tuple[int, str]], line: str) -> bool:
    previous = paragraph[-1][1]
    is_item = _FIRST_ITEM.match(line) or (_ITEM.match(line) and _ITEM.match(paragraph[0][1]))
    if is_item or previous.endswith((":", "：")) or previous.startswith("|") or line.startswith(("|", "#", "--", "==")):
        return False
    is_full = 1.5 * WRAPPED_WIDTH <= len(previous) < 3 * WRAPPED_WIDTH
    if re.search(r";( and| or)?$", previous) and len(paragraph) == 1 and (line[0].isupper() or not is_full):
        return False
    width = sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in previous[:WRAPPED_WIDTH])
    if _FINISHED.search(previous) or previous.startswith("#"):
        return False
    if is_japanese(previous):
        is_heading = _after_numbering(previous, 0) == len(previous)
        is_over = PHRASES["line_end"].search(previous) or re.match("なお|ただし|但し|また、|この場合", line)
        is_cut = previous.endswith("、") or (width >= WRAPPED_WIDTH and not is_over)
        return is_cut and not is_heading and not _NUMBERING.match(line)
    ends_open = PHRASES["ends_open"].search(previous)
    if ends_open or re.match(r"(means|unless|except|if|provided|and|or|of|to|within|without|in|for|by)\b", line):
        return bool(ends_open or previous[0].isupper() or width >= WRAPPED_WIDTH) and not re.match(r"\d+\.", line)
    is_prose = width >= WRAPPED_WIDTH and not _is_heading(previous + ".", "")
    if is_prose and len(paragraph) > 1 and len(previous) > len(paragraph[0][1]) - 20:  # the text is clearly wrapped
        return not _ITEM.match(line)
    is_own = _NUMBERING.match(line) or PHRASES["opens_sentence"].match(line)
    return is_prose and not is_own and (line[0].isupper() or previous != previous.lower() or "." in line)
