"""Reads a word in its sentence: which word it is there, and whether it is a name or a piece of another word."""

import re
from collections.abc import Sequence
from functools import lru_cache

from nvcore.text import numerals
from nvcore.text.keys import reading_key
from nvcore.text.positions import AFTER_NOUN, AFTER_TE, ELSEWHERE, position_after
from nvcore.text.roles import OTHER
from nvcore.text.scripts import has_hiragana, has_kanji, is_hiragana, is_katakana
from nvcore.text.sudachi import Morpheme
from nvcore.vocabulary.builtin import Reading
from nvcore.vocabulary.doubts import GRAMMAR, Doubts
from nvcore.vocabulary.speller import Speller
from nvcore.vocabulary.tables import word_class

END = "\n"  # stands between the documents of a batch, and ends a sentence as it does in text
REACH = 2  # the tokens on either side that decide which word a spelling is
_MOST_CHARACTERS = 48
_LONGEST_TITLE = 12  # in tokens on either side

_OPEN_TITLE = re.compile("『[^『「“』」”。]*$|[「“][^『「“』」”。、]*$")
_CLOSED_TITLE = re.compile("[^『「“』」”。]*』|[^『「“』」”。、]*[」”]")
_SPEECH = re.compile("(?:[たるいだすねよなか]|ません)[?？!！…]*[」”]$")
_LONGEST_QUOTED_NAME = 16  # characters
_CODE_BEFORE = re.compile(r"(?:[/\\_@=$`'\"<]|[A-Za-z0-9][.:-]|(?:^|\s)[.-]|[a-z$#] )$")
_CODE_AFTER = re.compile(
    r"[/\\_@=(`]|[.:-][A-Za-z0-9]| [a-z/-]| ?(?:パッケージ|コマンド|ユーザ|グループ|ディレクトリ|ファイル)"
)
_NO_AUXILIARY = re.compile("(?:まし)?て(?![いおきくこるたなまみ])")
_BEFORE_A_NOUN = re.compile("の.|[ァ-ヺ一-鿿]")


