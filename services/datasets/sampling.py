"""Which conversations the case writer is given."""

from collections.abc import Iterable, Iterator
from itertools import islice

from sqlmodel import col, select

from models.agents import Agent
from models.case_drafts import CaseDraft
from models.datasets import Case, CaseRevision
from models.runs import Run, Standing
from models.tallies import RunTally
from rules.conversation import RunSource, RunStatus
from rules.redaction import redact
from rules.splits import input_key
from rules.values import digest
from services.agents.kinds import Condition, newest_ids
from services.work.transaction import Tx, chunks

DRAWN_FROM = 10_000
"""The newest runs of a kind that are considered."""
_FIRST_LOOK = 200
_DOWN = (Standing.DOWN_WITH_COMMENT, Standing.DOWN)


def choose_runs(
    tx: Tx, agent: Agent, dataset_id: str | None, rated_down: int, rated_up: int, ordinary: int
) -> tuple[list[Run], list[Run], list[Run]]:
    """So many runs of each kind at most, all with questions that the dataset lacks.

    Complaints with a comment come first, and then the newest. The ordinary runs are a random
    sample, which is the same each time that it is drawn.
    """
    asked, used = _known(tx, dataset_id)
    completed, standing = RunTally.status == RunStatus.COMPLETED, col(RunTally.standing)
    up = standing == Standing.UP.value

    def newest(*which: Condition) -> Iterator[str]:
        ids = _newest(tx, agent.id, RunTally.source == RunSource.PRODUCTION, *which)
        return (run_id for run_id in islice(ids, DRAWN_FROM) if run_id not in used)

    def answered(run_ids: Iterable[str]) -> Iterator[Run]:
        return (run for run in _in_order(tx, run_ids) if run.output)

    down = (run_id for kind in _DOWN for run_id in newest(standing == kind.value))
    fine = newest(completed, standing.is_(None) | up) if ordinary else ()
    complaints = _distinct(_in_order(tx, down), rated_down, asked)
    sample = _distinct(answered(sorted(fine, key=digest)), ordinary, asked)
    return complaints, _distinct(answered(newest(completed, up)), rated_up, asked), sample


def _newest(tx: Tx, agent_id: str, *which: Condition) -> Iterator[str]:
    """Few at first, since those are mostly enough."""
    first = newest_ids(tx, agent_id, _FIRST_LOOK, *which)
    yield from first
    if len(first) == _FIRST_LOOK:
        yield from newest_ids(tx, agent_id, DRAWN_FROM - _FIRST_LOOK, *which, before=first[-1])


def known_questions(tx: Tx, dataset_id: str) -> set[str]:
    """Of the cases and the drafts, also those that a person removed or rejected."""
    return _known(tx, dataset_id)[0]


def _known(tx: Tx, dataset_id: str | None) -> tuple[set[str], set[str | None]]:
    query = select(CaseRevision.input_key, Case.source_run_id).join(Case)
    rows = list(tx.db.exec(query.where(Case.dataset_id == dataset_id)))
    drafts = tx.db.exec(select(CaseDraft).where(CaseDraft.dataset_id == dataset_id))
    rows += [(input_key(draft.content.input), draft.source_run_id) for draft in drafts]
    return {key for key, _ in rows}, {run_id for _, run_id in rows}


def _distinct(runs: Iterable[Run], wanted: int, asked: set[str]) -> list[Run]:
    """The first runs whose question is not in `asked`, to which they are added."""
    chosen: list[Run] = []
    for run in runs if wanted else ():
        if run.input.strip() and (key := input_key(redact(run.input))) not in asked:
            asked.add(key)
            chosen.append(run)
        if len(chosen) == wanted:
            break
    return chosen


def _in_order(tx: Tx, run_ids: Iterable[str]) -> Iterable[Run]:
    for piece in chunks(run_ids, 100):
        found = {run.id: run for run in tx.db.exec(select(Run).where(col(Run.id).in_(piece)))}
        yield from (found[run_id] for run_id in piece)
