"""A lexicon in the formats of other tools. Each export yields its lines, and leaves out what the tool cannot hold."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from itertools import chain

import msgspec

from nvcore.formats.cells import as_excel_cell, as_text_cell, join_rows
from nvcore.lexicon.state import Lexicon

Rewrites = Mapping[str, str]  # each variant's canonical form
LeaveOut = Callable[[str], None]  # hears of each variant that a format cannot express


def groups(rewrites: Rewrites) -> list[tuple[str, list[str]]]:
    """Each canonical form with its variants, sorted so that two exports can be compared."""
    variants = defaultdict(list)
    for variant, canonical in sorted(rewrites.items()):
        variants[canonical].append(variant)
    return sorted(variants.items())


def synonyms(rewrites: Rewrites, leave_out: LeaveOut) -> Iterator[str]:
    """Solr and Elasticsearch synonyms: `variant, variant => canonical`.

    Each puts one token in place of one, in documents and queries alike, so no hit is lost. A term of several tokens
    would match other text, and hide its parts from a search. Whole words are letters only, and need no escapes.
    """
    from nvcore.formats.kuromoji import as_indexed, is_whole_word

    whole = {variant: form for variant, form in rewrites.items() if is_whole_word(variant) and is_whole_word(form)}
    targets = defaultdict(set)
    for variant, canonical in whole.items():
        for spelling in (variant, canonical):
            targets[as_indexed(spelling)].add(as_indexed(canonical))
    safe = {variant: form for variant, form in whole.items() if len(targets[as_indexed(variant)]) == 1}
    for variant in sorted(rewrites.keys() - safe.keys()):
        leave_out(variant)
    return (f"{', '.join(variants)} => {canonical}\n" for canonical, variants in groups(safe))


def sudachi(rewrites: Rewrites, leave_out: LeaveOut) -> Iterator[str]:
    """The source of a Sudachi user dictionary."""
    from nvcore.formats.sudachi_export import user_dictionary_rows

    return join_rows(user_dictionary_rows(groups(rewrites), leave_out), "excel")


def json_lines(rewrites: Rewrites, _leave_out: LeaveOut) -> Iterator[str]:
    for canonical, variants in groups(rewrites):
        for variant in variants:
            yield msgspec.json.encode({"variant": variant, "canonical": canonical}).decode() + "\n"


def excel_csv(rewrites: Rewrites, _leave_out: LeaveOut) -> Iterator[str]:
    """Excel takes a CSV file for UTF-8 only if it starts with a byte-order mark."""
    rows = (
        (as_excel_cell(variant), as_excel_cell(canonical))
        for canonical, variants in groups(rewrites)
        for variant in variants
    )
    return join_rows(chain([("\ufeffvariant", "canonical")], rows), "excel", "\r\n")


def labelled_pairs(lexicon: Lexicon) -> Iterator[str]:
    """The `merge` and `apart` rules in force, as a table that `nvstream train` takes."""
    rows = (
        (*map(as_text_cell, rule.words), int(rule.kind == "merge"))
        for rule in lexicon.rules.values()
        if rule.kind in ("merge", "apart")
    )
    return join_rows(chain([("word_a", "word_b", "label")], rows))


def rule_table(lexicon: Lexicon) -> Iterator[str]:
    """The rules in force, as a table that `nvstream rule import` takes."""
    rows = (
        (rule.id, rule.kind, *map(as_text_cell, (*rule.words, "")[:2]), rule.time) for rule in lexicon.rules.values()
    )
    return join_rows(chain([("id", "kind", "word_a", "word_b", "time")], rows))


EXPORTS: dict[str, Callable[[Rewrites, LeaveOut], Iterator[str]]] = {
    "synonyms": synonyms,
    "sudachi": sudachi,
    "jsonl": json_lines,
    "csv": excel_csv,
}
