"""What the suites that guard an environment have said about a version."""

from dataclasses import dataclass

from sqlmodel import col, select

from models.agents import Environment
from models.evals import EvalRun, Side
from models.suites import Suite, SuiteRun
from rules.thresholds import SuiteOutcome
from services.work.transaction import Tx

_DECIDED = col(SuiteRun.outcome).in_([SuiteOutcome.PASSES, SuiteOutcome.FAILS])


@dataclass(frozen=True, slots=True)
class Guard:
    suite: Suite
    run: SuiteRun | None
    """Its newest decided run on the version, or the failure that this could not undo."""

    @property
    def passed(self) -> bool:
        return self.run is not None and self.run.outcome is SuiteOutcome.PASSES

    @property
    def failed(self) -> bool:
        return self.run is not None and not self.passed


def guarding(tx: Tx, environment_ids: list[str]) -> dict[str, list[Suite]]:
    """Also the suites that the caller may not see, since those guard all the same."""
    found: dict[str, list[Suite]] = {each: [] for each in environment_ids}
    query = select(Suite).where(col(Suite.environment_id).in_(environment_ids))
    for suite in tx.db.exec(query.order_by(col(Suite.id))):
        if suite.settings.guards:
            found[suite.environment_id].append(suite)
    return found


def guards_on(tx: Tx, environment: Environment, version: int) -> list[Guard]:
    suites = guarding(tx, [environment.id])[environment.id]
    return [Guard(suite, _last_word(tx, suite, version)) for suite in suites]


def _last_word(tx: Tx, suite: Suite, version: int) -> SuiteRun | None:
    query = select(SuiteRun).filter_by(
        suite_id=suite.id, version=version, suite_revision=suite.revision
    )
    last = tx.db.exec(query.where(_DECIDED).order_by(col(SuiteRun.id).desc()).limit(1)).first()
    if last and last.outcome is SuiteOutcome.PASSES:
        return standing_failure(tx, last) or last
    return last


def standing_failure(tx: Tx, run: SuiteRun) -> SuiteRun | None:
    """The first run of the same test, if it failed: repeating one until it passes proves nothing.

    The test is another once what answers, the baseline, the cases or the grading have changed, or
    the threshold was loosened.
    """
    tested = (col(Side.eval_run_id) == EvalRun.id) & (Side.number == EvalRun.side_count - 1)
    query = (
        select(SuiteRun, EvalRun, Side.fingerprint).join_from(SuiteRun, EvalRun).join(Side, tested)
    )
    same_version = SuiteRun.suite_id == run.suite_id, SuiteRun.version == run.version
    _, its, fingerprint = tx.db.exec(query.where(SuiteRun.id == run.id)).one()
    alike = query.where(
        *same_version,
        _DECIDED,
        SuiteRun.baseline_version == run.baseline_version,
        EvalRun.dataset_version == its.dataset_version,
        Side.fingerprint == fingerprint,
    )
    first = next(
        earlier
        for earlier, theirs, _ in tx.db.exec(alike.order_by(col(SuiteRun.id))).all()
        if theirs.grading == its.grading and not run.threshold.looser_than(earlier.threshold)
    )
    return first if first.outcome is SuiteOutcome.FAILS else None
