"""Each alert rule fires on its failure and stays quiet without it, as Prometheus's own promtool evaluates them."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

RULES = Path(__file__).parents[2] / "deploy" / "alerts.yaml"
ALERTS = {rule["alert"]: rule for rule in yaml.safe_load(RULES.read_text())["groups"][0]["rules"]}
# A metric, and its values a minute apart: on a sound worker, and on one that should raise the alert after half an hour.
CASES = {
    "NvstreamNoWorker": ("nvstream_seconds_since_progress", "1x30", "1x20 stale"),
    "NvstreamWorkerRestarting": ("process_start_time_seconds", "1x20 2x10", "1+1x30"),
    "NvstreamWorkerStalled": ("nvstream_seconds_since_progress", "1x30", "0+60x30"),
    "NvstreamNoBroker": ("nvstream_broker_reachable", "1x29 0", "1x20 0x10"),
    "NvstreamInputExpired": ("nvstream_expired_records_total", "0x30", "_x20 90x10"),
    "NvstreamFallingBehind": ("nvstream_lag_records", "90000-1000x30", "20000+1000x30"),
    "NvstreamDeadLetters": ("nvstream_dead_letters_total", "5x30", "5x25 6x5"),
    "NvstreamTransactionsFailing": ("nvstream_failed_transactions_total", "0x25 2x5", "0+5x30"),
    "NvstreamVocabularyFull": ("nvstream_vocabulary_full", "0x30", "1x30"),
    "NvstreamLexiconStale": ("nvstream_lexicon_version", "0+1x30", "0+1x10 10x20"),
}


def case(alert, metric, values, firing):
    series = [{"series": f'{metric}{{job="pods",instance="a"}}', "values": values}]
    if alert == "NvstreamWorkerRestarting":  # beside a program of another kind that does restart
        series.append({"series": 'nvstream_seconds_since_progress{job="pods",instance="a"}', "values": "0x25"})
        series.append({"series": f'{metric}{{job="pods",instance="other"}}', "values": "1+1x30"})
    if alert == "NvstreamLexiconStale":
        series.append({"series": f'{metric}{{job="pods",instance="b"}}', "values": "1+1x30"})
    question = f'count(ALERTS{{alertname="{alert}",alertstate="firing"}}) or vector(0)'
    check = {"expr": question, "eval_time": "30m", "exp_samples": [{"labels": "{}", "value": firing}]}
    return {"name": alert, "interval": "1m", "input_series": series, "promql_expr_test": [check]}


@pytest.mark.skipif(not shutil.which("promtool"), reason="promtool is not on PATH")
@pytest.mark.parametrize("alert", ALERTS)
def test_an_alert_fires_on_its_failure_and_only_then(alert, tmp_path):
    metric, sound, failing = CASES[alert]
    tests = {"rule_files": [str(RULES)], "tests": [case(alert, metric, sound, 0), case(alert, metric, failing, 1)]}
    (tmp_path / "tests.yaml").write_text(yaml.safe_dump(tests))
    done = subprocess.run(["promtool", "test", "rules", tmp_path / "tests.yaml"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_worker_serves_every_metric_that_the_rules_name(stack):
    worker = stack.worker()
    served = {name: worker.metric(name) for name in re.findall(r"\b(?:nvstream|process)_\w+", RULES.read_text())}
    assert served["nvstream_broker_reachable"] == 1
