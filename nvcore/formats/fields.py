"""Finds a value inside a user's envelope by a path such as `payload.after.body`."""

import msgspec

from nvcore.errors import InputError

_OBJECT = msgspec.json.Decoder(dict[str, msgspec.Raw])
_ARRAY = msgspec.json.Decoder(list[msgspec.Raw])
_NAMES_SHOWN = 8

NULL = b"null"


def check_path(path: str) -> str:
    if not all(path.split(".")):
        raise InputError(f"{path!r} is not a field path; write names between dots, such as payload.after.body")
    return path


def find(value: bytes, path: str) -> bytes:
    """The JSON at `path`, or `null` if the path ends early in a null, as it does in a Debezium delete.

    Values stay undecoded, so that a number beside the path cannot be out of range.
    """
    steps = path.split(".")
    while steps and value != NULL:
        if value.startswith(b"{"):
            members = _OBJECT.decode(value)
        elif value.startswith(b"["):
            members = {str(index): item for index, item in enumerate(_ARRAY.decode(value))}
        else:
            members = {}
        # Log shippers write flat names that hold dots, such as "log.message".
        taken = next((count for count in range(len(steps), 0, -1) if ".".join(steps[:count]) in members), 0)
        if not taken:
            raise InputError(f"no field {path!r}: {steps[0]!r} is missing{_present(list(members))}")
        value, steps = bytes(members[".".join(steps[:taken])]), steps[taken:]
    return value


def _present(names: list[str]) -> str:
    shown = ", ".join(repr(name[:40]) for name in names[:_NAMES_SHOWN])
    return f" (found {shown}{', ...' if len(names) > _NAMES_SHOWN else ''})" if names else ""
