"""Organisations, their members and what those may do."""

from datetime import datetime

from sqlalchemy import Index
from sqlmodel import Field, SQLModel

from models.columns import Record, choice, data, identifier, now, reference, text
from rules.permissions import GrantLevel, Role


class Organisation(SQLModel, table=True):
    id: str = identifier("org")
    name: str = text()
    created_at: datetime = Field(default_factory=now)


class Member(Record, table=True):
    """A person or a program in one organisation."""

    id: str = identifier("mem")
    name: str = text()
    role: Role = choice(Role)
    knowledge_admin: bool = False
    is_program: bool = False
    removed_at: datetime | None = None


class ApiKey(Record, table=True):
    __tablename__ = "api_key"

    id: str = identifier("key")
    member_id: str = reference("member", index=True)
    name: str = text()
    secret_hash: str = Field(unique=True)
    hint: str
    only_permissions: list[str] | None = data(default=None)
    only_resource: str | None = None
    expires_at: datetime | None = None
    revoked_at: datetime | None = None


class Grant(SQLModel, table=True):
    __tablename__ = "resource_grant"

    member_id: str = reference("member", primary_key=True)
    resource_id: str = Field(primary_key=True, index=True)
    level: GrantLevel = choice(GrantLevel)


class AuditEntry(Record, table=True):
    __tablename__ = "audit_entry"
    __table_args__ = (Index(None, "organisation_id", "id"),)

    id: str = identifier("aud")
    member_id: str = reference("member")
    key_id: str | None = None
    action: str
    subject_id: str
    detail: str = text(default="")
