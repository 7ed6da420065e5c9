"""An empty, migrated database for each test."""

import shutil

import pytest

from services.app import open_store
from services.work.settings import Settings


@pytest.fixture(scope="session")
def _migrated_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("migrated")
    open_store(Settings(home=home, database_url=None)).close()
    return home


@pytest.fixture
def environment(_migrated_home, tmp_path):
    """The REDRAFT_ variables that lead to this test's database."""
    return {"REDRAFT_HOME": str(shutil.copytree(_migrated_home, tmp_path / "home"))}
