"""The real worker, killed right after the lexicon accepts a discovery of its own and before it publishes anything."""

import os
import signal
import sys

from streams.cli import main
from streams.kafka.lexicon_log import LexiconLog

commit = LexiconLog.commit


async def commit_and_die(log, record):
    accepted = await commit(log, record)
    if accepted and record.events:
        print(f"Dying after event {record.events[0].id}", file=sys.stderr, flush=True)
        os.kill(os.getpid(), signal.SIGKILL)
    return accepted


if __name__ == "__main__":
    LexiconLog.commit = commit_and_die
    main()
