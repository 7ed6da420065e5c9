"""Creating agents and changing their drafts."""

from dataclasses import dataclass
from typing import Any

from sqlmodel import select

from models.agents import Agent
from models.connections import Endpoint, McpServer, Remote
from models.knowledge import ContextFile, KnowledgeBase, Skill
from rules.errors import conflict, invalid, not_found
from rules.permissions import Permission
from rules.spec import AppTool, Spec
from rules.values import patched
from services.access.policy import named, permitted, require, require_permission
from services.access.resources import create_resource
from services.knowledge.bodies import require_bindable
from services.spending.profiles import profile_named
from services.work.paging import Listing
from services.work.transaction import Tx


@dataclass(frozen=True, slots=True)
class DraftChanged:
    agent: Agent
    before: Spec
    by_suggestion: bool


def list_agents(tx: Tx) -> Listing[Agent]:
    return Listing(permitted(tx, Agent, Permission.VIEW), Agent.name, newest_first=False)


def create_agent(tx: Tx, name: str, spec: Spec) -> Agent:
    agent = create_resource(tx, Agent, name, draft=Spec(model=spec.model))
    check_bindings(tx, agent, spec)
    agent.draft = spec
    return agent


def update_draft(tx: Tx, agent_id: str, revision: int, changes: dict[str, Any]) -> Agent:
    """Replace the given keys of the spec. `revision` is the one that the change was based on."""
    agent = require(tx, Agent, agent_id, Permission.EDIT)
    if agent.revision != revision:
        raise conflict(
            f"The draft is at revision {agent.revision}, and this change was based on {revision}. "
            "Read the draft again."
        )
    write_draft(tx, agent, changed(agent.draft, changes))
    return agent


def changed(spec: Spec, changes: dict[str, Any]) -> Spec:
    """A spec with some keys replaced, validated as a whole."""
    return Spec.parse(patched(spec.stored(), changes))


def write_draft(tx: Tx, agent: Agent, spec: Spec, by_suggestion: bool = False) -> bool:
    """The one way in which a draft changes. `agent` was fetched with the right to edit it."""
    before = agent.draft
    if spec == before:
        return False
    check_bindings(tx, agent, spec)
    agent.draft = spec
    agent.revision += 1
    tx.announce(DraftChanged(agent, before, by_suggestion))
    tx.emit(agent.id, "draft.changed")
    return True


def check_bindings(tx: Tx, agent: Agent, spec: Spec) -> None:
    """Refuse what `spec` adds to the draft unless the caller may use it. The rest may stay."""
    before = agent.draft
    profile_named(tx, spec.model)
    for table in (KnowledgeBase, Skill, ContextFile):
        bound = getattr(before, table.place)
        require_bindable(tx, table, [n for n in getattr(spec, table.place) if n not in bound])
    asked = {(each.name, each.environment, each.version) for each in before.specialists}
    for each in spec.specialists:
        if (each.name, each.environment, each.version) not in asked:
            _check_specialist(tx, agent, each.name)
    _check_connections(tx, before, spec)
    for tool in spec.tools:
        if tool not in before.tools:
            check_parameters(tool)


def check_parameters(tool: AppTool) -> None:
    from rules.json_schemas import check_schema

    try:
        check_schema(tool.parameters)
    except ValueError as error:
        raise invalid(f"The parameters of '{tool.name}' are {error}", "tools") from None
    if tool.parameters.get("type") != "object":
        raise invalid(f"The parameters of '{tool.name}' need `type: object`.", "tools")


def _check_specialist(tx: Tx, agent: Agent, name: str) -> None:
    if name == agent.name:
        raise invalid("An agent cannot be its own specialist.", "specialists")
    require(tx, Agent, named(tx, Agent, name).id, Permission.RUN)


def _check_connections(tx: Tx, before: Spec, spec: Spec) -> None:
    """They carry credentials, so only those who manage them give an agent more of their reach."""
    earlier = {binding.name: binding for binding in before.mcp_servers}
    dropped = set(before.approvals) - set(spec.approvals)
    for binding in spec.mcp_servers:
        loosened = any(key.startswith(f"{binding.name}.") for key in dropped)
        if loosened or binding.name not in earlier or not binding.within(earlier[binding.name]):
            _require_connection(tx, McpServer, binding.name, "MCP server")
    if spec.endpoint and spec.endpoint != before.endpoint:
        _require_connection(tx, Endpoint, spec.endpoint, "endpoint")


def _require_connection(tx: Tx, table: type[Remote], name: str, noun: str) -> None:
    require_permission(tx, Permission.CONNECTIONS_MANAGE)
    query = select(table.id).where(table.organisation_id == tx.organisation_id, table.name == name)
    if tx.db.exec(query).first() is None:
        raise not_found(f"The {noun} '{name}'")
