"""Who may send telemetry, and what they are told about it."""

from dataclasses import dataclass, field
from typing import Any

from models.agents import Agent
from models.columns import now
from rules.errors import forbidden
from rules.permissions import Permission, Reach
from services.access.policy import permitted_ids
from services.work.transaction import Tx

MAX_REASONS = 10


@dataclass(slots=True)
class Rejected:
    count: int = 0
    reasons: list[str] = field(default_factory=list)

    def add(self, count: int, reason: str) -> None:
        self.count += count
        if reason not in self.reasons and len(self.reasons) < MAX_REASONS:
            self.reasons.append(reason)


def require_sender(tx: Tx) -> None:
    if tx.caller.reach(Permission.RUNS_RECORD) is not Reach.NONE:
        return
    if tx.db.exec(permitted_ids(tx, Agent, Permission.RUNS_RECORD).limit(1)).first() is None:
        raise forbidden(f"This needs {Permission.RUNS_RECORD}.")


def sender_id(tx: Tx) -> str:
    return tx.caller.key_id or tx.caller.member_id


def sent_now(tx: Tx) -> dict[str, Any]:
    """The columns of `Received` that say who sent it and when."""
    return {
        "organisation_id": tx.organisation_id,
        "member_id": tx.caller.member_id,
        "key_id": tx.caller.key_id,
        "created_at": now(),
    }
