"""Loads a project into the store, all or nothing. Loading it again changes nothing."""

from dataclasses import dataclass, field

from pydantic import SecretStr

from models.agents import Agent
from models.datasets import Dataset
from rules.errors import conflict
from rules.money import to_nanos
from rules.permissions import Permission
from rules.project import AgentEntry, DatasetEntry, Project
from services.access.audit import audit
from services.access.policy import find_named, named, require
from services.agents.drafts import create_agent, write_draft
from services.agents.versions import draft_name, publish
from services.datasets.catalogue import create_dataset, update_settings
from services.datasets.files import sync_cases
from services.runs.recording import record_runs
from services.spending.budgets import set_agent_budget, set_assistant_budget
from services.spending.profiles import save_profile
from services.work.transaction import Tx


@dataclass(frozen=True, slots=True)
class Change:
    kind: str
    name: str
    change: str


@dataclass(slots=True)
class Applied:
    changes: list[Change] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add(self, kind: str, name: str, change: str) -> None:
        self.changes.append(Change(kind, name, change))


def apply_project(
    tx: Tx, project: Project, publishing: bool = False, force: bool = False
) -> Applied:
    """`force` overwrites drafts that were changed in Redraft since the file last matched them."""
    applied = Applied(notes=list(project.notes))
    for name, model in project.models.items():
        # A file that names no variable for the key says that the model needs none.
        keyless = model.model_copy(update={"api_key": SecretStr("")})
        if save_profile(tx, name, model if model.api_key_env or model.api_key else keyless):
            applied.add("model", name, "saved")
    for name, entry in project.agents.items():
        agent = _apply_draft(tx, name, entry, force, applied)
        _apply_budgets(tx, agent, entry, applied)
        _apply_runs(tx, agent, entry, applied)
    for name, dataset in project.datasets.items():
        _apply_dataset(tx, name, dataset, applied)
    for name in project.agents if publishing else ():
        _publish(tx, named(tx, Agent, name), applied)
    if applied.changes:
        audit(tx, "project.applied", tx.organisation_id, f"{len(applied.changes)} changes")
    return applied


def _apply_draft(tx: Tx, name: str, entry: AgentEntry, force: bool, applied: Applied) -> Agent:
    agent = find_named(tx, Agent, name)
    if agent is None:
        agent = create_agent(tx, name, entry.spec)
        applied.add("agent", name, "created")
    require(tx, Agent, agent.id, Permission.EDIT)
    if agent.draft != entry.spec:
        if agent.draft.fingerprint() != agent.applied and not force:
            raise conflict(
                f"The draft of '{name}' was changed in Redraft since this file was last applied. "
                "Run `redraft pull` to take that change, or apply with --force to overwrite it."
            )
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
    agent, dataset = named(tx, Agent, entry.agent), find_named(tx, Dataset, name)
    if dataset is None:
        dataset = create_dataset(tx, name, agent.id, entry.settings)
        applied.add("dataset", name, "created")
    elif dataset.agent_id != agent.id:
        raise conflict(f"The dataset '{name}' belongs to another agent. Give this one a new name.")
    elif entry.settings.fingerprint() != dataset.applied and entry.settings != dataset.settings:
        update_settings(tx, dataset.id, entry.settings.model_dump(mode="json", by_alias=True))
        applied.add("dataset", name, "settings updated")
    dataset.applied = entry.settings.fingerprint()
    if entry.cases is not None:
        edited = sync_cases(tx, dataset.id, entry.cases)
        applied.notes += edited.notes
        if edited.anything:
            applied.add("dataset", name, edited.describe())


def _publish(tx: Tx, agent: Agent, applied: Applied) -> None:
    before = agent.latest_version_id
    if publish(tx, agent.id).latest_version_id != before:
        applied.add("agent", agent.name, f"published as {draft_name(tx, agent)}")
