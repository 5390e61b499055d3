"""Workers on Apache Kafka: their cost a record, their latency, and how they share a load."""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from http import HTTPStatus
from http.client import HTTPConnection
from statistics import median, quantiles

import click
import msgspec
from confluent_kafka import TopicPartition

from benchmarks.cluster import PARTITIONS, Broker, Pipeline, free_port, local_broker
from benchmarks.library import beside_sudachi
from benchmarks.measuring import cpu_seconds, note, peak_megabytes, peer
from benchmarks.results import Result, Target
from benchmarks.workload import Workload

WORKER, TUNED, DEFAULTS, BARE = "nvstream worker", "Faust, tuned", "Faust, defaults", "aiokafka alone"
EXACT = "nvstream worker --exactly-once"

_PEERS = {TUNED: "tuned", DEFAULTS: "defaults", BARE: "aiokafka"}
_RECORDS = 100_000
_DOCUMENTS_A_REQUEST = 500
_PACED_SECONDS = 10
_PATIENCE_SECONDS = 120


def throughput(work: Workload) -> Result:
    records = work.records(work.scaled(_RECORDS))
    with _warmed_up(work, "throughput", [WORKER, EXACT, *_PEERS], records) as pipelines:
        runs: dict[str, list[float]] = {name: [] for name in pipelines}
        for turn in range(work.repeats):
            for name, pipeline in pipelines.items():
                note(f"{name}, run {turn + 1} of {work.repeats}")
                runs[name].append(_microseconds_a_record(pipeline, _share(name, records)))
        memory = {name: peak_megabytes(line.running[0].process) for name, line in pipelines.items()}
    cost = {name: median(measured) for name, measured in runs.items()}
    return Result(
        "A worker's throughput",
        f"{_describe(records)}, vocabulary learned. The peers only copy the documents, and Faust's defaults get "
        "every tenth.",
        ["Program", "µs of CPU a record", "Records a CPU second", "Peak MB"],
        [[name, cost[name], 1e6 / cost[name], memory[name]] for name in cost],
        [
            Target("Times the rate of aiokafka alone", cost[BARE] / cost[WORKER], at_least=0.4),
            Target("Times the tuned pass-through's rate", cost[TUNED] / cost[WORKER], at_least=0.7),
            Target("Times the default pass-through's rate", cost[DEFAULTS] / cost[WORKER], at_least=2),
            Target("With --exactly-once, times the worker's rate", cost[WORKER] / cost[EXACT], at_least=0.7),
        ],
    )


def latency(work: Workload) -> Result:
    records = work.records(work.scaled(_RECORDS))
    with _warmed_up(work, "latency", [WORKER, TUNED], records) as pipelines:
        full_rates = {name: len(records) / pipeline.pump(records)[1] for name, pipeline in pipelines.items()}
        # Neither may be past half of its own capacity when the two are compared.
        rates = {name: rate / 2 for name, rate in full_rates.items()}
        shared = min(rates.values())
        trials = list(dict.fromkeys([(WORKER, shared), (TUNED, shared), *rates.items()]))
        runs: dict[tuple[str, float], list[list[float]]] = {trial: [] for trial in trials}
        for turn in range(work.repeats):
            for name, rate in trials:
                note(f"{name} at {rate:,.0f} records a second, run {turn + 1} of {work.repeats}")
                count = max(2, work.scaled(round(rate * _PACED_SECONDS)))
                runs[name, rate].append(
                    quantiles(_paced(pipelines[name], records, count, rate), n=100, method="inclusive")
                )
    p50, p99 = ({trial: 1000 * median(cuts[at] for cuts in runs[trial]) for trial in trials} for at in (49, 98))
    return Result(
        "Latency at half load",
        f"{_describe(records)}, sent evenly. From when a record is due to be sent until a consumer has its output, "
        "by the wall clock. Half load is half of the rate at which a program drains a backlog.",
        ["Program", "Records a second", "p50 ms", "p99 ms"],
        [[*trial, p50[trial], p99[trial]] for trial in trials],
        [
            Target("p99 at the same rate, times the peer's", p99[WORKER, shared] / p99[TUNED, shared], at_most=2),
            Target(
                "p99 with each at its own half load, times the peer's",
                p99[WORKER, rates[WORKER]] / p99[TUNED, rates[TUNED]],
                at_most=2,
            ),
        ],
    )


def scaling(work: Workload) -> Result:
    records = work.records(work.scaled(_RECORDS))
    cost = {}
    with _warmed_up(work, "scaling", [WORKER], records) as pipelines:
        pipeline = pipelines[WORKER]
        for workers in (1, 2, PARTITIONS):
            pipeline.add_workers(workers)
            pipeline.pump(records)
            cost[workers] = median(_microseconds_a_record(pipeline, records) for _ in range(work.repeats))
    return Result(
        "More workers",
        f"{_describe(records)} on {PARTITIONS} partitions, vocabulary learned. CPU of all workers together.",
        ["Workers", "µs of CPU a record"],
        [[workers, microseconds] for workers, microseconds in cost.items()],
        [Target("The dearest, times the cheapest", max(cost.values()) / min(cost.values()), at_most=1.15)],
    )


