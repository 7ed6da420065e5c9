"""Reading the review queue, people's grades and their notes."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import ColumnElement
from sqlmodel import and_, col, func, or_, select, tuple_

from models.agents import Agent
from models.datasets import Dataset
from models.evals import EvalCase
from models.reviews import HumanGrade, Remark, ReviewItem, ReviewState
from rules.permissions import Permission
from rules.scores import TryStatus
from services.access.policy import permitted_ids, require
from services.evals.queries import readable_searches
from services.work.paging import Listing
from services.work.transaction import Tx, chunks

Place = tuple[str, int]
"""An eval run's id and a position in it."""


@dataclass(frozen=True, slots=True)
class Agreement:
    """Over the answers that the judge decided and a person graded too."""

    agreed: int
    too_lenient: int
    too_strict: int

    @property
    def compared(self) -> int:
        return self.agreed + self.too_lenient + self.too_strict

    @property
    def share(self) -> float | None:
        return self.agreed / self.compared if self.compared else None

    @property
    def text(self) -> str:
        if not self.compared:
            return "No person has confirmed or overturned a grade of the judge yet."
        return f"Judge and people agreed on {self.agreed:,} of {self.compared:,} answers."


def list_review_items(tx: Tx, dataset_id: str, state: ReviewState | None) -> Listing[ReviewItem]:
    dataset = require(tx, Dataset, dataset_id, Permission.VIEW)
    query = select(ReviewItem).where(ReviewItem.dataset_id == dataset.id, _readable(tx, ReviewItem))
    if state:
        query = query.where(ReviewItem.state == state)
    return Listing(query, ReviewItem.id, newest_first=False)


def review_items_by_id(tx: Tx, ids: list[str]) -> dict[str, ReviewItem]:
    query = select(ReviewItem).where(col(ReviewItem.id).in_(ids), _readable(tx, ReviewItem))
    return {item.id: item for item in tx.db.exec(query)}


def review_items_at(tx: Tx, places: list[Place]) -> dict[Place, ReviewItem]:
    wanted = tuple_(ReviewItem.eval_run_id, ReviewItem.position).in_(places)
    items = tx.db.exec(select(ReviewItem).where(wanted, _readable(tx, ReviewItem)))
    return {(item.eval_run_id, item.position): item for item in items}


def results_at(tx: Tx, places: list[Place]) -> dict[Place, EvalCase]:
    """For the places of review items that the caller has read."""
    query = select(EvalCase).where(tuple_(EvalCase.eval_run_id, EvalCase.position).in_(places))
    return {(case.eval_run_id, case.position): case for case in tx.db.exec(query)}


def grades_by_answer(tx: Tx, answers: list[str]) -> dict[str, HumanGrade]:
    query = select(HumanGrade).where(col(HumanGrade.answer).in_(answers), _readable(tx, HumanGrade))
    return {grade.answer: grade for grade in tx.db.exec(query)}


def agreement_by_dataset(tx: Tx, ids: list[str]) -> dict[str, Agreement]:
    kinds = (col(HumanGrade.dataset_id), col(HumanGrade.judge_said), col(HumanGrade.status))
    query = select(*kinds, func.count()).where(kinds[0].in_(ids), _readable(tx, HumanGrade))
    counts = Counter({tuple(row[:3]): row[3] for row in tx.db.exec(query.group_by(*kinds))})
    passed, failed = TryStatus.PASSED, TryStatus.FAILED
    return {
        id: Agreement(
            agreed=counts[id, passed, passed] + counts[id, failed, failed],
            too_lenient=counts[id, passed, failed],
            too_strict=counts[id, failed, passed],
        )
        for id in ids
    }


def review_notes(tx: Tx, case_ids: Collection[str]) -> dict[str, list[str]]:
    """People's notes on grades and review items, oldest first. Ask for training cases only."""
    found: list[Remark] = []
    for table in (HumanGrade, ReviewItem):
        noted = select(table).where(col(table.note).is_not(None), _readable(tx, table))
        for piece in chunks(case_ids):
            found += tx.db.exec(noted.where(col(table.case_id).in_(piece)))
    notes = defaultdict(list)
    for remark in sorted(found, key=lambda remark: remark.created_at):
        notes[remark.case_id].append(remark.note or "")
    return dict(notes)


def _readable(tx: Tx, table: type[Remark]) -> ColumnElement[bool]:
    """They speak of answers, so they need the right to read those."""
    agents = permitted_ids(tx, Agent, Permission.RUNS_VIEW)
    of_a_search = col(table.eval_run_id).in_(readable_searches(tx))
    return and_(
        col(table.dataset_id).in_(permitted_ids(tx, Dataset, Permission.VIEW)),
        or_(col(table.agent_id).in_(agents), of_a_search),
    )
