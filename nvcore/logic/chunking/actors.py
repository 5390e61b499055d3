"""Whether a noun can act, and so bear a norm. None means that the word does not show it."""

import re
from collections.abc import Collection, Sequence

from nvcore.logic.chunking.japanese_tokens import tokenize
from nvcore.logic.chunking.passage import Passage, Span, Token

_ENGLISH_ACTORS = """
    i you we he she they party person people individual entity company corporation firm business organization
    organisation government authority agency bank board committee council court tribunal landlord landlady tenant
    client agent applicant participant recipient consultant claimant defendant respondent registrant occupant resident
    merchant student parent affiliate subsidiary member personnel staff guest host principal representative attorney
    counsel beneficiary fiduciary secretary notary guardian custodian university school institution association
    partnership venture distributor owner user employer employee side anyone everyone heir spouse architect expert
    accountant inc. inc llc ltd. ltd corp. corp gmbh plaintiff president patient hospital
""".split()
_ENGLISH_THINGS = """
    it this that these those there nothing agreement contract term section clause article provision schedule exhibit
    addendum appendix annex order offer number matter transfer waiver letter paper server computer browser error
    factor fee guarantee service product software content data information law right license licence notice price
    rent interest tax charge cost invoice goods work deliverable feature account site website platform policy use
    access failure breach claim dispute remedy loss damage delay change update result period time list request
    disclaimer border quarter register behavior behaviour trigger header folder tier identifier parameter filter
    counter cover power water chapter answer reminder remainder sum amount title risk document material property
    credit refund report record copy form plan program system support trial release preview heading
""".split()
_AGENT_ENDING = re.compile(r".{2,}(er|or|ee|ist|ian)")
_THING_ENDING = re.compile(r".{2,}(ment|ion|ance|ence|ity|ness|ing|ure|ship|ware|al|age|ty|cy)")

_JAPANESE_ACTOR = re.compile(
    r"([者人長官吏員会社庁省局署所院県村主士師司商家隊団盟党民]|大臣|[知理幹監判検主]事|組合|機構|団体|機関|政府|内閣|銀行|金庫|公庫|基金"
    r"|本部|企業|大学|学校|主体|税関|警察|[大公]使|[部事官]補|[遺親家]族|法廷|船舶|船|車両|航空機|顧客|客|相手方|双方|一方|他方|[先元]|都|国|市|[別政]区"
    r"|保険医|[科獣業]医|親|子|夫|妻|役|[甲乙丙丁]|ユーザー?|ベンダー?|メンバー|オーナー|パートナー|センター|クライアント"
    r"|ライセン[シサ]ー|テナント|スタッフ|お客様|お客さま)(等|ら)?$"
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
    if any(form in taught or form in _ENGLISH_ACTORS for form in forms):
        return True
    if any(form in _ENGLISH_THINGS or _THING_ENDING.fullmatch(form) for form in forms):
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
