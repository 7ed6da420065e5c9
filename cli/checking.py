"""Checks changes on held-out questions from the terminal."""

from collections.abc import Callable

from cli import session
from cli.local_models import announce_downloads, fetch
from cli.output import confirm, count, err
from cli.views.comparisons import Compared, compared_in
from cli.views.requests import say_price
from cli.working import Step, work_off
from models.agents import Agent
from models.datasets import Dataset
from models.evals import EvalRun
from rules.errors import conflict, not_found
from rules.money import Price
from services.access.policy import named
from services.evals.planning import Plan
from services.evals.queries import require_eval_run
from services.spending.caps import set_limit
from services.spending.ledger import cost_of
from services.suggestions.checks import plan_check, start_check
from services.suggestions.targets import suite_verdicts
from services.suites.queries import find_suite
from services.work.transaction import Tx


def check_suggestions(
    name: str, dataset: str | None, yes: bool, suite: str | None = None
) -> tuple[Compared, int]:
    with session.reading() as tx:
        agent_id = named(tx, Agent, name).id
        target_id = target_named(tx, agent_id, dataset, suite)
        plan = plan_check(tx, agent_id, target_id).plan
    return run_check(plan, lambda tx: start_check(tx, agent_id, target_id, plan.price.at_most), yes)


def target_named(tx: Tx, agent_id: str, dataset: str | None, suite: str | None) -> str | None:
    if suite is None:
        return named(tx, Dataset, dataset).id if dataset else None
    if found := find_suite(tx, agent_id, suite):
        return found.id
    raise not_found(f"The suite '{suite}'")


def run_check(
    plan: Plan, start: Callable[[Tx], EvalRun], yes: bool, budget: int | None = None
) -> tuple[Compared, int]:
    """Show the estimate, ask, and run. Answers the comparison and what it cost."""
    at_most = plan.price.at_most if budget is None else min(budget, plan.price.at_most)
    with session.reading() as tx:
        downloads = announce_downloads(tx, plan.model_names)
    baseline, candidate = (side.name for side in plan.sides)
    err.say(f"Testing {candidate} beside {baseline} on {count(plan.asked, 'held-out question')}")
    say_price(Price(likely=plan.price.likely, at_most=at_most))
    confirm("Start?", yes)
    fetch(downloads)
    with session.writing() as tx:
        run_id = start(tx).id
        set_limit(tx, run_id, at_most)
    work_off(lambda tx: _step(tx, run_id))
    with session.reading() as tx:
        for verdict in suite_verdicts(tx, [run_id]).values():
            err.say(verdict.text)
        if compared := compared_in(tx, run_id):
            return compared, cost_of(tx, [run_id])[run_id]
        raise conflict(require_eval_run(tx, run_id).reason or "The check was cancelled.")


def _step(tx: Tx, run_id: str) -> Step:
    run, cost = require_eval_run(tx, run_id), cost_of(tx, [run_id])[run_id]
    return Step("Testing on held-out questions", run.tries_done, run.tries_planned, cost)
