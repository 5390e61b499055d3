"""Cuts English or Japanese into words, each with its lemma and a coarse part of speech."""

import enum
import functools
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from nvcore.logic.grammar.lexicon import JAPANESE, Lexicon, fold, phrase_key
from nvcore.logic.parsing.chart import TooComplex, check_length
from nvcore.text.sudachi import Morpheme, core_analyzer

MAX_CHARACTERS = 2000
COMMAS, FULL_STOPS = frozenset(",、"), frozenset(".。?")


class Kind(enum.Enum):
    NOUN = enum.auto()
    VERB = enum.auto()
    CONTENT = enum.auto()  # English, where a word alone does not tell which of the two it is
    NUMBER = enum.auto()
    PREFIX = enum.auto()
    SUFFIX = enum.auto()
    ADVERBIAL = enum.auto()  # a noun such as 毎月, which can end a compound but otherwise stands alone
    OPAQUE = enum.auto()  # a chunk: its text is a placeholder such as {name}, and its lemma the constant
    FUNCTION = enum.auto()  # never given a meaning by guessing


class Word(NamedTuple):
    text: str
    lemma: str
    kind: Kind
    is_main_verb: bool = False  # then it is an act, whatever else the lexicon has it as


class _Piece(NamedTuple):
    word: Word
    start: int
    end: int


_CLOSED_CLASS = """
    a an the this that these those each every any some all both either neither no none not never nor nothing nobody
    anything anyone everything everyone something someone other another such same only also even just very too else
    i you he she it we they me him her us them my your his its our their who whom whose which what itself themselves
    and or but if unless until till when whenever where whereas while whether because although though since so than then
    as at by for from in into of off on onto out over per to under up upon with within without about above after against
    before behind below between beyond despite down during except excluding including less more through via
    notwithstanding provided pursuant subject once there here hereby herein hereof hereto hereunder thereafter thereof
    is are was were be been being am do does did has have had shall must may might can cannot could should will would
    need ought again always away back now often seldom soon twice otherwise forthwith
    する なる できる 出来る いる おる 得る こと 事 もの とき 時 場合 ため ところ ほか うち 限り 以内
"""
_FUNCTION_WORDS = frozenset(_CLOSED_CLASS.split())
_ALSO_NOUNS = ("can", "need", "subject", "will")
_VERB_ENDINGS = ("なけれ", "ない", "なかっ", "た", "て")
_NOT_ADVERBS = re.compile(r"(ap|com|im|multi|re|sup|mono[a-z]*)ply|(assemb|fami|anoma|monopo|re|f|al|ita|ju)ly")
_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {word: number for number, word in enumerate(_UNITS.split())} | {
    f"{tens}-{unit}".removesuffix("-zero"): 10 * (2 + place) + number
    for place, tens in enumerate(_TENS.split())
    for number, unit in enumerate(_UNITS.split()[:10])
}
_NUMBER = re.compile(r"(\d{1,3}(,\d{3})+|\d+)(\.\d+)?")
_PERIOD = re.compile("([一二三四五六七八九十百]+)([日月年]|週間)")
_PIECE = re.compile(r'[,;:!?()"“”]|\.(?!\w)|(?:\d,(?=\d{3})|\.(?=\w)|[^,;:!?()"“”.])+')


def read_sentence(sentence: str | Sequence[str], lexicon: Lexicon) -> list[Word]:
    """The words of raw text, of text with spaces between its tokens, or of a list of tokens.

    What stands between spaces stays whole if the lexicon has it, or if it holds no particle or punctuation.
    """
    text = sentence if isinstance(sentence, str) else " ".join(sentence)
    check_characters(text)
    chunks = fold(text).split()
    if JAPANESE.search("".join(chunks)):
        words = list(_japanese(chunks, lexicon))
    else:
        pieces = (piece for chunk in chunks for piece in ([chunk] if lexicon.knows(chunk) else _PIECE.findall(chunk)))
        words = _without_repeated_numbers([_english(piece) for piece in pieces])
    check_length([word.text for word in words])
    return [_in_context(words, position) for position in range(len(words))]


def check_characters(text: str) -> None:
    if len(text) > MAX_CHARACTERS or len(text := fold(text)) > MAX_CHARACTERS:
        raise TooComplex(f"the sentence has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}")


def _in_context(words: Sequence[Word], position: int) -> Word:
    """A neighbour can settle what a word is: "the will" is a noun, and 届け出 before なけれ a verb."""
    word = words[position]
    if word.text in _ALSO_NOUNS and position and words[position - 1].text in ("the", "a"):
        return word._replace(kind=Kind.CONTENT)
    if word.kind is Kind.NOUN and position + 1 < len(words) and words[position + 1].text in _VERB_ENDINGS:
        return next((other for other in analyses(word.text) if other.kind is Kind.VERB), word)
    return word


def is_optional(words: Sequence[Word], position: int) -> bool:
    """Whether this is a comma or the final full stop, which a derivation may leave out."""
    text = words[position].text
    return text in COMMAS or (text in FULL_STOPS and position == len(words) - 1)


