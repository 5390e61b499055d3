"""A steady, seeded load: keyed documents that keep bringing unknown words, with poison and tombstones among them."""

import random
import threading
import time
from collections import deque

import msgspec

KEYS = 64
TICK_SECONDS = 0.05
LARGE_EVERY = 251
LARGE_BYTES = 12_000
POISON_EVERY = 97
TOMBSTONE_EVERY = 193
URL_EVERY = 19
BACKLOG_SECONDS = 8  # of load; past that it pauses, or on a busy machine every wait would be for the backlog

POISON = [b'{"tokens": ["\xff"]}', b'{"tokens": [', b'{"tokens": [1]}', b"[]", b"", b'{"a":' * 500 + b"1" + b"}" * 500]
CLAUSES = [
    "ｻｰﾊﾞ を 止め ます 。",
    "サーバー の 申込 は 、",
    "東京 の 会社 が 申し込み を する 。",
    "ハード ・ ディスク と サーバ に 、",
    "青山 一 丁目 で 2024 年 に 、",
    "ハードディスク の 問合せ は ユーザ から 。",
]
_KANA = "カキクケコサシスセソテトナニネノマミムメモラリルレロガギグゲゴザズゼゾパピプペポ"


def invented_word(rng):
    """A word that no dictionary lists, with and without its final long vowel."""
    short = "".join(rng.choices(_KANA, k=6)) + "タ"
    return short, short + "ー"


class Load(threading.Thread):
    """Sends `rate` records a second, and new words until there are `words`. It ends by itself at `limit` records."""

    def __init__(self, stack, rate, words, words_a_second, limit, seed=0):
        super().__init__(daemon=True)
        self.sent = self.acknowledged = self.committed = 0
        self.words = []
        self.vocabulary_complete_at = None
        self._stack = stack
        self._rate, self._word_limit, self._word_rate, self._limit = rate, words, words_a_second, limit
        self._rng = random.Random(seed)
        self._interjections = deque()
        self._finishing = threading.Event()

    def finish(self):
        self._finishing.set()
        self.join()

    def interject_new_words(self):
        """From any thread: have a new word sent to each partition, even if the load brings no more."""
        for partition in (0, 1):
            self._interjections.append((partition, list(invented_word(random.Random(self.sent + partition)))))

    def run(self):
        elapsed, last, producer = 0, time.monotonic(), self._stack.producer
        while not self._finishing.wait(TICK_SECONDS) and self.sent < self._limit:
            producer.poll(0)
            while self._interjections:
                partition, tokens = self._interjections.popleft()
                self._send(partition, self._document(tokens))
            tick, last = time.monotonic() - last, time.monotonic()
            if self.sent - self.committed < BACKLOG_SECONDS * self._rate:
                elapsed += min(tick, 1)
            if len(self.words) < min(self._word_limit, elapsed * self._word_rate):
                self._send_new_word()
            while self.sent < min(elapsed * self._rate, self._limit) and len(producer) < 50_000:
                self._send(self._rng.randrange(KEYS), self._next_value())
        producer.flush(120)

    def _send_new_word(self):
        """Its two spellings go to different partitions at the same moment."""
        spellings = invented_word(self._rng)
        for key, spelling in enumerate(self._rng.sample(spellings, 2)):
            self._send(key, self._document([spelling, "を"]))
        self.words.append(spellings)
        if len(self.words) == self._word_limit:
            self.vocabulary_complete_at = self.sent

    def _next_value(self):
        if self.sent % POISON_EVERY == 0:
            return self._rng.choice(POISON)
        if self.sent % TOMBSTONE_EVERY == 0:
            return None
        tokens = self._rng.choice(CLAUSES).split()
        for spellings in self._rng.choices(self.words, k=2) if self.words else ():
            tokens += self._rng.choice(spellings), "、"
        if self.sent % URL_EVERY == 0:
            # Never to be learned. New ones end with the new words, or filling caches would pass for a leak.
            tokens.append(f"https://example.com/{self.vocabulary_complete_at or self.sent}")
        return self._document(tokens, **({"padding": "x" * LARGE_BYTES} if self.sent % LARGE_EVERY == 0 else {}))

    def _document(self, tokens, **fields):
        return msgspec.json.encode({"id": self.sent, "tokens": tokens, **fields})

    def _send(self, key, value):
        topic = self._stack.topic("tokens")
        self._stack.producer.produce(topic, value, b"%d" % key, key % 2, on_delivery=self._delivered)
        self.sent += 1

    def _delivered(self, error, _message):
        self.acknowledged += error is None
