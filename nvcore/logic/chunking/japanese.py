"""The outline of a Japanese sentence: its modal ending, its conditions, its topic, and the verbs that remain."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from nvcore.logic.chunking.actors import acts_in_japanese, names_deed
from nvcore.logic.chunking.cues import Cues
from nvcore.logic.chunking.japanese_acts import fill, phrases, segments, split_deadline
from nvcore.logic.chunking.japanese_tokens import body, ending, is_inflected, is_noun, joined, trimmed
from nvcore.logic.chunking.japanese_topics import Front, is_care, is_event, read_front
from nvcore.logic.chunking.japanese_verbs import continues, last_joined_verb, take_verb
from nvcore.logic.chunking.japanese_wording import DUTY, REFRAINS, implied_modal, settle_force, with_disjunctions
from nvcore.logic.chunking.outline import Abstention, Act, Clause, Condition, Unfamiliar
from nvcore.logic.chunking.passage import Passage, Span, Token, span_of
from nvcore.logic.chunking.vocabulary import COMMA, CONJUNCTIONS, DISJUNCTIONS, JAPANESE, NAMES, PHRASES

UNLESS = "場合を除き"

# A modal's last letter in mid-sentence, and at the end of one.
_GOES_ON = {"し": "する", "ず": "ない", "き": "きる", "が": "", "い": "う", "り": "る"}
_MORE_CONDITION = re.compile("とき|場合|^(又は|かつ|若しくは)")


def outline(passage: Passage, span: Span, cues: Cues) -> list[Clause]:
    """The last clause is the main one, and comes first."""
    tokens = body(passage, span)
    is_item = PHRASES["own_modal"].search(joined(tokens))
    if size := _modal_length(said := tokens[:-1] if is_item else tokens, cues, ""):
        return clauses_with(said[:-size], cues.spellings[joined(said[-size:])], cues)
    if not (implied := implied_modal(tokens)) or implied.modal not in cues.modals:
        raise Unfamiliar("it has no ending that marks a duty, a permission or a ban")
    try:
        clauses = clauses_with(implied.tokens, implied.modal, cues, is_plain=implied.is_plain)
    except Abstention as why:
        raise Unfamiliar(str(why)) from None
    clauses[0].is_implied |= tokens[-1].text == "こと" and implied.modal == DUTY  # a list of bans has this too
    return clauses


def clauses_with(tokens: list[Token], modal: str, cues: Cues, *, is_plain: bool = False) -> list[Clause]:
    """The clauses of a sentence that ends in this modal, or with `is_plain` in the plain present in its stead."""
    clauses: list[Clause] = []
    for part, own in _parts(with_disjunctions(tokens) if cues.negates(modal) else tokens, modal, cues):
        if any(case.role != "deadline" for clause in clauses for case in clause.conditions):
            raise Abstention("a condition may hold for one of its clauses or for both; split it")
        clauses = _clauses(part, own, clauses[0] if clauses else None, cues, is_plain=is_plain) + clauses
    return clauses


def _modal_length(tokens: Sequence[Token], cues: Cues, completion: str) -> int:
    sizes = range(min(len(tokens) - 1, 16), 0, -1)
    found = (size for size in sizes if _completed(tokens[-size:], completion) in cues.spellings)
    # In 一切の責任を負う the verb is 負う itself.
    return next((size for size in found if is_inflected(tokens[-size - 1]) or tokens[-size].text[0] not in "責義"), 0)


def _completed(tokens: Sequence[Token], completion: str) -> str:
    return joined(tokens)[:-1] + _GOES_ON[completion] if completion else joined(tokens)


def _parts(tokens: list[Token], modal: str, cues: Cues) -> Iterator[tuple[list[Token], str]]:
    """Each stretch that has a modality of its own, such as ものとし、 or なければならず、."""
    start = 0
    for position in range(1, len(tokens)):
        part, last, rest = tokens[start:position], tokens[position - 1].text[-1], joined(tokens[position + 1 :])
        if tokens[position].text != COMMA or not part:
            continue
        is_free = not (_MORE_CONDITION.search(rest) or re.search("[者社員]は", rest) or rest.startswith(DISJUNCTIONS))
        if last in _GOES_ON and (size := _modal_length(part, cues, last)):
            own = cues.spellings[_completed(part[-size:], last)]
            if own.startswith(("こと", "必要")) and _MORE_CONDITION.search(rest):  # these often go on into a condition
                continue
            yield part[:-size], own
        elif is_free and cues.negates(modal) and not cues.permits(modal) and is_care(part):
            yield part[: continues(part)], DUTY
        elif is_free and not (cues.negates(modal) or cues.permits(modal)) and _refrains(part):
            yield part[:-1], REFRAINS
        else:
            continue
        start = position + 1 + (joined(tokens[position + 1 : position + 2]) in (*CONJUNCTIONS, "また"))
    yield tokens[start:], modal


def _refrains(tokens: Sequence[Token]) -> bool:
    """開示せず、 before a duty. 承諾を得ず and 理由を問わず only say how it is done."""
    is_negated = len(tokens) > 2 and tokens[-1].text == "ず" and not ending(tokens, PHRASES["postposition"])
    return is_negated and tokens[-2].lemma == "する" and is_noun(tokens[-3])


def _clauses(tokens: list[Token], modal: str, earlier: Clause | None, cues: Cues, *, is_plain: bool) -> list[Clause]:
    if not tokens:
        raise Abstention(f"{modal} follows no verb, so there is no act")
    if modal.startswith("もので") and tokens[-1].lemma == "た":
        tokens = tokens[:-1]
    follows_noun = is_noun(tokens[-1]) and not modal.startswith(("でき", "出来")) and tokens[-1].text != "負担"
    if (found := take_verb(tokens)) is None or (follows_noun and modal.startswith(("もの", "で"))):
        raise Abstention(f"{modal} follows no verb, so there is no act")
    before, act = found
    if act.name in ("できる", "ある"):
        raise Abstention(f"{act.name} describes a state, and not an act")
    front = read_front(before, cues)
    clause = Clause(None, modal, [act], conditions=front.conditions)
    doer = _acts(clause, front.rest, cues)
    if modal.startswith("ない") and len({each.object for each in clause.acts}) > 1 and not clause.is_choice:
        raise Abstention("ない may negate its last verb or all of them; split it")
    _place_topics(clause, front, doer, cues)
    if earlier:
        clause.bearer = clause.bearer or (None if front.topics else earlier.bearer)
        pronouns = [span_of([token]) for token in front.rest if token.text == "これ"]
        opening = [m for m in earlier.acts[0].modifiers if earlier.bearer and m.span.end <= earlier.bearer.start]
        for each in clause.acts:
            each.modifiers += [] if front.topics else opening
            if each.object in pronouns or (each.object is None and earlier.acts[0].name in ("保管", "管理", "保持")):
                each.object = earlier.acts[0].object or each.object
    for aside in front.asides:
        if cues.permits(modal) and joined(aside).endswith("においても"):  # it names one more case that is permitted
            clause.conditions.append(Condition("condition", span_of(aside), span_of(aside)))
            continue
        for each in clause.acts:
            fill(each, aside, cues)
    settle_force(clause, front, tokens, cues, is_plain=is_plain)
    clause.count_from(lambda deadline: split_deadline(deadline, before))
    return [clause, *(_earlier(clause, *found, cues) for found in front.earlier)]


def _earlier(main: Clause, tokens: list[Token], conditions: list[Condition], cues: Cues) -> Clause:
    found = take_verb(tokens[: continues(tokens)])
    if found is None or cues.negates(main.modal) or cues.permits(main.modal):
        raise Abstention("a verb before its condition may or may not be part of it; split it")
    fill(found[1], found[0], cues)
    return Clause(main.bearer, main.modal, [found[1]], conditions=conditions)


def proviso(passage: Passage, span: Span, _cues: Cues) -> Condition:
    """ただし…ときは、この限りでない is an exception for that case. Any other proviso is one as a whole."""
    tokens = body(passage, span)
    whole = Span(span.start, tokens[-1].end if tokens else span.end)
    tokens = tokens[next((n for n in range(12, 0, -1) if PHRASES["provision"].fullmatch(joined(tokens[:n]))), 0) :]
    case = trimmed(tokens[: len(tokens) - ending(tokens, PHRASES["not_so"])])
    case = trimmed(case[: len(case) - ending(case, PHRASES["provision"])])
    size = ending(case, PHRASES["stands_alone"])
    if len(case) < len(tokens) and 0 < size < len(case) and is_inflected(case[-size - 1]):
        return Condition("exception", whole, span_of(case[:-size]), UNLESS * is_event(case))
    return Condition("exception", whole, span_of(case) if case else whole)


def _acts(clause: Clause, tokens: list[Token], cues: Cues) -> Span | None:
    """Fill the main verb, and find those that are joined to it. They come after it, in the order written."""
    (main,) = clause.acts
    groups: list[tuple[Act, list[Token]]] = []
    act, is_first = main, True
    while cut := last_joined_verb(tokens, main, needs_or=cues.negates(clause.modal) and not clause.is_choice):
        earlier, other, joiner, own = cut
        if not is_first and joiner and (joiner in DISJUNCTIONS) != clause.is_choice:
            break
        clause.is_choice |= joiner in DISJUNCTIONS
        is_first = False
        groups.insert(0, (act, own))
        act, tokens = other, earlier
    groups.insert(0, (act, tokens))
    doers = [fill(act, own, cues) for act, own in groups]
    for (previous, _), (act, own) in itertools.pairwise(groups):
        _share(previous, act, own, is_choice=clause.is_choice)
    clause.acts = [main, *(act for act, _ in groups[:-1])]
    if len({doer for doer in doers if doer}) > 1:
        raise Abstention("it joins clauses that have different subjects; split it")
    return next((doer for doer in doers if doer), None)


def _share(previous: Act, act: Act, own: Sequence[Token], *, is_choice: bool) -> None:
    """期間を延長し、又は短縮する has one object, and a deadline before the first verb holds for the rest."""
    is_pronoun = any(token.text == "これ" and span_of([token]) == act.object for token in own)
    is_deed = previous.name in NAMES["light_verbs"]  # the 選考 of 選考を行い is that verb's alone
    if previous.object and (is_pronoun or (not act.object and not is_deed and (is_choice or not own))):
        act.object = previous.object
    if not own:
        act.recipient = previous.recipient
    has_deadline = bool(act.deadlines)
    for modifier in previous.modifiers:
        leads = is_choice and previous.object is not None and modifier.span.end <= previous.object.start
        if not own or (not has_deadline if modifier.role == "deadline" else leads):
            act.modifiers.append(modifier)


def _place_topics(clause: Clause, front: Front, doer: Span | None, cues: Cues) -> None:
    """A topic is the bearer only if it can act. Otherwise it is what is acted on."""
    main = clause.acts[0]

    recipient = main.recipient.select(front.rest) if main.recipient else []
    # With an object and someone to give it to, no other place is left for the only topic.
    gives_to_someone = main.object and recipient and acts_in_japanese(recipient, cues.actors) and not doer
    gives_to_someone = gives_to_someone and len(front.topics) == 1 and "これ" not in joined(front.rest)
    gives_to_someone = gives_to_someone and not re.search("([金料費額]|給与|賞与|手当|報酬)$", joined(front.topics[0]))

    def acts(topic: Sequence[Token]) -> bool:
        verdict = acts_in_japanese(topic, cues.actors)
        if main.name in JAPANESE["imposes"] and not main.object and not main.recipient and len(front.topics) == 1:
            return verdict is True and topic[-1].text in ("会社", "当社", "使用者", "甲")  # 違反した者は、解雇する
        if verdict is False and gives_to_someone and not names_deed(topic):
            return True
        return main.object is not None if verdict is None else verdict

    actors = [topic for topic in front.topics if acts(topic)]
    if len(actors) > 1:
        raise Abstention("it has two topics that can act; split it")
    if doer and actors and main.object:  # the subject is that of a phrase, and the topic the sentence's
        for act in clause.acts:
            act.qualify(Span(doer.start, doer.end + 1))
        doer = None
    clause.bearer = doer or (span_of(actors[0]) if actors else None)
    if not clause.bearer and front.intender and acts_in_japanese(front.intender, cues.actors):
        clause.bearer = span_of(segments(front.intender)[-1])
    if not clause.bearer and front.topics:
        clause.bearer = _office(clause, front.rest, cues)
    pronouns = [span_of([token]) for token in front.rest if token.text == "これ"]
    for topic in map(span_of, front.topics):
        if topic != clause.bearer:
            for act in clause.acts:
                if act.object is None or act.object in pronouns:
                    act.object = topic
                else:
                    act.qualify(topic)
    if not actors or doer:
        clause.conditions = [replace(condition, about_bearer=False) for condition in clause.conditions]


def _office(clause: Clause, tokens: Sequence[Token], cues: Cues) -> Span | None:
    """事務は、事務所において処理する names its bearer as a place."""
    for phrase in phrases(tokens):
        if phrase.particle == "において" and phrase.noun and acts_in_japanese(phrase.noun, cues.actors):
            for act in clause.acts:
                act.modifiers = [other for other in act.modifiers if other.span != span_of(phrase.tokens)]
            return span_of(phrase.noun)
    return None
