"""What the suites that guard an environment have said about a version."""

from dataclasses import dataclass

from sqlmodel import col, select

from models.agents import Environment
from models.suites import Suite, SuiteRun
from rules.thresholds import SuiteOutcome
from services.work.transaction import Tx


@dataclass(frozen=True, slots=True)
class Guard:
    suite: Suite
    run: SuiteRun | None
    """Its newest pass or failure on the version, under its present threshold and pin."""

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
    query = select(SuiteRun).where(
        SuiteRun.suite_id == suite.id,
        SuiteRun.version == version,
        SuiteRun.suite_revision == suite.revision,
        col(SuiteRun.outcome).in_([SuiteOutcome.PASSES, SuiteOutcome.FAILS]),
    )
    return tx.db.exec(query.order_by(col(SuiteRun.id).desc()).limit(1)).first()
