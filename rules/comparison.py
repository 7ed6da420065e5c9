"""The result of comparing two sides, and the sentence that sums it up."""

from enum import StrEnum

from rules.rates import Change, Rate
from rules.values import Value


class Verdict(StrEnum):
    BETTER = "BETTER"
    MIXED = "MIXED"
    WORSE = "WORSE"
    NO_DIFFERENCE = "NO_DIFFERENCE"
    INCONCLUSIVE = "INCONCLUSIVE"
    INVALID = "INVALID"


class Tally(Value):
    """The counts for some cases. Pass rates are those of the first tries."""

    cases: int
    confirmed_fixes: int
    confirmed_regressions: int
    unconfirmed_fixes: int
    unconfirmed_regressions: int
    undecided: int
    baseline: Rate
    candidate: Rate
    change: Change | None
    """Over the cases whose first tries were decided on both sides."""


class TagResult(Tally):
    tag: str


class Comparison(Tally):
    verdict: Verdict
    p_value: float
    """One-sided, in the direction that the cases lean; 0.5 if they lean neither way."""
    by_tag: tuple[TagResult, ...]
    regressed: tuple[str, ...] = ()
    """The cases with a confirmed regression."""
    broken_must_pass: tuple[str, ...]
    """The must-pass cases with a confirmed regression."""
    noise_regressions: float
    """How many confirmed regressions the agent's own unsteadiness would cause."""
    more_questions: int | None
    """Roughly how many more would settle a `NO_DIFFERENCE`, if the cases lean one way."""
    harm_measured: bool
    unreviewed: int
    """Cases that no person has looked at."""
    summary: str = ""


def summarise(result: Comparison) -> str:
    """One plain sentence."""
    if result.verdict is Verdict.INVALID:
        return "Invalid: the two sides were graded differently, so they cannot be compared."
    if not result.cases:
        return "Inconclusive: there were no questions to compare."
    proven = result.verdict is not Verdict.NO_DIFFERENCE
    opening = result.verdict.capitalize() if proven else "Not proven"
    counts = (
        f"{_counted(result.confirmed_fixes, 'confirmed fix', 'es')} and "
        f"{_counted(result.confirmed_regressions, 'confirmed regression')} "
        f"in {_counted(result.cases, 'question')}"
    )
    return f"{opening}: {'; '.join([counts, *_explanation(result), *_caveats(result)])}."


def _explanation(result: Comparison) -> list[str]:
    if result.broken_must_pass:
        clauses = [f"it breaks {_counted(len(result.broken_must_pass), 'must-pass question')}"]
    elif result.verdict is Verdict.MIXED:
        clauses = ["weighted by how often such questions occur, it breaks more than it fixes"]
    else:
        clauses = []
    if result.more_questions:
        clauses.append(f"about {result.more_questions:,} more questions would likely settle it")
    elif result.verdict is Verdict.NO_DIFFERENCE:
        clauses.append("neither side is ahead")
    return clauses


def _caveats(result: Comparison) -> list[str]:
    unconfirmed = result.unconfirmed_fixes + result.unconfirmed_regressions
    caveats = {
        f"{_counted(unconfirmed, 'other difference')} did not repeat in every try": unconfirmed,
        f"{_counted(result.undecided, 'question')} stayed undecided": result.undecided,
        "harm to what already works was not measured": not result.harm_measured,
        f"no person has looked at {result.unreviewed:,} of the questions": result.unreviewed,
    }
    return [caveat for caveat, applies in caveats.items() if applies]


def _counted(number: int, noun: str, plural: str = "s") -> str:
    return f"{number:,} {noun}{'' if number == 1 else plural}"
