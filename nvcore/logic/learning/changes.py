"""What learning did to the answers that a model gave before."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from nvcore.logic.grammar.lexicon import Example, phrase_key
from nvcore.logic.grammar.model import Model
from nvcore.logic.translation import Translation, Translator


class Change(NamedTuple):
    sentence: str
    before: Translation
    after: Translation


def changes(earlier: Model, later: Model, taught: Sequence[Example], others: Iterable[str] = ()) -> Iterator[Change]:
    """Over the earlier model's pairs, the new ones and any other sentences. A form that was asked for is no news."""
    asked = {phrase_key(pair.tokens): pair.form for pair in taught}
    own = [phrase_key(pair.tokens) for pair in earlier.pairs]
    old, new = Translator(earlier), Translator(later)
    for sentence in dict.fromkeys([*own, *asked, *others]):
        before, after = old.translate(sentence), new.translate(sentence)
        is_asked = after.form is not None and after.form == asked.get(sentence) and sentence not in own
        if after.form != before.form and not is_asked:
            yield Change(sentence, before, after)
