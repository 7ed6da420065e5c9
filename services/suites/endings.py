"""What follows when a suite's run ends: the promotion that waited for it, and notifications."""

from sqlmodel import col, select

from models.agents import Agent, Environment
from models.columns import now
from models.suites import Suite, SuiteRun, Trigger
from rules.errors import Refusal
from rules.notifications import NotificationKind
from rules.thresholds import Judgement, SuiteOutcome
from services.agents.guards import standing_failure
from services.agents.promotions import admit_awaited
from services.notifications.sending import notify
from services.work.transaction import Tx

_SAID = {
    SuiteOutcome.PASSES: "passed",
    SuiteOutcome.FAILS: "failed",
    SuiteOutcome.INCONCLUSIVE: "was inconclusive",
}
_NO_SECOND_CHANCE = (
    "The guard stays closed: this version failed the same test before, and nothing has changed."
)


def store_judgement(tx: Tx, run: SuiteRun, judgement: Judgement) -> None:
    run.outcome, run.reasons = judgement.outcome, list(judgement.reasons)
    tx.emit(tx.db.get_one(Suite, run.suite_id).agent_id, "suite.judged", run.id)


def conclude(tx: Tx, run: SuiteRun, judgement: Judgement) -> None:
    store_judgement(tx, run, judgement)
    run.finished_at = now()
    suite = tx.db.get_one(Suite, run.suite_id)
    if suite.settings.guards and run.outcome is SuiteOutcome.PASSES and standing_failure(tx, run):
        run.reasons = [*run.reasons, _NO_SECOND_CHANCE]
    environment = tx.db.get_one(Environment, suite.environment_id)
    if suite.settings.guards and environment.awaited == run.version:
        told = {run.requested_by, environment.awaited_by or run.requested_by}
        _tell(tx, suite, run, judgement.outcome, told, _settle_wait(tx, environment, run))
    elif _is_news(tx, run):
        _tell(tx, suite, run, judgement.outcome, {run.requested_by})


def _settle_wait(tx: Tx, environment: Environment, run: SuiteRun) -> str:
    """A following environment goes on waiting after a failure. A promotion ends with it."""
    if run.outcome is SuiteOutcome.FAILS and not environment.follows:
        environment.awaited = None
    try:
        admit_awaited(tx, environment)
    except Refusal:
        environment.awaited = None
        return f" Whoever asked for v{run.version} may no longer promote it."
    serves = "now serves" if environment.version == run.version else "does not serve"
    return f" '{environment.name}' {serves} v{run.version}."


def _is_news(tx: Tx, run: SuiteRun) -> bool:
    """One more pass in a row that nobody asked for is not."""
    if run.outcome is not SuiteOutcome.PASSES or run.trigger is Trigger.BY_HAND:
        return True
    earlier = select(SuiteRun).where(SuiteRun.suite_id == run.suite_id, SuiteRun.id < run.id)
    last = tx.db.exec(earlier.order_by(col(SuiteRun.id).desc()).limit(1)).first()
    return last is None or (last.outcome, last.version) != (run.outcome, run.version)


def _tell(
    tx: Tx, suite: Suite, run: SuiteRun, outcome: SuiteOutcome, members: set[str], more: str = ""
) -> None:
    agent, passed = tx.db.get_one(Agent, suite.agent_id), outcome is SuiteOutcome.PASSES
    kind = NotificationKind.SUITE_PASSED if passed else NotificationKind.SUITE_NOT_PASSED
    title = f"The suite '{suite.name}' {_SAID[outcome]} on {agent.name} v{run.version}.{more}"
    for member_id in members if passed else members | {agent.owner_id}:
        notify(
            tx, member_id, kind, run.id, agent.id, title, f"{run.id}:{outcome}", suite.dataset_id
        )
