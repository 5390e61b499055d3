"""Events, chosen and laid out for people to read."""

from collections.abc import Collection

import msgspec

from nvcore.lexicon.records import Event

_ARROWS = {"discovered": "→", "changed": "→", "suggested": "≈"}


def chosen(value: bytes | None, types: Collection[str], sources: Collection[str], for_people: bool) -> bytes | None:
    """The event's line if it passes the filters, of which an empty one passes all."""
    try:
        event = msgspec.json.decode(value or b"", type=Event)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None
    if (types and event.type not in types) or (sources and event.source not in sources):
        return None
    return described(event).encode() if for_people else value


def described(event: Event) -> str:
    def counted(spelling: str, count: int | None) -> str:
        return spelling if count is None else f"{spelling} ({count:,})"

    pair = counted(event.variant, event.count), _ARROWS[event.type], counted(event.canonical, event.canonical_count)
    notes = [f"was {event.previous}"] if event.previous else []
    notes.append(f"{event.source} {event.score:.2f}" if event.source == "classifier" else event.source)
    line = f"{event.time[:19].replace('T', ' ')}  {event.type:<10}  {' '.join(pair)}  [{', '.join(notes)}]"
    line += f"  {event.example}" if event.example else ""
    # A user's text must not move the cursor or colour the terminal.
    return "".join(each if each.isprintable() or each == "\u3000" else ascii(each)[1:-1] for each in line)
