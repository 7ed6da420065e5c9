"""Copies the embedded store into PostgreSQL."""

import sqlalchemy as sa

from models import fulltext
from models.access import Organisation
from models.engine import begin, connect
from models.migrate import migrate
from models.tables import metadata
from models.tallies import TALLIES
from rules.errors import conflict, invalid
from services.work.store import Store

BATCH = 2000


def copy_to(store: Store, url: str) -> int:
    """All rows in one transaction, or none. Answers how many. The source is only read."""
    engine = connect(url)
    try:
        if not store.embedded or engine.dialect.name != "postgresql":
            raise invalid("This moves the embedded store to a postgresql:// URL.")
        migrate(engine)
        with store.engine.connect() as source, engine.connect() as target:
            begin(target, "migrations")
            if target.execute(sa.select(sa.func.count()).select_from(Organisation)).scalar():
                raise conflict("That database is in use by a Redraft already. Name an empty one.")
            rows = _copy_unchanging(source, target)
            target.commit()
            return rows
    finally:
        engine.dispose()


def _copy_unchanging(source: sa.Connection, target: sa.Connection) -> int:
    before = source.exec_driver_sql("PRAGMA data_version").scalar()
    tables = (each for each in metadata.sorted_tables if each.name not in TALLIES.values())
    rows = sum(_copy(table, source, target) for table in tables)  # Triggers tally them anew.
    fulltext.copy(source, target)
    if source.exec_driver_sql("PRAGMA data_version").scalar() != before:
        raise conflict("The store was written to meanwhile. Stop the server, and try again.")
    return rows


def _copy(table: sa.Table, source: sa.Connection, target: sa.Connection) -> int:
    rows = 0
    for batch in source.execute(table.select()).mappings().partitions(BATCH):
        target.execute(table.insert(), [dict(row) for row in batch])
        rows += len(batch)
    return rows
