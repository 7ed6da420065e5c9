"""The cases that a selector matches, and the eval runs that would ask them."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlmodel import col

from models.agents import Agent
from models.datasets import Case, CaseRevision, Dataset
from models.knowledge import KnowledgeBase
from rules.errors import Refusal, invalid
from rules.money import Price
from rules.permissions import Permission
from rules.reports import EvalType, Selector
from services.access.policy import named, permitted, permitted_ids, require_permission
from services.datasets.queries import each_case
from services.evals.planning import Plan, Wish, plan_ordinary
from services.work.transaction import Tx


@dataclass(frozen=True, slots=True)
class Selected:
    selector: Selector
    plans: list[Plan]
    """One for each dataset."""

    @property
    def price(self) -> Price:
        return sum((plan.price for plan in self.plans), Price())


def list_cases(tx: Tx, selector: Selector) -> list[tuple[Dataset, Case, CaseRevision]]:
    found = [
        (dataset, *case)
        for dataset in _datasets(tx, selector)
        for case in _matching(tx, dataset, selector)
    ]
    if not found:
        raise _nothing_matches(selector)
    return found


def select_runs(tx: Tx, selector: Selector, version: int | None = None) -> Selected:
    """Agents answer as their draft, or as `version`."""
    require_permission(tx, Permission.REPORTS_MANAGE)
    plans = [
        plan_ordinary(
            tx,
            dataset.id,
            Wish(version),
            ((revision, None) for _, revision in _matching(tx, dataset, selector)),
        )
        for dataset in _datasets(tx, selector)
        if any(_matching(tx, dataset, selector))
    ]
    if not plans:
        raise _nothing_matches(selector)
    return Selected(selector, plans)


def _datasets(tx: Tx, selector: Selector) -> list[Dataset]:
    answers = selector.type is EvalType.ANSWER
    table: type[Agent | KnowledgeBase] = Agent if answers else KnowledgeBase
    target = col(Dataset.agent_id if answers else Dataset.knowledge_base_id)
    query = permitted(tx, Dataset, Permission.VIEW, Permission.RUN).order_by(Dataset.name)
    if selector.scope:
        return list(tx.db.exec(query.where(target == named(tx, table, selector.scope).id)))
    return list(tx.db.exec(query.where(target.in_(permitted_ids(tx, table, Permission.RUN)))))


def _matching(tx: Tx, dataset: Dataset, selector: Selector) -> Iterator[tuple[Case, CaseRevision]]:
    keys = None if selector.case_key is None else [selector.case_key]
    for case, revision in each_case(tx, dataset, keys=keys):
        if selector.genre is None or selector.genre in revision.content.tags:
            yield case, revision


def _nothing_matches(selector: Selector) -> Refusal:
    with_id = "" if selector.case_key is None else f" with the id '{selector.case_key}'"
    hint = " For an agent's cases, select `answer`." * (selector == Selector())
    return invalid(f"No case{with_id} matches `{selector}`.{hint}")
