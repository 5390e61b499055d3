"""A lexicon in the formats of other tools. Each export yields its lines, and leaves out what the tool cannot hold."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import chain

import msgspec

from nvcore.formats.cells import as_excel_cell, as_text_cell, join_rows
from nvcore.lexicon.state import Lexicon

LeaveOut = Callable[[str], None]  # hears of each variant that a format cannot express

_SYNONYM_SYNTAX = re.compile(r"[\\,]|=(?=>)|^#")


def groups(lexicon: Lexicon) -> list[tuple[str, list[str]]]:
    """Each canonical form with its variants, sorted so that two exports can be compared."""
    variants = defaultdict(list)
    for variant, canonical in sorted(lexicon.canonicals.items()):
        variants[canonical].append(variant)
    return sorted(variants.items())


def synonyms(lexicon: Lexicon, leave_out: LeaveOut) -> Iterator[str]:
    """Solr and Elasticsearch synonyms: `variant, variant => canonical`."""
    for canonical, variants in groups(lexicon):
        kept = []
        for variant in variants:
            if _is_searchable(variant) and _is_searchable(canonical):
                kept.append(_escaped(variant))
            else:
                leave_out(variant)
        if kept:
            yield f"{', '.join(kept)} => {_escaped(canonical)}\n"


def _is_searchable(term: str) -> bool:
    """Lucene refuses a whole file for one term that its analyzer drops, and trims the ends of the others."""
    has_line_break = len(term.splitlines()) > 1
    return any(map(str.isalnum, term)) and term == term.strip() and min(term) >= " " and not has_line_break


def _escaped(term: str) -> str:
    return _SYNONYM_SYNTAX.sub(r"\\\g<0>", term)


def sudachi(lexicon: Lexicon, leave_out: LeaveOut) -> Iterator[str]:
    """The source of a Sudachi user dictionary."""
    from nvcore.formats.sudachi_export import user_dictionary_rows

    return join_rows(user_dictionary_rows(groups(lexicon), leave_out), "excel")


def json_lines(lexicon: Lexicon, _leave_out: LeaveOut) -> Iterator[str]:
    for canonical, variants in groups(lexicon):
        for variant in variants:
            yield msgspec.json.encode({"variant": variant, "canonical": canonical}).decode() + "\n"


def excel_csv(lexicon: Lexicon, _leave_out: LeaveOut) -> Iterator[str]:
    """Excel takes a CSV file for UTF-8 only if it starts with a byte-order mark."""
    rows = (
        (as_excel_cell(variant), as_excel_cell(canonical))
        for canonical, variants in groups(lexicon)
        for variant in variants
    )
    return join_rows(chain([("\ufeffvariant", "canonical")], rows), "excel", "\r\n")


def labelled_pairs(lexicon: Lexicon, _leave_out: LeaveOut) -> Iterator[str]:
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


EXPORTS: dict[str, Callable[[Lexicon, LeaveOut], Iterator[str]]] = {
    "synonyms": synonyms,
    "sudachi": sudachi,
    "jsonl": json_lines,
    "csv": excel_csv,
    "pairs": labelled_pairs,
}
