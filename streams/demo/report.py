"""What the demo prints: the first rewrites, the first discoveries of each source, and totals."""

from collections import Counter
from collections.abc import Iterator, Sequence

import msgspec
from rich.console import Console
from rich.table import Table
from rich.text import Text

from nvcore.formats.documents import DocumentDecoder
from nvcore.formats.events import printable
from nvcore.lexicon.records import Event
from nvcore.normalized import Normalized

DOCUMENTS_SHOWN = 20
EVENTS_SHOWN = 15  # of each kind
CONTEXT_CHARACTERS = 18
LINE_CHARACTERS = 60

_HEADINGS = {
    "classifier": "Discovered by the classifier",
    "dictionary": "Known to the dictionary",
    "folding": "Unified in width or encoding",
    "curator": "Set by a rule",
    "changed": "Given a better canonical form",
    "suggested": "Suggested for review, and left as they were",
}


class Report:
    def __init__(self, fields: Sequence[str]) -> None:
        self._fields = fields
        self._console = Console(highlight=False, markup=False, emoji=False)
        self._documents = self._rewritten = 0
        self._rewrites: list[tuple[Text, Text]] = []
        self._events: dict[str, list[Event]] = {kind: [] for kind in _HEADINGS}
        self._counts: Counter[str] = Counter()

    def show(self) -> None:
        write = self._console.print
        if self._rewrites:
            write(_heading("Rewrites on nv.normalized", len(self._rewrites), self._rewritten))
        for before, after in self._rewrites:
            write(Text.assemble("    ", before, "\n  → ", after), soft_wrap=True)
        for kind, events in self._events.items():
            if events:
                write(_heading(f"{_HEADINGS[kind]}, on nv.variants", len(events), self._counts[kind]))
                write(_table(events))
        suggestions = self._counts["suggested"]
        variants = self._counts.total() - suggestions - self._counts["changed"]
        write(
            f"\nDocuments: {self._documents:,}. Rewritten: {self._rewritten:,}. "
            f"Variants found: {variants:,}. Suggestions: {suggestions:,}."
        )

    def invite(self, page: str, broker: str) -> None:
        lines = f"\nReview page: {page}\nSend more:   nvstream send FILE --broker {broker}\nPress Ctrl-C to stop."
        self._console.print(lines, soft_wrap=True)

    def add_event(self, event: Event) -> None:
        kind = event.source if event.type == "discovered" else event.type
        self._counts[kind] += 1
        if len(self._events[kind]) < EVENTS_SHOWN:
            self._events[kind].append(event)

    def add_document(self, output: bytes) -> None:
        self._documents += 1
        spans = list(_spans(output, self._fields))
        if any(before != after for before, after in spans):
            self._rewritten += 1
            if len(self._rewrites) < DOCUMENTS_SHOWN:
                self._rewrites.append(_before_and_after(spans))


class _Output(msgspec.Struct):
    tokens: msgspec.Raw = msgspec.Raw()


class _OutputOfSeveral(msgspec.Struct):
    normalized_fields: dict[str, msgspec.Raw]


def _spans(output: bytes, fields: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each token or phrase of an output document, as it came and as it left."""
    if output == b"null":
        return
    if len(fields) < 2:
        yield from _spans_of_field(output, output, fields)
        return
    for path, results in msgspec.json.decode(output, type=_OutputOfSeveral).normalized_fields.items():
        yield from _spans_of_field(output, bytes(results), [path])
        yield " ", " "


def _spans_of_field(output: bytes, results: bytes, field: Sequence[str]) -> Iterator[tuple[str, str]]:
    own_tokens = msgspec.json.decode(results, type=_Output).tokens
    # Text was tokenized by the worker, which put the tokens beside the results.
    decoder = DocumentDecoder(lambda _: (msgspec.json.decode(own_tokens, type=list[str]), []), field)
    document = decoder.decode(output)
    separators = set(document.separators)
    tokens = [token for index, token in enumerate(document.tokens) if index not in separators]
    result = msgspec.json.decode(results, type=Normalized)
    position = 0
    for phrase in result.phrases:
        yield from zip(tokens[position : phrase.start], result.normalized[position : phrase.start], strict=True)
        yield "".join(tokens[phrase.start : phrase.end]), phrase.canonical
        position = phrase.end
    yield from zip(tokens[position:], result.normalized[position:], strict=True)


def _before_and_after(spans: list[tuple[str, str]]) -> tuple[Text, Text]:
    """A line of the document from a little before its first rewrite, with the rewrites marked."""
    first = next(index for index, (before, after) in enumerate(spans) if before != after)
    lead = "".join(before for before, _ in spans[:first])
    if len(lead) > 2 * CONTEXT_CHARACTERS:
        lead = "…" + lead[-CONTEXT_CHARACTERS:]
    old, new = Text(printable(lead)), Text(printable(lead))
    for before, after in spans[first:]:
        if len(old) > LINE_CHARACTERS:
            return old.append("…"), new.append("…")
        old.append(printable(before), "red" if before != after else None)
        new.append(printable(after), "bold green" if before != after else None)
    return old, new


def _heading(title: str, shown: int, total: int) -> Text:
    return Text.assemble("\n", (title, "bold"), f" (the first {shown} of {total:,})" if shown < total else "")


def _table(events: list[Event]) -> Table:
    table = Table(box=None, show_header=False, padding=(0, 0, 0, 2))
    for _ in range(3):
        table.add_column(overflow="fold")
    for event in events:
        pair = Text.assemble((printable(event.variant), "red"), " → ", (printable(event.canonical), "bold green"))
        reason = event.reason.removeprefix(f"{event.variant} → {event.canonical}: ")
        table.add_row(pair, f"{event.score:.2f}", Text(printable(reason), "dim"))
    return table
