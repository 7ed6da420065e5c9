import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.results import SideSummary
from rules.thresholds import Drift, Threshold, judge


@pytest.mark.parametrize(
    ("threshold", "side", "against", "outcome"),
    [
        ({}, {"passed": 1, "failed": 9}, Drift(0, 0), "passes"),
        ({}, {"passed": 9, "failed": 1}, Drift(1, 0), "fails"),
        ({"allowed_regressions": 1}, {"passed": 9, "failed": 1}, Drift(1, 0), "passes"),
        ({"allowed_regressions": 1}, {"passed": 9, "failed": 1}, Drift(1, 1), "inconclusive"),
        ({"min_pass_rate": 0.7}, {"passed": 7, "failed": 3}, None, "passes"),
        ({"min_pass_rate": 0.7}, {"passed": 6, "failed": 3, "undecided": 1}, None, "inconclusive"),
        ({"min_pass_rate": 0.7}, {"passed": 5, "failed": 4, "undecided": 1}, None, "fails"),
        ({"allowed_regressions": 9}, {"failed": 1, "failed_must_pass": ["a"]}, None, "fails"),
        ({}, {"undecided": 4}, None, "inconclusive"),
    ],
)
def test_a_threshold_judges_a_side(threshold, side, against, outcome):
    assert judge(Threshold(**threshold), SideSummary(**side), against, 0).outcome == outcome


def test_an_undecided_case_may_be_one_that_must_pass_unless_that_is_known():
    assert judge(Threshold(), SideSummary(passed=9, undecided=1), None).outcome == "inconclusive"


@given(st.floats(0, 1), st.integers(1, 9), st.integers(0, 9), st.integers(0, 9), st.data())
def test_deciding_the_undecided_never_reverses_an_outcome(least, passed, failed, undecided, data):
    threshold, good = Threshold(min_pass_rate=least), data.draw(st.integers(0, undecided))
    early = judge(
        threshold, SideSummary(passed=passed, failed=failed, undecided=undecided), None, 0
    )
    late = judge(
        threshold, SideSummary(passed=passed + good, failed=failed + undecided - good), None
    )
    assert early.outcome in (late.outcome, "inconclusive")
