"""An ordered map over several processes that reads its input no faster than its results are taken."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import chain, islice
from typing import Any, TypeVar

from nvcore.errors import NvstreamError

Task = TypeVar("Task")
Result = TypeVar("Result")

_TASKS_AHEAD = 4  # for each process

_work: Callable[[Any], Any] | None = None


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_in_order(
    make_work: Callable[[], Callable[[Task], Result]], tasks: Iterable[Task], jobs: int
) -> Iterator[tuple[Task, Result]]:
    """Each task with its result. Each process calls `make_work` once; a few tasks are not worth starting any."""
    remaining = iter(tasks)
    head = list(islice(remaining, _TASKS_AHEAD))
    if jobs == 1 or len(head) < _TASKS_AHEAD:
        work = make_work()
        yield from ((task, work(task)) for task in chain(head, remaining))
        return
    # Spawned, not forked: the parent runs threads, and the children need none of its gigabytes.
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _follow_parent)
    running: deque[tuple[Task, Future[Result]]] = deque()
    try:
        for task in chain(head, remaining):
            running.append((task, pool.submit(_run, make_work, task)))
            if len(running) >= _TASKS_AHEAD * jobs:
                oldest, future = running.popleft()
                yield oldest, future.result()
        for oldest, future in running:
            yield oldest, future.result()
    except BrokenProcessPool as error:
        raise NvstreamError("a worker process was killed, perhaps for lack of memory; try fewer --jobs") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _run(make_work: Callable[[], Callable[[Task], Result]], task: Task) -> Result:
    global _work
    if _work is None:
        _work = make_work()
    result: Result = _work(task)
    return result


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it even if it is killed."""

    def wait() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
