"""Verified quotes, stored with the runs that they stand in."""

from collections.abc import Sequence

from sqlmodel import col, select

from models.runs import Run
from models.suggestions import Quote
from rules.evidence import Citation
from services.runs.queries import readable_runs
from services.suggestions.evidence import Item
from services.work.transaction import Tx


def store_quotes(
    tx: Tx, derived_id: str, verified: Sequence[Citation], read: Sequence[Item]
) -> None:
    runs = {item.evidence.label: item.run_id for item in read}
    rows = (
        {
            "derived_id": derived_id,
            "position": n,
            "run_id": runs[c.label],
            "label": c.label,
            "words": c.text,
        }
        for n, c in enumerate(verified)
    )
    tx.insert(Quote, rows)


def quotes_of(tx: Tx, derived_ids: list[str]) -> dict[str, list[Quote]]:
    """Only quotes from runs that the caller may read."""
    query = select(Quote).join(Run).where(col(Quote.derived_id).in_(derived_ids), readable_runs(tx))
    found: dict[str, list[Quote]] = {derived_id: [] for derived_id in derived_ids}
    for quote in tx.db.exec(query.order_by(col(Quote.position))):
        found[quote.derived_id].append(quote)
    return found
