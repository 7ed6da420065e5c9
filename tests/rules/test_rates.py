import pytest

from rules.rates import Rate, paired_change
from rules.scores import TryStatus


@pytest.mark.parametrize(
    ("rate", "text"),
    [
        (Rate(3, 1, 0), "3 of 4 passed (75%)"),
        (Rate(1, 0, 3), "1 passed, 3 undecided of 4"),
        (Rate.of(TryStatus), "1 passed, 1 failed, 2 undecided of 4"),
        (Rate(1999, 1, 0), "1,999 of 2,000 passed (99%)"),
        (Rate(1, 1999, 0), "1 of 2,000 passed (1%)"),
        (Rate(), "0 of 0 passed"),
    ],
)
def test_a_rate_always_shows_its_denominator(rate, text):
    assert str(rate) == text


def test_the_interval_is_wilsons_over_decided_tries():
    assert Rate(8, 2, 5).share == 0.8
    assert Rate(8, 2, 5).interval == pytest.approx((0.4902, 0.9433), abs=1e-4)
    assert Rate(10, 0, 0).interval == (pytest.approx(0.7225, abs=1e-4), 1)
    assert Rate(0, 0, 3).interval is Rate(0, 0, 3).share is None


def test_a_change_without_differences_still_has_an_interval():
    change = paired_change(0, 0, 30)
    assert (change.low, change.value, change.high) == pytest.approx((-0.0866, 0, 0.0866), abs=1e-4)
    assert paired_change(0, 0, 0) is None
