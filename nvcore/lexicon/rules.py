"""Lays a curator's rules over the groups that the model made, and refuses those that contradict each other."""

from collections.abc import Sequence

from nvcore.errors import InputError, RuleConflict
from nvcore.lexicon.draft import Draft, Why
from nvcore.lexicon.records import Rule
from nvcore.text.folding import fold
from nvcore.text.terms import MAX_TERM_LENGTH

_WORDS_OF = {"merge": 2, "apart": 2, "protect": 1, "canonical": 1}


def check_form(rule: Rule) -> None:
    if rule.kind not in _WORDS_OF:
        raise InputError(f"{rule.kind!r} is not a kind of rule; the kinds are {', '.join(_WORDS_OF)}")
    if len(rule.words) != _WORDS_OF[rule.kind] or len(set(rule.words)) != len(rule.words):
        raise InputError(f"a {rule.kind} rule names {('one word', 'two different words')[_WORDS_OF[rule.kind] - 1]}")
    for word in rule.words:
        if (
            not 0 < len(word) <= MAX_TERM_LENGTH
            or not word.strip()
            or any(c < " " or "\ud800" <= c <= "\udfff" for c in word)
        ):
            raise InputError(f"a rule's word has 1 to {MAX_TERM_LENGTH} characters on one line, unlike {word[:80]!r}")


def describe(rule: Rule) -> str:
    return f"rule {rule.id} ({rule.kind} {' '.join(rule.words)})"


def enforce(rules: Sequence[Rule], draft: Draft) -> None:
    """Regroup the draft's terms so that the rules hold. Their words must be in the draft."""
    bonds = _bonds(rules)
    _refuse_contradictions(rules, bonds)
    named = {word for rule in rules for word in rule.words}

    def detach(word: str, why: Why) -> None:
        """The word leaves with those that rules bind to it, and with its other encodings."""
        bound = {word} | {other for rule in bonds.get(word, ()) for other in rule.words}
        members = [m for m in draft.group(word) if m in bound or (m not in named and fold(m) in bound)]
        draft.regroup(members, word, why)

    for kind in ("merge", "apart", "canonical", "protect"):
        for rule in (rule for rule in rules if rule.kind == kind):
            first, last = rule.words[0], rule.words[-1]
            why = Why(1.0, "curator", describe(rule))
            if kind == "merge":
                draft.regroup(draft.group(first), draft.canonical(last), why)
            elif kind == "canonical":
                draft.regroup(draft.group(first), first, why)
            elif kind == "protect" and draft.canonical(first) != first:
                detach(first, why)
            elif kind == "apart" and (head := draft.canonical(first)) == draft.canonical(last):
                leads = first == head or any(head in merge.words for merge in bonds.get(first, ()))
                detach(last if leads else first, why)
    _verify(rules, draft)


def _bonds(rules: Sequence[Rule]) -> dict[str, list[Rule]]:
    """For each word, the merge rules that tie it to others, directly or not. Tied words share one list."""
    bonds: dict[str, list[Rule]] = {}
    for rule in (rule for rule in rules if rule.kind == "merge"):
        smaller, larger = sorted((bonds.setdefault(word, []) for word in rule.words), key=len)
        larger.append(rule)
        if smaller is not larger:
            larger += smaller
            bonds.update((word, larger) for merge in (rule, *smaller) for word in merge.words)
    return bonds


def _refuse_contradictions(rules: Sequence[Rule], bonds: dict[str, list[Rule]]) -> None:
    heads: dict[int, Rule] = {}
    for rule in rules:
        bond = bonds.get(rule.words[0])
        if not bond or rule.kind == "merge":
            continue
        if rule.kind == "apart":
            if bond is bonds.get(rule.words[1]):
                raise _conflict([rule, *bond], f"{' and '.join(rule.words)} cannot be both one word and two")
        elif (rival := heads.setdefault(id(bond), rule)).words != rule.words:
            raise _conflict([rule, rival, *bond], "merged words have only one canonical form")


def _verify(rules: Sequence[Rule], draft: Draft) -> None:
    for rule in rules:
        head = draft.canonical(rule.words[0])
        if rule.kind == "canonical" and head != rule.words[0]:
            rivals = [other for other in rules if other.words == (head,)]
            raise _conflict([rule, *rivals], f"{rule.words[0]} and {head} are one word, which has one canonical form")


def _conflict(rules: list[Rule], cause: str) -> RuleConflict:
    newest, *older = sorted(rules, key=lambda rule: -rule.id)
    against = ", ".join(map(describe, older[:5]))
    return RuleConflict(f"{newest.kind} {' '.join(newest.words)} contradicts {against}: {cause}. Undo that first")
