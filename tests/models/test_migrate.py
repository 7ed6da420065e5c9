import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlmodel import select

from models.access import Organisation
from models.tables import is_described, metadata
from rules.errors import Refusal
from services.app import open_store
from tests.databases import settings_of
from tests.servers import UNSET
from tests.support import Command


def test_the_migrations_make_exactly_the_tables(store):
    with store.engine.connect() as connection:
        context = MigrationContext.configure(connection, opts={"include_name": is_described})
        assert compare_metadata(context, metadata) == []


def test_commands_that_start_together_make_one_store(blank_environment, tmp_path):
    redraft = Command(tmp_path, UNSET | blank_environment)
    started = [redraft.start("key", "create", "--role", "viewer") for _ in range(3)]

    assert [(each.communicate()[1], each.returncode) for each in started] == [("", 0)] * 3
    store = open_store(settings_of(blank_environment))
    with store.reading(None) as tx:
        assert len(tx.db.exec(select(Organisation)).all()) == 1
    store.close()


def test_a_store_from_a_newer_release_is_refused_untouched(store):
    with store.writing(None) as tx:
        tx.db.exec(sa.text("UPDATE alembic_version SET version_num = '9999'"))
        tx.db.exec(sa.text("DROP TABLE counter"))

    with pytest.raises(Refusal, match="newer Redraft"):
        open_store(store.settings)

    with store.reading(None) as tx:
        assert tx.db.exec(sa.text("SELECT version_num FROM alembic_version")).scalar() == "9999"
        assert not sa.inspect(tx.db.connection()).has_table("counter")
