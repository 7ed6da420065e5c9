"""Pass rates and the comparison of two sides."""

import strawberry

from rules import comparison, rates
from schema.views import View, enum, field

enum(comparison.Verdict, "What a paired test over the cases says of the candidate.")


@strawberry.type(description="A pass rate with its denominator.")
class Rate(View[rates.Rate]):
    passed: int = field("Passed.")
    failed: int = field("Failed.")
    undecided: int = field("Incomplete or ungraded: neither a pass nor a failure.")
    total: int = field("All three together.")
    share: float | None = field("Passed, out of those decided, from 0 to 1.")
    interval: list[float] | None = field("The 95% interval of `share`.")
    text: str = field("The rate in words, always with its denominator.")


@strawberry.type(description="A difference between two pass rates, from -1 to 1.")
class RateChange:
    value: float = field("The candidate's rate minus the baseline's.")
    low: float = field("The lower end of its 95% interval.")
    high: float = field("The upper end of its 95% interval.")


@strawberry.type
class Tally:
    cases: int = field("The number of cases.")
    confirmed_fixes: int = field("Cases that failed in every try before, and pass in every try.")
    confirmed_regressions: int = field("Cases that passed in every try before, and fail in every.")
    unconfirmed_fixes: int = field("Fixes that asking again did not confirm.")
    unconfirmed_regressions: int = field("Regressions that asking again did not confirm.")
    undecided: int = field("Cases with a try that is incomplete or ungraded.")
    baseline: Rate = field("The baseline's first tries.")
    candidate: Rate = field("The candidate's first tries.")
    change: RateChange | None = field("The change in pass rate.")


@strawberry.type(description="The comparison on the cases with one tag.")
class TagComparison(Tally):
    tag: str = field("The tag.")


@strawberry.type(description="A candidate against its baseline.")
class Comparison(Tally, View[comparison.Comparison]):
    verdict: comparison.Verdict = field("The verdict.")
    summary: str = field("The result in one sentence.")
    p_value: float = field("The one-sided mid-p of the sign-flip test.")
    by_tag: list[TagComparison] = field("The same counts for each tag.")
    regressed: list[str] = field("The keys of the cases with a confirmed regression.")
    broken_must_pass: list[str] = field("The keys of must-pass cases with a confirmed regression.")
    noise_regressions: float = field("How many confirmed regressions noise alone would cause.")
    more_questions: int | None = field("Roughly how many more would settle a `NO_DIFFERENCE`.")
    harm_measured: bool = field("False for a set that holds only earlier failures.")
    unreviewed: int = field("Cases that no person has looked at.")
