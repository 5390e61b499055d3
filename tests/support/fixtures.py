"""Fixtures for tests on Apache Kafka."""

import pytest

from tests.support.kafka import Kafka, missing_tool
from tests.support.stack import Stack


@pytest.fixture(scope="session")
def can_run_kafka():
    if reason := missing_tool():
        pytest.skip(reason)


@pytest.fixture(scope="session")
def kafka(can_run_kafka, tmp_path_factory):
    """One broker for the whole run. A test that harms a broker starts its own."""
    with Kafka(tmp_path_factory.mktemp("kafka"), "log.cleaner.backoff.ms=500") as broker:
        yield broker


@pytest.fixture
def stack(kafka, tmp_path):
    with Stack(kafka, tmp_path) as deployment:
        yield deployment
