"""Japanese wordings that may state a norm or only a fact: ものとする, ことがある, こと and the plain present."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from nvcore.logic.chunking.actors import acts_in_japanese
from nvcore.logic.chunking.cues import Cues
from nvcore.logic.chunking.japanese_acts import phrases
from nvcore.logic.chunking.japanese_tokens import ending, joined
from nvcore.logic.chunking.japanese_topics import Front
from nvcore.logic.chunking.outline import Abstention, Clause
from nvcore.logic.chunking.passage import Token, span_of
from nvcore.logic.chunking.vocabulary import COMMA, JAPANESE, PHRASES

DUTY, BAN, REFRAINS, EXEMPTION = "ものとする", "てはならない", "ないものとする", "ことを要しない"

_BARE = (DUTY, "ものとします", REFRAINS, "ないものとします")
_ENDING = re.compile(r"(?P<no>ない|ません)?(ます)?(?P<order>こと|こととする|こととします)?")
_BORNE = re.compile(r"の負担と(する|します)")
_RESERVES = re.compile(r"(こと|事|場合)[がも]あ")


class Implied(NamedTuple):
    tokens: list[Token]  # up to the verb
    modal: str
    is_plain: bool


def implied_modal(tokens: list[Token]) -> Implied | None:
    """For a sentence that ends in a verb, in its negation, or in either with こと."""
    if (size := ending(tokens, _BORNE)) and size < len(tokens):  # 費用は甲の負担とする is 費用は甲が負担する
        *before, particle, noun = tokens[: 2 - size]
        return Implied([*before, particle._replace(text="が"), noun], DUTY, is_plain=False)
    if joined(tokens[-2:]) == "とする" and joined(tokens[:-2]).endswith(tuple(JAPANESE["sanctions"])):
        return Implied([*tokens[:-2], tokens[-1]], DUTY, is_plain=True)
    size = ending(tokens, _ENDING)
    stem, match = tokens[: len(tokens) - size], _ENDING.fullmatch(joined(tokens[len(tokens) - size :]))
    if not match or not stem or not (stem[-1].tags[0] == "動詞" or stem[-1].lemma in ("せる", "させる")):
        return None
    if not size and not stem[-1].tags[5].startswith(("終止形", "連体形")):
        return None
    if match["no"] and match["order"] == "こと":
        is_fact = stem[-1].lemma in JAPANESE["states"] or joined(stem[-2:-1]) in JAPANESE["states"]
        return None if is_fact or stem[-1].lemma in ("れる", "られる") else Implied(stem, BAN, is_plain=False)
    return Implied(stem, REFRAINS if match["no"] else DUTY, is_plain=not match["order"])


def with_disjunctions(tokens: list[Token]) -> list[Token]:
    """Under a ban 複製したり、貸与したりし is 複製し、又は貸与し."""
    if joined(tokens[-2:]) not in ("たりし", "だりし", "たりする", "だりする"):
        return tokens
    return [t._replace(text="又は", tags=("接続詞",)) if t.text in ("たり", "だり") else t for t in tokens[:-2]]


def settle_force(clause: Clause, front: Front, tokens: Sequence[Token], cues: Cues, *, is_plain: bool) -> None:
    """Abstain where the wording states a fact, and put right a bearer or a ban that it only seems to have."""
    main, reserves = clause.acts[0], bool(_RESERVES.search(clause.modal))
    is_causative = main.name.endswith("せる")
    topic = next((joined(topic) for topic in front.topics if span_of(topic) == clause.bearer), "")
    if "いただ" in clause.modal or "禁" in clause.modal:  # the topic of these may be the party that speaks
        is_bound = not topic or PHRASES["subject_to_rules"].search(topic) or PHRASES["addressee"].search(topic)
        if not reserves and (is_causative or not is_bound):
            raise Abstention(f"it is not clear whom {clause.modal} binds")
        main.name = main.name.lstrip("おご") if len(main.name) > 2 and main.name != "おこなう" else main.name
    if clause.modal not in _BARE and not reserves:
        return
    if main.name in ("禁止", "禁ずる", "禁じる") and main.object and clause.acts == [main] and clause.modal == DUTY:
        clause.bearer = main.recipient or (clause.bearer if PHRASES["subject_to_rules"].search(topic) else None)
        clause.modal, main.name, main.recipient = BAN, "する", None  # 喫煙を禁止する is 喫煙をしてはならない
        return
    if _is_fact(clause, front, tokens, cues, is_unmarked=is_plain or reserves):
        raise Abstention("it may say what is the case, and not what anyone must or may do")
    clause.is_implied = is_plain or reserves
    if main.name in JAPANESE["sanctions"] and clause.bearer and not topic:  # 社員が、…ときは、休職とする
        raise Abstention("its subject may be the one who acts, or the one who is acted on")
    if clause.is_implied and clause.bearer and PHRASES["subject_to_rules"].search(topic):
        if is_causative or main.name in JAPANESE["imposes"] | JAPANESE["sanctions"]:  # 産後の社員は、就業させない
            for act in clause.acts:
                act.recipient = clause.bearer if act.object else act.recipient
                act.object = act.object or clause.bearer
            clause.bearer = None
        elif reserves:
            raise Abstention("it may say what can happen to its topic, and give no permission")
    deeds, is_negative = {main.name, *_deed(main.name, front)}, cues.negates(clause.modal)
    is_routine = is_causative or (not is_negative and deeds & (JAPANESE["routine"] | JAPANESE["sanctions"]))
    if is_negative and deeds & JAPANESE["gives"]:
        if len(clause.acts) > 1 or EXEMPTION not in cues.modals:
            raise Abstention("it may forbid the act, or only deny a duty")
        clause.modal = EXEMPTION
    elif is_plain and not clause.bearer and not is_routine:
        raise Abstention("it is in the plain present, and names no party")


def _deed(verb: str, front: Front) -> list[str]:
    """The 予告 of 予告をする, and the 返金 of 返金は行わない."""
    nouns = [token.text for part in (*front.topics, front.rest) for token in part if "サ変可能" in token.tags]
    return nouns[-1:] if verb in ("する", "行う", "いたす") else []


def _is_fact(clause: Clause, front: Front, tokens: Sequence[Token], cues: Cues, *, is_unmarked: bool) -> bool:
    main = clause.acts[0]
    is_copula = main.name == "する" and joined([t for t in front.rest if t.text != COMMA][-1:]) == "と"
    is_passive = tokens[-1].lemma in ("れる", "られる", "いる")
    is_state = main.name == "する" and joined(front.rest[-2:]) == "ように"
    is_state |= any(act.name in JAPANESE["states"] for act in (clause.acts if is_unmarked else [main]))
    is_state |= main.name == "負う" and not clause.bearer
    if is_state or (main.name in JAPANESE["happenings"] and not (main.object and clause.bearer)):
        return True
    if not clause.bearer and (
        is_copula or is_passive or any(PHRASES["defined"].search(joined(t)) for t in front.topics)
    ):
        return True
    if not is_unmarked:
        return False
    subjects = [phrase.noun for phrase in phrases(front.rest) if phrase.particle == "が" and phrase.noun]
    happens = any(not acts_in_japanese(subject, cues.actors) for subject in subjects)
    declares = main.name in JAPANESE["declares"] and not (main.name in JAPANESE["gives"] and cues.negates(clause.modal))
    declares |= main.name == "認める" and cues.negates(clause.modal)
    declares |= bool(PHRASES["preamble"].search(joined(tokens)))
    is_potential = tokens[-1].lemma in ("いただける", "かねる", "得る")
    return any((is_copula, is_passive, happens, declares, is_potential, PHRASES["statute"].search(joined(tokens))))
