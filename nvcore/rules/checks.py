"""What makes a rule well formed, and a set of rules consistent. Neither depends on any term."""

from collections import defaultdict
from collections.abc import Sequence

from nvcore.errors import InputError, RuleConflict
from nvcore.lexicon.records import Rule
from nvcore.text.terms import MAX_TERM_LENGTH

_WORDS_OF = {"merge": 2, "apart": 2, "protect": 1, "canonical": 1, "style": 1}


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


def identity(rule: Rule) -> tuple[str, frozenset[str]]:
    """Equal for two rules that say the same."""
    return rule.kind, frozenset(rule.words)


def bonds_of(rules: Sequence[Rule]) -> dict[str, list[Rule]]:
    """For each word, the merge rules that tie it to others, directly or not. Tied words share one list."""
    bonds: dict[str, list[Rule]] = {}
    for rule in (rule for rule in rules if rule.kind == "merge"):
        smaller, larger = sorted((bonds.setdefault(word, []) for word in rule.words), key=len)
        larger.append(rule)
        if smaller is not larger:
            larger += smaller
            bonds.update((word, larger) for merge in (rule, *smaller) for word in merge.words)
    return bonds


def refuse_contradictions(rules: Sequence[Rule]) -> None:
    """Of two `canonical` rules the newer holds, so only `apart` and `protect` can contradict another."""
    bonds = bonds_of(rules)
    named: dict[int, list[Rule]] = defaultdict(list)
    for rule in rules:
        bond = bonds.get(rule.words[0])
        if bond and rule.kind == "apart" and bond is bonds.get(rule.words[1]):
            raise _conflict([rule, *bond], f"{' and '.join(rule.words)} cannot be both one word and two")
        if bond and rule.kind in ("protect", "canonical"):
            for rival in named[id(bond)]:
                if rival.words != rule.words and "protect" in (rule.kind, rival.kind):
                    raise _conflict([rule, rival, *bond], "merged words have only one canonical form")
            named[id(bond)].append(rule)


def _conflict(rules: list[Rule], cause: str) -> RuleConflict:
    newest, *older = sorted(rules, key=lambda rule: -rule.id)
    against = ", ".join(map(describe, older[:5]))
    return RuleConflict(f"{newest.kind} {' '.join(newest.words)} contradicts {against}: {cause}. Undo that first")
