"""The exact sign-flip test on whole-number differences."""

from collections import Counter, deque
from collections.abc import Iterator, Mapping
from itertools import count, islice


def mid_p(differences: Mapping[int, int]) -> float:
    """The one-sided mid-p for a gain, given how many cases had each difference.

    It is the chance that random signs give a larger sum, plus half the chance of the same sum.
    It never rises when a difference does.
    """
    sizes: Counter[int] = Counter()
    for difference, cases in differences.items():
        if difference and cases:
            sizes[abs(difference)] += cases
    gained = sum(size * cases for size, cases in differences.items() if size > 0)
    lost = sum(-size * cases for size, cases in differences.items() if size < 0)
    # The distribution is symmetric, so the shorter tail is enough.
    ways = _subsets_by_sum(sizes)
    tail = 2 * sum(islice(ways, min(gained, lost))) + next(ways)
    whole = 2 << sizes.total()
    return (tail if lost <= gained else whole - tail) / whole


def _subsets_by_sum(sizes: Mapping[int, int]) -> Iterator[int]:
    """How many subsets of the cases have sizes that add up to 0, 1, 2 and so on.

    Adding up the members of all subsets with one sum gives that sum times their number, so each
    count follows from the few before it, without a convolution.
    """
    # For each size: how many subsets hold one given case of that size, for the sums to come.
    holding = {size: deque([0] * (size - 1) + [1]) for size in sizes}
    yield 1
    for total in count(1):
        ways = sum(size * sizes[size] * ahead[0] for size, ahead in holding.items()) // total
        for ahead in holding.values():
            ahead.append(ways - ahead.popleft())
        yield ways
