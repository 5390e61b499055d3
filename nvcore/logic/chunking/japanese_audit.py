"""What may be passed over in Japanese: a sentence that only describes, and a phrase whose words change no norm."""

import functools
import re

from nvcore.logic.chunking.actors import acts_in_japanese
from nvcore.logic.chunking.cues import Cues
from nvcore.logic.chunking.japanese_tokens import COMMA, CONJUNCTIONS, body, joined, modifies_noun, tokenize
from nvcore.logic.chunking.japanese_topics import CONCESSION
from nvcore.logic.chunking.japanese_verbs import continues
from nvcore.logic.chunking.outline import Leftover
from nvcore.logic.chunking.passage import Passage, Span, Token

_DOES = "(する|します|される|されます)"
_CLOSE = "(もの(とする|とします|である|です))?$"
_DEFINES = re.compile(
    rf"([をと](いう|いいます|言う|言います|指す|指します|称する)|(を意味|目的と|制定|施行|準拠法と|管轄裁判所と){_DOES}"
    rf"|みな(す|します|される)|読み替[えへ]る|とおり.*締結(する|した|します)|を保有{_DOES}|から実施する){_CLOSE}"
)
_STATES = re.compile(
    rf"((適用|帰属|移転|通算|準拠|存続|有効と|対象と){_DOES}|定め(る|ます)|(規定|定め|規程|法令?|法律|ところ)によ(る|ります)"
    rf"|(とおり|通り|掲げるもの)(とする|とします|である|です)?|[\d一二三四五六七八九十][^、をに]{{0,6}}と{_DOES}){_CLOSE}"
)
_BINDS = re.compile(
    "なければ|ならず|ものとし、|でき[、ず]|できるが|禁止|遵守|厳守|義務|負担|協議|料金|報酬|対価|代金|賃料|委託料"
    "|期限|期日|納期|支払|支給|以内|限り|のみ"
)
_MID_SENTENCE = re.compile(
    r"なければならず|はならず|ものとし(?!て)|(ならない|ものとする|できる|できない|ます|ません)(が|ほか|とともに|し、)|・・・|…"
)
_CASE = re.compile(r"(場合|とき)(?!の|における|等|によ)|(?<!できる)(?<!可能な)(?<!に)限り|を除[きい]|[れけせ]ば|たら、")
_FORMAL_NOUNS = ("場合", "とき", "限り", "ほか", "と")


def describes(passage: Passage, span: Span, cues: Cues) -> bool:
    """Whether the sentence is a definition, or sets a figure or a scope with no party and nothing that may bind."""
    tokens = body(passage, span)
    text = joined(tokens)
    if _DEFINES.search(text):
        return not _MID_SENTENCE.search(text)
    topics = [tokens[max(n - 6, 0) : n] for n, token in enumerate(tokens) if n and token.text == "は"]
    has_party = any(acts_in_japanese(topic, cues.actors) for topic in topics)
    return bool(_STATES.search(text)) and not has_party and not _BINDS.search(text)


@functools.lru_cache(maxsize=1)
def _in_context(text: str) -> list[Token]:
    """Out of its sentence, a verb such as あり is taken for a noun."""
    return tokenize(text, Span(0, len(text)))


def leftover(passage: Passage, span: Span, _cues: Cues, *, is_clause: bool) -> Leftover:
    """What an opaque phrase hides. A relative clause, like a condition, owns its negations and its verbs."""
    tokens = [token for token in _in_context(passage.text) if span.start <= token.start < span.end]
    if _MID_SENTENCE.search(joined(tokens)):
        return "another norm"
    if is_clause or CONCESSION.search(joined(tokens)):
        return ""
    ends = (n for n in range(len(tokens)) if modifies_noun(tokens, n) and tokens[n + 1].text not in _FORMAL_NOUNS)
    own = tokens[max(ends, default=-1) + 1 :]
    if _CASE.search(joined(own)):
        return "a condition"
    for end in range(1, len(own) + 1):
        is_cut = joined(own[end : end + 1]) in ("", COMMA, *CONJUNCTIONS)
        is_listed = own[end - 1].text in ("たり", "だり", "ほか") and end > 1 and own[end - 2].tags[0] == "動詞"
        if is_listed or (is_cut and continues(own[:end]) and joined(own[:end][-2:-1]) != "の"):
            return "another verb"
    return ""
