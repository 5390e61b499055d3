"""An ordered map over several processes that reads its input no faster than its results are taken."""

import os
import threading
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from itertools import chain, islice
from typing import Any, TypeVar

from joblib import Parallel, delayed

from nvcore.errors import NvstreamError

Task = TypeVar("Task")
Result = TypeVar("Result")

_TASKS_A_WAVE = 8  # for each process; joblib alone would run ahead of a slow reader without limit
_FEWEST_TASKS = 4

_work: dict[str, Callable[[Any], Any]] = {}


def map_in_order(
    make_work: Callable[[], Callable[[Task], Result]], tasks: Iterable[Task], jobs: int
) -> Iterator[tuple[Task, Result]]:
    """Each task with its result. Each process calls `make_work` once; a few tasks are not worth starting any."""
    remaining = iter(tasks)
    wave = list(islice(remaining, _TASKS_A_WAVE * jobs))
    if jobs == 1 or len(wave) < _FEWEST_TASKS:
        work = make_work()
        yield from ((task, work(task)) for task in chain(wave, remaining))
        return
    name = uuid.uuid4().hex
    try:
        with Parallel(jobs, batch_size=1, max_nbytes=None, initializer=_follow, initargs=(os.getpid(),)) as parallel:
            while wave:
                yield from zip(wave, parallel(delayed(_run)(name, make_work, task) for task in wave), strict=True)
                wave = list(islice(remaining, _TASKS_A_WAVE * jobs))
    except BrokenExecutor as error:
        raise NvstreamError("a worker process was killed, perhaps for lack of memory; try fewer --jobs") from error


def _run(name: str, make_work: Callable[[], Callable[[Task], Result]], task: Task) -> Result:
    if name not in _work:
        _work.clear()
        _work[name] = make_work()
    result: Result = _work[name](task)
    return result


def _follow(parent: int) -> None:
    """End with the parent even if it is killed."""

    def wait() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
