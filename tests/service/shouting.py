"""Starts the relay worker that only writes capitals, and reads what it wrote."""

import sys
from pathlib import Path

import pytest

SHOUTING = (sys.executable, str(Path(__file__).with_name("shouting_worker.py")))

both_modes = pytest.mark.parametrize("mode", [(), ("--exactly-once",)], ids=["at least once", "exactly once"])


def start(stack, *flags, **options):
    return stack.worker(*flags, program=SHOUTING, **options)


def values(messages):
    return [message.value for message in messages]


def first_with(stack, topic, value):
    return stack.read(topic, until=lambda message: message.value == value)[-1]
