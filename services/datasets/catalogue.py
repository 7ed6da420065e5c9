"""Creating datasets and changing their settings."""

from typing import Any

from sqlmodel import or_

from models.agents import Agent
from models.datasets import Dataset
from models.knowledge import KnowledgeBase
from rules.datasets import DatasetSettings
from rules.errors import ErrorCode, Refusal, conflict, invalid
from rules.permissions import Permission
from rules.values import patched
from services.access.audit import audit
from services.access.policy import find_named, named, permitted, require
from services.access.resources import create_resource
from services.agents.drafts import list_agents
from services.datasets.editing import DatasetChanged
from services.spending.profiles import profile_named
from services.work.paging import Listing
from services.work.transaction import Tx


def create_dataset(tx: Tx, name: str, agent_id: str, settings: DatasetSettings) -> Dataset:
    agent = require(tx, Agent, agent_id, Permission.VIEW)
    _check_models(tx, settings)
    dataset = create_resource(tx, Dataset, name, agent_id=agent.id, settings=settings)
    tx.emit(agent.id, "dataset.created", dataset.id)
    return dataset


def create_search_dataset(
    tx: Tx, name: str, knowledge_base_id: str, settings: DatasetSettings
) -> Dataset:
    """Its cases test what a knowledge base's search finds."""
    base = require(tx, KnowledgeBase, knowledge_base_id, Permission.VIEW)
    _check_models(tx, settings)
    dataset = create_resource(tx, Dataset, name, knowledge_base_id=base.id, settings=settings)
    tx.emit(base.id, "dataset.created", dataset.id)
    return dataset


def find_or_create(tx: Tx, name: str, agent_name: str | None, base_name: str | None) -> Dataset:
    """A new dataset tests what is named, or else the only agent that there is."""
    if agent_name and base_name:
        raise invalid("A dataset tests an agent or a knowledge base, and not both.")
    base = named(tx, KnowledgeBase, base_name) if base_name else None
    agent = named(tx, Agent, agent_name) if agent_name else None
    if found := find_named(tx, Dataset, name):
        tested = base or agent
        if tested and tested.id not in (found.agent_id, found.knowledge_base_id):
            raise conflict(f"The dataset '{name}' exists, and does not test '{tested.name}'.")
        return found
    if base:
        return create_search_dataset(tx, name, base.id, DatasetSettings())
    agents = [agent] if agent else list_agents(tx).page(tx, 2).items
    if len(agents) != 1:
        raise invalid(f"There is no dataset '{name}'. To create it, name its agent with --agent.")
    return create_dataset(tx, name, agents[0].id, DatasetSettings())


def update_settings(tx: Tx, dataset_id: str, changes: dict[str, Any]) -> Dataset:
    dataset = require(tx, Dataset, dataset_id, Permission.EDIT)
    settings = DatasetSettings.parse(patched(dataset.settings.stored(), changes))
    if settings != dataset.settings:
        _check_models(tx, settings)
        dataset.settings = settings
        audit(tx, "dataset.settings_changed", dataset.id)
        tx.emit(dataset.id, "settings.changed")
        tx.announce(DatasetChanged(dataset, "settings"))
    return dataset


def list_datasets(tx: Tx, tested_id: str | None = None) -> Listing[Dataset]:
    """All, or those of one agent or knowledge base."""
    query = permitted(tx, Dataset, Permission.VIEW)
    if tested_id is not None:
        query = query.where(
            or_(Dataset.agent_id == tested_id, Dataset.knowledge_base_id == tested_id)
        )
    return Listing(query, Dataset.name, newest_first=False)


def dataset_for(tx: Tx, agent: Agent, dataset_id: str | None) -> Dataset:
    """The dataset that the caller named to run on this agent, or else the agent's only one."""
    if dataset_id is None:
        dataset_id = _only_dataset(tx, agent).id
    dataset = require(tx, Dataset, dataset_id, Permission.VIEW, Permission.RUN)
    if dataset.agent_id != agent.id:
        raise invalid(f"The dataset '{dataset.name}' is for another agent.", "dataset")
    return dataset


def agent_of(tx: Tx, dataset: Dataset, *needed: Permission) -> Agent:
    if dataset.agent_id is None:
        raise invalid(f"The dataset '{dataset.name}' tests a search, and has no agent.", "dataset")
    return require(tx, Agent, dataset.agent_id, *needed)


def _only_dataset(tx: Tx, agent: Agent) -> Dataset:
    found = list_datasets(tx, agent.id).all(tx)
    if not found:
        raise Refusal(
            ErrorCode.TOO_FEW_QUESTIONS,
            f"The agent '{agent.name}' has no dataset. Add one with at least ten questions, or let "
            f"`redraft dataset generate {agent.name}` write one from its conversations.",
        )
    if len(found) > 1:
        names = ", ".join(dataset.name for dataset in found)
        raise invalid(
            f"The agent '{agent.name}' has several datasets. Name one: {names}.", "dataset"
        )
    return found[0]


def _check_models(tx: Tx, settings: DatasetSettings) -> None:
    for name in settings.models:
        profile_named(tx, name)
