"""What the case writer would read, write and cost. It stores nothing."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field, StringConstraints

from llm.helpers import case_writer
from models.agents import Agent
from models.datasets import Dataset
from models.spending import Purpose
from rules.cases import CaseContent
from rules.datasets import DatasetSettings
from rules.errors import invalid
from rules.money import Price
from rules.permissions import Permission
from rules.redaction import redact
from rules.values import Text, Value
from services.access.policy import require, require_permission
from services.datasets.catalogue import agent_of
from services.datasets.from_runs import WENT_WRONG, contents_of
from services.datasets.sampling import choose_runs
from services.spending import caps
from services.spending.gateway import price_of
from services.spending.profiles import Model, load_model
from services.work.transaction import Tx

WRITE = (Permission.RUNS_VIEW, Permission.ASSISTANT_USE)
"""Needed on the agent."""
FIRST_SET_SIZE = 40
MAX_ABOUT = 500

Count = Annotated[int, Field(ge=0, le=500)]
Topic = Annotated[Text, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


class Wish(Value):
    """The most cases of each kind."""

    rated_down: Count = 0
    rated_up: Count = 0
    keep_working: Count = 0
    topics: tuple[Topic, ...] = Field(default=(), max_length=50)
    per_topic: int = Field(default=5, ge=1, le=20)


FIRST_SET = Wish(rated_down=FIRST_SET_SIZE, keep_working=FIRST_SET_SIZE)


@dataclass(frozen=True, slots=True)
class Seed:
    """A conversation that is to become a case."""

    run_id: str
    content: CaseContent
    keep_working: bool


@dataclass(frozen=True, slots=True)
class WritingPlan:
    agent: Agent
    model: Model
    brief: case_writer.Brief
    seeds: list[Seed]
    found: Wish
    """The wish, cut down to the conversations that there are."""
    price: Price

    @property
    def cases(self) -> int:
        return len(self.seeds) + len(self.found.topics) * self.found.per_topic


def plan_writing(tx: Tx, dataset_id: str, wish: Wish) -> WritingPlan:
    dataset = require(tx, Dataset, dataset_id, Permission.EDIT)
    return _plan(tx, agent_of(tx, dataset, *WRITE), dataset.id, dataset.settings, wish)


def plan_first_set(tx: Tx, agent_id: str, wish: Wish = FIRST_SET) -> WritingPlan:
    agent = require(tx, Agent, agent_id, *WRITE)
    require_permission(tx, Permission.CREATE)
    return _plan(tx, agent, None, DatasetSettings(), wish)


def needs_criterion(content: CaseContent) -> bool:
    return WENT_WRONG in content.tags


def account_of(agent: Agent, writing_id: str = "") -> caps.Account:
    return caps.Account(
        agent.organisation_id, agent.id, Purpose.IMPROVEMENT, writing_id, writing_id
    )


def _plan(
    tx: Tx, agent: Agent, dataset_id: str | None, settings: DatasetSettings, wish: Wish
) -> WritingPlan:
    seeds, found = _seeds(tx, agent, dataset_id, wish)
    if not seeds and not found.topics:
        raise invalid(
            f"There is nothing to write from: '{agent.name}' has no such conversations with new "
            "questions. Import its runs, or name topics."
        )
    model = load_model(tx, settings.case_writer_model or agent.draft.model)
    # Given all the instructions, a model asks about those and not about the topic.
    opening = agent.draft.instructions.strip().partition("\n")[0]
    about = redact(agent.draft.description or opening)[:MAX_ABOUT]
    brief = case_writer.Brief(about, settings.case_writer_instructions, model.context_tokens)
    bad = [seed.content for seed in seeds if needs_criterion(seed.content)]
    price = price_of(model, case_writer.workload(brief, bad, found.topics, found.per_topic))
    caps.require_room(tx, account_of(agent), price.likely)
    return WritingPlan(agent, model, brief, seeds, found, price)


def _seeds(tx: Tx, agent: Agent, dataset_id: str | None, wish: Wish) -> tuple[list[Seed], Wish]:
    down, up, ordinary = choose_runs(
        tx, agent, dataset_id, wish.rated_down, wish.rated_up, wish.keep_working
    )
    seeds = [
        Seed(run.id, content, kept)
        for runs, kept in (([*down, *up], False), (ordinary, True))
        for run, content in zip(runs, contents_of(tx, runs, kept), strict=True)
    ]
    counts = {"rated_down": len(down), "rated_up": len(up), "keep_working": len(ordinary)}
    topics = tuple(dict.fromkeys(map(redact, wish.topics)))
    return seeds, wish.model_copy(update=counts | {"topics": topics})
