"""Cases from conversations that really happened."""

from collections.abc import Sequence

from sqlmodel import col, select

from models.agents import Agent
from models.datasets import Dataset
from models.runs import Rating, Run
from rules.cases import CaseContent
from rules.conversation import CallOutcome, RunSource, RunStatus, Thumb
from rules.errors import invalid, not_found
from rules.permissions import Permission
from rules.redaction import redact_json
from services.access.policy import require
from services.datasets.catalogue import agent_of
from services.datasets.editing import Edited, edit_cases, entry_of, stored_cases
from services.datasets.forms import check_count
from services.work.transaction import Tx, chunks

WENT_WRONG = "went-wrong"
RATED_UP = "rated-up"
KEEP_WORKING = "keep-working"
_CONVERSATIONS = (RunSource.PRODUCTION, RunSource.TEST)
_ANSWERED = (CallOutcome.EXECUTED, CallOutcome.FAILED, CallOutcome.REPLAYED)


def add_runs(tx: Tx, dataset_id: str, run_ids: Sequence[str], keep_working: bool) -> Edited:
    """Make a case of each run. A run that is a case here already stays as it was edited."""
    dataset = require(tx, Dataset, dataset_id, Permission.EDIT)
    agent = agent_of(tx, dataset, Permission.RUNS_VIEW)
    check_count(run_ids, "runs")
    runs, stored = _conversations(tx, agent, run_ids), stored_cases(tx, dataset)
    new = [run for run in runs if run.id not in stored or stored[run.id].removed]
    entries = [
        entry_of(run.id, content, source_run_id=run.id, keep_working=keep_working)
        for run, content in zip(new, contents_of(tx, new, keep_working), strict=True)
    ]
    edited = edit_cases(tx, dataset, stored, entries)
    if len(new) < len(runs):
        edited.notes.append(f"Runs that were cases already: {len(runs) - len(new):,}.")
    return edited


def contents_of(tx: Tx, runs: Sequence[Run], keep_working: bool = False) -> list[CaseContent]:
    """For runs that the caller may read. Credentials are redacted."""
    ratings: dict[str, list[Rating]] = {run.id: [] for run in runs}
    for piece in chunks(ratings):
        query = select(Rating).where(col(Rating.run_id).in_(piece)).order_by(col(Rating.id))
        for rating in tx.db.exec(query):
            ratings[rating.run_id].append(rating)
    return [_content(run, ratings[run.id], keep_working) for run in runs]


def _content(run: Run, ratings: list[Rating], keep_working: bool) -> CaseContent:
    """A bad answer becomes the counter-example, and a good one the reference."""
    complaints = [rating for rating in ratings if rating.thumb is Thumb.DOWN]
    completed = run.status is RunStatus.COMPLETED
    bad = bool(complaints) or not completed
    good = not bad and (keep_working or bool(ratings))
    if bad and keep_working:
        raise invalid("A run that failed or was rated down cannot keep working.", "keep_working")
    tag = WENT_WRONG if bad else KEEP_WORKING if keep_working else RATED_UP
    fields = {
        "input": run.input,
        "history": [turn.stored() for turn in run.history],
        "variables": run.variables,
        "recording": [call.stored() for call in run.tool_calls if call.outcome in _ANSWERED],
        "reference_answer": run.output if good else None,
        "counter_example": run.output if bad else None,
        "note": "\n".join(each.comment for each in complaints or ratings if each.comment),
        "tags": [tag] if bad or good else [],
    }
    return CaseContent.parse(redact_json(fields))


def _conversations(tx: Tx, agent: Agent, run_ids: Sequence[str]) -> list[Run]:
    query = select(Run).where(Run.agent_id == agent.id, col(Run.id).in_(run_ids))
    found = {run.id: run for run in tx.db.exec(query.where(col(Run.dataset_id).is_(None)))}
    if len(found) < len(set(run_ids)):
        raise not_found(f"A conversation of '{agent.name}' with one of these ids")
    if any(run.source not in _CONVERSATIONS for run in found.values()):
        raise invalid("Only production and test runs can become cases.", "runs")
    return [found[run_id] for run_id in dict.fromkeys(run_ids)]
