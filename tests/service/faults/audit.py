"""Reads the topics after a trial, and counts each way in which a guarantee could have been broken."""

import zlib
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

import msgspec

from nvcore.engine import Engine
from nvcore.lexicon.records import Record, decode_record
from nvcore.lexicon.state import Lexicon
from nvcore.normalized import Phrase
from nvcore.settings import Settings

BREACHES = (
    "lost",
    "repeated",
    "events repeated",
    "altered",
    "wrongly refused",
    "out of order",
    "disagreeing",
    "events lost",
    "events invented",
    "rewritten without an event",
    "changed without an event",
    "split words",
    "differing lexicons",
)


class Output(msgspec.Struct):
    tokens: list[str]
    normalized: list[str]
    phrases: list[Phrase]
    lexicon_version: int


@dataclass
class Findings:
    exactly_once: bool
    counts: Counter = field(default_factory=Counter)
    examples: dict = field(default_factory=dict)

    def note(self, breach, example):
        assert breach in BREACHES
        self.counts[breach] += 1
        self.examples.setdefault(breach, example)

    def note_repeat(self, total, breach, example):
        self.counts[total] += 1
        if self.exactly_once:
            self.note(breach, example)


def audit(scan, poison=(), words=(), fingerprints=(), exactly_once=False):
    """`scan(topic)` gives a topic's messages, `words` are pairs of spellings that must have ended in one group."""
    findings = Findings(exactly_once)
    by_version = _check_delivery(scan, set(poison), findings)
    events = [message.json for message in scan("variants")]
    for event, times in Counter(event["id"] for event in events).items():
        for _ in range(times - 1):
            findings.note_repeat("events duplicated", "events repeated", event)
    engine, spellings = _check_agreement(scan, by_version, {event["id"] for event in events}, findings)
    _check_announced(spellings, events, findings)
    for pair in words:
        if len({engine.preview([spelling]).normalized[0] for spelling in pair}) > 1:
            findings.note("split words", pair)
    for fingerprint in fingerprints:
        if fingerprint != engine.lexicon.fingerprint():
            findings.note("differing lexicons", fingerprint)
    findings.counts["terms"] = len(engine.lexicon)
    return findings


def _source(message):
    _, partition, offset = message.headers["nvstream-source"].split(b":")
    return int(partition), int(offset)


def _digest(key, value):
    return key, None if value is None else zlib.crc32(value)


def _check_delivery(scan, poison, findings):
    """Returns the output documents under their lexicon versions."""
    inputs = {(m.partition, m.offset): (_digest(m.key, m.value), m.value in poison) for m in scan("tokens")}
    findings.counts["input"] = len(inputs)
    seen, last_of_key, by_version = set(), {}, defaultdict(list)
    for letter in scan("dead"):
        source = _source(letter)
        digest, is_poison = inputs[source]
        if digest != _digest(letter.key, letter.value):
            findings.note("altered", source)
        if not is_poison and b"refused a record" not in letter.headers["nvstream-cause"]:
            findings.note("wrongly refused", source)
        if source in seen:
            findings.note_repeat("duplicated", "repeated", source)
        else:
            findings.counts["dead letters"] += 1
        seen.add(source)
    # A record that the broker refused may be redelivered once the topic takes it, and so behind later ones of its key.
    refused = set(seen)
    for message in scan("normalized"):
        source, original = _source(message), None
        if message.value is not None:
            original = message.value[: message.value.rindex(b',"normalized":')] + b"}"
            by_version[msgspec.json.decode(message.value, type=Output).lexicon_version].append(message.value)
        if inputs[source] != (_digest(message.key, original), False):
            findings.note("altered", source)
        if source in seen:
            findings.note_repeat("duplicated", "repeated", source)
            findings.counts["outputs of dead letters"] += source in refused
            continue
        seen.add(source)
        if source < last_of_key.get(message.key, source):
            findings.note("out of order", source)
        last_of_key[message.key] = source
    for source in inputs.keys() - seen:
        findings.note("lost", source)
    return by_version


def _check_agreement(scan, by_version, announced, findings):
    """Replays the log, asking the library at each version. Returns it, and each token's spelling by version."""
    engine = Engine(Settings(), Lexicon())
    spellings, due = defaultdict(list), set()

    def compare():
        outputs = [msgspec.json.decode(value, type=Output) for value in by_version.pop(engine.lexicon.version, ())]
        if not outputs:
            return
        decision = engine.process([output.tokens for output in outputs])
        # A record means that a worker answered with a term that the log did not hold.
        answers = [None] * len(outputs) if isinstance(decision, Record) else decision.documents()
        for output, answer in zip(outputs, answers, strict=True):
            if not answer or (answer.normalized, answer.phrases) != (output.normalized, output.phrases):
                findings.note("disagreeing", (output, answer))
            for token, spelling in zip(output.tokens, output.normalized, strict=True):
                if "://" not in token and (not (history := spellings[token]) or history[-1][1] != spelling):
                    history.append((output.lexicon_version, spelling))

    compare()
    for message in scan("lexicon"):
        record = decode_record(message.value)
        if engine.lexicon.apply(record):
            due.update(event.id for event in record.events)
            compare()
        else:
            findings.counts["ignored lexicon records"] += 1
    for version, values in by_version.items():
        for _ in values:
            findings.note("disagreeing", f"version {version} is not in the log")
    for event in due - announced:
        findings.note("events lost", event)
    for event in announced - due:
        findings.note("events invented", event)
    findings.counts["events"] = len(due)
    return engine, spellings


def _check_announced(spellings, events, findings):
    """From the output and the events alone, as a consumer would see them."""
    by_variant = defaultdict(list)
    for event in events:
        by_variant[event["variant"]].append(event)
    for token, history in spellings.items():
        own = by_variant[token]
        if history[0][1] != token and not any(event["type"] != "suggested" for event in own):
            findings.note("rewritten without an event", token)
        for (since, _), (version, spelling) in pairwise(history):
            changes = [event for event in own if event["type"] == "changed" and event["canonical"] == spelling]
            if not any(since < event["lexicon_version"] <= version for event in changes):
                findings.note("changed without an event", (token, history))
