"""A file's runs, and its ratings of runs that are there already."""

from sqlmodel import col, select

from models.agents import Agent
from models.runs import Rating, Run
from rules.conversation import RunRecord
from rules.files.table import Loaded
from rules.permissions import Permission
from rules.values import storable
from services.access.policy import require
from services.runs.ratings import MAX_COMMENT, set_rating
from services.runs.recording import ANONYMOUS, Recorded, is_news, record_runs
from services.traces.completing import complete_runs
from services.work.transaction import Tx, chunks


def import_runs(tx: Tx, agent_id: str, loaded: Loaded[RunRecord]) -> Recorded:
    require(tx, Agent, agent_id, Permission.RUNS_RECORD)
    texts, completed = complete_runs(tx, agent_id, loaded.parts)
    records = [r.model_copy(update=texts[r.id]) if r.id in texts else r for r in loaded.records]
    recorded = record_runs(tx, agent_id, records)
    recorded.notes += loaded.notes
    if completed:
        recorded.notes.append(f"Runs of an earlier file that this one added to: {completed:,}.")
    _rate(tx, agent_id, loaded, recorded)
    return recorded


def _rate(tx: Tx, agent_id: str, loaded: Loaded[RunRecord], recorded: Recorded) -> None:
    missing = len(loaded.ratings)
    for piece in chunks(loaded.ratings):
        query = select(Run).where(Run.agent_id == agent_id, col(Run.trace_id).in_(piece))
        runs = {run.trace_id or "": run for run in tx.db.exec(query.order_by(col(Run.id)))}
        rated = select(Rating).where(col(Rating.run_id).in_([run.id for run in runs.values()]))
        current = {(r.run_id, r.rater): (r.thumb, r.comment) for r in tx.db.exec(rated)}
        for trace_id in set(piece) & set(runs):
            run, (thumb, comment) = runs[trace_id], loaded.ratings[trace_id]
            rater, comment = run.end_user or ANONYMOUS, comment and storable(comment[:MAX_COMMENT])
            missing -= 1
            if is_news(current.get((run.id, rater)), thumb, comment):
                set_rating(tx, run, rater, thumb, comment)
                recorded.rated += 1
            else:
                recorded.unchanged += 1
    if missing:
        recorded.notes.append(f"{missing:,} rated traces are not here. Import the traces first.")
