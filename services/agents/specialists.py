"""The version that answers when an agent is asked as a specialist."""

from sqlmodel import select

from models.agents import Agent, AgentVersion
from rules.errors import not_found
from rules.spec import Specialist
from services.agents.environments import serving
from services.work.transaction import Tx


def specialist_version(tx: Tx, specialist: Specialist) -> AgentVersion:
    """Access was checked when it was bound."""
    here = Agent.organisation_id == tx.organisation_id, Agent.name == specialist.name
    agent_id = tx.db.exec(select(Agent.id).where(*here)).first()
    if agent_id is None:
        raise not_found(f"The specialist '{specialist.name}'")
    if specialist.version is None:
        return serving(tx, agent_id, specialist.environment)
    pinned = AgentVersion.agent_id == agent_id, AgentVersion.number == specialist.version
    if version := tx.db.exec(select(AgentVersion).where(*pinned)).first():
        return version
    raise not_found(f"Version {specialist.version} of the specialist '{specialist.name}'")
