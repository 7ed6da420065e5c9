"""Agents and their published versions."""

from sqlalchemy import UniqueConstraint

from models.columns import Record, Resource, identifier, reference, value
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
