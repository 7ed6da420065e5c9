"""What agents are bound to by name, and that nothing they need is deleted under them."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from sqlmodel import col, select, tuple_

from models.agents import Agent, AgentVersion, Environment
from models.connections import Endpoint, McpServer
from models.knowledge import Body, ContextFile, KnowledgeBase, Skill
from models.spending import ModelProfile
from rules.errors import conflict
from rules.permissions import Permission
from rules.spec import Spec
from services.access.policy import permitted_ids
from services.access.usage import ConnectionDeleting, refuse_while_used
from services.knowledge.changes import MaterialDeleting
from services.work.transaction import Tx

Binding = tuple[str, str]
"""A key of the spec, such as `skills`, and a name under it."""

_TABLES: dict[str, type[Body | KnowledgeBase | ModelProfile | McpServer | Endpoint]] = {
    **{table.place: table for table in (KnowledgeBase, Skill, ContextFile)},
    "model": ModelProfile,
    "mcp_servers": McpServer,
    "endpoint": Endpoint,
}


def binding_of(resource: Body | KnowledgeBase) -> Binding:
    return resource.place, resource.name


def bound_agents(tx: Tx, bindings: Collection[Binding]) -> dict[Binding, list[Agent]]:
    """Only the agents that the caller may see, by name."""
    seen = set(tx.db.exec(permitted_ids(tx, Agent, Permission.VIEW)))
    everyone = _all_bound(tx)
    return {key: [a for a in everyone[key].values() if a.id in seen] for key in bindings}


def keep_while_bound(tx: Tx, deleting: MaterialDeleting | ConnectionDeleting) -> None:
    key = binding_of(deleting.resource) if isinstance(deleting, MaterialDeleting) else deleting.key
    advice = "Take it out of the draft, publish, and have no environment serve a version with it."
    refuse_while_used(tx, key[1], list(_all_bound(tx)[key].values()), advice)


def require_intact(tx: Tx, agent_id: str, number: int) -> None:
    """Refuse an earlier version that could not answer, because something it names was deleted."""
    version = select(AgentVersion).filter_by(agent_id=agent_id, number=number)
    for place, name in _bindings(tx.db.exec(version).one().spec):
        found = select(_TABLES[place].id).filter_by(organisation_id=tx.organisation_id, name=name)
        if tx.db.exec(found).first() is None:
            raise conflict(f"v{number} has '{name}' as {place}, and that was deleted.")


def _bindings(spec: Spec) -> Iterator[Binding]:
    yield "model", spec.model
    for table in (KnowledgeBase, Skill, ContextFile):
        yield from ((table.place, name) for name in getattr(spec, table.place))
    yield from (("mcp_servers", server.name) for server in spec.mcp_servers)
    if spec.endpoint:
        yield "endpoint", spec.endpoint


def _all_bound(tx: Tx) -> dict[Binding, dict[str, Agent]]:
    bound: dict[Binding, dict[str, Agent]] = defaultdict(dict)
    for agent, spec in sorted(_specs_in_use(tx), key=lambda each: each[0].name):
        for binding in _bindings(spec):
            bound[binding][agent.id] = agent
    return bound


def _specs_in_use(tx: Tx) -> Iterator[tuple[Agent, Spec]]:
    """Drafts, and the versions that are the last, served, awaited or pinned as a specialist."""
    here = Agent.organisation_id == tx.organisation_id
    versions = select(Agent, AgentVersion).join(AgentVersion).where(here)
    wanted = select(Environment.id).where(
        Environment.agent_id == AgentVersion.agent_id,
        col(AgentVersion.number).in_([Environment.version, Environment.awaited]),
    )
    current = versions.where((col(AgentVersion.id) == Agent.latest_version_id) | wanted.exists())
    found = [(agent, agent.draft) for agent in tx.db.exec(select(Agent).where(here))]
    found += [(agent, version.spec) for agent, version in tx.db.exec(current)]
    followed: set[tuple[str, int]] = set()
    while found:
        yield from found
        pins = {(s.name, s.version) for _, spec in found for s in spec.specialists if s.version}
        pinned = versions.where(tuple_(Agent.name, AgentVersion.number).in_(pins - followed))
        found = [(a, version.spec) for a, version in tx.db.exec(pinned)] if pins else []
        followed |= pins
