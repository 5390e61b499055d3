"""Occurrences that were labelled in their sentences. A reported fault becomes one more row."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from nvcore.context.features import WIDTH
from nvcore.dictionary.tables import DATA
from nvcore.errors import InputError
from nvcore.lookup.table import Table
from nvcore.text.protected import END
from nvcore.training.context.examples import Examples

OCCURRENCES_FILE = DATA / "occurrences.tsv"
HEADER = "far_left left spelling right far_right becomes label".split()


class Occurrence(NamedTuple):
    window: tuple[str, ...]  # as `nvcore.context.features` has it; an empty neighbour is the document's edge
    is_right: bool


def read_occurrences(lines: Iterable[tuple[int, str]], name: str) -> Iterator[Occurrence]:
    for number, line in lines:
        cells = line.split("\t")
        if cells != HEADER and line.strip():
            if len(cells) != len(HEADER) or cells[-1] not in ("0", "1"):
                raise InputError(
                    f"{name}:{number}: a row has the tab-separated cells {', '.join(HEADER)}, which is 0 or 1"
                )
            yield Occurrence(tuple(cells[:-1]), cells[-1] == "1")


def bundled_occurrences() -> list[Occurrence]:
    return list(read_occurrences(enumerate(OCCURRENCES_FILE.read_text("utf-8").split("\n"), 1), OCCURRENCES_FILE.name))


def as_examples(occurrences: Sequence[Occurrence], table: Table) -> Examples:
    windows = table.look_up([word or END for each in occurrences for word in each.window]).reshape(-1, WIDTH)
    return Examples(windows, [each.is_right for each in occurrences])