def learning(work: Workload) -> Result:
    records, cost = work.records(work.scaled(2 * _RECORDS)), {}
    with local_broker(work.folder / "learning") as broker:
        for workers in (1, PARTITIONS):
            with Pipeline(broker, f"of-{workers}") as pipeline:
                pipeline.add_workers(workers)
                cost[workers] = _microseconds_a_record(pipeline, records)
    return Result(
        "More workers, learning",
        f"{_describe(records)} on {PARTITIONS} partitions, from an empty lexicon. CPU of all workers together.",
        ["Workers", "µs of CPU a record"],
        [[workers, microseconds] for workers, microseconds in cost.items()],
        [Target(f"{PARTITIONS} workers, times one", cost[PARTITIONS] / cost[1], at_most=1.15)],
    )


def requests(work: Workload) -> Result:
    lines, port = work.corpus.text.read_text("utf-8").split("\n")[:-1], free_port()

    def post(some: Sequence[str]) -> None:
        for first in range(0, len(some), _DOCUMENTS_A_REQUEST):
            body = msgspec.json.encode([{"text": line} for line in some[first : first + _DOCUMENTS_A_REQUEST]])
            connection.request("POST", "/normalize", body, {"Content-Type": "application/json"})
            if (response := connection.getresponse()).read() and response.status != HTTPStatus.OK:
                raise click.ClickException(f"the worker answered {response.status}")

    with (
        local_broker(work.folder / "requests") as broker,
        Pipeline(broker, "nv") as pipeline,
        closing(HTTPConnection("127.0.0.1", port)) as connection,
    ):
        worker = pipeline.start([*broker.worker("nv"), "--web-port", port])
        pipeline.pump(work.corpus.documents.read_bytes().splitlines()[::2])
        known, new = (beside_sudachi(post, lines[at::2], lambda: cpu_seconds([worker.process])) for at in (0, 1))
    return Result(
        "POST /normalize",
        f"{_DOCUMENTS_A_REQUEST} lines of raw text a request. The stream has brought every other line.",
        ["Lines", "Beside Sudachi"],
        [["Those of the stream", known], ["The others", new]],
        [Target("The others, times Sudachi's rate", new, at_least=0.6)],
    )


@contextmanager
def _warmed_up(
    work: Workload, name: str, programs: Sequence[str], records: list[bytes]
) -> Iterator[dict[str, Pipeline]]:
    """Each program running on topics of its own, having seen the records once."""
    with ExitStack() as stack:
        broker: Broker = stack.enter_context(local_broker(work.folder / name))
        pipelines = {}
        for program in programs:
            note(f"warming up {program}")
            prefix = _PEERS.get(program, "exact" if program == EXACT else "nv")
            pipeline = pipelines[program] = stack.enter_context(Pipeline(broker, prefix, program == EXACT))
            worker = [*broker.worker(prefix), *program.split()[2:]]
            pipeline.start(peer("relay", prefix, broker.address, prefix) if program in _PEERS else worker)
            pipeline.pump(_share(program, records))
        yield pipelines


def _share(program: str, records: list[bytes]) -> list[bytes]:
    """Faust's defaults pause whenever their small buffer fills, and would idle for minutes on all the records."""
    return records[::10] if program == DEFAULTS else records


def _microseconds_a_record(pipeline: Pipeline, records: list[bytes]) -> float:
    seconds, passes = 0.0, 0
    while not seconds:  # the system counts CPU time in hundredths of a second
        seconds, passes = pipeline.pump(records)[0], passes + 1
    return 1e6 * seconds / (passes * len(records))


def _paced(pipeline: Pipeline, records: list[bytes], count: int, rate: float) -> list[float]:
    """The delay of each of `count` records, in seconds."""
    ends = pipeline.output_ends()
    pipeline.consumer.assign([TopicPartition(pipeline.output, number, end) for number, end in enumerate(ends)])
    pipeline.consumer.consume(1, 0.5)  # lets it connect
    delays: dict[int, float] = {}
    sent, started = 0, time.perf_counter()
    while len(delays) < count:
        elapsed = time.perf_counter() - started
        if elapsed > count / rate + _PATIENCE_SECONDS:
            raise click.ClickException(f"{count - len(delays):,} records never reached {pipeline.output}")
        while sent < min(count, elapsed * rate):
            pipeline.send(sent, records[sent % len(records)])
            sent += 1
        messages = pipeline.consumer.consume(10_000, 0.001)
        elapsed = time.perf_counter() - started
        for number in (int(key) for message in messages if (key := message.key())):
            delays.setdefault(number, elapsed - number / rate)
        pipeline.producer.poll(0)
    pipeline.consumer.unassign()
    return list(delays.values())


def _describe(records: list[bytes]) -> str:
    return f"{len(records):,} documents of {sum(map(len, records)) / len(records):,.0f} bytes on average"
