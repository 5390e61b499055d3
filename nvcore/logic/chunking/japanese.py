"""The outline of a Japanese sentence: its modal ending, its conditions, its topic, and the verbs that remain."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from nvcore.logic.chunking.actors import acts_in_japanese, names_deed
from nvcore.logic.chunking.cues import Cues
from nvcore.logic.chunking.japanese_acts import fill, phrases, segments, split_deadline
from nvcore.logic.chunking.japanese_tokens import (
    COMMA,
    DISJUNCTIONS,
    ending,
    is_inflected,
    is_noun,
    joined,
    tokenize,
    trimmed,
)
from nvcore.logic.chunking.japanese_topics import STANDS_ALONE, Front, is_event, read_front
from nvcore.logic.chunking.japanese_verbs import continues, last_joined_verb, take_verb
from nvcore.logic.chunking.outline import Abstention, Act, Clause, Condition, NoNorm, Unfamiliar
from nvcore.logic.chunking.passage import Passage, Span, Token, span_of

_OPENER = re.compile(r"(ただし|但し|なお|また|さらに|更に)、?")
_NOT_SO = re.compile(r"この限りで[はな].*|この限りに.*")
_NO_ACTS = """
    負う ある なる 掲げる 該当 適合 準用 適用 みなす 読み替える 含む
    含まれる 有する 失う 喪失 生ずる 生じる 超える こえる よる 帰属 存続 属する
