"""Brings a store up to this release's format."""

from pathlib import Path
from typing import TYPE_CHECKING

import sqlalchemy as sa

from models.engine import begin
from rules.errors import conflict

if TYPE_CHECKING:
    from alembic.config import Config

FOLDER = Path(__file__).with_name("migrations")


def revisions() -> list[str]:
    """Read from the file names, because importing Alembic would slow every command."""
    return sorted(path.name.split("_")[0] for path in (FOLDER / "versions").glob("[0-9]*.py"))


def migrate(engine: sa.Engine) -> None:
    known = revisions()
    with engine.connect() as connection:
        current = _revision_of(connection)
    if current == known[-1]:
        return
    if current is not None and current not in known:
        raise conflict("This store was written by a newer Redraft. Upgrade Redraft to open it.")
    from alembic import command

    with engine.connect() as connection:
        if engine.dialect.name == "sqlite":
            connection.exec_driver_sql("PRAGMA journal_mode=WAL")
        begin(connection, "migrations")
        command.upgrade(alembic_config(connection), "head")
        connection.commit()


def alembic_config(connection: sa.Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
    return config


def _revision_of(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table("alembic_version"):
        return None
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
