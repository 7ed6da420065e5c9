"""What a check must have shown before a change of model is accepted."""

from rules.comparison import Comparison, Verdict


def why_unproven(comparison: Comparison | None, crashed: bool) -> str | None:
    """`comparison` is that of the latest check of the draft with all waiting suggestions."""
    if comparison is None:
        return "A change of model needs a check of this draft with all that waits now."
    if comparison.confirmed_regressions:
        return (
            f"The check on the new model confirmed regressions: {comparison.confirmed_regressions}."
        )
    if comparison.undecided or comparison.verdict in (Verdict.INCONCLUSIVE, Verdict.INVALID):
        return "The check on the new model left cases undecided. Grade them, or check again."
    if crashed:
        return "The agent crashed on the new model. Fix what failed, and check again."
    return None
