"""How an environment comes to serve a version: by following, promotion or rollback."""

from dataclasses import dataclass

from sqlmodel import func, select

from models.agents import Agent, AgentVersion, Deployment, DeploymentKind, Environment
from models.suites import Suite
from rules.errors import conflict, invalid, not_found
from rules.permissions import Permission
from services.access.acting import acting_for
from services.access.policy import require, require_permission
from services.agents.bindings import require_intact
from services.agents.environments import (
    add_environment,
    environments_of,
    record,
    require_environment,
)
from services.agents.guards import guards_on
from services.work.transaction import Tx

MAX_REASON = 2000
ROLLBACK_DEPTH = 100


@dataclass(frozen=True, slots=True)
class GuardsAsked:
    """An environment waits for these suites to pass on a version."""

    suites: list[Suite]
    version: int


def create_environment(tx: Tx, agent_id: str, name: str, follows: bool = False) -> Environment:
    return set_following(tx, add_environment(tx, agent_id, name).id, follows)


def set_following(tx: Tx, environment_id: str, follows: bool) -> Environment:
    """One that begins to follow goes for the last version at once. Pinning ends any wait."""
    environment = require_environment(tx, environment_id, Permission.PUBLISH)
    if follows == environment.follows:
        return environment
    environment.follows, environment.awaited = follows, None
    record(tx, environment, "following" if follows else "pinned")
    if follows and (last := _last_number(tx, environment)) and last != environment.version:
        _take_or_await(tx, environment, last, DeploymentKind.PUBLISH)
    return environment


def follow_publishing(tx: Tx, version: AgentVersion) -> None:
    for environment in environments_of(tx, version.agent_id):
        if environment.follows:
            _take_or_await(tx, environment, version.number, DeploymentKind.PUBLISH)


def promote(
    tx: Tx, environment_id: str, version: int | None = None, override_reason: str | None = None
) -> Environment:
    """Serve a version, by default the last. Guards that have not judged it run first."""
    environment = require_environment(tx, environment_id, Permission.PUBLISH)
    number = promotion_target(tx, environment, version)
    return _move(tx, environment, number, DeploymentKind.PROMOTION, override_reason)


def roll_back(tx: Tx, environment_id: str, override_reason: str | None = None) -> Environment:
    """Serve the version before the present one. Each further rollback goes one further back."""
    environment = require_environment(tx, environment_id, Permission.PUBLISH)
    number = rollback_target(environment)
    return _move(tx, environment, number, DeploymentKind.ROLLBACK, override_reason)


def promotion_target(tx: Tx, environment: Environment, version: int | None) -> int:
    last = _last_number(tx, environment)
    if not last:
        raise invalid("The agent has no published version. Publish it first.")
    if version is not None and not 1 <= version <= last:
        raise not_found(f"Version {version}")
    return version or last


def rollback_target(environment: Environment) -> int:
    if not environment.earlier:
        raise conflict(f"'{environment.name}' has no earlier version to go back to.")
    return environment.earlier[-1]


def admit_awaited(tx: Tx, environment: Environment) -> None:
    """Take the awaited version if every guard has passed. Refused if who asked no longer may."""
    number, asked_by = environment.awaited, environment.awaited_by
    if number is None or asked_by is None:
        return
    if all(guard.passed for guard in guards_on(tx, environment, number)):
        with acting_for(tx, asked_by, environment.awaited_key_id) as theirs:
            require(theirs, Agent, environment.agent_id, Permission.PUBLISH)
            _take(theirs, environment, number, environment.awaited_as or DeploymentKind.PROMOTION)


def _move(
    tx: Tx, environment: Environment, number: int, kind: DeploymentKind, reason: str | None
) -> Environment:
    if reason is not None:
        _require_override(tx, reason)
    require_intact(tx, environment.agent_id, number)
    if environment.follows and number != _last_number(tx, environment):
        set_following(tx, environment.id, False)
    guards = guards_on(tx, environment, number)
    if number == environment.version:
        _stop_waiting(tx, environment)
    elif reason is not None and not all(guard.passed for guard in guards):
        _take(tx, environment, number, kind, reason.strip())
    elif any(guard.failed for guard in guards):
        raise conflict(
            f"A suite that guards '{environment.name}' failed on v{number}. "
            "Publish a fix, or override the guard with a reason."
        )
    else:
        _take_or_await(tx, environment, number, kind)
    return environment


def _require_override(tx: Tx, reason: str) -> None:
    require_permission(tx, Permission.PROMOTIONS_OVERRIDE)
    if not 0 < len(reason.strip()) <= MAX_REASON:
        raise invalid(
            f"An override needs a reason of up to {MAX_REASON:,} characters.", "override_reason"
        )


def _stop_waiting(tx: Tx, environment: Environment) -> None:
    if environment.awaited is not None:
        record(tx, environment, "stopped_waiting", f"v{environment.awaited}")
        environment.awaited = None


def _take_or_await(tx: Tx, environment: Environment, number: int, kind: DeploymentKind) -> None:
    missing = [guard for guard in guards_on(tx, environment, number) if not guard.passed]
    if not missing:
        _take(tx, environment, number, kind)
        return
    environment.awaited, environment.awaited_as = number, kind
    environment.awaited_by, environment.awaited_key_id = tx.caller.member_id, tx.caller.key_id
    record(tx, environment, "waiting", f"v{number}")
    tx.announce(GuardsAsked([guard.suite for guard in missing if not guard.failed], number))


def _take(
    tx: Tx, environment: Environment, number: int, kind: DeploymentKind, reason: str | None = None
) -> None:
    replaced = environment.version
    tx.add(
        Deployment(
            organisation_id=environment.organisation_id,
            environment_id=environment.id,
            kind=kind,
            version=number,
            replaced=replaced,
            member_id=tx.caller.member_id,
            override_reason=reason,
        )
    )
    if kind is DeploymentKind.ROLLBACK:
        environment.earlier = environment.earlier[:-1]
    elif replaced is not None:
        environment.earlier = [*environment.earlier, replaced][-ROLLBACK_DEPTH:]
    environment.version, environment.awaited = number, None
    record(
        tx,
        environment,
        "rolled_back" if kind is DeploymentKind.ROLLBACK else "promoted",
        f"v{number}",
    )
    if reason:
        record(tx, environment, "overridden", f"v{number}: {reason}")


def _last_number(tx: Tx, environment: Environment) -> int:
    query = select(func.max(AgentVersion.number))
    return tx.db.exec(query.where(AgentVersion.agent_id == environment.agent_id)).one() or 0
