"""Brings a store up to this release's format."""

from pathlib import Path
from typing import TYPE_CHECKING

import sqlalchemy as sa

from models.engine import begin, insist
from rules.errors import conflict

if TYPE_CHECKING:
    from alembic.config import Config

FOLDER = Path(__file__).with_name("migrations")


def revisions() -> list[str]:
    """Read from the file names, because importing Alembic would slow every command."""
    return sorted(path.name.split("_")[0] for path in (FOLDER / "versions").glob("[0-9]*.py"))


def migrate(engine: sa.Engine) -> None:
    """Of processes that start together, one migrates while the others wait."""
    with engine.connect() as connection:
        begin(connection, None)
        if _is_current(connection) and _has_log(connection):
            return
    from alembic import command

    with engine.connect() as connection:
        if engine.dialect.name == "sqlite":
            insist(connection, "PRAGMA journal_mode=WAL")
        begin(connection, "migrations")
        if not _is_current(connection):
            command.upgrade(alembic_config(connection), "head")
            connection.commit()


def _is_current(connection: sa.Connection) -> bool:
    known, current = revisions(), _revision_of(connection)
    if current is not None and current not in known:
        raise conflict("This store was written by a newer Redraft. Upgrade Redraft to open it.")
    return current == known[-1]


def _has_log(connection: sa.Connection) -> bool:
    """A copy of an SQLite store comes without one, and its readers would hold up its writers."""
    if connection.dialect.name != "sqlite":
        return True
    return connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"


def alembic_config(connection: sa.Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
    return config


def _revision_of(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table("alembic_version"):
        return None
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
