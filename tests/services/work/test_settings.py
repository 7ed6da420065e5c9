import os

import pytest

from rules.errors import Refusal
from services.app import open_store
from services.work.settings import for_service

POSTGRESQL, REDIS = "postgresql://me:hunter2@db.invalid/redraft", "redis://:hunter2@cache.invalid"


@pytest.fixture
def given(monkeypatch, tmp_path):
    for name in [name for name in os.environ if name.startswith("REDRAFT_")]:
        monkeypatch.delenv(name)

    def settings(**variables):
        for name, value in ({"home": str(tmp_path)} | variables).items():
            monkeypatch.setenv(f"REDRAFT_{name.upper()}", value)
        return for_service()

    return settings


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"database_url": POSTGRESQL}, "needs REDRAFT_REDIS_URL and REDRAFT_SECRET_KEY"),
        ({"redis_url": REDIS, "secret_key": "hunter2" * 5}, "needs REDRAFT_DATABASE_URL"),
        ({"database_url": POSTGRESQL, "redis_url": REDIS}, "needs REDRAFT_SECRET_KEY"),
        ({"secret_key": "hunter2"}, "REDRAFT_SECRET_KEY: .*32"),
        ({"redis_url": "hunter2@cache.invalid"}, "REDRAFT_REDIS_URL: .*redis://"),
        (
            {"redis_url": "redis://me:hunter2/3@cache.invalid"},
            "REDRAFT_REDIS_URL: .*cannot be read",
        ),
        ({"public_url": "example.com/redraft"}, "REDRAFT_PUBLIC_URL: .*https://"),
    ],
)
def test_wrong_settings_are_named_without_their_values(given, variables, message):
    with pytest.raises(Refusal, match=message) as refused:
        given(**variables)
    assert "hunter2" not in refused.value.message


@pytest.mark.parametrize("url", ["sqlite://", "sqlite:///:memory:", "mysql://db.invalid/x", "db"])
def test_a_database_that_processes_cannot_share_is_refused(given, url):
    with pytest.raises(Refusal, match="database URL"):
        open_store(given(database_url=url))


def test_the_data_folder_is_private_whatever_its_name(given, tmp_path):
    home = tmp_path / "100%20 sure? yes"
    open_store(given(home=str(home))).close()

    assert {path.name for path in tmp_path.iterdir()} == {home.name}
    assert (home / "redraft.db").stat().st_size > 0
    assert {path.stat().st_mode & 0o077 for path in [home, *home.iterdir()]} == {0}
