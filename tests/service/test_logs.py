import logging

from streams.worker.logs import REPEAT_SECONDS, RepeatFilter, TextFormatter


def record(message, created=1000):
    return logging.makeLogRecord({"msg": message, "levelno": logging.ERROR, "levelname": "ERROR", "created": created})


def shown(message):
    """Whether the message is logged when it first comes, a second later, and after the pause."""
    repeats = RepeatFilter()
    return [repeats.filter(record(message, 1000 + after)) for after in (0, 1, REPEAT_SECONDS + 1)]


def test_a_warning_that_repeats_is_logged_once_in_a_while():
    assert shown("Unable connect to node with id 1") == [True, False, True]


def test_a_missing_coordinator_is_logged_only_if_it_lasts():
    assert shown("Group Coordinator Request failed: GroupCoordinatorNotAvailableError") == [False, False, True]


def test_a_quoted_record_cannot_add_a_line_or_an_escape():
    assert TextFormatter().format(record("申込\n\x1b[2J")).endswith("ERROR   申込\\n\\x1b[2J")
