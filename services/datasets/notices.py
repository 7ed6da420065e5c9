"""Tells whoever asked for questions how their writing ended."""

from models.datasets import Dataset
from rules.notifications import NotificationKind
from services.datasets.writing import WritingEnded
from services.notifications.sending import notify
from services.work.transaction import Tx


def tell_requester(tx: Tx, ended: WritingEnded) -> None:
    writing = ended.writing
    dataset = tx.db.get_one(Dataset, writing.dataset_id)
    title = (
        f"Question writing for '{dataset.name}' {writing.status}. {writing.summary or ''}".strip()
    )
    kind, key = NotificationKind.WRITING_ENDED, f"{writing.id}:{writing.status}:{writing.written}"
    notify(tx, writing.requested_by, kind, writing.id, dataset.id, title, key, writing.agent_id)