class Reader:
    def __init__(self, speller: Speller) -> None:
        self._speller, self._entry = speller, speller.vocabulary.entry
        self._partner = lru_cache(maxsize=1 << 16)(self._last_partner)
        self._doubts = Doubts(speller.vocabulary, speller.analyzer)
        self._keeps_numbers = "numbers" in speller.scope.keep

    def morpheme(self, tokens: Sequence[str], at: int) -> Morpheme | None:
        """What Sudachi takes the token for, if it too cuts it out there."""
        before, after = around(tokens, at, at + 1, REACH)
        return self._speller.analyzer.in_context(before, tokens[at], after)[1]

    def partner(self, tokens: Sequence[str], at: int, word: str) -> str:
        """The usual spelling of the word that this one is here."""
        speller = self._speller
        if speller.mender.is_mark(word):
            before, after = map(speller.fold, around(tokens, at, at + 1, _LONGEST_TITLE))
            mended = speller.mender.mark(before, word, after)
            return mended if speller.allows(word, mended) else word
        # Kanji say much by themselves, and a smaller window is analysed sooner and met again more often.
        is_brief = has_kanji(word) and at and not is_hiragana(tokens[at - 1])
        before, after = around(tokens, at, at + 1, 1 if is_brief else REACH)
        position = position_after(before)
        if position != AFTER_TE and not any(reading.partners[position] for reading in speller.readings(word)):
            return word
        partner = self._partner(before, word, after)
        return word if partner != word and self._is_in_a_title(tokens, at, at + 1, word) else partner

    def forms(self, text: str) -> set[str]:
        """How some sentence would spell a word, or how a few words are spelled on their own."""
        speller = self._speller
        if readings := speller.readings(text):
            return {text, *(speller.word(partner) for reading in readings for partner in reading.partners if partner)}
        if speller.is_listed(text) or not has_hiragana(text):
            return {text}
        words = list(map(speller.word, speller.analyzer.split(text)))
        read = (self.partner(words, at, word) if speller.readings(word) else word for at, word in enumerate(words))
        return {text, "".join(read)}

    def spelling(self, tokens: Sequence[str], start: int, end: int, written: str, canonical: str) -> str:
        """How a span is spelled here, given its folded and its canonical form."""
        is_number = numerals.has_numeral(written) and not self._keeps_numbers
        if canonical == written and not (is_number and self._speller.quantities.depends_on_sentence(written)):
            return canonical
        before, after = around(tokens, start, end, _LONGEST_TITLE)
        if written.isascii() and not is_number:
            return written if _CODE_BEFORE.search(before[-2:]) or _CODE_AFTER.match(after) else canonical
        if self._is_title(before, written, after):
            return written
        if is_number:
            fold = self._speller.fold
            return self._speller.quantities.in_sentence(fold(before), written, canonical, fold(after))
        return self._as_a_piece(before, written, canonical, after)

    def _is_in_a_title(self, tokens: Sequence[str], start: int, end: int, written: str) -> bool:
        before, after = around(tokens, start, end, _LONGEST_TITLE)
        return self._is_title(before, written, after)

    def _is_title(self, before: str, written: str, after: str) -> bool:
        """『』 hold works. 「」 hold names too, but also speech, and terms such as 「第一条」 and 「プリンタ」."""
        closing = _CLOSED_TITLE.match(after)
        if not closing or self._speller.scope.fold_names or not (opening := _OPEN_TITLE.search(before)):
            return False
        if opening[0][0] == "『":
            return True
        if len(opening[0]) == len(closing[0]) == 1:
            return not (is_katakana(written) or numerals.has_numeral(written))
        quoted = opening[0] + written + closing[0]
        return len(quoted) <= _LONGEST_QUOTED_NAME + 2 and not _SPEECH.search(quoted) and not written.startswith("第")

    def _as_a_piece(self, before: str, written: str, canonical: str, after: str) -> str:
        """A tokenizer may cut a word before its ending: 問合/せる, 未だ/に, センタ/ー."""
        if canonical.endswith("ー") and self._speller.mender.is_long_mark(written, self._speller.fold(after[:2])):
            return canonical[:-1]
        for ending in (after[:2], after[:1]):
            if is_hiragana(ending) and (entry := self._entry(written + ending)) and not entry.is_name:
                whole = self._speller.word(written + ending)
                if whole != written + ending and whole.endswith(ending):
                    return whole.removesuffix(ending)
                if (entry.level or entry.role == OTHER) and not self._entry(canonical + ending):
                    return written
        if self._heads_a_name(before, written, canonical, after):
            return written
        if is_hiragana(written) and (before or after):
            previous, word, following = self._speller.analyzer.in_context(before[-6:], written, after[:6])
            if word and self._doubts.forbid(canonical, previous, word, following, after):
                return written
        return canonical

    def _heads_a_name(self, before: str, word: str, usual: str, after: str) -> bool:
        """Kana for an everyday noun, joined to another noun: みどりの窓口, 新党みらい."""
        if self._speller.scope.fold_names or not self._speller.is_marked(word, usual):
            return False
        return position_after(before) == AFTER_NOUN or bool(_BEFORE_A_NOUN.match(after))

    def _last_partner(self, before: str, word: str, after: str) -> str:
        """A partner may have one of its own. Where they go round in a circle, text mostly has the kana."""
        before, after = self._speller.fold(before), self._speller.fold(after)
        met = [word]
        while self._speller.readings(met[-1]) and (found := self._find_partner(before, met[-1], after)) != met[-1]:
            if (found := self._speller.word(found)) in met:
                return min(met[met.index(found) :], key=lambda each: (bool(has_kanji(each)), each))
            met.append(found)
        return met[-1]

    def _find_partner(self, before: str, word: str, after: str) -> str:
        analyze = self._speller.analyzer.in_context
        previous, morpheme, following = analyze(before, word, after)
        if not morpheme or not (reading := _reading_of(morpheme, self._speller.readings(word))):
            return word
        position = position_after(before)
        if position == AFTER_TE and not (previous and previous.pos[0] == "助詞"):
            position = ELSEWHERE  # 初めて見る
        if following and following.pos[0] not in GRAMMAR and self._speller.vocabulary.level(word + following.surface):
            return word  # いく/ぶん
        if is_katakana(word) and "・" in before[-1:] + after[:1]:
            return word  # セツ・クスモト
        if is_hiragana(word) and before.endswith(("に", "を", "、")) and _NO_AUXILIARY.match(after):
            return word  # 身をもって and これについて are particles
        if position == AFTER_TE and is_hiragana(word) and morpheme.pos[1] == "非自立可能":
            return word  # 勝ってみせる shows nothing
        partner = reading.partners[position]
        if not (before or after or has_kanji(word)) and len(partner) == 1:
            return word  # with no sentence, nothing says that なか is 中
        if not partner or not self._speller.allows(word, partner):
            return word
        if self._doubts.forbid(partner, previous, morpheme, following, after):
            return word
        is_plain_noun = morpheme.pos[0] == "名詞" and "副詞可能" not in morpheme.pos
        if is_plain_noun and self._heads_a_name(before, word, partner, after):
            return word
        if has_kanji(word) and not has_kanji(partner):  # kana must not run into their neighbours, or read otherwise
            respelled = analyze(before, partner, after)[1]
            if not respelled or respelled.is_name or (respelled.pos[0] in GRAMMAR) > (morpheme.pos[0] in GRAMMAR):
                return word
            if (morpheme.pos[0], respelled.pos[0]) == ("名詞", "動詞"):
                return word  # or 鋏 would go on from はさみ to 挟み
        return partner


def _reading_of(morpheme: Morpheme, readings: Sequence[Reading]) -> Reading | None:
    slot = reading_key(morpheme.reading), word_class(morpheme.pos)
    return next((reading for reading in readings if (reading.reading, reading.word_class) == slot), None)


def around(tokens: Sequence[str], start: int, end: int, reach: int) -> tuple[str, str]:
    """The text on either side of a span, within its sentence."""
    before = "".join(tokens[max(start - reach, 0) : start])[-_MOST_CHARACTERS:]
    after = "".join(tokens[end : end + reach])[:_MOST_CHARACTERS]
    return before.rpartition(END)[2], after.partition(END)[0]
