"""The records of `nvstream forget`. Whoever reads one also drops its terms from usage, snapshots and the log's past."""

import re
import uuid
from collections.abc import Callable, Collection
from itertools import chain

from nvcore.errors import InputError
from nvcore.lexicon.records import LOG_FORMAT, Record
from nvcore.lexicon.state import Lexicon
from nvcore.text.folding import fold

_LABEL = "forget-"  # starts the id, which tells it from a record that only makes room in the vocabulary
_TERMS_A_RECORD = 2000


def is_erasure(record: Record) -> bool:
    return record.id.startswith(_LABEL)


def holder_test(words: Collection[str]) -> Callable[[str], object]:
    """Tells whether a text holds one of the words, in any width and letter case."""
    search = re.compile("|".join(re.escape(fold(word)) for word in words), re.IGNORECASE).search
    return lambda text: search(fold(text))


def terms_with(lexicon: Lexicon, words: Collection[str]) -> list[str]:
    """The terms that hold one of the words, or whose canonical form or key does."""
    holds_it = holder_test(words)
    for rule in lexicon.rules.values():
        if any(map(holds_it, rule.words)):
            raise InputError(
                f"rule {rule.id} names {' and '.join(rule.words)}; run `nvstream rule undo {rule.id}` first"
            )
    linked = (term for root, link in lexicon.links.items() for term in (root, link.head, *link.pair))
    named = filter(holds_it, chain(lexicon.terms, linked, *lexicon.suggested))
    variants = (term for term, form in chain(lexicon.canonicals.items(), lexicon.unruled.items()) if holds_it(form))
    sharers = (root for root, head in lexicon.key_links.items() if holds_it(head) or holds_it(lexicon.canonical(head)))
    return list(dict.fromkeys(chain(named, variants, *((root, *lexicon.spellings_of(root)) for root in sharers))))


def erasure(lexicon: Lexicon, words: Collection[str]) -> Record:
    """The next record. It names the words even if the lexicon has none, since usage or older records may."""
    forgotten = list(dict.fromkeys([*words, *terms_with(lexicon, words)[:_TERMS_A_RECORD]]))
    name, judge = _LABEL + uuid.uuid4().hex, min(lexicon.judges, default="")  # it judges nothing
    return Record(format=LOG_FORMAT, id=name, base=lexicon.version, judge=judge, forgotten=forgotten)
