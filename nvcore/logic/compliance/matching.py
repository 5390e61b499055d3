"""Whether an event is the act that a norm speaks of, role by role."""

import enum
import functools
import re
from collections.abc import Iterable

from nvcore.logic.calculus.terms import Constant, Term, is_opaque
from nvcore.logic.chunking.vocabulary import NAMES
from nvcore.logic.grammar.lexicon import fold
from nvcore.logic.norms.reading import alternatives, layers

_ROLES = NAMES["anyone"] | NAMES["outsiders"] | NAMES["any_party"] | NAMES["other_party"]
_LIST = re.compile(r",? (?:and/or|and|or|nor) |, |、?(?:及び|および|又は|または|並びに|若しくは)|、")
_DETERMINER = re.compile(r"^((the|an?|any|all|each|its|their|such) |その|当該)")


class Match(enum.IntEnum):
    NO = enum.auto()
    UNSURE = enum.auto()  # the norm has words that were not analysed
    LOOSE = enum.auto()  # the event says less than the norm does
    YES = enum.auto()


@functools.lru_cache(maxsize=20_000)
def plain(name: str) -> str:
    """A name without what a log may write differently: braces, underscores, a determiner, a plural."""
    text = _DETERMINER.sub("", " ".join(fold(name.strip("{}")).replace("_", " ").split()))
    return re.sub(r"(?<=[a-z]{2}[^su])s$", "", re.sub("ies$", "y", text))


@functools.lru_cache(maxsize=20_000)
def verb_and_roles(act: Term) -> tuple[str, tuple[Term, ...]]:
    """届出をする is 届出."""
    core = layers(act)[0]
    name, roles = core.name if type(core) is Constant else "", core.children
    deed = roles[1] if name in NAMES["light_verbs"] and len(roles) > 1 else None
    if type(deed) is Constant and not deed.children and not is_opaque(deed.name):
        name, roles = deed.name, (roles[0], *roles[2:])
    return plain(name.removesuffix("する") or name), roles


class Matcher:
    def __init__(self, acts: Iterable[Term]) -> None:
        """Whoever does or receives one of the contract's acts is a party to it."""
        named = [role for act in acts for role in verb_and_roles(act)[1][::2] if type(role) is Constant]
        names = {name for role in named if not role.children for name in _members(role.name)}
        self._parties = (names | ({"甲", "乙"} if names & {"甲", "乙"} else set())) - _ROLES

    def match(self, act: Term, event: Term) -> Match:
        return max(self._one(alternative, event) for alternative in alternatives(act))

    def _one(self, act: Term, event: Term) -> Match:
        (verb, wanted), (other, given) = verb_and_roles(act), verb_and_roles(event)
        if verb != other:
            return Match.NO
        doer = given[0] if given else None
        found = [self._role(a, b, doer, is_subject=not n) for n, (a, b) in enumerate(zip(wanted, given, strict=False))]
        # A verb's second argument is its recipient where the sentence, or the log, names no object.
        if (len(wanted), len(given)) == (2, 3):
            last = self._role(wanted[1], given[2], doer)
            found[1] = last if _is_role(wanted[1]) else max(found[1], last)
        elif (len(wanted), len(given)) == (3, 2) and not _is_role(wanted[2]):
            found[1] = max(found[1], self._role(wanted[2], given[1], doer))
        return min([*found, Match.LOOSE if len(given) < len(wanted) else Match.YES])

    def _role(self, wanted: Term, given: Term, doer: Term | None, *, is_subject: bool = False) -> Match:
        if wanted == given:
            return Match.YES
        if type(wanted) is not Constant or type(given) is not Constant:
            return Match.NO
        if wanted.children and given.children:
            pairs = zip(wanted.children, given.children, strict=False)
            return min(self._role(a, b, doer) for a, b in pairs) if wanted.name == given.name else Match.NO
        if wanted.children:  # of(price,goods) is a price
            return min(self._role(wanted.children[0], given, doer), Match.LOOSE)
        if given.children:
            return self._role(wanted, given.children[0], doer)
        name = plain(given.name)
        if plain(wanted.name) in NAMES["pronouns"] and plain(wanted.name) != name:
            return Match.UNSURE
        if any(self._covers(member, name, is_doer=given == doer) for member in _members(wanted.name)):
            return Match.YES
        if is_opaque(wanted.name):
            is_other_party = name in self._parties and name not in plain(wanted.name) and len(_members(wanted.name)) > 1
            return Match.NO if is_subject and is_other_party else Match.UNSURE
        short, long = sorted((name, plain(wanted.name)), key=len)
        is_kind = long.endswith(" " + short if short.isascii() else short)  # "written notice" may be "notice"
        is_kind |= plain(wanted.name) in NAMES["sums"] and name not in self._parties
        return Match.UNSURE if is_kind and not is_subject and not _is_role(wanted) else Match.NO

    def _covers(self, member: str, name: str, *, is_doer: bool) -> bool:
        is_party = name in self._parties or len(self._parties) < 2  # a contract has two, named or not
        if member in NAMES["outsiders"]:
            return name not in self._parties and not is_doer
        if member in NAMES["other_party"]:
            return is_party and not is_doer
        return member == name or member in NAMES["anyone"] or (member in NAMES["any_party"] and is_party)


def _is_role(term: Term) -> bool:
    return type(term) is Constant and plain(term.name) in _ROLES


def _members(name: str) -> list[str]:
    """甲及び乙 names two, but a longer description is no list of names."""
    members = [plain(part) for part in _LIST.split(name.strip("{}"))] if is_opaque(name) else []
    is_list = all(len(member.split()) <= 3 and not re.search("[のをにが]", member) for member in members)
    return [plain(name), *members] if is_list and len(members) > 1 else [plain(name)]
