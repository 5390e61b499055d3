import os
from functools import partial

import pytest

from nvcore.errors import NvstreamError
from nvcore.parallel import map_in_order


def test_results_keep_their_order_and_the_input_is_read_only_a_little_ahead():
    tasks = iter(range(100))
    results = map_in_order(partial(partial, pow, 2), tasks, jobs=2)
    assert [next(results) for _ in range(20)] == [(task, 2**task) for task in range(20)]
    assert next(tasks) < 40
    results.close()


def test_a_process_that_dies_is_reported():
    with pytest.raises(NvstreamError, match="was killed"):
        list(map_in_order(partial(partial, os._exit), [1] * 10, jobs=2))
