"""What makes a rule well formed, and a set of rules consistent. Neither depends on any term."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from nvcore.errors import InputError, RuleConflict
from nvcore.lexicon.records import Rule
from nvcore.text.folding import fold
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


def refuse_contradictions(rules: Sequence[Rule], added: Sequence[Rule]) -> None:
    """Of two `canonical` rules the newer holds, so only `apart` and `protect` can contradict another."""
    for involved, cause in _contradictions([*rules, *added]):
        if any(rule in added for rule in involved):  # an older release accepted more
            raise _conflict(involved, cause)


def _contradictions(rules: Sequence[Rule]) -> Iterator[tuple[list[Rule], str]]:
    # `apart` reaches every width of its words, unless it is about their width.
    widthless = [replace(rule, words=tuple(map(fold, rule.words))) for rule in rules]
    bonds, widthless_bonds, by_id = bonds_of(rules), bonds_of(widthless), {rule.id: rule for rule in rules}
    named: dict[int, list[Rule]] = defaultdict(list)
    for rule, plain in zip(rules, widthless, strict=True):
        word = rule.words[0]
        if rule.kind == "apart":
            among = widthless_bonds if plain == rule else bonds
            if (bond := among.get(word)) and bond is among.get(rule.words[1]):
                merges = [by_id[merge.id] for merge in bond]
                yield [rule, *merges], f"{' and '.join(rule.words)} cannot be both one word and two"
        elif (bond := bonds.get(word)) and rule.kind in ("protect", "canonical"):
            for rival in named[id(bond)]:
                if rival.words != rule.words and "protect" in (rule.kind, rival.kind):
                    yield [rule, rival, *bond], "merged words have only one canonical form"
            named[id(bond)].append(rule)
            for merge in bond if rule.kind == "protect" else ():
                if merge.words[0] == word:
                    yield [rule, merge], f"{word} cannot both stay and be written as {merge.words[1]}"


def _conflict(rules: list[Rule], cause: str) -> RuleConflict:
    newest, *older = sorted(rules, key=lambda rule: -rule.id)
    against = ", ".join(map(describe, older[:5]))
    return RuleConflict(f"{newest.kind} {' '.join(newest.words)} contradicts {against}: {cause}. Undo that first")
