import os

import hypothesis
import pytest

from services.access.callers import installation_owner
from services.app import open_store
from services.spending import gateway
from services.work.settings import Settings
from tests.support import Api, Command

pytest_plugins = ["tests.scripted.fixtures", "tests.databases"]

os.environ["REDRAFT_LOCAL_EMBEDDINGS"] = "off"  # or any knowledge base would download a model

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _short_waits(monkeypatch):
    monkeypatch.setattr(gateway, "FIRST_WAIT", 0.005)


@pytest.fixture
def store(environment):
    given = {name.removeprefix("REDRAFT_").lower(): value for name, value in environment.items()}
    opened = open_store(
        Settings(**dict.fromkeys(("database_url", "redis_url", "secret_key")) | given)
    )
    yield opened
    opened.close()


@pytest.fixture
def api(store):
    """The schema, as the installation's owner."""
    return Api(store, installation_owner(store))


@pytest.fixture
def redraft(environment, tmp_path):
    """The command, on the same database as `store` and `api`."""
    (tmp_path / "project").mkdir()
    unset = dict.fromkeys(("REDRAFT_DATABASE_URL", "REDRAFT_REDIS_URL", "REDRAFT_SECRET_KEY"), "")
    return Command(tmp_path / "project", unset | environment)