@functools.lru_cache(maxsize=20_000)
def analyses(word: str) -> tuple[Word, ...]:
    """What a word of the lexicon can be. A Japanese stem shows that it is a verb only before an ending."""
    if not JAPANESE.search(word):
        parts = [_english(part) for part in word.split()]
        kind = Kind.FUNCTION if any(part.kind is Kind.FUNCTION for part in parts) else parts[-1].kind
        return (Word("_".join(word.split()), "_".join([*word.split()[:-1], parts[-1].lemma]), kind),)
    text = phrase_key([word])
    found = [
        _joined(text, [piece for piece in _pieces(text + ending) if piece.start < len(text)], len(text))
        for ending in ("", "ない", "た", "ます")
    ]
    return tuple(dict.fromkeys(found))


def _english(text: str) -> Word:
    import simplemma

    if _NUMBER.fullmatch(text):
        return Word(text, text.replace(",", ""), Kind.NUMBER)
    if text in NUMBER_WORDS:
        return Word(text, str(NUMBER_WORDS[text]), Kind.NUMBER)
    is_adverb = text.endswith("ly") and not _NOT_ADVERBS.fullmatch(text)
    if text in _FUNCTION_WORDS or is_adverb or text.endswith("n't") or not any(map(str.isalnum, text)):
        return Word(text, text, Kind.FUNCTION)
    lemma = simplemma.lemmatize(text, lang="en").lower()
    return Word(text, lemma[:-1] if lemma.endswith(("ixe", "cancell")) else lemma, Kind.CONTENT)  # its slips


def _without_repeated_numbers(words: list[Word]) -> list[Word]:
    """Contracts write "thirty (30)"."""
    kept: list[Word] = []
    for word in words:
        kept.append(word)
        if len(kept) >= 4 and (kept[-3].text, word.text) == ("(", ")"):
            spelled, digits = kept[-4], kept[-2]
            if spelled.kind is digits.kind is Kind.NUMBER and spelled.lemma == digits.lemma:
                kept[-4:] = [digits]
    return kept


def _pieces(text: str) -> list[_Piece]:
    morphemes = core_analyzer().analyze(text)
    edges = itertools.accumulate((len(morpheme.surface) for morpheme in morphemes), initial=0)
    return [_Piece(_word(each), *span) for each, span in zip(morphemes, itertools.pairwise(edges), strict=True)]


def _japanese(chunks: Sequence[str], lexicon: Lexicon) -> Iterator[Word]:
    """The whole sentence is analyzed at once, since a lemma depends on what follows."""
    text = phrase_key(chunks)
    pieces = _pieces(text)
    end = 0
    for chunk in chunks:
        start = text.index(chunk, end)
        end = start + len(chunk)
        inside = [piece for piece in pieces if piece.start < end and piece.end > start]
        if not inside or (inside[0].start, inside[-1].end) != (start, end):
            inside, end_inside = _pieces(chunk), len(chunk)
        else:
            end_inside = end
        parts = [word for piece in inside if piece.word.text for word in _split_period(piece.word)]
        is_one_word = parts[0].kind is not Kind.NUMBER and all(part.kind is not Kind.FUNCTION for part in parts)
        if lexicon.knows(chunk) or (is_one_word and len(chunks) > 1):
            yield _joined(chunk, inside, end_inside)
        else:
            yield from parts


def _split_period(word: Word) -> list[Word]:
    """The dictionary has 百日, 十日 and 一月 as single nouns."""
    if match := _PERIOD.fullmatch(word.text):
        return [*(piece.word for piece in _pieces(match[1])), Word(match[2], match[2], Kind.SUFFIX)]
    return [word]


def _joined(text: str, pieces: Iterable[_Piece], end: int) -> Word:
    """Several morphemes as one word, which inflects as the last of them does."""
    *head, last = pieces
    word = last.word
    if last.end != end:
        return Word(text, text, Kind.NOUN)
    if not head:
        return word._replace(text=text)
    if word.kind is Kind.VERB:
        return Word(text, text.removesuffix(word.text) + word.lemma, Kind.VERB)
    return Word(text, text, Kind.FUNCTION if word.kind is Kind.FUNCTION else Kind.NOUN)


def _word(morpheme: Morpheme) -> Word:
    text, lemma = morpheme.surface, morpheme.lemma
    major, minor, detail = morpheme.pos[:3]
    if minor == "数詞" and _NUMBER.fullmatch(morpheme.normalized):
        return Word(text, morpheme.normalized.replace(",", ""), Kind.NUMBER)
    if lemma in _FUNCTION_WORDS or "、" in text:  # the dictionary has 甲、乙 as one noun
        return Word(text, lemma, Kind.FUNCTION)
    if major == "動詞":
        return Word(text, lemma, Kind.VERB)
    if major == "名詞" or (major, minor) == ("形状詞", "一般"):
        return Word(text, text, Kind.ADVERBIAL if detail == "副詞可能" else Kind.NOUN)
    if (major, minor) == ("接尾辞", "名詞的"):
        return Word(text, text, Kind.SUFFIX)
    return Word(text, text, Kind.PREFIX if major == "接頭辞" else Kind.FUNCTION)
