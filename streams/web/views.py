"""What the API shows of a lexicon. Nothing here changes it."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Any

import msgspec

from nvcore.engine import Engine
from nvcore.explanation import explain_document, explain_word
from nvcore.lexicon.records import Event, Rule, timestamp
from nvcore.lexicon.state import Lexicon
from nvcore.lookup.roles import is_quantity
from nvcore.reasons import Step
from nvcore.text.folding import fold
from nvcore.text.scripts import is_katakana
from nvcore.text.terms import MAX_TERM_LENGTH, is_learnable
from streams.web import rewrites
from streams.web.paging import Page

_MAX_MATCHES, _MAX_HOLDERS = 20, 2000
_RULE_ID = re.compile(r"rule (\d+)")
_RULE_NAME = re.compile(r"(?:rule|ルール)?\s*#?\s*([0-9]{1,18})", re.IGNORECASE)


def summary(lexicon: Lexicon) -> dict[str, Any]:
    return {
        "lexicon_version": lexicon.version,
        "terms": len(lexicon),
        "variants": len(lexicon.canonicals),
        "rules": len(lexicon.rules),
        "learning": not lexicon.full,
        "suggest_only": bool(lexicon.pins and lexicon.pins.suggest_only),
    }


def discovery(engine: Engine, term: str) -> dict[str, Any]:
    """A variant, as an event. If a rule now leaves it alone, this is what was found of it before."""
    lexicon, answers = engine.lexicon, engine.published.answers
    spelled = answers.composer.steps(term) or [Step(term, term, "earlier")]
    canonical, steps = lexicon.canonical(term), answers.steps(term)
    if canonical == term or not steps:
        canonical, steps = lexicon.without_rules(term), spelled
    return _entry(engine, term, canonical, steps, type="discovered", source=spelled[0].source, time=timestamp())


def change(engine: Engine, term: str) -> dict[str, Any]:
    """What the rules do to a term, as an event."""
    lexicon, cause = engine.lexicon, rule_behind(engine, term)
    previous = term if engine.pins.suggest_only else lexicon.without_rules(term)
    time = cause.time if cause else timestamp()
    fields = {"type": "changed", "previous": previous, "source": "curator", "time": time}
    return _entry(engine, term, lexicon.canonical(term), engine.published.answers.steps(term), **fields)


def rewrite(engine: Engine, written: str, new: str, count: int) -> dict[str, Any]:
    """One that was made. What a rule makes has no `rejection`: the rule can be undone."""
    steps, stop = rewrites.steps(engine, written, new), rewrites.rejection(engine, written, new)
    is_ruled = any(step.kind == "rule" for step in steps)
    return {
        "variant": written,
        "canonical": new,
        "count": count,
        "steps": _steps(steps),
        "rejection": None if is_ruled else {"kind": stop.kind, "words": stop.words},
    }


def with_counts(engine: Engine, event: Event) -> dict[str, Any]:
    usage = engine.usage
    fields: dict[str, Any] = msgspec.to_builtins(event)
    return fields | {
        "count": max(usage.count(event.variant), event.count or 0),
        "canonical_count": max(usage.count(event.canonical), event.canonical_count or 0),
    }


def rule(engine: Engine, shown: Rule) -> dict[str, Any]:
    """With the spelling that its last word has now, which for a merge is the one that won."""
    canonical = engine.published.canonical(shown.words[-1])
    return {"kind": shown.kind, "words": shown.words, "id": shown.id, "time": shown.time, "canonical": canonical}


def find_rules(engine: Engine, page: Page) -> list[Rule]:
    """Newest first. A search may also give a rule's id, or a word that the rule rewrites."""
    rules, search = list(reversed(engine.lexicon.rules.values())), page.search[:MAX_TERM_LENGTH]
    if not search:
        return rules
    changes = explain_document(engine, engine.split(search)).rewrites
    ids = _rule_ids(chain(engine.published.answers.steps(search), *(change.steps for change in changes)))
    ids += map(int, named.groups() if (named := _RULE_NAME.fullmatch(fold(search))) else ())
    return [each for each in rules if each.id in ids or page.finds(*each.words, *map(fold, each.words))]


