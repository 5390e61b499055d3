"""Waiting on conditions, never on the clock."""

import time


def wait_for(predicate, what, seconds=120, interval=0.05):
    """The predicate's first true result. `what` may be a function, to describe the state at the deadline."""
    deadline = time.monotonic() + seconds
    while not (result := predicate()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what() if callable(what) else what}")
        time.sleep(interval)
    return result
