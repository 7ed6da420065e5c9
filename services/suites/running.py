"""Plans a suite's eval run and starts it, by hand or from the queue."""

from dataclasses import dataclass

from sqlmodel import col, select

from models.agents import Agent, Environment
from models.evals import EvalKind, EvalRun
from models.suites import Suite, SuiteRun
from rules.errors import conflict, invalid
from rules.permissions import Permission
from rules.thresholds import SuiteOutcome
from services.agents.environments import serving
from services.agents.versions import spec_at
from services.evals import lifecycle, planning
from services.spending import caps
from services.suites.catalogue import Basis, basis_of
from services.suites.queries import require_suite
from services.suites.queueing import jump_queue
from services.work.execution import Work
from services.work.transaction import Tx


@dataclass(frozen=True, slots=True)
class SuitePlan:
    suite: Suite
    version: int
    baseline_version: int | None
    reference_id: str | None
    eval: planning.Plan


def plan_suite(tx: Tx, suite_id: str, version: int | None = None) -> SuitePlan:
    """By default on the version that its environment waits for, or else serves.

    Another version is compared with the served one. The served one is asked twice and compared
    with its own last pass; before it has one, with the version that it replaced.
    """
    suite = require_suite(tx, suite_id, Permission.RUN)
    agent = tx.db.get_one(Agent, suite.agent_id)
    environment = tx.db.get_one(Environment, suite.environment_id)
    if version is None:
        version = environment.awaited or serving(tx, agent.id, environment.name).number
    tested = planning.version_side(tx, agent, version)
    basis = basis_of(tx, suite, spec_at(tx, agent.id, version).model)
    reference = _last_pass(tx, suite, version, basis) if version == environment.version else None
    baseline = None if reference else _baseline(environment, version)
    plan = planning.plan(
        tx,
        agent,
        basis.dataset,
        EvalKind.STABILITY if reference else EvalKind.SUITE,
        [planning.version_side(tx, agent, baseline), tested] if baseline else [tested],
        dataset_version=basis.dataset_version,
        grading=basis.grading,
    )
    if not plan.asked:
        raise invalid(f"The dataset '{basis.dataset.name}' has no cases.")
    return SuitePlan(suite, version, baseline, reference, plan)


def run_by_hand(tx: Tx, plan: SuitePlan, confirmed: int) -> SuiteRun:
    """With the caller's own rights, for no more than they confirmed."""
    suite = require_suite(tx, plan.suite.id, Permission.RUN)
    if suite.revision != plan.suite.revision:
        raise conflict("The suite has just been changed. Estimate it again.")
    caps.require_confirmed(plan.eval.price, confirmed)
    run = jump_queue(tx, suite, plan.version)
    _start(tx, run.id, plan)
    return run


async def start_queued(work: Work) -> None:
    """Planning reads every case, so it happens here and not where a trigger holds up writes."""
    plan = await work.read(_plan_queued, work.subject_id)
    await work.finish(_start, work.subject_id, plan)


def _plan_queued(tx: Tx, run_id: str) -> SuitePlan:
    run = tx.db.get_one(SuiteRun, run_id)
    return plan_suite(tx, run.suite_id, run.version)


def _start(tx: Tx, run_id: str, plan: SuitePlan) -> None:
    price = plan.eval.price
    caps.require_room(tx, plan.eval.account, price.likely)
    run = tx.db.get_one(SuiteRun, run_id)
    run.suite_revision, run.threshold = plan.suite.revision, plan.suite.settings.threshold
    run.baseline_version, run.reference_id = plan.baseline_version, plan.reference_id
    run.eval_run_id = lifecycle.start(tx, plan.eval, parent_id=run.id).id
    caps.set_limit(tx, run.id, price.at_most if plan.eval.priced else None)
    tx.emit(plan.suite.agent_id, "suite.started", run.id)


def _baseline(environment: Environment, version: int) -> int | None:
    if version != environment.version:
        return environment.version
    return environment.earlier[-1] if environment.earlier else None


def _last_pass(tx: Tx, suite: Suite, version: int, basis: Basis) -> str | None:
    query = select(EvalRun).join(SuiteRun).order_by(col(SuiteRun.id).desc())
    passes = query.where(
        SuiteRun.suite_id == suite.id,
        SuiteRun.version == version,
        SuiteRun.outcome == SuiteOutcome.PASSES,
    )
    last = tx.db.exec(passes.limit(1)).first()
    return last.id if last and last.grading == basis.grading else None