""".split()
# These are acts only where someone does them to something.
_HAPPENINGS = "移転 終了 成立 消滅 発生 継続 構成 準ずる 準じる 準拠 優先".split()
_DEFINED = re.compile(
    r"[政省府閣]令で定める[^、]{1,15}$|規則で定める[^、]{1,15}$|^(この|本)(法律|[政省府命]令|規則|契約書?|規約|規程)$"
)
_DEFINES = re.compile(
    r"をいう|をいいます|とみなす|[準適]用する|適用しない|目的とする|とおりとする|この限りで[はな].*|を制定する|締結(する|した)"
)
_GOES_ON = {"し": "する", "ず": "ない", "き": "きる", "が": ""}  # the last letter of a modal in mid-sentence
_MORE_CONDITION = re.compile("とき|場合|^(又は|かつ|若しくは)")
_BARE_DUTY = ("ものとする", "ものとします", "ないものとする", "ないものとします")


def outline(passage: Passage, span: Span, cues: Cues) -> list[Clause]:
    """The last clause is the main one, and comes first."""
    tokens = _body(passage, span)
    if not (size := _modal_length(tokens, cues, "")):
        raise _without_modal(tokens, cues)
    clauses: list[Clause] = []
    for part, modal in _parts(tokens[:-size], joined(tokens[-size:]), cues):
        if any(case.role != "deadline" for clause in clauses for case in clause.conditions):
            raise Abstention("a condition may hold for one of its clauses or for both; split it")
        try:
            found = _clauses(part, modal, clauses[0].bearer if clauses else None, cues)
        except NoNorm:
            if len(part) + size < len(tokens):
                raise Abstention("only part of it states a norm; split it") from None
            raise
        clauses = found + clauses
    return clauses


def _modal_length(tokens: Sequence[Token], cues: Cues, completion: str) -> int:
    sizes = range(min(len(tokens) - 1, 16), 0, -1)
    return next((size for size in sizes if _completed(tokens[-size:], completion) in cues.modals), 0)


def _completed(tokens: Sequence[Token], completion: str) -> str:
    return joined(tokens)[:-1] + _GOES_ON[completion] if completion else joined(tokens)


def _parts(tokens: list[Token], modal: str, cues: Cues) -> Iterator[tuple[list[Token], str]]:
    """Each stretch that has a modal of its own, such as ものとし、 or なければならず、."""
    start = 0
    for position in range(1, len(tokens)):
        part, last = tokens[start:position], tokens[position - 1].text[-1]
        if tokens[position].text == COMMA and last in _GOES_ON and (size := _modal_length(part, cues, last)):
            own = _completed(part[-size:], last)
            # ことができ、 often goes on into a condition.
            if not (own.startswith("こと") and _MORE_CONDITION.search(joined(tokens[position + 1 :]))):
                yield part[:-size], own
                start = position + 1
    yield tokens[start:], modal


def _clauses(tokens: list[Token], modal: str, earlier_bearer: Span | None, cues: Cues) -> list[Clause]:
    if not tokens:
        raise Abstention(f"{modal} follows no verb, so there is no act")
    if modal.startswith("もので") and tokens[-1].lemma == "た":
        tokens = tokens[:-1]
    follows_noun = is_noun(tokens[-1]) and not modal.startswith(("でき", "出来"))
    if (found := take_verb(tokens)) is None or (follows_noun and modal.startswith(("もの", "で"))):
        describes = modal in _BARE_DUTY and tokens[-1].lemma != "ない"
        raise (NoNorm if describes else Abstention)(f"{modal} follows no verb, so there is no act")
    before, act = found
    if act.name == "できる" or (act.name == "ある" and modal not in _BARE_DUTY):
        raise Abstention(f"{act.name} describes a state, and not an act")
    front = read_front(before, cues)
    clause = Clause(None, modal, [act], conditions=front.conditions)
    doer = _acts(clause, front.rest, cues)
    if modal.startswith("ない") and len({each.object for each in clause.acts}) > 1:
        raise Abstention("ない may negate its last verb or all of them; split it")
    _place_topics(clause, front, doer, cues)
    clause.bearer = clause.bearer or (None if front.topics else earlier_bearer)
    if modal in _BARE_DUTY:
        _refuse_description(clause, front)
    for aside in front.asides:
        for each in clause.acts:
            fill(each, aside, cues)
    clause.count_from(lambda deadline: split_deadline(deadline, before))
    return [clause, *(_earlier(clause, *found, cues) for found in front.earlier)]


def _earlier(main: Clause, tokens: list[Token], conditions: list[Condition], cues: Cues) -> Clause:
    found = take_verb(tokens[: continues(tokens)])
    if found is None or cues.negates(main.modal) or cues.permits(main.modal):
        raise Abstention("a verb before its condition may or may not be part of it; split it")
    fill(found[1], found[0], cues)
    return Clause(main.bearer, main.modal, [found[1]], conditions=conditions)


def proviso(passage: Passage, span: Span) -> Condition:
    """ただし…ときは、この限りでない is an exception for that case. Any other proviso is one as a whole."""
    tokens = _body(passage, span)
    case = trimmed(tokens[: len(tokens) - ending(tokens, _NOT_SO)])
    size = ending(case, STANDS_ALONE)
    whole = Span(span.start, tokens[-1].end if tokens else span.end)
    if len(case) < len(tokens) and 0 < size < len(case) and is_inflected(case[-size - 1]):
        return Condition("exception", whole, span_of(case[:-size]), "場合を除き" * is_event(case))
    return Condition("exception", whole, span_of(case) if case else whole)


def _body(passage: Passage, span: Span) -> list[Token]:
    tokens = tokenize(passage.text, span)
    while tokens and tokens[-1].text in "。.":
        tokens.pop()
    return tokens[next((n for n in (3, 2, 1) if _OPENER.fullmatch(joined(tokens[:n]))), 0) :]


def _without_modal(tokens: Sequence[Token], cues: Cues) -> Abstention:
    """A contract may state a duty in the plain present, so only a sentence without an actor surely states none."""
    doers = [
        tokens[:n]
        for n, token in enumerate(tokens)
        if n and token.text in ("は", "が", "も") and is_noun(tokens[n - 1])
    ]
    has_actor = any(acts_in_japanese(doer[-6:], cues.actors) is not False for doer in doers)
    has_actor |= bool(re.search("の(負担|責任)", joined(tokens)))
    if tokens and (ending(tokens, _DEFINES) or (not has_actor and (doers or is_noun(tokens[-1])))):
        return NoNorm("it states no duty, permission or ban")
    return Unfamiliar("it has no ending that marks a duty, a permission or a ban")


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
    if previous.object and (is_pronoun or (not act.object and (is_choice or not own))):
        act.object = previous.object
    if not own:
        act.recipient = previous.recipient
    has_deadline = any(modifier.role == "deadline" for modifier in act.modifiers)
    for modifier in previous.modifiers:
        leads = is_choice and previous.object is not None and modifier.span.end <= previous.object.start
        if not own or (not has_deadline if modifier.role == "deadline" else leads):
            act.modifiers.append(modifier)


def _place_topics(clause: Clause, front: Front, doer: Span | None, cues: Cues) -> None:
    """A topic is the bearer only if it can act. Otherwise it is what is acted on."""
    main = clause.acts[0]

    recipient = [
        token for token in front.rest if main.recipient and main.recipient[0] <= token.start < main.recipient[1]
    ]
    # With an object and someone to give it to, no other place is left for the only topic.
    gives_to_someone = main.object and recipient and acts_in_japanese(recipient, cues.actors) and not doer
    gives_to_someone = gives_to_someone and len(front.topics) == 1 and "これ" not in joined(front.rest)

    def acts(topic: Sequence[Token]) -> bool:
        verdict = acts_in_japanese(topic, cues.actors)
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


def _refuse_description(clause: Clause, front: Front) -> None:
    """ものとする also closes definitions, and statements of what the law is."""
    main = clause.acts[0]
    defines = any(_DEFINED.search(joined(topic)) for topic in front.topics)
    is_copula = main.name == "する" and joined(front.rest[-1:]) == "と"
    is_state = main.name in _NO_ACTS or (main.name in _HAPPENINGS and not (main.object and clause.bearer))
    if is_state or (not clause.bearer and (defines or is_copula or main.name.endswith("される"))):
        raise NoNorm(f"{clause.modal} here says what is the case, not what anyone must do")
