"""Whether a noun can act, and so bear a norm. None means that the word does not show it."""

import re
from collections.abc import Collection, Sequence

from nvcore.logic.chunking.japanese_tokens import tokenize
from nvcore.logic.chunking.passage import Passage, Span, Token
from nvcore.logic.chunking.vocabulary import ENGLISH

_AGENT_ENDING = re.compile(r".{2,}(er|or|ee|ist|ian)")
_THING_ENDING = re.compile(r".{2,}(ment|ion|ance|ence|ity|ness|ing|ure|ship|ware|al|age|ty|cy)")

_JAPANESE_ACTOR = re.compile(
    r"([者人長官吏員会社庁省局署所院県村主士師司商家隊団盟党民]|大臣|[知理幹監判検主]事|組合|機構|団体|機関|政府|内閣|銀行|金庫|公庫|基金"
    r"|本部|企業|大学|学校|主体|税関|警察|[大公]使|[部事官]補|[遺親家]族|法廷|船舶|船|車両|航空機|顧客|客|相手方|双方|一方|他方|[先元]|都|国|市|[別政]区"
    r"|保険医|[科獣業]医|親|子|夫|妻|役|[甲乙丙丁]|ユーザー?|ベンダー?|メンバー|オーナー|パートナー|センター|クライアント"
    r"|ライセン[シサ]ー|テナント|スタッフ|当方|[のいるた]方|お客様|お客さま)(等|ら)?$"
)
_JAPANESE_THING = re.compile(
    r"(定員|人員|[場住居箇個カか]所|機会|[総例]会|聴取会|講習会|公聴会|全長|延長|身長|[様冊利電種]子|懲役|様式|外国|宛先|送付先|振込先|連絡先)等?$"
)
_FOREIGN = re.compile(r"[ァ-ヺーA-Za-z]$")


def can_act(name: str, taught: Collection[str]) -> bool | None:
    """For a name that ends in its noun."""
    passage = Passage(name.strip())
    if passage.is_japanese and (tokens := tokenize(passage.text, Span(0, len(passage.text)))):
        return acts_in_japanese(tokens, taught)
    return acts_in_english(re.split("[ _]", passage.text)[-1], taught)


def acts_in_english(head: str, taught: Collection[str]) -> bool | None:
    """`head` is the noun as it was written."""
    word = head.lower()
    forms = (word, word.removesuffix("s"), re.sub("ies$", "y", word), word.removesuffix("es"))
    if any(form in taught or form in ENGLISH["actors"] for form in forms) or re.fullmatch(r"\d+[a-z]{3,}", word):
        return True
    if any(form in ENGLISH["things"] or _THING_ENDING.fullmatch(form) for form in forms):
        return False
    return True if any(_AGENT_ENDING.fullmatch(form) for form in forms[:2]) else None


def names_deed(phrase: Sequence[Token]) -> bool:
    return "サ変可能" in phrase[-1].tags or phrase[-1].text in ("届出", "申出", "手続", "取扱い", "申込み")


def acts_in_japanese(phrase: Sequence[Token], taught: Collection[str]) -> bool | None:
    """The head of a phrase is its end. A noun that takes する names a deed, even if it ends like a doer: 照会, 入国."""
    text, head = "".join(token.text for token in phrase), phrase[-1]
    if text.lower().endswith(tuple(taught)):
        return True
    if head.text == "もの":  # 法人で…もの is a 法人
        ends = [n for n, token in enumerate(phrase) if n and token.text in ("で", "うち")]
        return any(acts_in_japanese(phrase[: n - (phrase[n - 1].text == "の") or 1], taught) for n in ends)
    if names_deed(phrase) or _JAPANESE_THING.search(text):
        return False
    if _JAPANESE_ACTOR.search(text) or "人名" in head.tags:
        return True
    return None if _FOREIGN.search(text) or "固有名詞" in head.tags else False
