"""The inflected forms of a verb or an adjective, as tokenizers cut them."""

from collections.abc import Sequence

from nvcore.dictionary.builtin import Dictionary
from nvcore.text.keys import reading_key
from nvcore.text.sudachi import Analyzer, Morpheme

Lexemes = frozenset[tuple[str, str]]

# By the last kana of the dictionary form.
_FIVE_ROWS = {
    "く": "か き い け こう",
    "ぐ": "が ぎ い げ ごう",
    "す": "さ し せ そう",
    "つ": "た ち っ て とう",
    "ぬ": "な に ん ね のう",
    "ぶ": "ば び ん べ ぼう",
    "む": "ま み ん め もう",
    "る": "ら り っ れ ろう",
    "う": "わ い っ え おう",
}
_FAR_RARER = 10  # in levels, so ten times
_ONE_ROW = ("", "れ", "ろ", "よ", "よう")
_ADJECTIVE = ("", "く", "かっ", "けれ", "かろう")


def lexeme(morpheme: Morpheme) -> tuple[str, str]:
    return morpheme.normalized, reading_key(morpheme.reading)


def lexemes_of(spelling: str, analyzer: Analyzer, inflected_only: bool = False) -> Lexemes:
    """The living words that a spelling can be, each with its reading."""
    entries = [entry for entry in analyzer.lookup(spelling) if entry.pos[4] != "*" or not inflected_only]
    return frozenset(lexeme(entry) for entry in entries if not entry.pos[4].startswith("文語") and not entry.is_name)


def lemma_of(spelling: str, analyzer: Analyzer, dictionary: Dictionary) -> str:
    """The dictionary form of the verb or adjective that a spelling nearly always is, or else the spelling."""
    entries = (entry for entry in analyzer.lookup(spelling) if not entry.pos[4].startswith("文語"))
    levels = {entry.lemma: dictionary.level(entry.lemma) for entry in entries if entry.pos[0] in ("動詞", "形容詞")}
    likely = [lemma for lemma, level in levels.items() if level + _FAR_RARER > max(levels.values())]
    return likely[0] if len(likely) == 1 else spelling


def inflect(word: str, analyzer: Analyzer) -> dict[str, str]:
    """Each other form of a word in its dictionary form, by its ending. Empty if it does not inflect."""
    last = analyzer.analyze(word)[-1:]  # a compound that no dictionary lists inflects as its last word does
    entries = [entry for entry in (*analyzer.lookup(word), *last) if entry.surface == entry.lemma]
    for conjugation in (entry.pos[4] for entry in entries if entry.pos[0] != "助動詞" and len(word) > 1):
        if conjugation.startswith("五段") and word[-1] in _FIVE_ROWS:
            endings: Sequence[str] = _FIVE_ROWS[word[-1]].split()
            if word.endswith(("行く", "いく", "逝く")):
                endings = [ending.replace("い", "っ") for ending in endings]
            elif word.endswith(("さる", "しゃる", "ざる")):
                endings = [*endings, "い"]
        elif conjugation.startswith(("上一段", "下一段")) and word[-1] == "る":
            endings = _ONE_ROW
        elif conjugation == "形容詞" and word[-1] == "い":
            endings = _ADJECTIVE
        else:
            continue
        return {ending: word[:-1] + ending for ending in endings}
    return {}


def inflect_together(words: Sequence[str], analyzer: Analyzer) -> dict[str, tuple[str, ...]]:
    """The forms that all the words have, side by side."""
    first, *others = (inflect(word, analyzer) for word in words)
    return {
        ending: (form, *(other[ending] for other in others))
        for ending, form in first.items()
        if all(ending in other for other in others)
    }
