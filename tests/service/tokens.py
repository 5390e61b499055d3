"""Token providers, for a broker that takes unsigned JSON Web Tokens."""

import base64
import json
import time


def unsigned(seconds=600):
    now = int(time.time())
    parts = {"alg": "none"}, {"sub": "worker", "iat": now - 60, "exp": now + seconds}
    return "".join(base64.urlsafe_b64encode(json.dumps(part).encode()).decode().rstrip("=") + "." for part in parts)


async def with_expiry():
    return unsigned(), 600_000


def expired():
    return unsigned(-30)


def broken():
    raise RuntimeError("no credentials")


def with_extensions():
    return unsigned(), time.time() + 600, "worker", {"logicalCluster": "lkc-1", "identityPoolId": "pool-1"}


def with_a_reserved_extension():
    return unsigned(), time.time() + 600, "worker", {"auth": "nothing"}
