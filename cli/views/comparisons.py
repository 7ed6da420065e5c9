"""The verdict of an eval run, with what stands beside it."""

from dataclasses import dataclass
from typing import Any

from cli.output import count, json_usd, out
from models.datasets import CaseRevision
from models.evals import EvalRun, Side
from rules.comparison import Comparison, Verdict
from rules.money import dollars
from rules.pairs import Outcome
from rules.rates import Rate
from services.datasets.queries import revisions_by_id
from services.evals.queries import list_results, require_eval_run, sides_by_run
from services.work.transaction import Tx, chunks

_COLOURS = {Verdict.BETTER: "green", Verdict.WORSE: "red", Verdict.INVALID: "red"}


@dataclass(frozen=True, slots=True)
class Compared:
    run: EvalRun
    comparison: Comparison
    sides: list[Side]
    regressions: list[CaseRevision]


def compared_in(tx: Tx, eval_run_id: str) -> Compared | None:
    run = require_eval_run(tx, eval_run_id)
    if run.comparison is None:
        return None
    broken = (
        each.revision_id for each in list_results(tx, run.id, Outcome.CONFIRMED_REGRESSION).all(tx)
    )
    regressions = [case for ids in chunks(broken) for case in revisions_by_id(tx, ids).values()]
    return Compared(run, run.comparison, sides_by_run(tx, [run.id])[run.id], regressions)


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
    if change := result.change:
        low, value, high = (round(100 * x) for x in (change.low, change.value, change.high))
        out.say(
            f"  Change: {value:+} points (95% interval {low:+} to {high:+}), "
            f"p = {result.p_value:.2g}"
        )
    _show_breakdown(compared)
    if compared.regressions:
        noise = f"noise alone would cause about {result.noise_regressions:.1f}"
        out.say((f"  {count(len(compared.regressions), 'confirmed regression')}; {noise}:", "red"))
    for case in compared.regressions:
        out.say(("    ✗ ", "red"), " ".join(case.content.input.split()))


def _show_side(side: Side, width: int) -> None:
    if summary := side.summary:
        latency = (
            ""
            if summary.median_latency_ms is None
            else f", median {summary.median_latency_ms:,} ms"
        )
        out.say(
            f"  {side.name:{width}}  {summary.rate.text}",
            (f"  {dollars(summary.cost)}{latency}", "dim"),
        )


def _show_breakdown(compared: Compared) -> None:
    rows = [
        (f"tag {each.tag}", each.baseline, each.candidate) for each in compared.comparison.by_tag
    ]
    before, after = (
        side.summary.by_criterion if side.summary else {} for side in compared.sides[:2]
    )
    if len(before) > 1:
        rows += [
            (f"check {name}", Rate(*before[name]), Rate(*after.get(name, (0, 0))))
            for name in before
        ]
    width = max((len(name) for name, _, _ in rows), default=0)
    for name, old, new in rows:
        out.say((f"    {name:{width}}  {old.passed}/{old.total} → {new.passed}/{new.total}", "dim"))
