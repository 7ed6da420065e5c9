"""What a caller can ask, by the names that the chat protocol uses."""

from datetime import datetime

from models.agents import Agent
from rules.permissions import Permission
from rules.releases import PRODUCTION
from services.access.policy import named, permitted
from services.agents.environments import served_versions
from services.work.transaction import Tx


def agent_to_run(tx: Tx, name: str) -> Agent:
    """A key that is narrowed to running finds it too."""
    query = permitted(tx, Agent, Permission.RUN).where(Agent.name == name)
    return tx.db.exec(query).first() or named(tx, Agent, name)


def runnable_names(tx: Tx) -> dict[str, datetime]:
    """`AGENT@ENVIRONMENT`, and `AGENT` for production, with when each version was published."""
    allowed = tx.db.exec(permitted(tx, Agent, Permission.RUN))
    agents, names = {agent.id: agent.name for agent in allowed}, {}
    for environment, version in served_versions(tx):
        if agent := agents.get(environment.agent_id):
            names[f"{agent}@{environment.name}"] = version.created_at
            if environment.name == PRODUCTION:
                names[agent] = version.created_at
    return dict(sorted(names.items()))
