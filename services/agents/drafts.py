"""Creating agents and changing their drafts."""

from dataclasses import dataclass
from typing import Any

from models.agents import Agent
from rules.errors import conflict
from rules.permissions import Permission
from rules.spec import Spec
from rules.values import patched
from services.access.policy import permitted, require
from services.access.resources import create_resource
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
    agent = create_resource(tx, Agent, name, draft=spec)
    _check_bindings(tx, spec)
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
    _check_bindings(tx, spec)
    agent.draft = spec
    agent.revision += 1
    tx.announce(DraftChanged(agent, before, by_suggestion))
    tx.emit(agent.id, "draft.changed")
    return True


def _check_bindings(tx: Tx, spec: Spec) -> None:
    profile_named(tx, spec.model)