def rule_behind(engine: Engine, *terms: str) -> Rule | None:
    """The newest of the rules that reach these terms."""
    steps = chain.from_iterable(map(engine.published.answers.steps, terms))
    return engine.lexicon.rules.get(max(_rule_ids(steps), default=0))


def verdicts(engine: Engine, pairs: Sequence[tuple[str, str]]) -> list[dict[str, Any]]:
    """For each pair, whether the two are one word now, the first one's form, and any rule that decided so."""
    published = engine.published
    spelled = str if engine.pins.suggest_only else published.answers.composer
    rules = engine.lexicon.rules.values()
    naming = {frozenset(each.words): each for each in rules if each.kind in ("merge", "apart", "protect")}

    def verdict(variant: str, canonical: str) -> dict[str, Any]:
        form = published.canonical(variant)
        together = form == published.canonical(canonical)
        cause = naming.get(frozenset([variant, canonical])) or naming.get(frozenset([variant]))
        usual = spelled(variant)
        if not cause and (together != (usual == spelled(canonical)) or form == variant != usual):
            cause = rule_behind(engine, variant, canonical)
        offered = rewrites.is_offered(engine, variant, canonical)
        return {"together": together, "offered": offered, "canonical": form, "rule": cause and rule(engine, cause)}

    return [verdict(*pair) for pair in pairs]


def sentence(engine: Engine, text: str) -> dict[str, Any]:
    tokens, _ = engine.tokenize(text)
    found = explain_document(engine, tokens)
    changes = [each._asdict() | {"steps": _steps(each.steps)} for each in found.rewrites]
    return {"tokens": tokens, "changes": changes, "left": [each._asdict() for each in found.left]}


def group(engine: Engine, word: str) -> dict[str, Any]:
    """The group that the word is in or would join, and other groups whose spellings hold it."""
    lexicon, usage = engine.lexicon, engine.usage
    explained = explain_word(engine, word)
    canonical = explained.canonical
    members = list(dict.fromkeys([canonical, *lexicon.group(canonical), word]))
    return {
        "word": word,
        "seen": word in lexicon or usage.count(word) > 0,
        "recordable": _is_recordable(engine, word),
        "canonical": canonical,
        "steps": _steps(explained.steps),
        "why_it_stays": explained.why_it_stays,
        "members": members,
        "counts": [usage.count(member) for member in members],
        "rules": [rule(engine, each) for each in explained.rules],
        "matches": _groups_holding(lexicon, word, canonical),
    }


def _entry(engine: Engine, variant: str, canonical: str, steps: Sequence[Step], **fields: Any) -> dict[str, Any]:
    identity = f"{engine.lexicon.log_id} {fields['type']} {variant} {canonical}"
    event = Event(
        id=hashlib.blake2b(identity.encode(), digest_size=12).hexdigest(),
        variant=variant,
        canonical=canonical,
        score=min((step.score for step in steps), default=1.0),
        reason="; ".join(map(str, steps)),
        lexicon_version=engine.lexicon.version,
        **fields,
    )
    return with_counts(engine, event) | {"steps": _steps(steps)}


def _rule_ids(steps: Iterable[Step]) -> list[int]:
    named = (_RULE_ID.match(step.reason) for step in steps if step.kind == "rule")
    return [int(match[1]) for match in named if match]


def _steps(steps: Sequence[Step]) -> list[dict[str, Any]]:
    names = "spelling", "becomes", "kind", "source", "reason"
    return [{name: getattr(step, name) for name in names} for step in steps]


def _is_recordable(engine: Engine, word: str) -> bool:
    """Whether the lexicon would hold the word if a document had, so that its absence says something."""
    if (
        engine.lexicon.has_gaps
        or is_quantity(fold(word))
        or not is_learnable(fold(word))
        or any(engine.lexicon.holding(word))
    ):
        return False
    return len(engine.tokenize(word)[0]) == 1 or (engine.pins.phrases and bool(is_katakana(word)))


def _groups_holding(lexicon: Lexicon, word: str, canonical: str) -> list[str]:
    holders = (
        term for part in dict.fromkeys([word, canonical]) for term in islice(lexicon.holding(part), _MAX_HOLDERS)
    )
    grouped = (term for term in holders if term in lexicon.canonicals or lexicon.spellings_of(term))
    return [other for other in dict.fromkeys(map(lexicon.canonical, grouped)) if other != canonical][:_MAX_MATCHES]
