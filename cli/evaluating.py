"""Drives eval runs from the terminal: estimate, confirm, start or resume, and wait."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cli import session
from cli.local_models import announce_downloads, fetch
from cli.output import confirm, count, err, show_notes
from cli.working import Step, work_off
from models.agents import Agent
from models.datasets import Dataset
from models.evals import EvalRun
from rules.errors import conflict, invalid
from rules.money import Price, dollars
from rules.progress import WorkStatus
from rules.reports import EvalType, Report, Selector
from rules.results import RunOptions
from rules.verdict import smallest_gain
from services.access.policy import named
from services.datasets.catalogue import dataset_for
from services.evals import lifecycle
from services.evals.planning import Plan, Wish, find_earlier, plan_ordinary
from services.evals.queries import eval_runs_by_id
from services.evals.regrading import Rest, estimate_rest
from services.reports import evaluations, files, selecting
from services.reports.history import require_evaluation
from services.reports.writing import report_of
from services.spending.ledger import cost_of
from services.work.transaction import Tx

_NOTHING_TO_RESUME = "No earlier run has these cases, this grading and these sides: starting anew."


@dataclass(frozen=True, slots=True)
class Order:
    options: RunOptions
    resume: bool
    yes: bool
    in_children: bool = False


def options_of(
    concurrency: int | None, timeout: float | None, jobs: int | None = None, fail_fast: bool = False
) -> RunOptions:
    if concurrency is not None and jobs is not None:
        raise invalid("Give --jobs or --concurrency, not both.")
    given = {"concurrency": jobs or concurrency, "timeout": timeout, "fail_fast": fail_fast}
    return RunOptions.parse({name: value for name, value in given.items() if value is not None})


def require_writable(path: Path | None) -> None:
    """Before anything is paid. An earlier run's file is emptied, so CI cannot take it for new."""
    if path:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"")


def cases_of(selector: Selector) -> list[dict[str, Any]]:
    with session.reading() as tx:
        return [
            {"id": c.key, "dataset": d.name, "input": r.content.input, "tags": r.content.tags}
            for d, c, r in selecting.list_cases(tx, selector)
        ]


def evaluate(
    selector: Selector, version: int | None, order: Order, writes_report: bool
) -> tuple[Report, Path | None]:
    evaluation_id = _begin_evaluation(selector, version, order, writes_report)
    with session.reading() as tx:
        runs = evaluations.runs_of(tx, evaluation_id)
    _wait_for(runs, order.in_children)
    with session.reading() as tx:
        evaluation = require_evaluation(tx, evaluation_id)
        if evaluation.status is not WorkStatus.COMPLETED or evaluation.totals is None:
            raise conflict(_why_unfinished(evaluation.status, evaluation.reason, runs))
        if not writes_report:
            return report_of(tx, evaluation, evaluation.totals), None
        path = files.last_run_path(tx.store, tx.organisation_id, selector.type)
        return files.read(tx.store, tx.organisation_id, evaluation.id), path


def run_on_agent(name: str, dataset: str | None, wish: Wish, order: Order) -> EvalRun:
    with session.reading() as tx:
        dataset_id = named(tx, Dataset, dataset).id if dataset else None
        plan = plan_ordinary(tx, dataset_for(tx, named(tx, Agent, name), dataset_id).id, wish)
        earlier = find_earlier(tx, plan) if order.resume else None
    run = _resume_run(earlier, order) if earlier else _start_run(plan, order)
    _wait_for([run], order.in_children)
    with session.reading() as tx:
        run = eval_runs_by_id(tx, [run.id])[run.id]
    if run.status is not WorkStatus.COMPLETED:
        raise conflict(_why_unfinished(run.status, run.reason, [run]))
    return run


def cost_of_runs(runs: Sequence[EvalRun]) -> int:
    with session.reading() as tx:
        return sum(cost_of(tx, [run.id for run in runs]).values())


