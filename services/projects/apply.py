"""Loads a project into the store, all or nothing. Loading it again changes nothing."""

from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter
from typing import TypeVar

from pydantic import SecretStr

from models.agents import Agent
from models.datasets import Dataset
from models.knowledge import ContextFile, KnowledgeBase, Skill
from rules.connections import EndpointEntry, McpServerEntry
from rules.errors import conflict
from rules.money import to_nanos
from rules.permissions import Permission
from rules.project import AgentEntry, DatasetEntry, ModelEntry, Project
from services.access.audit import audit
from services.access.policy import find_named, named, require
from services.agents.drafts import create_agent, write_draft
from services.agents.versions import draft_name, publish
from services.datasets.catalogue import create_dataset, create_search_dataset, update_settings
from services.datasets.files import sync_cases
from services.projects.changes import Applied, changed_in_redraft
from services.projects.material import apply_base, apply_body
from services.runs.connections import save_endpoint, save_mcp_server
from services.runs.recording import record_runs
from services.spending.budgets import set_agent_budget, set_assistant_budget
from services.spending.profiles import save_profile
from services.suites.project import apply_releases, outdated_pins
from services.work.transaction import Tx

C = TypeVar("C", ModelEntry, McpServerEntry, EndpointEntry)


def apply_project(
    tx: Tx, project: Project, publishing: bool = False, force: bool = False
) -> Applied:
    """`force` overwrites what was changed in Redraft since the file last matched it."""
    applied = Applied(notes=list(project.notes))
    _apply_connections(tx, project, applied)
    _apply_material(tx, project, force, applied)
    for name, entry in _specialists_first(project.agents).items():
        agent = _apply_draft(tx, name, entry, force, applied)
        _apply_budgets(tx, agent, entry, applied)
        _apply_runs(tx, agent, entry, applied)
    for name, dataset in project.datasets.items():
        _apply_dataset(tx, name, dataset, applied)
    for name, entry in _specialists_first(project.agents).items():
        _release(tx, named(tx, Agent, name), entry, publishing, applied)
    if applied.changes:
        audit(tx, "project.applied", tx.organisation_id, f"{len(applied.changes)} changes")
    return applied


def _apply_connections(tx: Tx, project: Project, applied: Applied) -> None:
    for name, model in project.models.items():
        if save_profile(tx, name, _whole(model, "api_key")):
            applied.add("model", name, "saved")
    for name, server in project.mcp_servers.items():
        if save_mcp_server(tx, name, _whole(server, "api_key")):
            applied.add("MCP server", name, "saved")
    for name, endpoint in project.endpoints.items():
        if save_endpoint(tx, name, _whole(endpoint, "secret")):
            applied.add("endpoint", name, "saved")


def _whole(entry: C, credential: str) -> C:
    """A file that names no variable for a credential says that none is needed."""
    if getattr(entry, f"{credential}_env") or getattr(entry, credential):
        return entry
    return entry.model_copy(update={credential: SecretStr("")})


def _apply_material(tx: Tx, project: Project, force: bool, applied: Applied) -> None:
    for name, base in project.knowledge.items():
        apply_base(tx, name, base, force, applied)
    for table in (Skill, ContextFile):
        for name, entry in getattr(project, table.place).items():
            apply_body(tx, table, name, entry, force, applied)


def _specialists_first(agents: Mapping[str, AgentEntry]) -> dict[str, AgentEntry]:
    needs = {name: [each.name for each in e.spec.specialists] for name, e in agents.items()}
    try:
        order = list(TopologicalSorter(needs).static_order())
    except CycleError:
        order = list(agents)
    return {name: agents[name] for name in order if name in agents}


def _apply_draft(tx: Tx, name: str, entry: AgentEntry, force: bool, applied: Applied) -> Agent:
    agent = find_named(tx, Agent, name)
    if agent is None:
        agent = create_agent(tx, name, entry.spec)
        applied.add("agent", name, "created")
    require(tx, Agent, agent.id, Permission.EDIT)
    if agent.draft != entry.spec:
        if agent.draft.fingerprint() != agent.applied and not force:
            raise changed_in_redraft(f"The draft of '{name}'")
        write_draft(tx, agent, entry.spec)
        applied.add("agent", name, "draft updated")
    agent.applied = entry.spec.fingerprint()
    return agent


def _apply_budgets(tx: Tx, agent: Agent, entry: AgentEntry, applied: Applied) -> None:
    """A budget that the file does not name stays as it is."""
    budgets = (
        ("monthly budget", entry.monthly_budget_usd, set_agent_budget),
        ("assistant's budget", entry.assistant_budget_usd, set_assistant_budget),
    )
    for what, amount, set_budget in budgets:
        if amount is not None and set_budget(tx, agent.id, to_nanos(amount)):
            applied.add("agent", agent.name, f"{what} set")


def _apply_runs(tx: Tx, agent: Agent, entry: AgentEntry, applied: Applied) -> None:
    recorded = record_runs(tx, agent.id, entry.runs)
    applied.notes += recorded.notes
    if recorded.added or recorded.rated:
        applied.add("agent", agent.name, recorded.describe())


def _apply_dataset(tx: Tx, name: str, entry: DatasetEntry, applied: Applied) -> None:
    table = KnowledgeBase if entry.knowledge else Agent
    tested = named(tx, table, entry.knowledge or entry.agent or "").id
    dataset = find_named(tx, Dataset, name)
    if dataset is None:
        create = create_search_dataset if entry.knowledge else create_dataset
        dataset = create(tx, name, tested, entry.settings)
        applied.add("dataset", name, "created")
    elif tested not in (dataset.agent_id, dataset.knowledge_base_id):
        raise conflict(
            f"The dataset '{name}' belongs to another agent or knowledge base. "
            "Give this one a new name."
        )
    elif entry.settings.fingerprint() != dataset.applied and entry.settings != dataset.settings:
        update_settings(tx, dataset.id, entry.settings.model_dump(mode="json", by_alias=True))
        applied.add("dataset", name, "settings updated")
    dataset.applied = entry.settings.fingerprint()
    if entry.cases is not None:
        edited = sync_cases(tx, dataset.id, entry.cases)
        applied.notes += edited.notes
        if edited.anything:
            applied.add("dataset", name, edited.describe())


def _release(tx: Tx, agent: Agent, entry: AgentEntry, publishing: bool, applied: Applied) -> None:
    for change in apply_releases(tx, agent, entry.environments, entry.suites):
        applied.add("agent", agent.name, change)
    applied.notes += outdated_pins(tx, agent)
    before = agent.latest_version_id
    if publishing and publish(tx, agent.id).latest_version_id != before:
        applied.add("agent", agent.name, f"published as {draft_name(tx, agent)}")
