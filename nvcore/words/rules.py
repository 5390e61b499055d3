"""What the rules say of keys, beyond the spellings that they give the text."""

from weakref import WeakKeyDictionary

from nvcore.answers import Answers
from nvcore.dictionary.tables import variant_kanji
from nvcore.lookup.joining import Span
from nvcore.normalized import Word
from nvcore.rules.rulebook import Rulebook
from nvcore.text.folding import fold
from nvcore.words.source import hindrances
from nvcore.words.units import Unit, Units


class KeyRules:
    def __init__(self, answers: Answers, units: Units) -> None:
        rules, canonical = answers.rulebook.rules, answers.canonical
        self._said = {(word, rule.id) for rule in rules for word in rule.words}
        self.named = {word for rule in rules for word in rule.words}
        characters = set("".join(self.named))
        self.old_kanji = {old: new for old, new in variant_kanji().items() if chr(old) not in characters}
        self.hinders = hindrances(self.old_kanji).search
        self.apart: set[str] = set()  # spellings that are their own key
        self.merged: dict[str, str] = {}

        def keys(word: str) -> list[str]:
            return [word] if word in self.apart else [each.key for each in units.alone(word, word).words]

        for first, last in (map(canonical, rule.words) for rule in rules if rule.kind == "apart"):
            if keys(first) == keys(last):
                self.apart.add(last if keys(first) == [first] else first)
        parted = {key for rule in rules if rule.kind == "apart" for word in rule.words for key in keys(word)}
        chosen = {word for rule in rules if rule.kind in ("canonical", "style") for word in rule.words}
        named = [word for rule in rules if rule.kind in ("merge", "canonical", "style") for word in rule.words]
        for word, answer in zip(named, map(canonical, named), strict=True):
            own, other = keys(word), keys(answer)
            if len(own) == len(other) == 1:
                key = fold(answer).lower() if answer in chosen and other[0] not in parted else other[0]
                self.merged |= dict.fromkeys({*own, *other} - parted - {key}, key)

    def differences(self, other: "KeyRules") -> list[str]:
        """The words of the rules that only one of the two has, and the keys that the two treat otherwise."""
        named = sorted({word for word, _ in self._said ^ other._said})
        return named + sorted({*(self.apart ^ other.apart), *dict(self.merged.items() ^ other.merged.items())})

    def part(self, tokens: list[str], spellings: dict[Span, str], units: list[Unit]) -> None:
        spans = {(at, at + 1): token for at, token in enumerate(tokens) if units[at].words} | spellings
        for (start, end), spelling in spans.items():
            unit = units[start]
            key = next((each for each in (fold(spelling), unit.lemma) if each in self.apart), None)
            if key and unit.words and (key != unit.lemma or unit.pos[4] != "*" or key == fold(spelling)):
                units[start] = Unit((Word(0, len("".join(tokens[start:end])), key, unit.words[-1].pos),))

    def merge(self, words: list[Word]) -> list[Word]:
        return [Word(each.start, each.end, self.merged.get(each.key, each.key), each.pos) for each in words]


_compiled: WeakKeyDictionary[Rulebook, KeyRules] = WeakKeyDictionary()


def rules_of(answers: Answers, units: Units) -> KeyRules:
    return _compiled.get(answers.rulebook) or _compiled.setdefault(answers.rulebook, KeyRules(answers, units))
