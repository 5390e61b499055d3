"""The soak: `python -m tests.service.soak`. It starts its own Kafka, and exits 1 if a guarantee was broken."""

import sys
import tempfile
import time
from contextlib import nullcontext
from itertools import chain, cycle, zip_longest
from pathlib import Path
from statistics import median

import click

from tests.service.faults.audit import BREACHES
from tests.service.faults.faults import (
    FAILOVER_SECONDS,
    REPEATABLE,
    ROLES,
    freeze_the_leader,
    kill_the_leader,
    upgrade_the_model,
)
from tests.service.faults.load import Load
from tests.service.faults.run import run_trial
from tests.support.kafka import Kafka, missing_tool
from tests.support.stack import Stack

WORDS_A_SECOND = 5
LEARNING_SHARE = 0.4  # of the documents; after it the vocabulary is flat
FLAT_GROWTH = 1.1
BROKERS_PATIENCE_SECONDS = 30  # their request.timeout.ms, for which a frozen one can hold a transaction
TOTALS = (
    "input",
    "duplicated",
    "dead letters",
    "outputs of dead letters",
    "terms",
    "events",
    "events duplicated",
    "ignored lexicon records",
)


@click.command()
@click.option("--documents", type=click.IntRange(1000), default=2_000_000, show_default=True, help="At least so many.")
@click.option("--faults", type=click.IntRange(1), default=50, show_default=True, help="At least so many.")
@click.option("--rate", type=click.IntRange(100), default=3000, show_default=True, help="Documents a second.")
@click.option("--exactly-once", is_flag=True, help="Run the workers so, and count a repeat as a breach.")
@click.option(
    "--keep", type=click.Path(file_okay=False), help="Leave Kafka's data and the workers' logs in this new folder."
)
def soak(documents, faults, rate, exactly_once, keep):
    """Run documents through real workers and three brokers under faults, then audit the topics."""
    if reason := missing_tool():
        raise click.ClickException(reason)
    started = time.monotonic()
    words = max(1, int(documents * LEARNING_SHARE / rate * WORDS_A_SECOND))
    with (
        nullcontext(keep) if keep else tempfile.TemporaryDirectory() as folder,
        Kafka(Path(folder) / "kafka", nodes=3, quick=False) as kafka,
        Stack(kafka, folder) as stack,
    ):
        load = Load(stack, rate, words, WORDS_A_SECOND, limit=2 * documents + 120 * faults * rate)
        trial, findings = run_trial(stack, load, _schedule(load, documents, faults, exactly_once), exactly_once, _tell)
    click.echo(f"\n{len(trial.strikes)} faults in {time.monotonic() - started:.0f} s")
    for name in (*TOTALS, *BREACHES):
        click.echo(f"{findings.counts[name]:>12,}  {name}  {findings.examples.get(name, '')}".rstrip())
    recoveries = sorted(strike.recovery for strike in trial.strikes if strike.recovery is not None) or [0]
    click.echo(f"From a new leader to output: median {median(recoveries):.1f} s, at most {recoveries[-1]:.1f} s")
    flat = _report_memory(trial)
    longest = FAILOVER_SECONDS + exactly_once * BROKERS_PATIENCE_SECONDS
    sys.exit(0 if flat and recoveries[-1] < longest and not findings.examples else 1)


def _schedule(load, documents, faults, exactly_once):
    roles = [role for role in ROLES if exactly_once or "transactions" not in role]
    on_leaders = [strike(role) for strike in (freeze_the_leader, kill_the_leader) for role in roles]
    every_fault = filter(None, chain(*zip_longest(REPEATABLE, on_leaders)))
    yield upgrade_the_model  # first, since it replaces the worker whose memory is followed
    for count, fault in enumerate(cycle(every_fault), 1):
        if count >= faults and load.sent >= documents:
            return
        yield fault


def _tell(strike):
    recovery = "" if strike.recovery is None else f", output after {strike.recovery:.1f} s"
    click.echo(f"at {strike.sent:>9,} with {strike.in_flight:>6,} in flight: {strike.fault}{recovery}", err=True)


def _report_memory(trial):
    samples = [sample for sample in trial.memory if sample.process == trial.memory[-1].process]
    complete = trial.load.vocabulary_complete_at or trial.load.sent
    click.echo(f"\nMemory of the longest-lived worker; new words ended at {complete:,} documents")
    for sample in [*samples[:: max(1, len(samples) // 10)], samples[-1]]:
        click.echo(f"{sample.sent:>12,}  {sample.megabytes:.0f} MB")
    settled = [sample.megabytes for sample in samples if sample.sent >= complete] or [samples[-1].megabytes]
    flat = settled[-1] <= FLAT_GROWTH * settled[0]
    click.echo(f"From then on {settled[0]:.0f} MB became {settled[-1]:.0f} MB: {'flat' if flat else 'NOT flat'}")
    return flat


if __name__ == "__main__":
    soak()
