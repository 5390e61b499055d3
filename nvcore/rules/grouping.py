"""Works out what a set of rules says of each group and spelling that they name."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from nvcore.lexicon.records import Rule
from nvcore.rules.checks import bonds_of

# Of the rules that choose a spelling for one group, the last here holds, and of one kind the newest.
_PRECEDENCE = ("style", "canonical", "protect")


class Ruling(NamedTuple):
    answer: str
    rule: Rule


class Rulings(NamedTuple):
    of_spellings: dict[str, Ruling]  # for exactly that spelling, whatever its group does
    of_groups: dict[str, Ruling]  # by the spelling that the group has without rules


_Node = tuple[bool, str]  # a spelling that has left its group, or else a group


def regroup(rules: Sequence[Rule], head_of: Callable[[str], str]) -> Rulings:
    """`head_of` gives a word's spelling without rules. Only rules of one inflected form are given together."""
    bonds = bonds_of(rules)
    detached: dict[str, Rule] = {}

    def bound(word: str) -> set[str]:
        return {word, *(other for merge in bonds.get(word, ()) for other in merge.words)}

    for rule in rules:
        if rule.kind == "protect":
            detached[rule.words[0]] = rule
    while True:
        rulings = _join(rules, detached, head_of)

        def answer(word: str, rulings: Rulings = rulings) -> str:
            ruling = rulings.of_spellings.get(word) or rulings.of_groups.get(head_of(word))
            return ruling.answer if ruling else head_of(word)

        count = len(detached)
        for rule in rules:
            first, last = rule.words[0], rule.words[-1]
            if rule.kind == "apart" and answer(first) == answer(last):
                leaver = last if answer(first) in bound(first) or bound(first) <= detached.keys() else first
                detached |= dict.fromkeys(bound(leaver) - detached.keys(), rule)
        if len(detached) == count:
            return rulings


def _join(rules: Sequence[Rule], detached: dict[str, Rule], head_of: Callable[[str], str]) -> Rulings:
    parents: dict[_Node, _Node] = {}
    causes: dict[_Node, Rule] = {(True, word): rule for word, rule in detached.items()}

    def node(word: str) -> _Node:
        return (True, word) if word in detached else (False, head_of(word))

    def top(member: _Node) -> _Node:
        while member in parents:
            parents[member] = parents.get(parents[member], parents[member])
            member = parents[member]
        return member

    for rule in rules:
        if rule.kind == "merge" and (moved := top(node(rule.words[0]))) != (kept := top(node(rule.words[1]))):
            parents[moved], causes[moved] = kept, rule
    chosen: dict[_Node, Ruling] = {}
    choosing = [rule for rule in rules if rule.kind in _PRECEDENCE]
    for rule in sorted(choosing, key=lambda rule: (_PRECEDENCE.index(rule.kind), rule.id)):
        word = rule.words[0]
        # A word that is only protected has not left its group, so it may still be the group's spelling.
        is_only_protected = rule.kind != "protect" and word in detached and detached[word].kind == "protect"
        member = (False, head_of(word)) if is_only_protected else node(word)
        chosen[top(member)] = Ruling(word, rule)
        causes.setdefault(member, rule)
    rulings = Rulings({}, {})
    for member in {**causes, **dict.fromkeys(chosen)}:
        is_spelling, name = member
        ruling = chosen.get(top(member)) or Ruling(top(member)[1], causes[member])
        (rulings.of_spellings if is_spelling else rulings.of_groups)[name] = ruling
    return rulings
