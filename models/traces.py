"""What has come over OTLP, kept for a while so that latecomers find the rest."""

from datetime import datetime
from typing import Any

from sqlalchemy import Index
from sqlmodel import Field

from models.columns import Record, big, choice, data, reference, text
from rules.conversation import Thumb


class Received(Record):
    """It counts with the rights that its sender holds when it is used."""

    id: str = text(primary_key=True)
    member_id: str = reference("member")
    key_id: str | None = None
    run_id: str | None = None
    response_id: str | None = text(default=None)


class TraceSpan(Received, table=True):
    __table_args__ = (
        Index(None, "trace_id"),
        Index(None, "response_id"),
        Index(None, "created_at"),
        Index(None, "due_at"),
    )

    trace_id: str
    span_id: str
    content: dict[str, Any] = data()
    due_at: datetime | None = Field(default=None)
    """When to stop waiting for the spans that its trace lacks."""


class TraceRating(Received, table=True):
    __table_args__ = (
        Index(None, "trace_id"),
        Index(None, "response_id"),
        Index(None, "created_at"),
    )

    trace_id: str | None = None
    span_id: str | None = None
    given_at: int = big()
    rater: str = text()
    thumb: Thumb = choice(Thumb)
    comment: str | None = text(default=None)
