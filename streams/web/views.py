"""What the API shows of a lexicon. Nothing here changes it."""

from itertools import islice
from typing import Any

from nvcore.engine import Engine
from nvcore.lexicon.state import Lexicon

_MAX_MATCHES = 20


def summary(lexicon: Lexicon) -> dict[str, Any]:
    return {
        "lexicon_version": lexicon.version,
        "terms": len(lexicon),
        "variants": len(lexicon.canonicals),
        "suggestions": len(lexicon.suggestions),
        "rules": len(lexicon.rules),
        "learning": not lexicon.full,
        "suggest_only": bool(lexicon.pins and lexicon.pins.suggest_only),
    }


def suggestions(lexicon: Lexicon, limit: int) -> dict[str, Any]:
    """The likeliest first, since those are the quickest to decide."""
    ranked = sorted(lexicon.suggestions.values(), key=lambda event: -event.score)
    return {"suggestions": ranked[:limit]}


def rules(lexicon: Lexicon, limit: int) -> dict[str, Any]:
    return {"rules": list(islice(reversed(lexicon.rules.values()), limit))}


def group(engine: Engine, word: str) -> dict[str, Any]:
    """The group that the word is in or would join, and other groups whose spellings hold it."""
    lexicon = engine.lexicon
    canonical = engine.rehearse([word])[1].canonical(word)
    members = list(dict.fromkeys([canonical, *lexicon.group(canonical), word]))
    spellings = set(members)
    matches: dict[str, None] = {}
    for variant, other in lexicon.canonicals.items():
        if other != canonical and (word in variant or word in other or canonical in other):
            matches[other] = None
            if len(matches) == _MAX_MATCHES:
                break
    return {
        "word": word,
        "seen": word in lexicon,
        "canonical": canonical,
        "members": members,
        "rules": [rule for rule in lexicon.rules.values() if not spellings.isdisjoint(rule.words)],
        "matches": list(matches),
    }
