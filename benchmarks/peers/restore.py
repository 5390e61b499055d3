"""`BROKER PREFIX [SNAPSHOTS]`: restores the lexicon as a starting worker does, and prints its size and the CPU time."""

import asyncio
import json
import sys
import time
from pathlib import Path

from streams.kafka.cluster import Cluster, Security, Topics
from streams.kafka.lexicon_log import LexiconLog
from streams.kafka.snapshots import Snapshots


async def restore(broker: str, prefix: str, folder: str = "") -> None:
    cluster = Cluster(broker, prefix, Topics.under(prefix), Security())
    snapshots = Snapshots(Path(folder), cluster.topics.lexicon) if folder else None
    started = time.process_time()
    async with LexiconLog(cluster, snapshots=snapshots) as log:
        seconds = time.process_time() - started
        if snapshots and not log.ledger.resumed_at:
            sys.exit(f"there is no usable snapshot in {folder}")
        print(json.dumps([len(log.lexicon), seconds]))


if __name__ == "__main__":
    asyncio.run(restore(*sys.argv[1:]))
