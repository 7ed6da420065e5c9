from dataclasses import replace
from itertools import product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.verdicts import SCENARIOS, simulate
from rules.comparison import Comparison, Verdict
from rules.pairs import Outcome, Pair, outcome
from rules.rates import Rate
from rules.scores import TryStatus
from rules.verdict import compare, smallest_gain

STATUS = dict(zip("PF?U", TryStatus, strict=True))
FIX, BREAK, SAME = "FFF/PPP", "PPP/FFF", "P/P"


def pairs(tries, times=1, **flags):
    sides = [tuple(STATUS[letter] for letter in side) for side in tries.split("/")]
    return [Pair(f"{tries} {number}", *sides, **flags) for number in range(times)]


@pytest.mark.parametrize(
    ("tries", "expected"),
    [
        (SAME, Outcome.UNCHANGED_PASS),
        ("FPP/F??", Outcome.UNCHANGED_FAIL),
        (FIX, Outcome.CONFIRMED_FIX),
        ("FFP/PPP", Outcome.UNCONFIRMED_FIX),
        (BREAK, Outcome.CONFIRMED_REGRESSION),
        ("PPP/FPF", Outcome.UNCONFIRMED_REGRESSION),
        *[(tries, Outcome.UNDECIDED) for tries in ("F/P", "FFF/PP?", "P/U", "?/?", "/P")],
    ],
)
def test_an_outcome_is_confirmed_when_every_try_agrees(tries, expected):
    assert outcome(*pairs(tries)) is expected


@pytest.mark.parametrize(
    ("cases", "verdict"),
    [
        (pairs(FIX, 4) + pairs(SAME, 26), Verdict.BETTER),
        (pairs(FIX, 3) + pairs(SAME, 27), Verdict.NO_DIFFERENCE),
        (pairs(FIX, 4) + pairs(BREAK), Verdict.NO_DIFFERENCE),
        (pairs(BREAK, 4), Verdict.WORSE),
        (pairs(FIX, 12) + pairs(BREAK, must_pass=True), Verdict.MIXED),
        (pairs(FIX, 12) + pairs("PPP/FPF", must_pass=True), Verdict.BETTER),
        (pairs(FIX, 12) + pairs("P/?"), Verdict.BETTER),
        (pairs(FIX, 12) + pairs("P/?", must_pass=True), Verdict.INCONCLUSIVE),
        (pairs(FIX, 4) + pairs("P/?"), Verdict.INCONCLUSIVE),
        (pairs("F/P", 4), Verdict.INCONCLUSIVE),
        (pairs(SAME, 29) + pairs("?/?"), Verdict.NO_DIFFERENCE),
        (pairs(SAME) + pairs("U/U", 3), Verdict.INCONCLUSIVE),
        (pairs("?/?"), Verdict.INCONCLUSIVE),
        ([], Verdict.INCONCLUSIVE),
    ],
)
def test_verdicts(cases, verdict):
    assert compare(cases).verdict is verdict


def test_sides_that_were_graded_differently_are_invalid():
    assert compare(pairs(FIX, 9), graded_alike=False).verdict is Verdict.INVALID


def test_the_p_value_follows_the_lean():
    assert compare(pairs(FIX, 4)).p_value == compare(pairs(BREAK, 4)).p_value == 1 / 32
    assert compare(pairs(SAME, 4)).p_value == 0.5


def completions(pair):
    decided = (TryStatus.PASSED, TryStatus.FAILED)
    options = [(s,) if s.decided else decided for s in pair.baseline + pair.candidate]
    return [replace(pair, baseline=each[:3], candidate=each[3:]) for each in product(*options)]


