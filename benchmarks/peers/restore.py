"""`BROKER PREFIX [SNAPSHOTS]`: restores the lexicon as a starting worker does, and prints the terms and the seconds."""

import json
import sys
import time
from pathlib import Path

import uvloop

from streams.service.cluster import Cluster, Security, Topics
from streams.service.lexicon_log import LexiconLog
from streams.service.snapshots import Snapshots


async def restore(broker: str, prefix: str, folder: str = "") -> None:
    cluster = Cluster(broker, prefix, Topics.under(prefix), Security())
    snapshots = Snapshots(Path(folder), cluster.topics.lexicon) if folder else None
    cpu, wall = time.process_time(), time.perf_counter()
    async with LexiconLog(cluster, snapshots=snapshots) as log:
        cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
        if snapshots and not log.resumed_at:
            sys.exit(f"there is no usable snapshot in {folder}")
        print(json.dumps({"terms": len(log.lexicon), "cpu": cpu, "wall": wall}))


if __name__ == "__main__":
    uvloop.run(restore(*sys.argv[1:]))
