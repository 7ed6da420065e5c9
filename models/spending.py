"""Model profiles, budgets and the ledger. Amounts are nano-dollars."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import Index, UniqueConstraint
from sqlmodel import Field, SQLModel

from models.columns import Record, big, choice, identifier, text


class Purpose(StrEnum):
    PRODUCTION = "production"
    EVALS = "evals"
    IMPROVEMENT = "improvement"


class ModelProfile(Record, table=True):
    __tablename__ = "model_profile"
    __table_args__ = (UniqueConstraint("organisation_id", "name"),)

    id: str = identifier("mod")
    name: str = text()
    provider: str = text()
    model: str = text()
    base_url: str | None = text(default=None)
    sealed_key: str | None = None
    private_network: bool = False
    input_price: int | None = big(default=None)
    """Per million tokens."""
    output_price: int | None = big(default=None)
    context_tokens: int | None = None


class Budget(SQLModel, table=True):
    """The limit of one cap."""

    cap: str = Field(primary_key=True)
    amount: int = big()


class Tally(SQLModel, table=True):
    """What was spent against one cap in one period, so that no check has to add up the ledger."""

    cap: str = Field(primary_key=True)
    period: str = Field(primary_key=True)
    spent: int = big()


class Charge(Record):
    agent_id: str | None = None
    purpose: Purpose = choice(Purpose)
    work_id: str = Field(index=True)
    budget_id: str
    """The work whose own cap this counts against: `work_id`, or what that is a step of."""
    calls: int = 0
    amount: int = big(default=0)


class Reservation(Charge, table=True):
    """The worst case of the calls that one writer has in flight."""

    id: str = identifier("res")
    batch: int = 0
    """The last batch that was stored, so that one sent twice counts once."""
    expires_at: datetime
    lease: str | None = None
    """That of the job which its writer works on."""


class LedgerEntry(Charge, table=True):
    """Some calls to one model. It has no content and no tie that a deletion could follow."""

    __tablename__ = "ledger_entry"
    __table_args__ = (Index(None, "organisation_id", "created_at"),)

    id: str = identifier("led")
    model: str = ""
    input_tokens: int = big(default=0)
    cached_tokens: int = big(default=0)
    output_tokens: int = big(default=0)
    unknown: bool = False
    """The outcome is unknown, so the calls are charged at their reservation."""
    reported: bool = False
    """An app reported this cost. It is shown, and counts against no cap."""


class HelperCall(SQLModel, table=True):
    """A reply that a helper paid for, kept until its step ends."""

    __tablename__ = "helper_call"

    work_id: str = Field(primary_key=True)
    request: str = Field(primary_key=True)
    """The fingerprint of what was sent."""
    reply: str = text()
    cut_off: bool
