"""A downstream consumer: counts content words by their keys, and follows a key that changes.

    nvstream worker --broker localhost:9092 --emit words
    python examples/count_terms.py localhost:9092 [PREFIX]

It prints the commonest keys as one line of JSON whenever it has caught up.
"""

import json
import sys
from collections import Counter
from typing import Any

from confluent_kafka import Consumer

CONTENT = {"NOUN", "PROPN", "VERB", "ADJ", "ADV"}


class TermCounts:
    """Keeps each count with its spelling, because a sum by key could not be split again."""

    def __init__(self) -> None:
        self.counts: Counter[tuple[str, str]] = Counter()  # by spelling and the key that it came with
        self.changed: set[str] = set()  # keys that a word has left
        self.newest: dict[str, tuple[int, bool, str]] = {}  # spelling -> lexicon version, whether a document's, key
        self.offsets: dict[str, int] = {}  # input partition -> the last offset counted

    def add_document(self, document: dict[str, Any], source: str) -> None:
        partition, _, offset = source.rpartition(":")
        if int(offset) <= self.offsets.get(partition, -1):
            return  # delivered again after a crash or a rebalance
        self.offsets[partition] = int(offset)
        text = "".join(document["tokens"])
        for word in document["words"]:
            if word["pos"] in CONTENT:
                spelling = text[word["start"] : word["end"]]
                self.counts[spelling, word["key"]] += 1
                self._note(spelling, (document["lexicon_version"], True, word["key"]))

    def add_event(self, event: dict[str, Any]) -> None:
        self.changed.update(event.get("previous_keys", ()))
        if len(keys := event.get("keys", ())) == 1:  # the parts of a compound are counted under their own spellings
            self._note(event["variant"], (event["lexicon_version"], False, keys[0]))

    def totals(self) -> Counter[str]:
        totals: Counter[str] = Counter()
        for (spelling, key), count in self.counts.items():
            totals[self.newest[spelling][-1] if key in self.changed else key] += count
        return totals

    def _note(self, spelling: str, news: tuple[int, bool, str]) -> None:
        """Messages may come again or out of order, so the higher version wins."""
        self.newest[spelling] = max(news, self.newest.get(spelling, news))


def main(broker: str, prefix: str = "nv") -> None:
    # The counts live in memory, so no offset is committed and each start reads from the beginning.
    settings = {"group.id": f"{prefix}-count-terms", "auto.offset.reset": "earliest", "enable.auto.commit": "false"}
    consumer = Consumer({"bootstrap.servers": broker, **settings})
    consumer.subscribe([f"{prefix}.normalized", f"{prefix}.variants"])
    counts, is_printed = TermCounts(), True
    try:
        while True:
            if (message := consumer.poll(1)) is None:
                if not is_printed:
                    print(json.dumps(dict(counts.totals().most_common(20)), ensure_ascii=False), flush=True)
                is_printed = True
            elif message.error():
                print(message.error(), file=sys.stderr)
            elif (value := message.value()) and (record := json.loads(value)):  # a tombstone has nothing to count
                if message.topic() == f"{prefix}.variants":
                    counts.add_event(record)
                else:
                    headers: dict[str, Any] = dict(message.headers() or {})
                    counts.add_document(record, headers["nvstream-source"].decode())
                is_printed = False
    except KeyboardInterrupt:
        consumer.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
