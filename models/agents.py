"""Agents, their published versions, and the environments that serve those."""

from enum import StrEnum

from sqlalchemy import Connection, Index, UniqueConstraint, event, insert

from models.columns import Record, Resource, choice, data, identifier, reference, text, value
from rules.releases import PRODUCTION
from rules.spec import Spec


class Agent(Resource, table=True):
    __table_args__ = (UniqueConstraint("organisation_id", "name"),)

    id: str = identifier("agt")
    draft: Spec = value(Spec)
    revision: int = 1
    latest_version_id: str | None = None
    applied: str | None = None
    """The fingerprint of the spec that the project file last held."""


class AgentVersion(Record, table=True):
    __tablename__ = "agent_version"
    __table_args__ = (UniqueConstraint("agent_id", "number"),)

    id: str = identifier("ver")
    agent_id: str = reference("agent")
    number: int
    spec: Spec = value(Spec)
    published_by: str = reference("member")


class DeploymentKind(StrEnum):
    PUBLISH = "publish"
    PROMOTION = "promotion"
    ROLLBACK = "rollback"


class Environment(Record, table=True):
    __table_args__ = (UniqueConstraint("agent_id", "name"),)

    id: str = identifier("env")
    agent_id: str = reference("agent")
    name: str = text()
    follows: bool = False
    version: int | None = None
    earlier: list[int] = data(default_factory=list)
    """The versions that rollbacks lead back through, the next one last."""
    awaited: int | None = None
    """The version that it takes once its guards have passed on it."""
    awaited_as: DeploymentKind | None = choice(DeploymentKind, default=None)
    awaited_by: str | None = reference("member", default=None)
    awaited_key_id: str | None = None
    applied_follows: bool | None = None
    """What the project file last said."""


class Deployment(Record, table=True):
    """The moment from which an environment served a version."""

    __table_args__ = (Index(None, "environment_id", "created_at"),)

    id: str = identifier("dep")
    environment_id: str = reference("environment", ondelete="CASCADE")
    kind: DeploymentKind = choice(DeploymentKind)
    version: int
    replaced: int | None = None
    member_id: str = reference("member")
    override_reason: str | None = text(default=None)


@event.listens_for(Agent, "after_insert")
def _add_production(_: object, connection: Connection, agent: Agent) -> None:
    """No agent is without it."""
    production = Environment(
        organisation_id=agent.organisation_id, agent_id=agent.id, name=PRODUCTION, follows=True
    )
    connection.execute(insert(Environment), production.model_dump())
