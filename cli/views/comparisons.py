"""The verdict of an eval run, with what stands beside it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from cli.output import count, finish, json_usd, out
from cli.views.reports import isolation_note
from models.datasets import CaseRevision
from models.evals import EvalRun, Side
from rules.comparison import Comparison, Verdict
from rules.money import dollars
from rules.rates import Rate
from services.evals.queries import regressions_of, require_eval_run, sides_of
from services.work.transaction import Tx

_COLOURS = {Verdict.BETTER: "green", Verdict.WORSE: "red", Verdict.INVALID: "red"}


@dataclass(frozen=True, slots=True)
class Compared:
    run: EvalRun
    comparison: Comparison
    sides: list[Side]
    """The baseline and one candidate."""
    regressions: list[CaseRevision]


def comparisons_in(tx: Tx, run: EvalRun) -> list[Compared]:
    baseline, *others = sides_of(tx, run)
    return [
        Compared(run, side.comparison, [baseline, side], regressions_of(tx, side))
        for side in others
        if side.comparison
    ]


def compared_in(tx: Tx, eval_run_id: str) -> Compared | None:
    run = require_eval_run(tx, eval_run_id)
    return comparisons_in(tx, run)[0] if run.comparison else None


def exit_code(compared: list[Compared]) -> int:
    """Harm that was seen counts before what stayed undecided."""
    results = [each.comparison for each in compared]
    verdicts = {result.verdict for result in results}
    if Verdict.INVALID in verdicts:
        return 2
    if verdicts & {Verdict.WORSE, Verdict.MIXED} or any(r.broken_must_pass for r in results):
        return 1
    return 2 if Verdict.INCONCLUSIVE in verdicts else 0


def print_comparisons(compared: list[Compared], cost: int, as_json: bool) -> None:
    def show() -> None:
        for each in compared:
            show_comparison(each)
        out.say(f"It cost {dollars(cost)}.")
        if compared[0].run.has_gaps:
            out.say("The same command with --resume asks the incomplete tries again.")

    described = [describe_comparison(each) for each in compared]
    several = {"comparisons": described} if len(described) > 1 else {}
    finish(as_json, {"comparison": described[0], **several, "cost_usd": json_usd(cost)}, show)


def print_stability(run: EvalRun, cost: int, as_json: bool) -> None:
    result = run.stability
    assert result, "a stability run that has ended has its result"

    def show() -> None:
        out.say(result.summary, f" It cost {dollars(cost)}.")
        for key in result.unsteady:
            out.say(("  ± ", "yellow"), " ".join(key.split()))

    figures = dict(result) | {"grades_changed": result.grades_changed, "summary": result.summary}
    finish(as_json, {"eval_run": run.id, "stability": figures, "cost_usd": json_usd(cost)}, show)


def describe_comparison(compared: Compared) -> dict[str, Any]:
    sides = [
        {
            "name": side.name,
            **side.summary.model_dump(exclude={"cost"}),
            "cost_usd": json_usd(side.summary.cost),
        }
        for side in compared.sides
        if side.summary
    ]
    regressions = [case.content.input for case in compared.regressions]
    return compared.comparison.model_dump() | {
        "eval_run": compared.run.id,
        "sides": sides,
        "regressions": regressions,
    }


def show_comparison(compared: Compared) -> None:
    result = compared.comparison
    colour = _COLOURS.get(result.verdict, "yellow")
    out.say("\n", (f" {result.verdict} ", f"bold reverse {colour}"), " ", result.summary)
    width = max(len(side.name) for side in compared.sides)
    for side in compared.sides:
        _show_side(side, width)
    if result.change:
        out.say(f"  {change_text(result)}")
    for name, note in notes_on(compared):
        out.say((f"  {name}: {note}", "dim"))
    _show_breakdown(compared)
    if compared.regressions:
        out.say((f"  {regressions_text(compared)}:", "red"))
    for case in compared.regressions:
        out.say(("    ✗ ", "red"), " ".join(case.content.input.split()))


def change_text(result: Comparison) -> str:
    if (change := result.change) is None:
        return ""
    low, value, high = (round(100 * x) for x in (change.low, change.value, change.high))
    return f"Change: {value:+} points (95% interval {low:+} to {high:+}), p = {result.p_value:.2g}"


def regressions_text(compared: Compared) -> str:
    noise = f"noise alone would cause about {compared.comparison.noise_regressions:.1f}"
    return f"{count(len(compared.regressions), 'confirmed regression')}; {noise}"


def notes_on(compared: Compared) -> Iterator[tuple[str, str]]:
    for side in compared.sides:
        if (summary := side.summary) and summary.reused:
            yield side.name, f"{count(summary.reused, 'answer')} reused from an earlier run"
        if summary and summary.intended_calls:
            yield side.name, isolation_note(summary.intended_calls, summary.unrecorded_calls)


def breakdown(compared: Compared) -> list[tuple[str, Rate, Rate]]:
    """Both sides' rates for each tag, and for each check if there are several."""
    rows = [(f"tag {tag.tag}", tag.baseline, tag.candidate) for tag in compared.comparison.by_tag]
    before, after = (side.summary.by_criterion if side.summary else {} for side in compared.sides)
    if len(names := before | after) > 1:
        rows += [(f"check {n}", Rate(*before.get(n, ())), Rate(*after.get(n, ()))) for n in names]
    return rows


def _show_side(side: Side, width: int) -> None:
    if summary := side.summary:
        median = summary.median_latency_ms
        latency = "" if median is None else f", median {median:,} ms"
        figures = f"  {dollars(summary.cost)}{latency}"
        out.say(f"  {side.name:{width}}  {summary.rate.text}", (figures, "dim"))


def _show_breakdown(compared: Compared) -> None:
    rows = breakdown(compared)
    width = max((len(name) for name, _, _ in rows), default=0)
    for name, old, new in rows:
        out.say((f"    {name:{width}}  {old.passed}/{old.total} → {new.passed}/{new.total}", "dim"))
