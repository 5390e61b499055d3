"""Reasons to doubt that a token is the word that Sudachi takes it for."""

import re

from nvcore.text.scripts import has_kanji, is_hiragana, is_katakana, kanji_of
from nvcore.text.sudachi import Analyzer, Morpheme
from nvcore.vocabulary.builtin import Vocabulary

GRAMMAR = ("助詞", "助動詞")
_NOMINAL = ("名詞", "接頭辞", "記号")

# Levels are ten times the base-10 logarithm of occurrences in a billion words.
_ALL_WORDS, _EVERYDAY, _RARE, _UNCOUNTED = 90, 38, 25, 10
_PARTICLE = re.compile("[のはでもにとがかやへ]|な(?=の)|こと(?=し)")
_TAKES_NO_PARTICLE = ("助詞", "補助記号", "空白", "接続詞", "連体詞", "感動詞")
_BEFORE_A_TOPIC = ("に", "で", "と", "へ", "から", "まで", "て")
_TITLE = re.compile("さん|ちゃん|くん|君")
_WITHOUT_RA = re.compile("(.+)れ[るれ]?")
_ENDINGS = {  # how the text goes on after each form
    "未然形": re.compile("[なずざぬねんれせらさよまたてと]"),
    "連用形-促": re.compile("[たてちと]"),
    "連用形-撥": re.compile("[だでじど]"),
    "連用形-イ": re.compile("[たてちとだでじど]"),
    "語幹": re.compile("そ[うー]|さ|すぎ|過ぎ|げ|が|め|み|っ|$|[!?。、ー〜~]"),
}

_AFTER_A_STEM = re.compile("[たてちとまなつそやにすはもれらよ一-鿿]|が[ちて]")


class Doubts:
    def __init__(self, vocabulary: Vocabulary, analyzer: Analyzer) -> None:
        self._entry, self._level, self._analyzer = vocabulary.entry, vocabulary.level, analyzer

    def forbid(
        self, partner: str, previous: Morpheme | None, word: Morpheme, following: Morpheme | None, after: str
    ) -> bool:
        """Whether the word must stay, where it would become `partner`."""
        if _is_a_fragment(previous, word, following):
            return True
        if not (is_hiragana(word.surface) and has_kanji(partner)):
            return False
        # Kanji say which word some kana are, so a wrong guess changes the meaning.
        return (
            _may_be_someone(word.surface, after)
            or _lacks_its_ending(word, after)
            or self._may_be_another_verb(previous, word, partner)
            or self._may_start_with_a_particle(previous, word.surface, after)
            or self._may_end_the_word_before(previous, word.surface, partner)
            or self._is_likelier_two_words(word.surface, partner)
        )

    def _may_start_with_a_particle(self, previous: Morpheme | None, word: str, after: str) -> bool:
        """人は/いる, マヨネーズで/あえた, 昔ながらの/って."""
        if not (previous and (particle := _PARTICLE.match(word)) and (rest := word[particle.end() :])):
            return False
        is_topic = particle[0] in "はも" and previous.surface in _BEFORE_A_TOPIC
        if previous.pos[0] in _TAKES_NO_PARTICLE and not is_topic:
            return False
        if (word + after).startswith(("のって", "なのって")):
            return True
        first = self._analyzer.analyze(rest + after)[0]
        is_long_enough = len(first.surface) >= len(rest) and len(particle[0] + first.surface) > 2
        is_likely = self._level(first.surface) >= min(max(self._level(word), _UNCOUNTED), _EVERYDAY)
        return is_long_enough and is_likely and first.pos[0] not in GRAMMAR

    def _may_end_the_word_before(self, previous: Morpheme | None, word: str, partner: str) -> bool:
        """お/しいれ is a cupboard, and 叱ら/える one verb."""
        if previous and previous.pos[0] == "動詞" and previous.pos[5].startswith("未然形"):
            return True
        if not previous or previous.pos[0] not in _NOMINAL:
            return False
        return bool(self._entry(previous.surface + word)) and not self._entry(previous.surface + partner)

    def _is_likelier_two_words(self, word: str, partner: str) -> bool:
        """By how common the words are: もう/とう, まじ/か."""
        own = self._level(word)
        return own < _RARE and any(
            self._level(word[:cut]) + self._level(word[cut:]) - _ALL_WORDS >= max(own, _UNCOUNTED)
            for cut in range(2, len(word))
            if not partner.endswith(word[cut:]) and not partner.startswith(word[:cut])
        )

    def _may_be_another_verb(self, previous: Morpheme | None, word: Morpheme, partner: str) -> bool:
        """Sudachi takes forms that two verbs share for the commoner: 服をきた, and 元気でいれる for いられる."""
        if word.pos[0] != "動詞" or (previous and previous.pos[0] == "動詞"):
            return False
        if word.surface == "き":
            return not (previous and previous.pos[1] == "格助詞" and previous.surface != "を")
        short = _WITHOUT_RA.fullmatch(word.surface)
        return short is not None and any(
            verb.pos[4].startswith(("上一段", "下一段"))
            and kanji_of(verb.normalized) != kanji_of(partner)
            and self._level(verb.normalized) >= _EVERYDAY
            for verb in self._analyzer.lookup(short[1] + "る")
        )


