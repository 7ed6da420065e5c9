from collections import Counter
from itertools import product
from statistics import NormalDist

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.sign_flip import mid_p


@given(st.lists(st.integers(-3, 3), max_size=10))
def test_it_equals_trying_every_sign(differences):
    sums = [sum(signed) for signed in product(*((each, -each) for each in differences))]
    larger = sum(total > sum(differences) for total in sums)
    assert mid_p(Counter(differences)) == (larger + sums.count(sum(differences)) / 2) / len(sums)


def test_thousands_of_differences_agree_with_the_normal_curve():
    differences = {1: 1020, -1: 1000, 2: 1020, -2: 1000, 3: 1020, -3: 1000, 0: 14_000}
    z = 120 / (2020 * 14) ** 0.5
    assert mid_p(differences) == pytest.approx(NormalDist().cdf(-z), abs=1e-3)
