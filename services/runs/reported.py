"""Cost that an app reports. The ledger shows it, and it counts against no cap."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from datetime import UTC, date
from typing import Any

from models.columns import new_id, now
from models.spending import LedgerEntry
from services.spending.caps import Account
from services.work.transaction import Tx


def book_reported(tx: Tx, account: Account, runs: Iterable[Mapping[str, Any]]) -> None:
    """One entry for each day on which these rows of runs cost something.

    A negative cost takes an earlier one back, with its call.
    """
    days: dict[date, list[Mapping[str, Any]]] = defaultdict(list)
    for run in runs:
        if run["cost"]:
            days[run.get("created_at", now()).astimezone(UTC).date()].append(run)
    tx.insert(LedgerEntry, (asdict(account) | _entry(day) for day in days.values()))


def _entry(runs: list[Mapping[str, Any]]) -> dict[str, Any]:
    return {
        "id": new_id("led"),
        "created_at": runs[-1].get("created_at", now()),
        "reported": True,
        "calls": sum(1 if run["cost"] > 0 else -1 for run in runs),
        "amount": sum(run["cost"] for run in runs),
        "input_tokens": sum(run["input_tokens"] for run in runs),
        "output_tokens": sum(run["output_tokens"] for run in runs),
    }
