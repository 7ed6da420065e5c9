"""What a publication, or a change to a skill, context file or knowledge base, sets off."""

from dataclasses import dataclass
from enum import StrEnum

from sqlmodel import col, select

from models.agents import Agent, Environment
from models.knowledge import Body, KnowledgeBase
from models.suites import Suite
from rules.errors import not_found
from rules.permissions import Permission
from services.access.policy import require
from services.access.resources import require_resource
from services.agents.environments import (
    environments_by_id,
    environments_of,
    require_environment,
    served_versions,
)
from services.agents.guards import Guard, guarding, guards_on
from services.suites.queries import suites_by_agent, suites_by_id
from services.work.transaction import Tx


@dataclass(frozen=True, slots=True)
class Affected:
    environments: list[Environment]
    """Those whose version binds it, and so reads the change at once."""
    queued: list[Suite]
    later_guards: list[Suite]
    """Guards of those environments that check only at the next promotion."""


class PublishResult(StrEnum):
    SERVES = "serves"
    WAITS = "waits"
    STAYS = "stays"


@dataclass(frozen=True, slots=True)
class PublishEffect:
    environment: Environment
    result: PublishResult
    queued: list[Suite]


def affected_by(tx: Tx, resource_id: str) -> Affected:
    """Of a skill, context file or knowledge base, as far as the caller may see."""
    resource = require_resource(tx, resource_id)
    if not isinstance(resource, Body | KnowledgeBase):
        raise not_found("The skill, context file or knowledge base")
    reading = environments_reading(tx, resource)
    seen = environments_by_id(tx, [each.id for each in reading])
    environments = [each for each in reading if each.id in seen]
    suites = suites_by_id(tx, [each.id for each in suites_on(tx, environments)]).values()
    return Affected(
        environments=environments,
        queued=[each for each in suites if each.settings.on_change],
        later_guards=[s for s in suites if s.settings.guards and not s.settings.on_change],
    )


def publish_effects(tx: Tx, agent_id: str) -> list[PublishEffect]:
    """What a new version would do to each environment."""
    agent = require(tx, Agent, agent_id, Permission.VIEW)
    environments, suites = environments_of(tx, agent.id), suites_by_agent(tx, [agent.id])[agent.id]
    guards = guarding(tx, [each.id for each in environments])
    return [_effect(each, bool(guards[each.id]), suites) for each in environments]


def visible_guards(tx: Tx, environment_id: str, version: int) -> list[Guard]:
    guards = guards_on(tx, require_environment(tx, environment_id), version)
    seen = suites_by_id(tx, [guard.suite.id for guard in guards])
    return [guard for guard in guards if guard.suite.id in seen]


def environments_reading(tx: Tx, resource: Body | KnowledgeBase) -> list[Environment]:
    """Those of the whole organisation, whoever asks."""
    served = served_versions(tx)
    return [
        each for each, version in served if resource.name in getattr(version.spec, resource.place)
    ]


def suites_on(tx: Tx, environments: list[Environment]) -> list[Suite]:
    query = select(Suite).where(col(Suite.environment_id).in_([each.id for each in environments]))
    return list(tx.db.exec(query.order_by(col(Suite.id))))


def _effect(environment: Environment, guarded: bool, suites: list[Suite]) -> PublishEffect:
    following = PublishResult.WAITS if guarded else PublishResult.SERVES
    queued = [
        suite
        for suite in suites
        if suite.environment_id == environment.id
        and (suite.settings.on_publish or (suite.settings.guards and environment.follows))
    ]
    return PublishEffect(
        environment, following if environment.follows else PublishResult.STAYS, queued
    )
