import asyncio
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import standardwebhooks

from services.webhooks import collecting, sending
from tests import shop

DELIVERIES = "pausedBecause deliveries { nodes { id state attempts lastStatus } }"


@pytest.fixture
def receiver():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.got.append(
                (self.rfile.read(int(self.headers["content-length"])), dict(self.headers))
            )
            self.send_response(server.statuses.pop(0) if server.statuses else 204)
            self.end_headers()

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.got, server.statuses, server.url = [], [], f"http://127.0.0.1:{server.server_port}/"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def hook(api, model_server, receiver):
    agent = shop.open_shop(api, model_server).agent
    made = api.do(
        "webhookCreate",
        "webhook { id } secret",
        name="ci",
        url=receiver.url,
        types=["agent.published"],
    )
    shop.write_instructions(api, agent, "Private wording.")
    api.do("agentPublish", id=agent)
    return {"agent": agent, "id": made["webhook"]["id"], "secret": made["secret"]}


def send(api):
    asyncio.run(collecting.collect(api.store))
    api.work()


def test_a_wanted_event_arrives_once_signed_and_without_content(api, receiver, hook):
    send(api)
    send(api)

    ((body, headers),) = receiver.got
    event = standardwebhooks.Webhook(hook["secret"]).verify(body, headers)
    assert (event["type"], event["data"]["id"]) == ("agent.published", hook["agent"])
    assert b"Private" not in body


def test_a_failure_is_retried_under_its_id_and_a_replay_gets_a_new_one(
    api, receiver, hook, monkeypatch
):
    monkeypatch.setattr(sending, "RETRY_SECONDS", (0, 0))
    receiver.statuses = [500, 500, 500]

    send(api)
    (failed,) = api.node(hook["id"], "Webhook", DELIVERIES)["deliveries"]["nodes"]
    again = api.do("webhookDeliveryReplay", "delivery { id }", id=failed["id"])
    send(api)

    assert (failed["state"], failed["attempts"], failed["lastStatus"]) == ("GIVEN_UP", 3, 500)
    assert [headers["webhook-id"] for _, headers in receiver.got] == [failed["id"]] * 3 + [
        again["id"]
    ]


def test_gone_pauses_it_and_a_failure_waits_for_its_time(api, receiver, hook):
    receiver.statuses = [410]

    send(api)
    paused = api.node(hook["id"], "Webhook", DELIVERIES)["pausedBecause"]
    api.do("webhookUpdate", id=hook["id"], paused=False)
    send(api)

    assert "410" in paused
    assert len(receiver.got) == 1


def test_it_stops_when_its_owner_loses_the_right(api, receiver, hook):
    builder = api.as_role("builder")
    builder.do("webhookUpdate", id=hook["id"])
    api.do("memberUpdate", id=builder.caller.member_id, role="MEMBER")

    send(api)

    assert "rights" in api.node(hook["id"], "Webhook", DELIVERIES)["pausedBecause"]
    assert receiver.got == []


def test_only_an_admin_may_send_to_a_private_address(api, receiver):
    refusal = api.as_role("builder").refusal("webhookCreate", name="mine", url=receiver.url)

    assert refusal["field"] == ["url"]
