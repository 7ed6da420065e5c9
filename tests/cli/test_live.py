"""Real servers, workers and commands on one database, watched by a subscriber."""

import contextlib
import tempfile

import httpx2
import pytest

from rules.permissions import Role
from services.access.keys import create_program_key
from services.work.events import events_after
from tests import shop
from tests.databases import only_scaled
from tests.jobs.evals import is_completed, open_gated_shop, start
from tests.scaled import own_redis
from tests.servers import PATIENCE, Remote, eventually

SSE = {"Accept": "text/event-stream"}
WATCH = """subscription($id: ID!, $after: String) {
    agentChanged(id: $id, after: $after) { cursor kind agent { name } } }"""


@pytest.fixture
def key(api):
    with api.store.writing(api.caller) as tx:
        return create_program_key(tx, "Dashboard", Role.ADMIN)[1]


def cursor_of(api):
    return api.query("{ cursor }")["cursor"]


def test_the_main_job_runs_on_a_server_and_shows_live(servers, key, model_server):
    remote = Remote(servers.serve_and_work().url, key)
    agent = shop.open_shop(remote, model_server).agent
    estimate = remote.node(agent, "Agent", "improveEstimate { atMostUsd }")["improveEstimate"]
    report = "status suggestions { id } check { comparison { verdict } }"

    with remote.subscribe(WATCH, id=agent, after=cursor_of(remote)) as receive:
        started = remote.do(
            "agentImprove", "request { id }", id=agent, confirmedUsd=estimate["atMostUsd"]
        )
        request = {"status": "QUEUED"}
        while request["status"] in ("QUEUED", "RUNNING"):
            receive()
            request = remote.node(started["id"], "HelperRequest", report)

    assert request["check"]["comparison"]["verdict"] == "BETTER"
    accepted = remote.do("suggestionAccept", "suggestion { state }", **request["suggestions"][0])
    assert accepted["state"] == "ACCEPTED"


def test_what_a_command_changes_shows_on_a_running_server(servers, key, api, redraft):
    agent = api.do("agentCreate", "agent { id }", name="shop", spec=spec_of(api, 0))["id"]
    remote = Remote(servers.serve().url, key)

    with remote.subscribe(WATCH, id=agent, after=cursor_of(remote)) as receive:
        redraft("agent", "publish", "shop")
        assert "publish" in receive()["kind"]


def test_stopping_ends_open_streams_instead_of_waiting_for_them(servers, key, api):
    agent = api.do("agentCreate", "agent { id }", name="shop", spec=spec_of(api, 0))["id"]
    server = servers.serve()
    remote = Remote(server.url, key)
    asked = {"query": WATCH, "variables": {"id": agent}}

    with remote.http.stream("POST", remote.url, json=asked, headers=SSE) as stream:
        assert stream.status_code == 200
        assert server.stop() == 0
    assert '"level": "error"' not in server.log()


def spec_of(api, number):
    profile = {"provider": "openai", "model": "made-up", "inputPrice": "0", "outputPrice": "0"}
    api.do("modelProfileSave", name="other", profile=profile)
    return {"model": "other", "instructions": f"Text {number}"}


@only_scaled
def test_a_subscriber_sees_another_servers_changes_in_order_across_a_redis_restart(
    servers, key, api, model_server
):
    def redis_is(word):
        answers = (httpx2.get(f"{url}/readyz", trust_env=False, timeout=PATIENCE) for url in urls)
        return all(each.status_code == 200 and each.json()["redis"] == word for each in answers)

    def change_and_work():
        for _ in range(3):
            revision = writer.node(agent, "Agent", "draft { revision }")["draft"]["revision"]
            spec = spec_of(writer, revision)
            writer.do("agentDraftUpdate", id=agent, revision=revision, spec=spec)
            seen.append(receive()["cursor"])
        run = start(writer, dataset)
        eventually(lambda: is_completed(reader, run))

    dataset, _ = open_gated_shop(api, model_server, cases=1, free=99)
    agent, seen = api.do("agentCreate", "agent { id }", name="b", spec=spec_of(api, -1))["id"], []
    before = cursor_of(api)
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as subscribed:
        with own_redis(folder) as servers.environment["REDRAFT_REDIS_URL"]:
            urls = [servers.serve_and_work().url, servers.serve().url]
            writer, reader = (Remote(url, key) for url in urls)
            receive = subscribed.enter_context(reader.subscribe(WATCH, id=agent, after=before))
            change_and_work()
        eventually(lambda: redis_is("unavailable"))
        change_and_work()
        with own_redis(folder):
            eventually(lambda: redis_is("ok"))
            change_and_work()

    with api.store.reading(None) as tx:
        logged = [each for each in events_after(tx, int(before), 999) if each.topic == agent]
    assert seen == [str(event.sequence) for event in logged] and len(seen) == 9
