"""No record within the limits takes a worker past a gigabyte."""

from nvcore.formats.limits import MAX_RECORD_BYTES, MAX_TOKENS
from tests.support.processes import NVSTREAM

CAPPED = ("sh", "-c", 'ulimit -d 1000000; exec "$0" "$@"', *NVSTREAM)  # kilobytes
ROOM = MAX_RECORD_BYTES - 100
REFUSED = ["ﷺ" * (ROOM // 3), " " * ROOM, "1," * (ROOM // 2) + "!", "。" * (ROOM // 3)]
ANSWERED = ["ﷺ" * (MAX_TOKENS - 1), "㌖" * MAX_TOKENS, "ｻｰﾊﾞの時" * (MAX_TOKENS // 4)]


def test_a_worker_under_a_cap_answers_or_refuses_the_records_that_expand_most(stack):
    worker = stack.worker(program=CAPPED)
    stack.send([{"text": text} for text in (*REFUSED, *ANSWERED)])
    stack.send([{"text": "last"}])
    outputs = stack.read("normalized", until=lambda message: b'"last"' in message.value[:20])
    letters = stack.read("dead")
    assert len(outputs) + len(letters) == len(REFUSED) + len(ANSWERED) + 1
    assert len(outputs) > len(ANSWERED)
    assert all(b"too many tokens" in letter.headers["nvstream-cause"] for letter in letters)
    assert worker.alive
