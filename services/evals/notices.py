"""Tells whoever started an eval run how it ended. Steps of other work leave that to it."""

from models.datasets import Dataset
from models.evals import EvalRun
from rules.notifications import NotificationKind
from rules.progress import WorkStatus
from services.evals.lifecycle import EvalStatusChanged
from services.evals.queries import sides_of
from services.notifications.sending import notify
from services.work.transaction import Tx

_ENDINGS = (WorkStatus.COMPLETED, WorkStatus.FAILED, WorkStatus.PAUSED)


def tell_requester(tx: Tx, change: EvalStatusChanged) -> None:
    run = change.run
    if run.parent_id or run.status not in _ENDINGS:
        return
    name = tx.db.get_one(Dataset, run.dataset_id).name
    title = f"The eval run on '{name}' {run.status}. {_result(tx, run)}".strip()
    kind, key = NotificationKind.EVAL_ENDED, f"{run.id}:{run.status}:{run.tries_done}"
    notify(tx, run.requested_by, kind, run.id, run.dataset_id, title, key, run.agent_id)


def _result(tx: Tx, run: EvalRun) -> str:
    if run.status is not WorkStatus.COMPLETED:
        return "Open it to see why, and to resume it."
    if result := run.comparison or run.stability:
        return result.summary
    return " ".join(f"{s.name}: {s.summary.rate}." for s in sides_of(tx, run) if s.summary)
