"""A change of model: what a run would cost, and the proof that accepting it needs."""

from dataclasses import dataclass

from sqlmodel import col, select

from llm.messages import Usage
from models.agents import Agent
from models.evals import EvalRun, Try
from models.runs import Run
from models.suggestions import Check
from rules.changes.applying import collisions, resulting_spec
from rules.changes.proof import why_unproven
from rules.conversation import RunSource, RunStatus
from rules.errors import Refusal, conflict
from rules.progress import WorkStatus
from rules.spec import Spec
from services.runs.queries import readable_runs
from services.spending.profiles import fingerprint_of, load_model, profile_named
from services.suggestions.panel import changes_of, waiting_changes
from services.work.transaction import Tx

RECENT_RUNS = 100
ENOUGH_RUNS = 5


@dataclass(frozen=True, slots=True)
class CostPerRun:
    before: int | None
    after: int | None
    """None without a run to go by, or without a price."""
    runs: int

    @property
    def rough(self) -> bool:
        return self.runs < ENOUGH_RUNS


def cost_per_run(tx: Tx, agent_id: str, before: str, after: str) -> CostPerRun:
    """From the tokens of the agent's latest runs: in production or, failing that, in tests."""
    usages: list[Usage] = []
    for source in (RunSource.PRODUCTION, RunSource.TEST, RunSource.EVAL):
        query = select(Run.input_tokens, Run.output_tokens).where(
            Run.agent_id == agent_id, Run.source == source, readable_runs(tx)
        )
        rows = tx.db.exec(query.order_by(col(Run.id).desc()).limit(RECENT_RUNS))
        usages = usages or [Usage(read, written) for read, written in rows if read]
    return CostPerRun(_mean_cost(tx, before, usages), _mean_cost(tx, after, usages), len(usages))


def require_proof(tx: Tx, agent: Agent) -> None:
    """Refuse unless a check of the draft with all that waits found nothing wrong."""
    waiting = waiting_changes(tx, agent)
    run = None
    if all(each.fits for each in waiting) and not collisions(changes_of(waiting)):
        run = _latest_check(tx, agent, resulting_spec(agent.draft, changes_of(waiting).values()))
    if why := why_unproven(
        run.comparison if run else None, crashed=run is not None and _crashed(tx, run)
    ):
        raise conflict(why)


def _latest_check(tx: Tx, agent: Agent, resulting: Spec) -> EvalRun | None:
    query = (
        select(EvalRun)
        .join(Check)
        .where(
            Check.agent_id == agent.id,
            Check.resulting == resulting.fingerprint(),
            Check.model == fingerprint_of(profile_named(tx, resulting.model)),
            EvalRun.status == WorkStatus.COMPLETED,
        )
    )
    return tx.db.exec(query.order_by(col(EvalRun.id).desc()).limit(1)).first()


def _crashed(tx: Tx, run: EvalRun) -> bool:
    query = (
        select(Run.id)
        .join(Try)
        .where(Try.eval_run_id == run.id, Try.side > 0, Run.status == RunStatus.FAILED)
    )
    return tx.db.exec(query.limit(1)).first() is not None


def _mean_cost(tx: Tx, profile: str, usages: list[Usage]) -> int | None:
    try:
        model = load_model(tx, profile)
    except Refusal:
        return None
    return sum(map(model.tariff.cost, usages)) // len(usages) if usages and model.priced else None
