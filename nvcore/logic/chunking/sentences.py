"""The sentences of a contract as it is saved: numbered, under headings, several on a line or one over several."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from nvcore.logic.chunking.passage import HIDDEN, is_japanese, without_asides
from nvcore.logic.grammar.lexicon import fold, phrase_key

MAX_PROVISOS = 5
MAX_HEADING = 150  # characters
WRAPPED_WIDTH = 40  # columns; a shorter line was not broken for want of room
MAX_WRAPPED_LINES = 60

_KANJI = "一二三四五六七八九十百千〇"
_NO_UNIT = r"(?![\s\d]*([日年月週かカヵヶケ箇時営人名円号条項%％]|以[上内下]|の))"
_NUMBERING = re.compile(
    r"\s*(?:#+\s|[-*+•–]\s|[・●○■□◆>①-⑳]"
    rf"|第[\d{_KANJI}]+[条項章節](?:の[\d{_KANJI}]+)*"
    r"(?:\s*[（(【][^）)】]{1,40}[）)】](?![のに、及又])"
    r"|\s+(?![\sのに第、]|及び|又は|から)|(?=[甲乙丙])|$)"
    r"|[（(](?:\d{1,3}|[a-zA-Z]|[ivx]+)[）)]"
    r"|[（(【][^）)】。]{1,40}[）)】](?![のにはを])"
    r"|\d{1,3}(?:[.．]\d{1,3})*(?:[.．)）](?!\d)|\s+(?=[A-Z*(\"“]))"
    rf"|[\d{_KANJI}]{{1,3}}\s{_NO_UNIT}(?=[^\x00-\x7f])|\d{{1,2}}(?=[甲乙丙前本当])|[イロハニホヘト]\s|(?:[a-zA-Z]|[IVX]+)[.)]\s"
    r"|(?:Section|Article|Clause|SECTION|ARTICLE)\s[\dIVX]+(?:\.\d+)*(?:[.:]\s|\s[-–—]\s|\s(?=[A-Z(])|\.?$))"
)
_TITLE_WORD = r"(?:[A-Z][\w'’/-]*[,;]?|of|and|or|the|to|for|on|in|by|with|&)"
_RUN_IN = re.compile(
    rf"\s*(?:\*\*[^*]{{1,80}}\*\*[.:]?\s(?=[A-Z])"
    rf"|(?:{_TITLE_WORD} ){{0,6}}[A-Z][\w'’/-]*(?:[.:]| [-–—])\s+(?=[A-Z(\"“]))"
)
_VERB = re.compile(r"\b(shall|will|must|may|can|cannot|not|is|are)\b", re.IGNORECASE)
_STOP = re.compile(r"[。｡]|(?<=[ぁ-ん)])．|[.?!][\"”’]?(?=\s+(?:[\"“]?[A-Z]|\d+\.\d+\.? [A-Z]))")
_ABBREVIATION = re.compile(
    r"(?:\b(?:Inc|Ltd|Co|Corp|No|Nos|Mr|Mrs|Ms|Dr|St|Sec|Art|vs|v|etc|seq|cf|Jr|Fed|Reg|Civ|Cal)|\.[A-Za-z]|^[A-Z])$"
)
_OPENS_SENTENCE = re.compile(r"\s*(The|If|This|Each|Either|Neither|You|We|Upon|Unless|Any|All|No|In)\b")
_QUOTATION = re.compile(r"「[^「」]*」")
_PROVISO = re.compile(
    r"ただし|但し|however\b|but\b|provided\b|notwithstanding the (foregoing|above)"
    r"|(this|these|the foregoing|the above)( \w+){0,2} (does|do|shall|will) not apply"
)
_ITEM = re.compile(r"^(?:[-*•]|[a-z][.)]|\d{1,2}[.)])\s+")
_FINISHED = re.compile(r"[.。．｡?!][\"”’)）」*]*$")
_JAPANESE_ENDING = re.compile(r"(ならない|できる|できない|とする|ます|ません)$")


@dataclass(frozen=True)
class Sentence:
    line: int
    text: str
    provisos: tuple[str, ...] = ()  # the sentences after it that make exceptions to it
    is_proviso: bool = False

    @property
    def is_heading(self) -> bool:
        """Whether it is a title, a date or a name, if it turns out to state no norm."""
        if len(self.text) > MAX_HEADING:
            return False
        if is_japanese(self.text):
            return not _FINISHED.search(self.text) and not re.search("は、|[るい]$", self.text)
        is_titled = all(re.fullmatch(rf"\W*({_TITLE_WORD}|\d+)?\W*", word) for word in self.text.split())
        return not _VERB.search(self.text) and (is_titled or not _FINISHED.search(self.text))


def is_proviso(text: str) -> bool:
    return bool(_PROVISO.match(fold(text[:80])))


def split_line(number: int, line: str) -> list[Sentence]:
    """The sentences of one line, without its numbering."""
    return list(with_provisos(Sentence(number, text) for _, text in _split(line)))


def split_document(lines: Iterable[tuple[int, str]]) -> Iterator[Sentence]:
    """Each sentence has the line on which it starts. A line of only numbering and a title is one too."""

    def sentences() -> Iterator[Sentence]:
        for paragraph in _paragraphs(lines):
            text, starts = "", []
            for number, line in paragraph:
                text += "" if not text or phrase_key([text[-1], line[0]]) == text[-1] + line[0] else " "
                starts.append((len(text), number))
                text += line
            for offset, sentence in list(_split(text)) or [(0, text)]:
                yield Sentence(max(number for start, number in starts if start <= offset), sentence)

    return with_provisos(sentences())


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
        is_short_form = stop[0] == "." and _ABBREVIATION.search(text[max(start, stop.start() - 8) : stop.start()])
        if stop.start() > start and (not is_short_form or _OPENS_SENTENCE.match(text, stop.end())):
            yield start, text[start : stop.end()].strip()
            start = _after_numbering(text, stop.end())
    if text[start:].strip():
        yield start, text[start:].strip()


def _after_numbering(text: str, position: int) -> int:
    while True:
        match = _NUMBERING.match(text, position) or _RUN_IN.match(text, position)
        if not match or (
            match.re is _RUN_IN and (_VERB.search(match[0]) or _ABBREVIATION.search(match[0].rstrip(". ")))
        ):
            return next((n for n in range(position, len(text)) if not text[n].isspace()), len(text))
        position = match.end()


def _paragraphs(lines: Iterable[tuple[int, str]]) -> Iterator[list[tuple[int, str]]]:
    paragraph: list[tuple[int, str]] = []
    for number, line in lines:
        line = line.strip()
        is_list = bool(paragraph) and _is_open_list(paragraph)
        if not line and is_list:
            continue
        if paragraph and not (
            line and len(paragraph) < MAX_WRAPPED_LINES and _runs_on(paragraph[-1][1], line, is_list)
        ):
            yield paragraph
            paragraph, is_list = [], False
        if line:
            paragraph.append((number, _ITEM.sub("(a) ", line) if is_list else line))
    if paragraph:
        yield paragraph


def _is_open_list(paragraph: list[tuple[int, str]]) -> bool:
    """An English sentence goes on through the items after its colon."""
    has_colon = any(line.endswith(":") and _VERB.search(line) for _, line in paragraph)
    return has_colon and not _FINISHED.search(paragraph[-1][1])


def _runs_on(previous: str, line: str, is_list: bool) -> bool:
    if is_list:
        return bool(_ITEM.match(line) or re.match(r"\(\w{1,4}\)|[a-z]", line))
    width = sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in previous[:WRAPPED_WIDTH])
    if _FINISHED.search(previous) or previous.startswith("#"):
        return False
    if is_japanese(previous):
        is_heading = _after_numbering(previous, 0) == len(previous)
        is_cut = previous.endswith("、") or (width >= WRAPPED_WIDTH and not _JAPANESE_ENDING.search(previous))
        return is_cut and not is_heading and not _NUMBERING.match(line)
    ends_open = re.search(r"(,|\b(the|a|an|of|to|and|or|nor|not|shall|will|may|must|within|if))$", previous)
    if ends_open or re.match(r"(unless|except|if|provided|and|or|of|to|within|without|in|for|by)\b", line):
        return bool(ends_open or previous[0].isupper() or width >= WRAPPED_WIDTH) and not re.match(r"\d+\.", line)
    is_prose = width >= WRAPPED_WIDTH and not Sentence(0, previous + ".").is_heading
    is_own = _NUMBERING.match(line) or _OPENS_SENTENCE.match(line)
    return is_prose and not is_own and (line[0].isupper() or previous != previous.lower() or "." in line)
