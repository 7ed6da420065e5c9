"""An empty database for each test: SQLite, or PostgreSQL with Redis under `tests.scaled`."""

import contextlib
import os
import secrets
import shutil

import psycopg
import pytest

from services.app import open_store
from services.work.settings import Settings
from tests.scaled import POSTGRESQL, REDIS, database_url

pytest_plugins = ["tests.servers"]

SCALED = POSTGRESQL in os.environ
only_scaled = pytest.mark.skipif(not SCALED, reason="needs `make test-scaled`")
only_embedded = pytest.mark.skipif(SCALED, reason="is about SQLite or the worker child")


def settings_of(environment):
    given = {name.removeprefix("REDRAFT_").lower(): value for name, value in environment.items()}
    return Settings(**dict.fromkeys(("database_url", "redis_url", "secret_key")) | given)


@contextlib.contextmanager
def _installation(home, template=None):
    """The variables of a new installation, which is a copy of the one in the folder `template`."""
    if not SCALED:
        yield {"REDRAFT_HOME": str(shutil.copytree(template, home) if template else home)}
        return
    folder, name = os.environ[POSTGRESQL], home.name if template is None else _new_name()
    with psycopg.connect(database_url(folder, "postgres"), autocommit=True) as admin:
        admin.execute(
            f"CREATE DATABASE {name} TEMPLATE {template.name if template else 'template0'}"
        )
        yield {
            "REDRAFT_HOME": str(home),
            "REDRAFT_DATABASE_URL": database_url(folder, name),
            "REDRAFT_REDIS_URL": os.environ[REDIS],
            "REDRAFT_SECRET_KEY": "a made-up secret key, for tests alone",
        }
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


def _new_name():
    return f"test_{secrets.token_hex(6)}"


@pytest.fixture(scope="session")
def _migrated(tmp_path_factory):
    home = tmp_path_factory.mktemp(_new_name())
    with _installation(home) as variables:
        open_store(settings_of(variables)).close()
        yield home


@pytest.fixture
def environment(_migrated, tmp_path):
    """The REDRAFT_ variables that lead to this test's database."""
    with _installation(tmp_path / "home", _migrated) as variables:
        yield variables


@pytest.fixture(scope="module")
def module_store(_migrated, tmp_path_factory):
    """One store for all tests of a module, which must leave it as they found it."""
    with (
        _installation(tmp_path_factory.mktemp("module") / "home", _migrated) as variables,
        contextlib.closing(open_store(settings_of(variables))) as store,
    ):
        yield store


@pytest.fixture
def blank_environment(tmp_path):
    """The same for a database that Redraft has never opened."""
    with _installation(tmp_path / _new_name()) as variables:
        yield variables
