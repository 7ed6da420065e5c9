"""A file's runs, and its ratings of runs that are there already."""

from sqlmodel import col, select

from models.runs import Rating, Run
from rules.conversation import RunRecord
from rules.files.table import Loaded
from rules.values import storable
from services.runs.ratings import MAX_COMMENT, set_rating
from services.runs.recording import ANONYMOUS, Recorded, is_news, record_runs
from services.work.transaction import Tx, chunks


def import_runs(tx: Tx, agent_id: str, loaded: Loaded[RunRecord]) -> Recorded:
    recorded = record_runs(tx, agent_id, loaded.records)
    recorded.notes += loaded.notes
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
    return recorded
