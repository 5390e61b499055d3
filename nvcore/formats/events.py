"""Events, chosen and laid out for people to read."""

from collections.abc import Collection
from contextlib import suppress

import msgspec

from nvcore.lexicon.records import Event, timestamp

_ARROWS = {"discovered": "→", "changed": "→", "suggested": "≈"}


class _Restored(msgspec.Struct, tag_field="type", tag="restored", kw_only=True):
    """It has the fields of any event, so that a consumer can decode it, but names no term."""

    id: str
    variant: str = ""
    canonical: str = ""
    score: float = 1.0
    source: str = "curator"
    reason: str = "the lexicon was restored from a copy, so canonical forms may change with no `changed` event"
    lexicon_version: int
    time: str


def restored_event(name: str, version: int) -> bytes:
    return msgspec.json.encode(_Restored(id=name, lexicon_version=version, time=timestamp()))


def chosen(value: bytes | None, types: Collection[str], sources: Collection[str], for_people: bool) -> bytes | None:
    """The event's line if it passes the filters, of which an empty one passes all. A warning passes any."""
    with suppress(msgspec.DecodeError, UnicodeDecodeError):
        event = msgspec.json.decode(value or b"", type=Event)
        if (types and event.type not in types) or (sources and event.source not in sources):
            return None
        return described(event).encode() if for_people else value
    with suppress(msgspec.DecodeError, UnicodeDecodeError):
        version = msgspec.json.decode(value or b"", type=_Restored).lexicon_version
        return b"restored to version %d: canonical forms may change with no event" % version if for_people else value
    return None


def described(event: Event) -> str:
    def counted(spelling: str, count: int | None) -> str:
        return spelling if count is None else f"{spelling} ({count:,})"

    pair = counted(event.variant, event.count), _ARROWS[event.type], counted(event.canonical, event.canonical_count)
    notes = [f"was {event.previous}"] if event.previous not in (None, event.canonical) else []
    notes += [key_change(event)] if event.previous == event.canonical else []
    notes.append(f"{event.source} {event.score:.2f}" if event.source == "classifier" else event.source)
    line = f"{event.time[:19].replace('T', ' ')}  {event.type:<10}  {' '.join(pair)}  [{', '.join(notes)}]"
    return printable(f"{line}  {event.example}" if event.example else line)


def key_change(event: Event) -> str:
    return f"key {' '.join(event.keys or ())}, was {' '.join(event.previous_keys or ())}"


def printable(text: str) -> str:
    """A user's text must not move the cursor, colour the terminal or forge a line of a log."""
    return "".join(each if each.isprintable() or each == "\u3000" else ascii(each)[1:-1] for each in text)
