"""`nvstream explain`: the reasons for a canonical form, or for the verdict on a pair."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from nvcore.settings import Settings
from nvcore.text.scripts import is_hiragana
from streams.cli.kafka_options import Location, store_options
from streams.cli.options import engine_options

if TYPE_CHECKING:
    from nvcore.explanation import DocumentExplanation, PairExplanation, WordExplanation

_FEATURE_GROUPS = {
    "F1": "differing characters",
    "F2": "characters around them",
    "F3": "scripts, parts of speech",
    "F4": "contexts in the stream",
    "F5": "numerals",
    "F6": "kana",
    "F7": "letter case",
    "F8": "place of a number",
    "F9": "JUMAN's dictionary",
    "F10": "readings",
    "F11": "variant kanji",
    "F12": "dictionary classifier",
    "X": "lexemes, keys, sounds",
}


def _word(context: click.Context, parameter: click.Parameter, word: str | None) -> str | None:
    if word is not None and (not word or any(c < " " or "\ud800" <= c <= "\udfff" for c in word)):
        raise click.BadParameter(f"a word is one line of UTF-8 text, unlike {word!r}")
    return word


@click.command(short_help="Say why a word is rewritten, or why it is not.")
@click.argument("word", callback=_word)
@click.argument("other", required=False, callback=_word)
@store_options
@engine_options
def command(word: str, other: str | None, store: Location, settings: Settings) -> None:
    """Say why WORD has its canonical form, or why WORD and OTHER are or are not variants.

    If WORD is a sentence, say why each of its words is rewritten or left.
    With --state or --broker the answer includes what that lexicon has learned, and its rules. Nothing is changed.
    """
    from nvcore.explanation import explain_document, explain_pair, explain_word
    from nvcore.rules.checks import describe
    from nvcore.session import reading_engine
    from streams.cli.store import read_lexicon

    engine = reading_engine(settings, read_lexicon(store))
    if other is None and any(map(is_hiragana, tokens := engine.split(word))) and tokens[1:]:
        lines, rules = _sentence_lines(explain_document(engine, tokens)), []
    elif other is None:
        about_word = explain_word(engine, word)
        lines, rules = _word_lines(word, about_word), about_word.rules
    else:
        about_pair = explain_pair(engine, word, other)
        lines, rules = _pair_lines(word, other, about_pair), about_pair.rules
    click.echo("\n".join([*lines, *(f"In force: {describe(rule)}" for rule in rules)]))


def _word_lines(word: str, found: "WordExplanation") -> Iterator[str]:
    yield from [f"{word} stays: {found.why_it_stays}"] if found.why_it_stays else map(str, found.steps)
    if set(found.group) - {word}:
        yield f"Seen in its group: {', '.join(found.group)}"
    for event in found.suggestions:
        yield f"Suggested: {event.variant} → {event.canonical} (score {event.score:.3f}): {event.reason}"


def _sentence_lines(found: "DocumentExplanation") -> Iterator[str]:
    lines = [(each.start, str(step)) for each in found.rewrites for step in each.steps]
    lines += [(each.start, f"{each.spelling} stays, not {each.offered}: {each.reason}") for each in found.left]
    yield from [line for _, line in sorted(lines, key=lambda line: line[0])] or ["No word of it has another spelling"]


def _pair_lines(word: str, other: str, found: "PairExplanation") -> Iterator[str]:
    verdict, (one, two) = found.verdict, found.canonicals
    yield f"{word} / {other}: {verdict.action} (score {verdict.score:.3f}, {verdict.source})"
    yield f"Why: {verdict.reason}"
    yield f"In the stream: both become {one}" if one == two else f"In the stream: two terms, {one} and {two}"
    if found.evidence:
        yield "Features (+ speaks for one word):"
    for group, push, strongest in found.evidence:
        yield f"  {push:+.2f}  {group:<4}{_FEATURE_GROUPS[group]:<26}{strongest}"
