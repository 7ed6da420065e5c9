import pytest
from pydantic import SecretStr
from starlette.testclient import TestClient

from models.engine import connect
from services.work import outbox
from services.work.wakeups import Wakeups
from web.app import create_app
from web.observed import observed

TOKEN = "a made-up metrics token"


@pytest.fixture
def client(store):
    with TestClient(observed(create_app(store, Wakeups()))) as opened:
        yield opened


def test_without_its_database_a_server_is_alive_and_not_ready(client, store, monkeypatch, tmp_path):
    assert client.get("/readyz").json()["status"] == "ok"

    monkeypatch.setattr(store, "engine", connect(f"sqlite:///{tmp_path}/gone/redraft.db"))

    answer = client.get("/readyz")
    assert (answer.status_code, answer.json()["database"]) == (503, "unavailable")
    assert client.get("/healthz").status_code == 200


def test_metrics_need_the_operators_token(client, store):
    assert client.get("/metrics").status_code == 404
    store.settings.metrics_token = SecretStr(TOKEN)

    for headers in ({}, {"Authorization": "Bearer wröng".encode()}):
        assert client.get("/metrics", headers=headers).status_code == 401


def test_metrics_count_work_and_name_nothing(client, api, store):
    store.settings.metrics_token = SecretStr(TOKEN)
    with store.writing(api.caller) as tx:
        outbox.enqueue(tx, "chore", "private-subject")
    client.get("/healthz?private=1")
    client.request("PRIVATE", "/private/path")

    text = client.get("/metrics", headers={"Authorization": f"Bearer {TOKEN}"}).text

    assert "redraft_jobs_waiting 1.0" in text and 'route="/healthz"' in text
    assert "private" not in text.lower()
