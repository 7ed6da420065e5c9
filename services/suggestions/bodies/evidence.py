"""The answers of one agent for which it read a skill or a context file."""

import json

from sqlalchemy import ColumnElement, String, cast
from sqlmodel import col, select

from models.agents import Agent
from models.columns import now
from models.datasets import Case, CaseRevision, Dataset
from models.knowledge import Body, Skill
from models.runs import Run, Standing
from rules.cases import Split
from rules.evidence import Syllabus
from rules.permissions import Permission
from rules.scores import TryStatus
from services.access.policy import permitted
from services.agents.versions import latest_version
from services.suggestions import training
from services.suggestions.evidence import MOST_PROBLEMS, WINDOW, Item, conversations, items_of
from services.work.transaction import Tx


def answers_that_read(tx: Tx, agent: Agent, resource: Body) -> tuple[list[Item], int]:
    """The most telling ones, and how many there are in all.

    A training case speaks by its latest answer or, until it has one, by the run that it came from.
    """
    version = latest_version(tx, agent)
    bound = version is not None and resource.name in getattr(version.spec, resource.place)
    read_it = _read_it(resource, bound)
    talked, available = conversations(tx, agent, read_it)
    spec = version.spec if version and bound else agent.draft
    if resource.name not in getattr(spec, resource.place):
        return talked, available
    graded = training.graded_answers(tx, agent, spec, Syllabus())
    failed = {each.run_id: each for each in graded if each.status is TryStatus.FAILED}
    reading = tx.db.exec(select(Run.id).where(col(Run.id).in_(failed), read_it).order_by(Run.id))
    cases = training.failures(tx, [failed[run_id] for run_id in reading])
    cases += _origins(tx, agent, read_it, {each.case_id for each in graded})
    return [*talked, *cases], available + len(cases)


def _origins(tx: Tx, agent: Agent, read_it: ColumnElement[bool], answered: set[str]) -> list[Item]:
    """The bad conversations behind training cases, unless a held-out case came from them too."""
    readable = permitted(tx, Dataset, Permission.VIEW).where(Dataset.agent_id == agent.id)
    came_from = col(Case.source_run_id)
    held_out = select(came_from).where(Case.split == Split.HELD_OUT, came_from.is_not(None))
    query = (
        select(Run, Case.id)
        .join(Case, came_from == Run.id)
        .join(CaseRevision, col(CaseRevision.case_id) == Case.id)
        .where(
            col(Case.dataset_id).in_(readable.with_only_columns(col(Dataset.id))),
            col(CaseRevision.until).is_(None),
            Run.created_at >= now() - WINDOW,
            col(Run.standing) < Standing.UP.value,
            col(Run.id).not_in(held_out),
            read_it,
        )
        .order_by(col(Run.standing), col(Run.id).desc())
    )
    rows = tx.db.exec(query.limit(MOST_PROBLEMS + len(answered)))
    found = {run.id: (run, case_id) for run, case_id in rows if case_id not in answered}
    items = items_of(tx, [run for run, _ in found.values()][:MOST_PROBLEMS])
    return [Item(item.run_id, item.evidence, found[item.run_id][1]) for item in items]


def _read_it(resource: Body, bound: bool) -> ColumnElement[bool]:
    """A run from elsewhere does not say what it read. If the last version is `bound` to it, it had
    a context file, and the skills that its tool calls name."""
    names = col(Run.skills if isinstance(resource, Skill) else Run.context_files)
    quoted_name = json.dumps(resource.name, ensure_ascii=False)
    listed = cast(names, String).contains(quoted_name, autoescape=True)
    if not bound:
        return listed
    outside = col(Run.external_id).is_not(None) & names.is_(None)
    if isinstance(resource, Skill):
        outside &= cast(col(Run.tool_calls), String).contains(quoted_name, autoescape=True)
    return listed | outside
