"""Runs Alembic on the connection that `models.migrate` hands it."""

from typing import Any, Literal

import sqlalchemy as sa
from alembic import context

from models.tables import is_described, metadata


def _plain_type(kind: str, item: Any, _: Any) -> str | Literal[False]:
    """Write storage types, so that a migration does not depend on today's classes."""
    if kind != "type":
        return False
    if isinstance(item, sa.Enum):
        return f"sa.String({item.length})"
    stored = item.impl_instance if isinstance(item, sa.TypeDecorator) else item
    return "sa.JSON()" if isinstance(stored, sa.JSON) else f"sa.{stored!r}"


context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    render_item=_plain_type,
    include_name=is_described,
)
with context.begin_transaction():
    context.run_migrations()
