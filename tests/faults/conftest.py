import contextlib

import pytest

from tests.faults.processes import own_nursery


@pytest.fixture(scope="module")
def nursery():
    with own_nursery() as address:
        yield address


@pytest.fixture
def set_up(nursery, tmp_path):
    """Makes a stage of the given kind, which lasts for the test."""
    with contextlib.ExitStack() as stack:
        yield lambda kind: kind(nursery, tmp_path, stack)
