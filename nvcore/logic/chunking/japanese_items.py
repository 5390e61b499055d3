"""The items of a Japanese list, which take their bearer, modality and conditions from its lead-in."""

import contextlib
import re
from dataclasses import replace

from nvcore.logic.chunking.cues import Cues
from nvcore.logic.chunking.japanese import clauses_with, outline
from nvcore.logic.chunking.japanese_tokens import body, is_noun, joined
from nvcore.logic.chunking.japanese_topics import read_front
from nvcore.logic.chunking.japanese_wording import BAN, DUTY
from nvcore.logic.chunking.outline import Abstention, Act, Clause, PartOfLead
from nvcore.logic.chunking.passage import Passage, Span, Token, span_of
from nvcore.logic.chunking.vocabulary import COMMA, PHRASES

_DOES = ("する", "行う", "行なう", "実施", "講ずる", "講じる", "とる", "負う")


def outline_item(passage: Passage, lead: Span, item: Span, cues: Cues) -> list[Clause]:
    """Raises `PartOfLead` for an item that only spells out a part of the lead-in, such as one of its cases."""
    tokens, intro = body(passage, item), body(passage, lead)
    if not tokens or not intro:
        raise PartOfLead
    main = _lead_in(passage, lead, intro, cues)
    act = main.acts[0]
    thing = passage[act.object] if act.object else ""
    is_pointed = bool(PHRASES["pointer"].search(thing)) and (not main.modal or PHRASES["only_points"].fullmatch(thing))
    lists_acts = is_pointed or (main.modal == BAN and act.name == "する" and not PHRASES["pointer"].search(thing))
    is_spelled_out = (
        main.modal and "とおり" in joined(intro) and tokens[-1].text == "こと" and not cues.negates(main.modal)
    )
    modal = main.modal if (lists_acts and act.name in _DOES) or is_spelled_out else ""
    modal = DUTY if PHRASES["keeps"].search(joined(intro)) else modal
    is_free = main.modal and (cues.negates(main.modal) or cues.permits(main.modal))
    is_choice = re.search("いずれか|何れか|選択|の一", joined(intro)) and not is_free
    if is_choice and modal:  # no item is owed by itself
        raise PartOfLead
    if modal and PHRASES["own_modal"].search(joined(tokens)):
        return _inheriting(outline(passage, item, cues), main, has_acts=True)
    if not (is_noun(tokens[-1]) or tokens[-1].tags[-1].startswith("連用形") or tokens[-1].tags[0] == "助詞"):
        if modal and cues.negates(modal) and tokens[-1].tags[0] == "動詞":  # a banned act in the plain present
            return _inheriting(clauses_with(tokens, BAN, cues), main, has_acts=True)
        return _inheriting(outline(passage, item, cues), main, has_acts=bool(modal))
    if modal and (clauses := _as_act(tokens, modal, cues)):
        return _inheriting(clauses, main, has_acts=True)
    if tokens[-1].text == "こと" and not main.modal:
        if passage[lead].endswith("。") or not PHRASES["duties"].search(passage[lead]):
            raise Abstention("it is not clear whether its list holds duties, bans or conditions")
        return outline(passage, item, cues)  # under a heading
    if lists_acts and main.modal and not is_choice and not re.search(r"(とき|場合)$|・・|…|\|", joined(tokens)):
        if joined(tokens[-2:]) == "ないこと" and modal:
            raise Abstention("its negation may repeat that of its lead-in, or undo it")
        return [replace(main, acts=[replace(act, object=span_of(tokens))])]
    if joined(tokens[-2:]) == "ないこと" and not any(
        PHRASES["pointer"].search(passage[case.span]) for case in main.conditions
    ):
        raise Abstention("it may be a ban of its own, or only a part of its lead-in")
    raise PartOfLead


def _lead_in(passage: Passage, lead: Span, intro: list[Token], cues: Cues) -> Clause:
    """One that states no act of its own has no modal, and still has conditions."""
    with contextlib.suppress(Abstention):
        return outline(passage, lead, cues)[0]
    forbids = PHRASES["forbids"].search(joined(intro))
    act = Act(span_of(intro[-1:]), "する", span_of(intro))
    if forbids:
        act.verb = span_of([next(token for token in reversed(intro) if "禁" in token.text)])
    front = read_front([*intro, intro[-1]._replace(text=COMMA)], cues)  # its last words may be a condition
    return Clause(None, BAN if forbids else "", [act], conditions=front.conditions)


def _as_act(tokens: list[Token], modal: str, cues: Cues) -> list[Clause]:
    """開示すること and 開示する行為 name an act. 当社が禁止する行為 does not."""
    *clause, noun = tokens
    particles = {token.text for token in clause}
    is_ban = cues.negates(modal)
    if PHRASES["whole_item"].search(joined(clause)):
        return []
    if noun.text != "こと" and not (noun.text == "行為" and particles & {"を", "に"} and not particles & {"が", "は"}):
        return []
    with contextlib.suppress(Abstention):
        if joined(clause[-1:]) == "ない":
            return [] if is_ban or cues.permits(modal) else clauses_with(clause[:-1], BAN, cues)
        if clause and clause[-1].tags[0] == "動詞":
            return clauses_with(clause, BAN if is_ban else modal, cues)
    return []


def _inheriting(clauses: list[Clause], main: Clause, *, has_acts: bool) -> list[Clause]:
    """Where the items are the lead-in's acts, its deadline and qualifiers hold for them too."""
    for clause in clauses:
        clause.conditions += [
            replace(case, about_bearer=case.about_bearer and not clause.bearer) for case in main.conditions
        ]
        if has_acts:
            clause.bearer = clause.bearer or main.bearer
            for act in clause.acts:
                act.modifiers += [m for m in main.acts[0].modifiers if not (act.deadlines and m.role == "deadline")]
    return clauses
