"""Where each sentence of a contract stands: in which section and paragraph, and under which lead-in."""

import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from nvcore.logic.chunking.passage import is_japanese
from nvcore.logic.chunking.sentences import Address, Block, Sentence, blocks, with_provisos
from nvcore.logic.chunking.vocabulary import PHRASES
from nvcore.logic.grammar.lexicon import fold
from nvcore.logic.parsing.words import analyses

NUMBER = r"[\d一二三四五六七八九十百千〇]+"

_ARTICLE = re.compile(rf"第({NUMBER})条(?:の({NUMBER}))?|(?:section|article|clause) (\d+|[ivx]+)\b(?:\.(\d+))?")
_DECIMAL = re.compile(r"[#\s]*(\d+)(?:\.(\d+))?(\.\d+)*[.\s]*$")
_FIRST = re.compile(r"\W*([1一aiイア]\W*)?")


@dataclass
class _List:
    lead: int  # the position of its lead-in
    last: Block


def number(numeral: str) -> str:
    return analyses(numeral)[0].lemma


def is_fragment(text: str) -> bool:
    """Whether the text has no main verb of its own, as far as its ending or its modals show."""
    return not (PHRASES["finite_end"].search(fold(text)) if is_japanese(text) else PHRASES["has_modal"].search(text))


class LeadTracker:
    """The lead-in of each Japanese item, for input that is answered sentence by sentence."""

    def __init__(self) -> None:
        self._lead = ""

    def lead_of(self, text: str) -> str:
        if is_japanese(text) and is_fragment(text):
            return self._lead
        self._lead = text if is_japanese(text) and PHRASES["pointer"].search(text) else ""
        return ""


def split_document(lines: Iterable[tuple[int, str]]) -> Iterator[Sentence]:
    """Each sentence has the line on which it starts. A line of only numbering and a title is one too."""

    def sentences() -> Iterator[Sentence]:
        lists: list[_List] = []
        positions, address, previous = itertools.count(), Address(), None
        for block in blocks(lines):
            block.sentences = [replace(sentence, position=next(positions)) for sentence in block.sentences]
            lead = _lead_of(block, previous, lists)
            address = address if lead is not None or "※" in block.marker else _next_address(address, block)
            previous = block
            for place, sentence in enumerate(block.sentences):
                is_heading = sentence.is_heading and (lead is None or not any(map(str.isalnum, sentence.text)))
                yield replace(sentence, address=address, lead=lead, starts_block=not place, is_heading=is_heading)

    return with_provisos(sentences())


def _style(block: Block) -> str:
    """What the markers of one list have in common."""
    marker = re.sub(r"\d+", "9", re.sub("[①-⑳]", "①", block.marker.strip()))
    return re.sub("[a-z]+", "a", re.sub("[一二三四五六七八九十]+", "一", re.sub("[ァ-ン]", "イ", marker)))


def _continues(block: Block, last: Block) -> bool:
    if _style(block) != _style(last) or abs(block.indent - last.indent) > 1:
        return False
    if not block.marker:
        is_open = last.sentences[-1].text.endswith((";", ",", " and", " or"))
        return is_open or (is_fragment(block.sentences[0].text) and not block.sentences[-1].text.endswith(":"))
    this, that = (re.findall(r"\d+", fold(each.marker))[-1:] for each in (block, last))
    letters = " ".join(re.findall("[a-z]+", f"{last.marker} {block.marker}".lower()))
    if not this and re.fullmatch("[ivx]{2,} [a-z]|i [a-h]", letters):  # (b) goes on from (a), and not from (ii)
        return letters in ("iv v", "ix x")
    return not this or int(this[0]) == int(that[0]) + 1 or this == that == ["1"]


def _lead_of(block: Block, previous: Block | None, lists: list[_List]) -> int | None:
    """Keeps `lists`, the open ones from the outermost in, up to date."""
    if block.is_section or previous is None:
        lists.clear()
        return None
    is_first = bool(_FIRST.fullmatch(fold(block.marker)))
    is_next = bool(lists) and _continues(block, lists[-1].last) and not previous.sentences[-1].text.endswith(":")
    if is_first and not is_next and (lead := _lead_in(previous, block)):
        lists.append(_List(lead.position, block))
        return lead.position
    while lists and not _continues(block, lists[-1].last):
        closed = lists.pop()
        is_outer = any(_continues(block, other.last) for other in lists)
        if is_first and block.marker and block.indent >= closed.last.indent and not is_outer:
            is_nested = block.indent > closed.last.indent or not block.indent
            lists += [closed, _List(closed.last.sentences[0].position if is_nested else closed.lead, block)]
            return lists[-1].lead
    if lists:
        lists[-1].last = block
    return lists[-1].lead if lists else None


def _lead_in(previous: Block, block: Block) -> Sentence | None:
    """The sentence that opens the list which starts with this block, if there is one."""
    last, item = previous.sentences[-1], block.sentences[0].text
    if last.is_heading:
        is_telling = PHRASES["heads_norms"].search(last.text.lower())
        is_item = not block.sentences[0].is_heading or (is_telling and not re.search(r"\d\.\d", block.marker))
        return last if block.marker and (is_telling or is_japanese(item)) and is_fragment(item) and is_item else None
    pointing = next((each for each in reversed(previous.sentences) if PHRASES["pointer"].search(each.text)), None)
    if is_japanese(last.text):
        if block.marker and PHRASES["open_case"].search(last.text) and _style(block) != _style(previous):
            return last
        if block.marker and is_fragment(item) and not is_fragment(last.text) and not _continues(block, previous):
            return pointing or previous.sentences[0]
        is_own_paragraph = block.marker.strip().rstrip(".").isdecimal() and not previous.marker
        return pointing if is_fragment(item) or (block.marker and not is_own_paragraph) else None
    if block.marker:
        return last if not last.text.endswith((".", "?", "!")) else pointing
    is_open = item[0].islower() or is_fragment(item) or is_fragment(last.text) or pointing is last
    return last if last.text.endswith(":") and is_open else None


def _next_address(last: Address, block: Block) -> Address:
    numbering, is_heading = fold(block.numbering), block.sentences[0].is_heading
    paragraph = last.paragraph + (not is_heading)
    if article := _ARTICLE.search(numbering):
        section = "の".join(map(number, filter(None, article.group(1, 2)))) or article[3]
        return Address(section, int(article[4] or (not is_heading and bool(article[1]))), paragraph, is_titled=True)
    japanese = is_japanese(block.sentences[0].text)
    if decimal := _DECIMAL.match(fold(block.marker) or numbering):
        is_inside = last.is_titled and not is_heading and (japanese or int(decimal[1]) == last.number + 1)
        if is_inside and not decimal[2]:
            return last._replace(number=int(decimal[1]), paragraph=paragraph)
        return Address(decimal[1], int(decimal[2] or 0), paragraph, is_titled=is_heading and not decimal[2])
    if is_heading and "#" in numbering and last.section[:1] in ("", "#"):  # the headings have no numbers
        return Address(f"#{paragraph}", 0, paragraph, is_titled=True)
    return last._replace(number=last.number + (japanese and not is_heading), paragraph=paragraph)
