"""Ids, column types and the fields that tables share."""

import secrets
import threading
import time
from datetime import UTC, datetime
from enum import Enum
from typing import Any

import sqlalchemy as sa
from sqlmodel import Field, SQLModel

from rules.permissions import Visibility
from rules.values import Value, storable

# Rows are never validated, and building their validators would slow every command's start.
SQLModel.model_config["defer_build"] = True
SQLModel.metadata.naming_convention = {
    "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    "uq": "uq_%(table_name)s_%(column_0_N_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
    "pk": "pk_%(table_name)s",
}

_RANDOM_BITS = 52
_issuing = threading.Lock()
_last_id = 0


def now() -> datetime:
    return datetime.now(UTC)


def new_id(prefix: str) -> str:
    """An id that names its type and sorts by time, in strict order within a process."""
    global _last_id
    fresh = (time.time_ns() // 1_000_000) << _RANDOM_BITS | secrets.randbits(_RANDOM_BITS - 1)
    with _issuing:
        _last_id = max(fresh, _last_id + 1)
        return f"{prefix}_{_last_id:024x}"


def first_id_at(prefix: str, moment: datetime) -> str:
    """The lowest id of a moment."""
    milliseconds = min(max(int(moment.timestamp() * 1000), 0), 16**11 - 1)
    return f"{prefix}_{milliseconds << _RANDOM_BITS:024x}"


def backdated_id(prefix: str, moment: datetime) -> str:
    """An id that sorts as if it had been issued at `moment`."""
    return first_id_at(prefix, moment)[:-13] + secrets.token_hex(7)[:13]


class StorableText(sa.TypeDecorator[str]):
    impl = sa.String
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> str | None:
        return value and storable(value)


class StoredValue(sa.TypeDecorator[Value]):
    impl = sa.JSON
    cache_ok = True

    def __init__(self, kind: type[Value]) -> None:
        super().__init__(none_as_null=True)
        self.kind = kind

    def process_bind_param(self, value: Value | None, dialect: sa.Dialect) -> Any:
        return value and value.stored()

    def process_result_value(self, value: Any, dialect: sa.Dialect) -> Value | None:
        return None if value is None else self.kind.model_validate(value)


class StoredValues(sa.TypeDecorator[tuple[Value, ...]]):
    impl = sa.JSON
    cache_ok = True

    def __init__(self, kind: type[Value]) -> None:
        super().__init__()
        self.kind = kind

    def process_bind_param(self, value: tuple[Value, ...] | None, dialect: sa.Dialect) -> Any:
        return [item.stored() for item in value or ()]

    def process_result_value(self, value: Any, dialect: sa.Dialect) -> tuple[Value, ...]:
        return tuple(map(self.kind.model_validate, value)) if value else ()


def _column(kind: Any, **options: Any) -> Any:
    return Field(sa_type=kind, **options)


def identifier(prefix: str) -> Any:
    return text(primary_key=True, default_factory=lambda: new_id(prefix))


def reference(table: str, **options: Any) -> Any:
    return text(foreign_key=f"{table}.id", **options)


def text(**options: Any) -> Any:
    """Text that a user or a model wrote, or that is compared with such text."""
    return _column(StorableText, **options)


def big(**options: Any) -> Any:
    """A 64-bit integer: money in nano-dollars, or a count that may pass two billion."""
    return _column(sa.BigInteger, **options)


def choice(kind: type[Enum], **options: Any) -> Any:
    """An enum kept as text, so that a new member needs no migration."""
    names = sa.Enum(
        kind, native_enum=False, length=40, values_callable=lambda kind: [m.value for m in kind]
    )
    return _column(names, **options)


def data(**options: Any) -> Any:
    """Plain JSON. Assign a new object to change it."""
    return _column(sa.JSON(none_as_null=True), **options)


def value(kind: type[Value], **options: Any) -> Any:
    return _column(StoredValue(kind), **options)


def values(kind: type[Value]) -> Any:
    return _column(StoredValues(kind), default=())


class Record(SQLModel):
    """A row that belongs to an organisation."""

    id: str
    organisation_id: str = reference("organisation")
    created_at: datetime = Field(default_factory=now)


class Resource(Record):
    """A named thing with an owner, a visibility and grants."""

    name: str = text()
    owner_id: str = reference("member")
    visibility: Visibility = choice(Visibility, default=Visibility.ORGANISATION)
    deleted_at: datetime | None = None
    """Set on a row that has to stay for others to refer to. Nobody can see it any more."""