def _may_be_someone(word: str, after: str) -> bool:
    """Almost any kana can be a given name: しずかちゃん. みなさん is everyone."""
    return bool(_TITLE.match(after)) and word != "みな"


def _lacks_its_ending(word: Morpheme, after: str) -> bool:
    """まいっか is no 参っ, and the もち of a list no 持ち."""
    if word.pos[0] not in ("動詞", "形容詞") or not after:
        return False
    if ending := next((ending for form, ending in _ENDINGS.items() if word.pos[5].startswith(form)), None):
        return not ending.match(after)
    is_short_stem = word.pos[0] == "動詞" and word.pos[5].startswith("連用形") and len(word.surface) < 3
    return is_short_stem and not _AFTER_A_STEM.match(after)


def _is_a_fragment(previous: Morpheme | None, word: Morpheme, following: Morpheme | None) -> bool:
    """Whether the word is likelier a piece of a name, or of a word that Sudachi does not know."""
    neighbours = [each for each in (previous, following) if each and each.surface[:1].isalpha()]
    if word.pos[0] != "接尾辞" and any(each.is_name for each in neighbours if _is_nominal(word)):
        return True
    if word.pos[0] == "接尾辞" and previous and previous.pos[0] == "助詞":
        return True  # it has nothing to hang on: に/放/養
    if is_katakana(word.surface) and any(is_katakana(each.surface) for each in neighbours):
        return True
    if (is_prefix := word.pos[0] == "接頭辞") or (word.pos[0] == "名詞" and is_hiragana(word.surface)):
        is_bound = previous in neighbours and previous and _is_nominal(previous) and is_prefix
        if is_bound or (following and len(following.surface) == 1 and (is_prefix or following.pos[0] == "接尾辞")):
            return True  # 親/御/様, 御/役, ひと/つ
    if _is_nominal(word) and following in neighbours and following and following.pos[0] in _NOMINAL:
        # An adverbial noun may stand before any other (時/一度), though あと三日 would be misread in kanji.
        return word.pos[0] != "接尾辞" and not ("副詞可能" in word.pos and has_kanji(word.surface))
    if not is_hiragana(word.surface):
        return False
    if any(is_hiragana(each.surface) and (not each.known or _is_stray(each)) for each in neighbours):
        return True
    is_stem = word.pos[0] == "動詞" and word.pos[5].startswith(
        ("未然形", "仮定形", "連用形-促", "連用形-撥", "連用形-イ")
    )
    may_be_a_tail = len(word.surface) < 3 or bool(previous and _is_nominal(previous))  # 色/だまり/ボタン
    is_bare = word.pos[0] == "動詞" and may_be_a_tail and word.pos[5].startswith("連用形")
    ends_well = not following or following.pos[0] in (*GRAMMAR, "接尾辞", *(() if is_stem else ("補助記号", "動詞")))
    return (is_stem or is_bare) and not ends_well


def _is_nominal(word: Morpheme) -> bool:
    return word.pos[0] in ("名詞", "接尾辞")


def _is_stray(word: Morpheme) -> bool:
    """What is left when unknown kana are cut into known ones."""
    return word.is_name or word.pos[0] == "記号" or (word.pos[0] in ("名詞", "感動詞") and len(word.surface) == 1)
