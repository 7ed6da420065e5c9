"""Organisations, their members and what those may do."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import Index
from sqlmodel import Field, SQLModel

from models.columns import Record, choice, data, identifier, now, reference, text
from models.notifications import Mailed
from rules.permissions import GrantLevel, Role


class Organisation(SQLModel, table=True):
    id: str = identifier("org")
    name: str = text()
    retention_days: int | None = None
    created_at: datetime = Field(default_factory=now)


class Person(SQLModel, table=True):
    """Someone who signs in, as a member of one organisation or of several."""

    id: str = identifier("per")
    email: str = text(unique=True)
    password_hash: str
    last_member_id: str | None = None
    """The membership that the next sign-in opens."""
    created_at: datetime = Field(default_factory=now)


class Member(Record, table=True):
    """A person or a program in one organisation."""

    __table_args__ = (Index(None, "organisation_id", "id"),)

    id: str = identifier("mem")
    person_id: str | None = reference("person", default=None, index=True)
    """None for a program, and for the first owner until the set-up."""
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


class SignIn(SQLModel, table=True):
    """What a browser's cookie stands for. The row goes when it ends."""

    __tablename__ = "sign_in"

    id: str = identifier("sig")
    member_id: str = reference("member", index=True)
    secret_hash: str = Field(unique=True)
    expires_at: datetime


class PasswordAttempt(SQLModel, table=True):
    """A recent try of a password that was wrong, or is still being checked."""

    __tablename__ = "password_attempt"

    id: str = identifier("pwa")
    email_hash: str = Field(index=True)
    client_hash: str = Field(index=True)
    created_at: datetime = Field(default_factory=now, index=True)


class LinkKind(StrEnum):
    """Each value is the page that the link opens."""

    SETUP = "setup"
    RESET = "reset"
    SIGN_IN = "sign-in"


class Link(SQLModel, table=True):
    """A way into one member's account. The row goes when it is used."""

    __tablename__ = "one_time_link"

    secret_hash: str = Field(primary_key=True)
    kind: LinkKind = choice(LinkKind)
    member_id: str = reference("member")
    next_path: str = text(default="/")
    expires_at: datetime


class Invitation(Mailed, table=True):
    """The row goes when it is accepted or revoked."""

    id: str = identifier("inv")
    email: str = text()
    role: Role = choice(Role)
    knowledge_admin: bool = False
    invited_by: str = reference("member")
    sealed_link: str | None = None
    """Kept only until it has been mailed."""
    secret_hash: str = Field(unique=True)
    expires_at: datetime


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
    action: str = text()
    subject_id: str = text(index=True)
    detail: str = text(default="")
    through_architect: bool = False
