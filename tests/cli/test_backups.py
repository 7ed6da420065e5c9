import sqlite3
import zipfile
from contextlib import closing

import pytest

from models.tables import metadata
from services.access.callers import installation_owner
from services.app import open_store
from services.work import backups
from services.work.settings import Settings
from tests import gift_shop
from tests.databases import only_embedded, only_scaled, settings_of
from tests.services.knowledge.library import search
from tests.support import Api, Command

UNSET = dict.fromkeys(("REDRAFT_DATABASE_URL", "REDRAFT_REDIS_URL", "REDRAFT_SECRET_KEY"), "")


def embedded(home):
    return Settings(home=home, database_url=None, redis_url=None, secret_key=None)


def at(home):
    return Command(home.parent, UNSET | {"REDRAFT_HOME": str(home)})


def fill(api, server):
    gifts = gift_shop.open_gift_shop(api, server)
    gifts.add_document("bulbs.md", "Every lamp fits an E27 bulb.")
    api.do("evaluationRun", type="ANSWER", confirmedUsd="99")
    gifts.start().go_on(2)
    return gifts


def contents(store):
    with store.reading(None) as tx:
        return {
            name: {key_of(table, row): tuple(row) for row in tx.db.exec(table.select())}
            for name, table in metadata.tables.items()
        }


def key_of(table, row):
    return tuple(row._mapping[column] for column in table.primary_key)


@only_embedded
def test_a_backup_made_during_a_write_restores_what_was_committed(api, model_server, tmp_path):
    fill(api, model_server)
    before, home = contents(api.store), api.store.settings.home

    with api.store.writing(api.caller) as tx:
        tx.db.connection().exec_driver_sql("UPDATE organisation SET name = 'Uncommitted'")
        at(home)("backup", "all.zip")
    at(tmp_path / "new")("restore", "all.zip")

    with closing(sqlite3.connect(tmp_path / "new" / "redraft.db")) as database:
        assert database.execute("PRAGMA journal_mode").fetchone() == ("wal",)
    with closing(open_store(embedded(tmp_path / "new"))) as restored:
        assert (contents(restored), restored.secret) == (before, api.store.secret)
    assert len(list((tmp_path / "new").glob("reports/**/*.json"))) == 2
    assert (tmp_path / "all.zip").stat().st_mode & 0o077 == 0
    assert "exists" in at(home)("restore", "all.zip", expect=2).stderr
    assert "exists" in at(home)("backup", "all.zip", expect=2).stderr


@only_embedded
@pytest.mark.parametrize("fault", ["cut off", "another file", "newer"])
def test_an_unusable_backup_leaves_the_home_empty(store, tmp_path, fault):
    file = tmp_path / "all.zip"
    if fault == "newer":
        with closing(sqlite3.connect(store.settings.home / "redraft.db")) as database, database:
            database.execute("UPDATE alembic_version SET version_num = '9999'")
    backups.back_up(store, file)
    if fault == "cut off":
        file.write_bytes(file.read_bytes()[:-100])
    if fault == "another file":
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr("redraft.db", "")

    said = at(tmp_path / "new")("restore", file, expect=2).stderr

    assert ("newer Redraft" if fault == "newer" else "not a backup") in said
    assert list((tmp_path / "new").iterdir()) == []


@only_scaled
def test_the_store_moves_whole_to_postgresql(model_server, blank_environment, tmp_path):
    url = blank_environment["REDRAFT_DATABASE_URL"]
    with closing(open_store(embedded(tmp_path / "old"))) as old:
        gifts, before = fill(Api(old, installation_owner(old)), model_server), contents(old)

    at(tmp_path / "old")("migrate-to", url)

    assert "in use" in at(tmp_path / "old")("migrate-to", url, expect=2).stderr
    moved = blank_environment | {"REDRAFT_SECRET_KEY": old.secret}
    with closing(open_store(settings_of(moved))) as new:
        assert contents(new) == before
        gifts.api = Api(new, installation_owner(new))
        gifts.add_document("shades.md", "A shade is sold without a bulb.")
        assert len(search(gifts.api, "bulb")["hits"]) == 2
