"""Strikes a deployment under load with one fault after another, then audits it."""

from nvcore.lexicon.snapshot import read_snapshot
from tests.service.faults.audit import audit
from tests.service.faults.load import POISON
from tests.service.faults.trial import Trial
from tests.support.waiting import wait_for


def run_trial(stack, load, faults, exactly_once=False, tell=lambda _strike: None):
    """Returns the trial and the audit's findings. `faults` may be a generator that looks at the load."""
    with Trial(stack, load, ["--exactly-once"] * exactly_once) as trial:
        trial.wait_until_working()
        for fault in faults:
            earlier = len(trial.strikes)
            fault(trial)
            trial.wait_until_working()
            for strike in trial.strikes[earlier:]:
                tell(strike)
    assert load.acknowledged == load.sent, "the broker did not take the whole load"
    trial.wait_until_committed(load.sent)
    trial.wait_until_announced()
    fingerprints = []
    for worker in list(trial.workers):
        wait_for(lambda worker=worker: worker.get("/readyz")[0] == 200, "the worker to catch up")
        trial.stop_worker(worker)
        [snapshot] = worker.snapshots.glob("*.snapshot")
        fingerprints.append(read_snapshot(snapshot)[0].fingerprint())
    return trial, audit(stack.scan, POISON, load.words, fingerprints, exactly_once)
