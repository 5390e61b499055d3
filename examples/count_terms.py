"""A downstream consumer: counts terms by canonical form, and stays right when a canonical form changes.

    nvstream worker --broker localhost:9092 --emit terms
    python examples/count_terms.py localhost:9092 [PREFIX]

It prints the commonest terms as one line of JSON whenever it has caught up.
"""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from confluent_kafka import Consumer


def spelled_terms(document: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """Each of the document's `terms`, after the spelling that was written for it."""
    units = list(zip(document["tokens"], document["normalized"], strict=True))
    for phrase in reversed(document["phrases"]):
        run = slice(phrase["start"], phrase["end"])
        units[run] = [("".join(document["tokens"][run]), phrase["canonical"])]
    if "terms" not in document:  # without --emit terms, 一週間 is one term and 1/週間 two
        yield from units
        return
    written_at = list(accumulate((len(written) for written, _ in units), initial=0))
    places = dict(zip(accumulate((len(canonical) for _, canonical in units), initial=0), written_at, strict=True))
    text, start = "".join(document["tokens"]), 0
    for term in document["terms"]:
        end = start + len(term)
        yield text[places[start] : places[end]] if start in places and end in places else term, term
        start = end


class TermCounts:
    """Keeps each count with its spelling, because a sum by canonical form could not be split again."""

    def __init__(self) -> None:
        self.counts: Counter[tuple[str, str]] = Counter()  # by spelling and the canonical form that it came with
        self.changes: dict[str, tuple[int, str]] = {}  # spelling -> (lexicon version, canonical form)
        self.offsets: dict[str, int] = {}  # input partition -> the last offset counted

    def add_document(self, document: dict[str, Any], source: str) -> None:
        partition, _, offset = source.rpartition(":")
        if int(offset) <= self.offsets.get(partition, -1):
            return  # delivered again after a crash or a rebalance
        self.offsets[partition] = int(offset)
        self.counts.update(spelled_terms(document))

    def add_event(self, event: dict[str, Any]) -> None:
        if event["type"] == "changed":  # it may be delivered again too, so the higher version wins
            change = event["lexicon_version"], event["canonical"]
            self.changes[event["variant"]] = max(change, self.changes.get(event["variant"], change))

    def totals(self) -> Counter[str]:
        totals: Counter[str] = Counter()
        for (spelling, canonical), count in self.counts.items():
            totals[self.changes[spelling][1] if spelling in self.changes else canonical] += count
        return totals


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
