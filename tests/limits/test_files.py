import pytest

from tests.limits.capped import capped
from tests.limits.files import HEAVY, LIGHT, outcome
from tests.limits.page import stated

TRIALS = [*LIGHT, *(pytest.param(what, marks=pytest.mark.faults) for what in HEAVY)]
# Seconds and megabytes, for the limits at which the job itself is large.
NEEDS = {"Rows": (600, 6000), "Case or run file": (120, 5000), "Cells of a workbook": (120, 4000)}


@pytest.mark.parametrize("what", TRIALS)
def test_input_at_its_limit_is_read(what):
    seconds, megabytes = NEEDS.get(what, (30, 1200))
    assert capped(outcome, what, stated(what), seconds=seconds, megabytes=megabytes) is None


@pytest.mark.parametrize("what", TRIALS)
def test_input_far_above_its_limit_is_refused_cheaply_and_told_the_limit(what):
    far = stated(what) * (LIGHT | HEAVY)[what][1]

    said = capped(outcome, what, far, seconds=20, megabytes=1200)

    assert any(f"{limit:,}" in said for limit in (stated(what), stated(what) >> 20) if limit), said
