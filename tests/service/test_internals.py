"""An upstream rename must fail here, and not skip an override in silence."""

import ast
import asyncio
import inspect
from pathlib import Path

import pytest
from aiokafka import AIOKafkaClient, AIOKafkaConsumer, AIOKafkaProducer, ConsumerRebalanceListener
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.consumer import fetcher
from aiokafka.producer.transaction_manager import TransactionManager

from streams.kafka import faust_app, internals
from streams.kafka.member import Member

ADAPTER = Path(internals.__file__)
NAMED_TUPLES = {"_asdict", "_fields", "_replace"}


def private_names(path, *, of_self):
    """The private attributes that a module reads or writes."""
    return {
        node.attr
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Attribute)
        and node.attr.startswith("_")
        and not node.attr.endswith("__")
        and (of_self or ast.unparse(node.value) not in ("self", "super()"))
    }


def test_every_private_name_that_the_adapter_uses_exists():
    async def attributes():
        owners = [AIOKafkaConsumer(), AIOKafkaProducer(), AIOKafkaAdminClient()]  # never started, so never connected
        assert all(type(internals.client_of(owner)) is AIOKafkaClient for owner in owners)
        await asyncio.gather(owners[0].stop(), owners[1].stop())
        result = fetcher.FetchResult(None, assignment=None, partition_records=None, backoff=0)
        return {name for each in (*owners, owners[1].client, result) for name in dir(each)}

    used = private_names(ADAPTER, of_self=True)
    assert "_conns" in used
    assert used <= asyncio.run(attributes())
    assert hasattr(fetcher.Fetcher, "error_future")
    assert hasattr(TransactionManager, "increment_sequence_number")
    assert all(name in inspect.getsource(fetcher.Fetcher) for name in (" MemoryRecords(", " FetchResult(", ".getall("))


@pytest.mark.parametrize(
    ("ours", "additions"),
    [
        (internals.SteadyClient, {"closed", "doubts"}),
        (internals.BoundedResult, set()),
        (faust_app.WorkerApp, {"handle"}),
        (faust_app.WorkerApp.BootStrategy, set()),
    ],
)
def test_every_override_has_something_to_override(ours, additions):
    [base] = ours.__bases__
    assert {name for name in vars(ours) if not name.startswith("__") and not hasattr(base, name)} == additions


@pytest.mark.parametrize("name", [name for name in vars(internals.SteadyClient) if name[0] == "_" != name[1]])
def test_aiokafka_still_calls_each_private_override(name):
    assert f"self.{name}" in inspect.getsource(AIOKafkaClient)


def test_the_rebalance_listener_is_complete():
    assert ConsumerRebalanceListener.__abstractmethods__ <= set(vars(Member))


def test_no_other_module_of_the_service_uses_a_private_name():
    modules = {*ADAPTER.parent.glob("*.py"), *ADAPTER.parents[1].glob("worker/*.py")} - {ADAPTER}
    used = {name for module in modules for name in private_names(module, of_self=False)}
    assert used - NAMED_TUPLES == {"_exit"}  # of `os`
