"""Ends a worker: gently on a signal or a failure, and at a deadline if that hangs."""

import asyncio
import logging
import os
import signal
import threading
from types import FrameType

logger = logging.getLogger(__name__)


class Shutdown:
    """An abrupt exit loses nothing, since whatever is uncommitted is delivered again."""

    def __init__(self, timeout: float) -> None:
        self.requested = asyncio.Event()
        self.failure: BaseException | None = None
        self._loop = asyncio.get_running_loop()
        self._timeout = timeout
        self._deadline: threading.Timer | None = None

    def on_signals(self) -> None:
        # Not the loop's handlers: the deadline must start even while the loop is busy.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._on_signal)

    def request(self) -> None:
        if self._deadline is None:
            self._deadline = threading.Timer(self._timeout, self._abort, [f"Not stopped after {self._timeout:g} s"])
            self._deadline.daemon = True
            self._deadline.start()
            self._loop.call_soon_threadsafe(self.requested.set)

    def fail(self, error: BaseException) -> None:
        self.failure = self.failure or error
        self.request()

    def _on_signal(self, number: int, _frame: FrameType | None) -> None:
        if self._deadline is not None and number == signal.SIGINT:
            self._abort("Interrupted again")
        self.request()

    def _abort(self, why: str) -> None:
        logger.error("%s; exiting now. Unfinished records will be delivered again", why)
        if self.failure:
            logger.error("%s", self.failure)
        os._exit(1)
