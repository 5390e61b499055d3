"""An ordered map over several processes that reads its input no faster than its results are taken."""

import gc
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import cache
from itertools import chain, islice
from multiprocessing import get_context
from typing import Any, TypeVar

from nvcore.errors import NvstreamError

Task = TypeVar("Task")
Result = TypeVar("Result")

_TASKS_AHEAD = 4  # for each process
_FEWEST_TASKS = 4

_work: Callable[[], Callable[[Any], Any]]  # made in the first task, so that an error reaches the parent as it is


def map_in_order(
    make_work: Callable[[], Callable[[Task], Result]], tasks: Iterable[Task], jobs: int, may_fork: bool = False
) -> Iterator[tuple[Task, Result]]:
    """Each task with its result. Each process calls `make_work` once; a few tasks are not worth starting any.

    With `may_fork` the processes start as is usual on the platform. A fork needs no pickle of `make_work`.
    """
    remaining = iter(tasks)
    first = list(islice(remaining, _FEWEST_TASKS))
    remaining = chain(first, remaining)
    if jobs == 1 or len(first) < _FEWEST_TASKS:
        work = make_work()
        yield from ((task, work(task)) for task in remaining)
        return
    pool = ProcessPoolExecutor(jobs, get_context(None if may_fork else "spawn"), _start, (make_work,))
    try:
        submitted = ((task, pool.submit(_run, task)) for task in remaining)
        waiting = deque(islice(submitted, _TASKS_AHEAD * jobs))
        while waiting:
            task, future = waiting.popleft()
            yield task, future.result()
            waiting.extend(islice(submitted, 1))
    except BrokenExecutor as error:
        raise NvstreamError("a worker process was killed, perhaps for lack of memory; try fewer --jobs") from error
    finally:
        pool.shutdown(cancel_futures=True)


def collect_seldom() -> None:
    gc.set_threshold(50_000)  # by default the collector walks each batch many times, and finds no cycle


def _start(make_work: Callable[[], Callable[[Any], Any]]) -> None:
    global _work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears it too, and ends the pool
    threading.Thread(target=_end_with, args=[os.getppid()], daemon=True).start()
    collect_seldom()
    _work = cache(make_work)


def _run(task: object) -> Any:
    return _work()(task)


def _end_with(parent: int) -> None:
    """Even if the parent is killed."""
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)
