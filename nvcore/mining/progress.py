"""Progress on standard error: a bar on a terminal, and a line now and then in a log."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import TypeVar

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn, TimeRemainingColumn

Item = TypeVar("Item")

_SECONDS_BETWEEN_LINES = 10
_ITEMS_AT_ONCE = 2000


@contextmanager
def stage(name: str, total: int | None = None) -> Iterator[Callable[[int, str], None]]:
    """Gives a function to call with how much is done and a few words on it."""
    console = Console(stderr=True, highlight=False, markup=False)
    columns = (name, BarColumn(), TextColumn("{task.description}"), TimeElapsedColumn(), TimeRemainingColumn())
    bar = Progress(*columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal)
    task = bar.add_task("", total=total)
    last_line = time.monotonic()

    def report(done: int, words: str) -> None:
        nonlocal last_line
        bar.update(task, completed=done, description=words)
        if bar.disable and time.monotonic() - last_line >= _SECONDS_BETWEEN_LINES:
            console.print(f"{name}: {f'{done / total:.0%}, ' if total else ''}{words}")
            last_line = time.monotonic()

    with bar:
        yield report


def counted(items: Iterable[Item], unit: str, report: Callable[[int, str], None]) -> Iterator[Item]:
    remaining, done = iter(items), 0
    while some := list(islice(remaining, _ITEMS_AT_ONCE)):
        done += len(some)
        report(done, f"{done:,} {unit}")
        yield from some
