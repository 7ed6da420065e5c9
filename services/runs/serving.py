"""What an app reads in order to answer as an environment's version would."""

from typing import Any

from models.agents import Agent
from rules.permissions import Permission
from rules.spec import Candidate
from services.access.policy import require
from services.agents.environments import serving
from services.runs.material import for_app, load_material
from services.spending.profiles import profile_named
from services.work.transaction import Tx


def served_spec(tx: Tx, agent_id: str, environment: str | None) -> dict[str, Any]:
    """It holds the bodies of skills and context files, so it needs the right to run the agent."""
    agent = require(tx, Agent, agent_id, Permission.RUN)
    version = serving(tx, agent.id, environment)
    material = load_material(tx, Candidate(spec=version.spec))
    document = for_app(version.spec, material, profile_named(tx, version.spec.model).model)
    return document | {"version": version.number}
