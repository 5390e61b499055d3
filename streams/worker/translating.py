"""Turns a normalized document into the same document with each sentence's form."""

import re
from collections.abc import Callable, Iterator
from typing import Annotated, Any, NamedTuple

import msgspec

from nvcore.errors import InputError
from nvcore.logic.calculus.terms import Term
from nvcore.logic.chunking.passage import is_japanese
from nvcore.logic.chunking.sentences import Sentence, with_provisos
from nvcore.logic.chunking.structure import LeadTracker
from nvcore.logic.grammar.lexicon import fold, phrase_key
from nvcore.logic.translation import Translator, describe

MAX_SENTENCES = 1000
MAX_QUOTED = 2000  # characters of a sentence that the output repeats

_INSIDE_NUMBER = re.compile(r"(?<=\d) (?=\d|[.,] \d)|(?<=\d [.,]) (?=\d)")
_BRACKETS = dict.fromkeys("(「『", 1) | dict.fromkeys(")」』", -1)


class _Phrase(msgspec.Struct):
    start: Annotated[int, msgspec.Meta(ge=0)]
    end: int
    canonical: str


class _Normalized(msgspec.Struct):
    normalized: list[str]
    phrases: list[_Phrase] = []


class _Word(NamedTuple):
    """A token or a phrase, and the tokens that it stands for."""

    start: int
    end: int
    text: str


class DocumentTranslator:
    def __init__(self, translator: Translator, convert: Callable[[Term, int], str]) -> None:
        self._translator, self._convert = translator, convert

    def __call__(self, value: bytes) -> bytes | InputError:
        """The output record, or why the input is a dead letter. A sentence without a form is neither."""
        try:
            if value.strip() == b"null":
                return value
            value.decode()
            members: dict[str, Any] = msgspec.json.decode(value, type=dict[str, msgspec.Raw])
            sentences = list(_sentences(_words(msgspec.json.decode(value, type=_Normalized))))
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            return InputError(f"not a normalized document: {error}")
        except InputError as error:
            return error
        if len(sentences) > MAX_SENTENCES:
            return InputError(f"too large: {len(sentences):,} sentences, and the limit is {MAX_SENTENCES:,}")
        if "logic" in members:
            free_name = "original_logic"
            while free_name in members:
                free_name = f"original_{free_name}"
            members[free_name] = members.pop("logic")
        texts = with_provisos(Sentence(number, _text(words)) for number, words in enumerate(sentences, 1))
        leads = LeadTracker()
        members["logic"] = [self._translated(words, text, leads) for words, text in zip(sentences, texts, strict=True)]
        return msgspec.json.encode(members)

    def _translated(self, words: list[_Word], sentence: Sentence, leads: LeadTracker) -> dict[str, Any]:
        text = phrase_key([sentence.text])
        provisos = [phrase_key([proviso]) for proviso in sentence.provisos]
        # The chunker cuts the text anew, and frames should not quote spaces that the document lacks.
        given = text if self._translator.chunker else sentence.text
        translation = self._translator.translate(given, provisos, leads.lead_of(text))
        place = {"start": words[0].start, "end": words[-1].end, "text": text[:MAX_QUOTED]}
        answer = place | describe(translation, lambda form: self._convert(form, sentence.line))
        if answer["form"] is None:
            return answer
        guessed = [phrase_key([entry.word]) for entry in translation.guessed]
        return answer | {"probability": round(translation.probability, 3), "guessed": guessed}


def _text(words: list[_Word]) -> str:
    """A Japanese number may arrive digit by digit."""
    text = " ".join(word.text for word in words)
    return _INSIDE_NUMBER.sub("", text) if is_japanese(text) else text


def _words(document: _Normalized) -> list[_Word]:
    """Phrases take the place of their tokens, so that a compound has one spelling however it was cut."""
    tokens, words, position = document.normalized, [], 0
    for phrase in sorted(document.phrases, key=lambda phrase: phrase.start):
        if not position <= phrase.start < phrase.end <= len(tokens):
            raise InputError(f"not a normalized document: the phrase at {phrase.start} overlaps or is out of range")
        words += [_Word(n, n + 1, tokens[n]) for n in range(position, phrase.start)]
        words.append(_Word(phrase.start, phrase.end, phrase.canonical))
        position = phrase.end
    words += [_Word(n, n + 1, tokens[n]) for n in range(position, len(tokens))]
    return [word for word in words if word.text.strip()]


def _sentences(words: list[_Word]) -> Iterator[list[_Word]]:
    """A stop inside brackets, or a period before anything but a capital, does not end a sentence."""
    first = depth = 0
    for position, word in enumerate(words):
        mark = fold(word.text)
        depth = max(depth + _BRACKETS.get(mark, 0), 0)
        following = words[position + 1].text[0] if position + 1 < len(words) else ""
        is_stop = mark in ("。", "!", "?") or (mark == "." and following.isalpha() and not following.islower())
        if not following or (is_stop and not depth):
            yield words[first : position + 1]
            first = position + 1
