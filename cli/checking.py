"""Checks an agent's waiting suggestions from the terminal."""

from cli import session
from cli.local_models import announce_downloads, fetch
from cli.output import confirm, count, err
from cli.views.comparisons import Compared, compared_in
from cli.views.requests import say_price
from cli.working import Step, work_off
from models.agents import Agent
from models.datasets import Dataset
from rules.errors import conflict
from services.access.policy import named
from services.evals.queries import require_eval_run
from services.spending.ledger import cost_of
from services.suggestions.checks import plan_check, start_check
from services.work.transaction import Tx


def check_suggestions(name: str, dataset: str | None, yes: bool) -> tuple[Compared, int]:
    """The comparison, and what it cost."""
    with session.reading() as tx:
        agent_id = named(tx, Agent, name).id
        dataset_id = named(tx, Dataset, dataset).id if dataset else None
        plan = plan_check(tx, agent_id, dataset_id).plan
        downloads = announce_downloads(tx, plan.model_names)
    baseline, candidate = (side.name for side in plan.sides)
    err.say(f"Testing {candidate} beside {baseline} on {count(plan.asked, 'held-out question')}")
    say_price(plan.price)
    confirm("Start?", yes)
    fetch(downloads)
    with session.writing() as tx:
        run_id = start_check(tx, agent_id, dataset_id, plan.price.at_most).id
    work_off(lambda tx: _step(tx, run_id))
    with session.reading() as tx:
        if compared := compared_in(tx, run_id):
            return compared, cost_of(tx, [run_id])[run_id]
        raise conflict(require_eval_run(tx, run_id).reason or "The check was cancelled.")


def _step(tx: Tx, run_id: str) -> Step:
    run = require_eval_run(tx, run_id)
    return Step(
        "Testing on held-out questions",
        run.tries_done,
        run.tries_planned,
        cost_of(tx, [run_id])[run_id],
    )
