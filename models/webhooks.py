"""Webhooks and their deliveries."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import Index, UniqueConstraint
from sqlmodel import Field

from models.columns import Record, big, choice, data, identifier, reference, text


class Webhook(Record, table=True):
    __table_args__ = (UniqueConstraint("organisation_id", "name"),)

    id: str = identifier("whk")
    name: str = text()
    url: str = text()
    sealed_secret: str
    private_network: bool
    types: list[str] = data()
    """Whole types or their beginnings. Empty takes all."""
    member_id: str = reference("member")
    key_id: str | None = None
    """With `member_id`, whose rights it sends with."""
    cursor: int = big()
    """The last event that was looked at."""
    paused_because: str | None = text(default=None)


class DeliveryState(StrEnum):
    PENDING = "pending"
    DELIVERED = "delivered"
    GIVEN_UP = "given_up"


class Delivery(Record, table=True):
    __tablename__ = "webhook_delivery"
    __table_args__ = (Index(None, "webhook_id", "id"),)

    id: str = identifier("dlv")
    webhook_id: str = reference("webhook", ondelete="CASCADE")
    payload: dict[str, object] = data()
    state: DeliveryState = choice(DeliveryState, default=DeliveryState.PENDING)
    attempts: int = 0
    due_at: datetime | None = Field(default=None, index=True)
    last_status: int | None = None
    last_error: str | None = text(default=None)