@given(
    st.integers(2, 7),
    st.integers(0, 4),
    st.text("PF?", min_size=6, max_size=6),
    st.booleans(),
    st.booleans(),
)
def test_inconclusive_exactly_when_undecided_tries_matter(fixes, breaks, tries, must_pass, keep):
    decided = pairs(FIX, fixes) + pairs(BREAK, breaks) + pairs(SAME, 3, keep_working=True)
    [open_case] = pairs(f"{tries[:3]}/{tries[3:]}", must_pass=must_pass, keep_working=keep)

    def verdict(last):
        return compare([*decided, last], keep_working_share=0.9).verdict

    possible = set(map(verdict, completions(open_case)))
    assert verdict(open_case) is (possible.pop() if len(possible) == 1 else Verdict.INCONCLUSIVE)


def test_breaking_what_production_mostly_asks_is_not_better():
    rated_down = pairs(FIX, 20, from_failure=True) + pairs("F/F", 40, from_failure=True)
    working = pairs(BREAK, 3, keep_working=True) + pairs(SAME, 27, keep_working=True)
    result = compare(rated_down + working, keep_working_share=0.95)
    assert result.verdict is Verdict.MIXED
    assert "breaks more than it fixes" in result.summary
    assert result.harm_measured
    assert compare(rated_down + working, keep_working_share=0.5).verdict is Verdict.BETTER


def test_a_set_of_unreviewed_failures_says_so():
    assert compare(pairs(FIX, 5, from_failure=True, reviewed=False)).summary == (
        "Better: 5 confirmed fixes and 0 confirmed regressions in 5 questions; harm to what "
        "already works was not measured; no person has looked at 5 of the questions."
    )


def test_not_proven_says_how_many_more_questions_would_settle_it():
    result = compare(pairs(FIX, 3) + pairs(BREAK) + pairs(SAME, 26))
    assert result.summary == (
        "Not proven: 3 confirmed fixes and 1 confirmed regression in 30 questions; "
        "about 160 more questions would likely settle it."
    )
    assert compare(pairs(FIX, 18) + pairs(BREAK, 6) + pairs(SAME, 156)).verdict is Verdict.BETTER
    assert compare(pairs(SAME, 30)).more_questions is None


def test_the_figures_beside_the_verdict_survive_storage():
    result = compare(
        pairs(FIX, 2, tags=("fees", "cards", "fees"))
        + pairs(BREAK, tags=("fees",), must_pass=True)
        + pairs("FPF/PPP")
        + pairs("P/?")
    )
    assert (result.baseline, result.candidate) == (Rate(2, 3, 0), Rate(3, 1, 1))
    assert (result.change.value, result.change.cases) == (0.5, 4)
    assert (result.cases, result.unconfirmed_fixes, result.undecided) == (5, 1, 1)
    assert result.broken_must_pass == (f"{BREAK} 0",)
    by_tag = [(each.tag, each.cases, each.confirmed_regressions) for each in result.by_tag]
    assert by_tag == [("cards", 2, 0), ("fees", 3, 1)]
    assert Comparison.parse(result.stored()) == result


def test_noise_regressions_predicts_what_a_placebo_breaks():
    random = Random(1)
    tries = ["".join(random.choices("PF", (2, 1), k=6)) for _ in range(20_000)]
    result = compare(pairs(f"{each[:3]}/{each[3:]}")[0] for each in tries)
    assert result.noise_regressions == pytest.approx(result.confirmed_regressions, rel=0.15)
    assert compare(pairs(FIX, 30) + pairs(BREAK, 5)).noise_regressions == 0


def test_the_smallest_gain_is_the_one_that_the_test_can_show():
    fixes = round(40 * smallest_gain(40))
    assert compare(pairs(FIX, fixes)).verdict is Verdict.BETTER
    assert compare(pairs(FIX, fixes - 1)).verdict is Verdict.NO_DIFFERENCE
    assert smallest_gain(fixes - 1) is None


@pytest.mark.parametrize("scenario", [s for s in SCENARIOS if s.cases == 30], ids=lambda s: s.name)
def test_placebos_are_rarely_called_better_and_gains_often(scenario):
    assert scenario.met_by(simulate(scenario, trials=1_000, seed=1)["redraft"])
