"""Gives each place of a word the spelling that the rest of the text, or a rule, wants."""

from collections.abc import Iterable, Iterator

from rapidfuzz.distance import Postfix

from nvcore.dictionary.inflection import lexemes_of
from nvcore.normalized import with_phrases
from nvcore.style.survey import Place, Survey, Word
from nvcore.text.scripts import has_kanji

_REACH = 40  # characters on either side, which is more than the context model sees


def fixes(survey: Survey, words: Iterable[Word]) -> dict[Place, str]:
    """The new text of each place where it is sure. No two overlap."""
    found: dict[Place, str] = {}
    last = Place(-1, 0, "", "")
    proposed = (each for word in words for each in _proposals(word))
    for place, text in sorted(proposed, key=lambda each: (each[0].line, each[0].start, -each[0].end)):
        if (place.line, place.start) >= (last.line, last.end) and _is_same_word(survey, place, text):
            found[last := place] = text
    return found


def _proposals(word: Word) -> Iterator[tuple[Place, str]]:
    for spelling, places in word.spellings.items():
        if spelling == word.wanted:
            continue
        # A verb changes its stem and keeps its ending: わかる and 分かる make わかり 分かり.
        ending = spelling[len(spelling) - Postfix.similarity(spelling, word.wanted) :]
        old, new = spelling.removesuffix(ending), word.wanted.removesuffix(ending)
        for place in places:
            if word.wanted == word.canonical:
                yield place, place.normalized
            elif place.written.startswith(old) and spelling.lower() != word.wanted.lower():  # GitHub stays GitHub
                yield place, new + place.written.removeprefix(old)


def _is_same_word(survey: Survey, place: Place, text: str) -> bool:
    """Whether the sentence is normalized as before. Where とき is no noun, 時 would say something else."""
    line, engine = survey.lines[place.line], survey.engine
    if text != place.normalized and has_kanji(text) and not has_kanji(place.written):
        # 居る is always いる, but いる may be 要る.
        own, new = (lexemes_of(each, engine.judge.speller.analyzer) for each in (place.written, text))
        if not own <= new:
            return False
    before, after = line[max(place.start - _REACH, 0) : place.start], line[place.end : place.end + _REACH]
    results = engine.answer([engine.split(before + each + after) for each in (place.written, text)]).documents()
    return len({"".join(with_phrases(result.normalized, result.phrases)) for result in results}) == 1
