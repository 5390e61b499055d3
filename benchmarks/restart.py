"""A worker with a large vocabulary: its memory, and its restart from a snapshot and from the log."""

import json
import time
import uuid
from collections.abc import Iterator
from itertools import islice
from statistics import median

import click
import msgspec
from confluent_kafka import TopicPartition

from benchmarks.cluster import Pipeline, local_broker
from benchmarks.measuring import cpu_seconds, note, peak_megabytes, peer, run
from benchmarks.results import Result, Target
from benchmarks.workload import Workload
from nvcore.lexicon.records import Record, decode_record, encode_record

_TERMS = 1_000_000
_TERMS_A_DOCUMENT = 20
_TERMS_A_SMALL_RECORD = 5
_SMALL_RECORDS = "small"  # the prefix of the second log

_SNAPSHOT, _BULK_LOG = "The snapshot", "The log, learned in bulk"
_TRICKLE_LOG = f"The log, cut into records of {_TERMS_A_SMALL_RECORD} terms"


def restart(work: Workload) -> Result:
    wanted = work.scaled(_TERMS)
    fresh = work.compounds(3 * wanted + 10_000)
    with local_broker(work.folder / "restart") as broker, Pipeline(broker, "nv") as pipeline:
        held, learning_peak = _teach(work, pipeline, fresh, wanted)
        _copy_in_small_records(pipeline)
        if _restore(work, pipeline, _SMALL_RECORDS)[0] != held:
            raise click.ClickException("the two logs do not hold the same number of terms")
        runs: dict[str, list[list[float]]] = {_SNAPSHOT: [], _BULK_LOG: [], _TRICKLE_LOG: []}
        for turn in range(work.repeats):
            note(f"restarting, run {turn + 1} of {work.repeats}")
            for source, snapshots in ((_SNAPSHOT, "snapshots"), (_BULK_LOG, f"empty-{turn}")):
                restored = _restore(work, pipeline, pipeline.prefix, from_snapshot=source == _SNAPSHOT)
                runs[source].append([restored[1], *_start(pipeline, snapshots, fresh)])
            runs[_TRICKLE_LOG].append([_restore(work, pipeline, _SMALL_RECORDS)[1]])
    snapshot, bulk, trickle = ([median(figures) for figures in zip(*each, strict=True)] for each in runs.values())
    return Result(
        "A large vocabulary",
        f"A worker learned {held:,} generated compounds, with a peak of {learning_peak:,.0f} MB. The whole start "
        "runs from the launch to the output of a document with new terms.",
        ["Start from", "Lexicon, CPU s", "Whole start, CPU s", "Whole start, wall s", "Peak MB"],
        [[_SNAPSHOT, *snapshot], [_BULK_LOG, *bulk], [_TRICKLE_LOG, *trickle, "", "", ""]],
        [
            Target("Peak GB", max(learning_peak, snapshot[3], bulk[3]) / 1000, at_most=1),
            Target("Lexicon from the log of small records, times the snapshot", trickle[0] / snapshot[0], at_least=10),
            Target("Lexicon from the bulk log, times the snapshot", bulk[0] / snapshot[0], at_least=10),
            Target("Whole start from the bulk log, times the snapshot", bulk[1] / snapshot[1], at_least=10),
        ],
    )


def in_small_records(record: Record, base: int) -> list[Record]:
    """The same change as a live stream makes it, where a batch brings only a few new terms."""
    parts: list[Record] = []
    part_of: dict[str, Record] = {}
    for number, term in enumerate(record.terms):
        if number % _TERMS_A_SMALL_RECORD == 0:
            parts.append(Record(format=record.format, id=uuid.uuid4().hex, base=base + len(parts), judge=record.judge))
        parts[-1].terms.append(term)
        part_of[term] = parts[-1]
    if not parts:
        return [msgspec.structs.replace(record, base=base)]
    parts[0].pins, parts[0].links = record.pins, record.links
    for term, canonical in record.canonicals.items():
        part_of.get(term, parts[-1]).canonicals[term] = canonical
    for key, term in record.keys.items():
        part_of.get(term, parts[-1]).keys[key] = term
    for event in record.events:
        part_of.get(event.variant, parts[-1]).events.append(event)
    return parts


def _teach(work: Workload, pipeline: Pipeline, fresh: Iterator[str], wanted: int) -> tuple[int, float]:
    """Some terms are never learned and some bring another spelling along, so approach the number from below."""
    worker = pipeline.start(pipeline.broker.worker(pipeline.prefix))
    held = 0
    while held < wanted:
        note(f"{held:,} of {wanted:,} terms learned")
        tokens = list(islice(fresh, max((wanted - held) * 4 // 5, wanted // 100, 1)))
        if not tokens:
            raise click.ClickException(f"the input gives only {held:,} terms to learn; lower --scale")
        pipeline.pump(
            [_document(tokens[at : at + _TERMS_A_DOCUMENT]) for at in range(0, len(tokens), _TERMS_A_DOCUMENT)]
        )
        held, _ = _restore(work, pipeline, pipeline.prefix)
    peak = peak_megabytes(worker.process)
    pipeline.stop()
    return held, peak


def _copy_in_small_records(pipeline: Pipeline) -> None:
    source, copy = TopicPartition(f"{pipeline.prefix}.lexicon", 0, 0), f"{_SMALL_RECORDS}.lexicon"
    pipeline.broker.create_topic(copy, 1)
    _, end = pipeline.consumer.get_watermark_offsets(source, timeout=60)
    pipeline.consumer.assign([source])
    version = copied = 0
    for _ in range(end):
        message = pipeline.consumer.poll(60)
        if not (message and (value := message.value())):
            raise click.ClickException(f"cannot read {source.topic}")
        if (record := decode_record(value)).base == version:
            version += 1
            for part in in_small_records(record, copied):
                pipeline.producer.produce(copy, encode_record(part))
                copied += 1
            pipeline.producer.flush(60)
    pipeline.consumer.unassign()


def _restore(work: Workload, pipeline: Pipeline, prefix: str, from_snapshot: bool = False) -> tuple[int, float]:
    """The lexicon's terms, and the CPU seconds that restoring it took."""
    folder = pipeline.broker.folder / "snapshots" if from_snapshot else ""
    run(peer("restore", pipeline.broker.address, prefix, folder), output := work.folder / "restore.json")
    terms, seconds = json.loads(output.read_text())
    return terms, seconds


def _start(pipeline: Pipeline, snapshots: str, fresh: Iterator[str]) -> list[float]:
    started = time.perf_counter()
    worker = pipeline.start(pipeline.broker.worker(pipeline.prefix, snapshots))
    pipeline.pump([_document(list(islice(fresh, _TERMS_A_DOCUMENT)))])
    figures = [cpu_seconds([worker.process]), time.perf_counter() - started, peak_megabytes(worker.process)]
    pipeline.stop()
    return figures


def _document(terms: list[str]) -> bytes:
    """With a comma after each term, or together they would be one long compound."""
    return msgspec.json.encode({"tokens": [token for term in terms for token in (term, "、")]})
