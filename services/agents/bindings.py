"""Which agents read a skill, a context file or a knowledge base."""

from collections import defaultdict
from collections.abc import Collection

from sqlmodel import col, select

from models.agents import Agent, AgentVersion
from models.knowledge import Body, ContextFile, KnowledgeBase, Skill
from rules.errors import conflict
from rules.permissions import Permission
from rules.spec import Spec
from services.access.policy import permitted_ids
from services.agents.environments import served_versions
from services.knowledge.changes import MaterialDeleting
from services.work.transaction import Tx

Binding = tuple[str, str]
"""A key of the spec, such as `skills`, and a name under it."""


def binding_of(resource: Body | KnowledgeBase) -> Binding:
    return resource.place, resource.name


def bound_agents(tx: Tx, bindings: Collection[Binding]) -> dict[Binding, list[Agent]]:
    """Only the agents that the caller may see, by name."""
    seen = set(tx.db.exec(permitted_ids(tx, Agent, Permission.VIEW)))
    everyone = _all_bound(tx)
    return {key: [a for a in everyone[key].values() if a.id in seen] for key in bindings}


def keep_while_bound(tx: Tx, deleting: MaterialDeleting) -> None:
    key = binding_of(deleting.resource)
    if _all_bound(tx)[key]:
        names = ", ".join(agent.name for agent in bound_agents(tx, [key])[key])
        raise conflict(
            f"'{deleting.resource.name}' is bound to {names or 'an agent'}. Unbind it, and "
            "have every environment serve a version without it."
        )


def _all_bound(tx: Tx) -> dict[Binding, dict[str, Agent]]:
    bound: dict[Binding, dict[str, Agent]] = defaultdict(dict)
    for agent, spec in _specs_in_use(tx):
        for table in (KnowledgeBase, Skill, ContextFile):
            for name in getattr(spec, table.place):
                bound[table.place, name][agent.id] = agent
    return bound


def _specs_in_use(tx: Tx) -> list[tuple[Agent, Spec]]:
    """Each draft, each last version, and each version that an environment serves."""
    query = (
        select(Agent, col(AgentVersion.spec))
        .outerjoin(AgentVersion, col(AgentVersion.id) == Agent.latest_version_id)
        .where(Agent.organisation_id == tx.organisation_id)
    )
    served = defaultdict(list)
    for _, version in served_versions(tx):
        served[version.agent_id].append(version.spec)
    return [
        (agent, spec)
        for agent, latest in tx.db.exec(query.order_by(Agent.name))
        for spec in (agent.draft, latest, *served[agent.id])
        if spec
    ]