def _begin_evaluation(selector: Selector, version: int | None, order: Order, writes: bool) -> str:
    with session.reading() as tx:
        selected = selecting.select_runs(tx, selector, version)
        earlier = evaluations.find_earlier(tx, selected) if order.resume else None
        runs = evaluations.runs_of(tx, earlier.id) if earlier else []
    free = not selected.price.at_most and all(plan.priced for plan in selected.plans)
    yes = order.yes or (selector.type is EvalType.RETRIEVAL and free)
    if earlier:
        rests = _confirmed_rests(runs, yes)
        with session.writing() as tx:
            evaluations.resume(tx, earlier.id, rests, order.options, writes)
        return earlier.id
    confirm_plans(selected.plans, order.resume, yes)
    with session.writing() as tx:
        return evaluations.start(tx, selected, selected.price.at_most, order.options, writes).id


def _start_run(plan: Plan, order: Order) -> EvalRun:
    confirm_plans([plan], order.resume, order.yes)
    with session.writing() as tx:
        return lifecycle.start_confirmed(tx, plan, plan.price.at_most, order.options)


def _resume_run(run: EvalRun, order: Order) -> EvalRun:
    if rest := _confirmed_rests([run], order.yes).get(run.id):
        with session.writing() as tx:
            lifecycle.resume(tx, run.id, rest.allowance, order.options)
    return run


def confirm_plans(plans: Sequence[Plan], wanted_to_resume: bool, yes: bool) -> None:
    if wanted_to_resume:
        err.say(_NOTHING_TO_RESUME)
    downloads = announce_plans(plans)
    confirm("Start?", yes)
    fetch(downloads)


def announce_plans(plans: Sequence[Plan]) -> list[str]:
    """Say what they ask and cost. Answers the local models that must be fetched first."""
    for plan in plans:
        err.say(_outline(plan))
        show_notes(plan.warnings)
    err.say(_cost(plans))
    with session.reading() as tx:
        return announce_downloads(tx, {name for plan in plans for name in plan.model_names})


def _confirmed_rests(runs: Sequence[EvalRun], yes: bool) -> dict[str, Rest]:
    with session.reading() as tx:
        rests = {run.id: estimate_rest(tx, run.id) for run in runs if lifecycle.can_resume(run)}
    left = sum(rest.tries for rest in rests.values())
    err.say(f"Resuming, with {count(left, 'try', 'tries')} to do. {_cost(list(rests.values()))}")
    confirm("Go on?", yes or not left)
    return rests


def _outline(plan: Plan) -> str:
    sides = " and ".join(side.name for side in plan.sides)
    line = f"{count(plan.asked, 'case')} of '{plan.dataset.name}', on {sides}."
    if plan.reused:
        line += f" {count(plan.reused, 'answer')} of the last day can be reused."
    if len(plan.sides) > 1:
        gain = smallest_gain(plan.asked)
        line += (
            f" It can show {f'a gain of {100 * gain:.3g} points or more' if gain else 'no gain'}."
        )
    return line


def _cost(parts: Sequence[Plan | Rest]) -> str:
    if not all(part.priced for part in parts):
        return "The cost is not known and not limited, since a model has no price."
    price = sum((part.price for part in parts), Price())
    return f"It will likely cost {dollars(price.likely)}, and at most {dollars(price.at_most)}."


def _wait_for(runs: Sequence[EvalRun], in_children: bool) -> None:
    ids = [run.id for run in runs]

    def look(tx: Tx) -> Step:
        now = eval_runs_by_id(tx, ids).values()
        done, planned = sum(r.tries_done for r in now), sum(r.tries_planned for r in now)
        return Step("Asking", done, planned, sum(cost_of(tx, ids).values()))

    work_off(look, in_children)


def _why_unfinished(status: WorkStatus, reason: str | None, runs: Sequence[EvalRun]) -> str:
    cost = dollars(cost_of_runs(runs))
    if status is WorkStatus.CANCELLED:
        return f"This was cancelled, after it cost {cost}."
    return (
        f"{reason or 'Another process took over.'} It has cost {cost}. "
        "The same command with --resume goes on from here, and buys nothing again."
    )
