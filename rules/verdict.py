"""Whether a candidate is better than its baseline: a paired test over cases."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import ceil
from typing import Any

from rules.comparison import Comparison, TagResult, Verdict, summarise
from rules.pairs import (
    TRIES,
    Outcome,
    Pair,
    Reading,
    outcome,
    read,
)
from rules.rates import Rate, paired_change
from rules.scores import TryStatus
from rules.sign_flip import mid_p

SIGNIFICANCE = 0.05
_FEWEST_FIXES = 4
# The normal quantiles for a one-sided test at 5% that succeeds four times in five.
_Z_TO_SETTLE = 1.645 + 0.842


def compare(
    pairs: Iterable[Pair], *, graded_alike: bool = True, keep_working_share: float | None = None
) -> Comparison:
    """Judge the candidate on these cases.

    `keep_working_share` is the share of production, from 0 to 1, that the keep-working cases
    stand for. Without it every case weighs the same.
    """
    pairs = list(pairs)
    readings = [read(pair) for pair in pairs]
    verdict = _verdict(pairs, readings, keep_working_share) if graded_alike else Verdict.INVALID
    differences = [reading.certain for reading in readings]
    lean = -1 if sum(differences) < 0 else 1
    result = Comparison(
        **_tally(readings),
        verdict=verdict,
        p_value=mid_p(Counter(lean * difference for difference in differences)),
        by_tag=_by_tag(pairs, readings),
        regressed=tuple(p.case for p in pairs if outcome(p) is Outcome.CONFIRMED_REGRESSION),
        broken_must_pass=_broken_must_pass(pairs, differences),
        noise_regressions=_noise_regressions(pairs),
        more_questions=_more_questions(differences) if verdict is Verdict.NO_DIFFERENCE else None,
        harm_measured=_harm_measured(pairs),
        unreviewed=sum(not pair.reviewed for pair in pairs),
    )
    return result.model_copy(update={"summary": summarise(result)})


def smallest_gain(cases: int) -> float | None:
    """The smallest rise in pass rate that this many cases can prove, or None if they prove none."""
    return _FEWEST_FIXES / cases if cases >= _FEWEST_FIXES else None


def _verdict(pairs: Sequence[Pair], readings: Sequence[Reading], share: float | None) -> Verdict:
    # No verdict falls when a difference rises, so the two extremes speak for all in between.
    worst = _decide(pairs, [reading.lowest for reading in readings], share)
    undecided = sum(reading.outcome is Outcome.UNDECIDED for reading in readings)
    if undecided and worst != _decide(pairs, [reading.highest for reading in readings], share):
        return Verdict.INCONCLUSIVE
    mostly_undecided = 2 * undecided > len(pairs)
    if undecided == len(pairs) or (mostly_undecided and worst is Verdict.NO_DIFFERENCE):
        return Verdict.INCONCLUSIVE
    return worst


def _decide(pairs: Sequence[Pair], differences: Sequence[int], share: float | None) -> Verdict:
    p_value = mid_p(Counter(differences))
    if p_value >= 1 - SIGNIFICANCE:
        return Verdict.WORSE
    if p_value > SIGNIFICANCE:
        return Verdict.NO_DIFFERENCE
    if _broken_must_pass(pairs, differences) or _nets_a_loss(pairs, differences, share):
        return Verdict.MIXED
    return Verdict.BETTER


def _broken_must_pass(pairs: Sequence[Pair], differences: Sequence[int]) -> tuple[str, ...]:
    cases = zip(pairs, differences, strict=True)
    return tuple(pair.case for pair, difference in cases if pair.must_pass and difference == -TRIES)


def _nets_a_loss(pairs: Sequence[Pair], differences: Sequence[int], share: float | None) -> bool:
    """Whether confirmed regressions outweigh confirmed fixes, as production would meet them."""
    sizes = Counter(pair.keep_working for pair in pairs)
    net: Counter[bool] = Counter()
    for pair, difference in zip(pairs, differences, strict=True):
        if abs(difference) == TRIES:
            net[pair.keep_working] += difference // TRIES
    if share is None or len(sizes) == 1:
        return net.total() < 0
    weight = Fraction(share).limit_denominator()
    return weight * net[True] / sizes[True] + (1 - weight) * net[False] / sizes[False] < 0


def _harm_measured(pairs: Sequence[Pair]) -> bool:
    mostly_failures = 2 * sum(pair.from_failure for pair in pairs) > len(pairs)
    return not mostly_failures or any(pair.keep_working for pair in pairs)


def _noise_regressions(pairs: Sequence[Pair]) -> float:
    """Estimated from unsteady cases alone, so that real fixes and breaks do not count as noise.

    Three passes fall on six tries in twelve ways with first tries that differ, and noise makes
    them equally likely. One is a confirmed regression, one a confirmed fix, ten are unconfirmed.
    """
    unconfirmed = (Outcome.UNCONFIRMED_FIX, Outcome.UNCONFIRMED_REGRESSION)
    tries = (p.baseline[:TRIES] + p.candidate[:TRIES] for p in pairs if outcome(p) in unconfirmed)
    return sum(each.count(TryStatus.PASSED) == TRIES for each in tries) / 10


def _more_questions(differences: Sequence[int]) -> int | None:
    """To two digits, supposing that further questions go as these did."""
    lead = sum(differences)
    if not lead:
        return None
    growth = _Z_TO_SETTLE**2 * sum(difference**2 for difference in differences) / lead**2
    more = max(2, ceil(len(differences) * (growth - 1)))
    return round(more, 2 - len(str(more)))


def _by_tag(pairs: Sequence[Pair], readings: Sequence[Reading]) -> tuple[TagResult, ...]:
    tagged = defaultdict(list)
    for pair, reading in zip(pairs, readings, strict=True):
        for tag in set(pair.tags):
            tagged[tag].append(reading)
    return tuple(TagResult(tag=tag, **_tally(tagged[tag])) for tag in sorted(tagged))


def _tally(readings: Sequence[Reading]) -> dict[str, Any]:
    outcomes = Counter(reading.outcome for reading in readings)
    firsts = Counter((reading.first_baseline, reading.first_candidate) for reading in readings)
    paired = sum(n for (before, after), n in firsts.items() if before.decided and after.decided)
    gained = firsts[TryStatus.FAILED, TryStatus.PASSED]
    lost = firsts[TryStatus.PASSED, TryStatus.FAILED]
    return {
        "cases": len(readings),
        "confirmed_fixes": outcomes[Outcome.CONFIRMED_FIX],
        "confirmed_regressions": outcomes[Outcome.CONFIRMED_REGRESSION],
        "unconfirmed_fixes": outcomes[Outcome.UNCONFIRMED_FIX],
        "unconfirmed_regressions": outcomes[Outcome.UNCONFIRMED_REGRESSION],
        "undecided": outcomes[Outcome.UNDECIDED],
        "baseline": Rate.of(reading.first_baseline for reading in readings),
        "candidate": Rate.of(reading.first_candidate for reading in readings),
        "change": paired_change(gained, lost, paired),
    }
