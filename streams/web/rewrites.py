"""The list of the rewrites that this worker has made, and the rule that would stop each."""

from collections.abc import Sequence

from nvcore.engine import Engine
from nvcore.lexicon.records import Rule
from nvcore.lookup.table import Certainty
from nvcore.reasons import Step
from nvcore.rewriting import rewrite
from streams.web.paging import Page


def find(engine: Engine, page: Page) -> list[tuple[tuple[str, str], int]]:
    """The commonest first."""
    made = engine.rewrites_made.counts.most_common() if engine.rewrites_made else []
    return [(pair, count) for pair, count in made if page.finds(*pair)] if page.search else made


def is_offered(engine: Engine, written: str, new: str) -> bool:
    """Whether some sentence may still make this rewrite, in one step or in two: 云う, 言う, いう."""
    offer = engine.scan([]).table.offer
    first = [option.spelling for option in offer(written).options]
    return new in first or any(option.spelling == new for each in first for option in offer(each).options)


def steps(engine: Engine, written: str, new: str) -> list[Step]:
    answers = engine.published.answers
    if engine.scan([]).table.offer(written).certainty >= Certainty.RULED and is_offered(engine, written, new):
        in_sentence = answers.rulebook.step_in_sentence(written, new)
        return [in_sentence] if in_sentence else answers.steps(written) or answers.steps(new)
    if answers.composer(written) == new:
        return answers.composer.steps(written)
    return [Step(written, new, "context", "the context model decides this in each sentence")]


def rejection(engine: Engine, written: str, new: str) -> Rule:
    """Two words that only a sentence joins are apart already, so it takes `protect` to stop that."""
    is_everywhere = engine.published.answers.composer(written) == new
    return Rule("apart", (written, new)) if is_everywhere else Rule("protect", (written,))


def showing(engine: Engine, written: str, new: str, sentences: Sequence[str]) -> list[str]:
    """The sentences in which it is made. One that a rule has stopped keeps them all."""
    if not (sentences and is_offered(engine, written, new)):
        return list(sentences)
    rewrite(batch := engine.scan(list(map(engine.split, sentences))), engine.lexicon.version)
    spans = (span for span, spelling in batch.rewrites.items() if spelling == new)
    shown = {batch.document_at(start) for start, end in spans if "".join(batch.tokens[start:end]) == written}
    return [sentences[at] for at in sorted(shown)]
