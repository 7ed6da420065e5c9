"""Which version answers under an environment's name."""

from models.agents import Agent, AgentVersion
from rules.errors import invalid, not_found
from services.agents.versions import latest_version
from services.work.transaction import Tx

DEFAULT_ENVIRONMENT = "production"


def serving(tx: Tx, agent_id: str, environment: str | None) -> AgentVersion:
    """It checks no access: a specialist answers for callers who may not see it."""
    agent = tx.db.get_one(Agent, agent_id)
    if environment not in (None, DEFAULT_ENVIRONMENT):
        raise not_found(f"The environment '{environment}' of the agent '{agent.name}'")
    if version := latest_version(tx, agent):
        return version
    raise invalid(f"The agent '{agent.name}' has no published version. Publish it first.")
