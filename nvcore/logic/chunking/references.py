"""The clauses that a sentence refers to, and what it does to them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from nvcore.logic.chunking.sentences import Sentence
from nvcore.logic.chunking.structure import NUMBER, number
from nvcore.logic.chunking.vocabulary import PHRASES
from nvcore.logic.grammar.lexicon import fold
from nvcore.logic.parsing.words import MAX_CHARACTERS

Effect = Literal["lifts", "overrides", "yields", "mentions"]

_EFFECTS: dict[Effect, re.Pattern[str]] = {
    "lifts": re.compile(
        r"^(.*?(?:[条項号]|規定|定め))[はを].*適用(?:しない|しません|されない|されません)[^、]{0,8}$"
        r"|^(.*?) (?:does|do|shall|will) not apply\b"
    ),
    "overrides": re.compile(
        r"((?:^|は)[^は]*(?:[条項号]|規定|定め))にも?(?:かかわらず|関わらず|拘わ?らず)"
        r"|\b(?:notwithstanding|despite|regardless of(?= (?:section|clause|article|paragraph))) ([^,]*)"
    ),
    "yields": re.compile(r"\bsubject to ((?:section|clause|article|paragraph)[^,]*)"),
}
_JAPANESE = re.compile(
    rf"(?P<law>[法令」)]|法律|規程)?第(?P<article>{NUMBER})条(?:の(?P<branch>{NUMBER}))?(?:第(?P<within>{NUMBER})項)?"
    rf"|(?P<where>[前次本])(?P<count>{NUMBER}|各)?(?P<unit>[条項号])(?:第(?P<inside>{NUMBER})項)?|第(?P<paragraph>{NUMBER})項"
)
_ENGLISH = re.compile(
    r"(?:\b(?:section|clause|article|paragraph)s?|§) ?"
    r"((?:(?:\d+(?:\.\d+)*|[ivx]+\b)(?:\(\w+\))*(?:,? (?:and|or|to|through) |, )?)+)"
    r"|\b(this|preceding|previous|prior|foregoing|above)\b(?: (section|clause|article|paragraph|sentence))?"
)


class Reference(NamedTuple):
    effect: Effect
    targets: list[Sentence]  # empty if it names none that the contract has


class References:
    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self._sections: dict[str, list[Sentence]] = defaultdict(list)
        self._paragraphs: dict[int, list[Sentence]] = defaultdict(list)
        for sentence in sentences:
            if not sentence.is_heading:
                self._sections[sentence.address.section].append(sentence)
                self._paragraphs[sentence.address.paragraph].append(sentence)

    def paragraph(self, sentence: Sentence, offset: int = 0) -> list[Sentence]:
        return self._paragraphs.get(sentence.address.paragraph + offset, [])

    def section(self, sentence: Sentence) -> list[Sentence]:
        return self._section(sentence.address.section, None) if sentence.address.section else self.paragraph(sentence)

    def of(self, sentence: Sentence) -> Reference:
        effect: Effect = "mentions"
        text = fold(sentence.text[:MAX_CHARACTERS])
        for kind, pattern in _EFFECTS.items():
            if match := pattern.search(text):
                effect, text = kind, match[match.lastindex or 0]
                break
        found = [*self._in_japanese(text, sentence), *self._in_english(text, sentence)]
        if found and PHRASES["clause_range"].search(text):
            places = [each.address.paragraph for each in found]
            found = [each for n in range(min(places), max(places) + 1) for each in self._paragraphs[n]]
        own = sentence.position
        return Reference(effect, list({s.position: s for s in found if own not in (s.position, s.lead)}.values()))

    def _section(self, section: str, paragraph: str | None) -> list[Sentence]:
        """A paragraph that cannot be found stands for its whole section."""
        whole = self._sections.get(section, [])
        return [each for each in whole if paragraph and str(each.address.number) == number(paragraph)] or whole

    def _neighbours(self, sentence: Sentence, step: int, count: int) -> list[str]:
        sections = list(self._sections)[::step]
        return sections[sections.index(sentence.address.section) + 1 :][:count]

    def _in_japanese(self, text: str, sentence: Sentence) -> Iterator[Sentence]:
        own = sentence.address.section
        for match in _JAPANESE.finditer(text):
            step = 1 if match["where"] == "次" else -1
            count = sentence.address.number - 1 if match["count"] == "各" else _count(match["count"])
            if match["article"] and not match["law"]:
                section = "の".join(map(number, filter(None, match.group("article", "branch"))))
                yield from self._section(section, match["within"])
            elif match["paragraph"] or match[0].startswith("本条"):
                yield from self._section(own, match["paragraph"] or match["inside"])
            elif match["where"] == "本" or match["unit"] == "号":
                yield from self.paragraph(sentence)
            elif match["unit"] == "項":
                yield from (each for n in range(1, max(count, 1) + 1) for each in self.paragraph(sentence, step * n))
            elif match["unit"] and (sections := self._neighbours(sentence, step, count)):
                yield from (each for section in sections for each in self._section(section, match["inside"]))
            elif match["unit"]:
                yield from self.paragraph(sentence, step)

    def _in_english(self, text: str, sentence: Sentence) -> Iterator[Sentence]:
        for match in _ENGLISH.finditer(text):
            if match[1]:
                for section, paragraph in re.findall(r"(?<![(\w.])(\d+|[ivx]+\b)(?:\.(\d+))?", match[1]):
                    yield from self._section(section, paragraph)
            elif match[2] == "this" and match[3]:
                yield from self.section(sentence)
            elif match[3] or match[2] in ("foregoing", "above"):
                earlier = [each for each in self.paragraph(sentence) if each.position < sentence.position]
                yield from earlier if earlier and match[3] in (None, "sentence") else self.paragraph(sentence, -1)


def _count(numeral: str | None) -> int:
    value = number(numeral or "1")
    return min(int(value), 100) if value.isdecimal() else 1
