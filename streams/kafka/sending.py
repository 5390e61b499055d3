"""Feeds the input topic."""

import random
from collections.abc import Callable, Iterator
from itertools import count

import msgspec

from nvcore.errors import InputError
from nvcore.formats import fields
from streams.kafka.publisher import Outgoing, Publisher

Line = tuple[str, int, str]  # a file, a line number, and one JSON document
RUN_RECORDS = 250


class Sender:
    """Documents with a key go where Kafka's own clients would put them; the rest take turns in runs."""

    def __init__(self, publisher: Publisher, topic: str, report: Callable[[str], None], key: str | None = None) -> None:
        self.sent = 0
        self._publisher = publisher
        self._topic = topic
        self._report = report
        self._key = key
        self._turns = count(random.getrandbits(16))  # or all short inputs would go to one worker

    async def send(self, lines: list[Line]) -> None:
        prepared = list(self._prepare(lines))
        for start in range(0, len(prepared), RUN_RECORDS):
            run = prepared[start : start + RUN_RECORDS]
            refusals = await self._publisher.spread(self._topic, [record for _, record in run], next(self._turns))
            for position, cause in refusals:
                self._report(f"{run[position][0]}: {cause}")
            self.sent += len(run) - len(refusals)

    def _prepare(self, lines: list[Line]) -> Iterator[tuple[str, Outgoing]]:
        for name, number, text in lines:
            value = text.encode()
            try:
                yield f"{name}:{number}", Outgoing(_key_of(value, self._key) if self._key else None, value)
            except InputError as error:
                self._report(f"{name}:{number}: {error}")


def _key_of(document: bytes, path: str) -> bytes:
    try:
        key = fields.find(document, path)
        if key == fields.NULL:
            raise InputError(f"its key `{path}` is null")
        return msgspec.json.decode(key, type=str).encode() if key.startswith(b'"') else key
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"invalid JSON, so it has no key: {error}") from None
