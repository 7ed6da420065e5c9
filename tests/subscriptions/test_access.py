import asyncio
import threading
from datetime import timedelta

from models.agents import Agent
from models.columns import now
from models.datasets import Dataset
from rules.permissions import Role, Visibility
from services.access.callers import found_organisation
from tests.subscriptions.watching import (
    WATCH,
    WATCH_ALL,
    caller_for,
    change_access,
    change_key,
    change_member,
    cursor,
    emit,
    new_agent,
)
from tests.support import Api
from tests.web.serving import new_key, wait_until
from tests.web.sockets import connected, event_stream
from web.graphql.operations import Operation


def private_agent(api):
    agent = new_agent(api, "private")
    change_access(api, Agent, agent, visibility=Visibility.PRIVATE)
    return agent


def test_another_organisation_finds_nothing_and_hears_nothing(api, live):
    with api.store.writing(None) as tx:
        other = Api(api.store, found_organisation(tx, "Other"))
    key, agent = new_key(other), new_agent(api)
    with connected(live, key) as socket:
        socket.subscribe(WATCH, id=agent)
        assert socket.error() == "NOT_FOUND"
        socket.subscribe(WATCH_ALL, after="0")
        wait_until(lambda: live.app.state.relay.subscriptions)
        emit(api, agent, "ours")
        emit(other, other.caller.organisation_id, "theirs")
        while (event := socket.event())["kind"] != "theirs":
            assert event["topic"] == other.caller.organisation_id


def test_the_organisations_feed_leaves_out_what_is_not_the_callers_to_see(api, live):
    key, shared, private = new_key(api, "viewer"), new_agent(api), private_agent(api)
    dataset = api.do("datasetCreate", "dataset { id }", name="secret", agent=shared)["id"]
    change_access(api, Dataset, dataset, visibility=Visibility.PRIVATE)
    with connected(live, key) as socket:
        socket.subscribe(WATCH_ALL, after=cursor(api))
        emit(api, private, "hidden")
        emit(api, api.caller.member_id, "for another member")
        emit(api, caller_for(api, key).member_id, "for this member")
        emit(api, shared, "about a hidden part", subject=dataset)
        assert socket.event()["kind"] == "for this member"
        assert socket.event() == {"kind": "about a hidden part", "topic": shared, "subjectId": None}


def test_a_narrowed_key_hears_only_of_its_resource(api, live):
    key, own, other = new_key(api), new_agent(api), new_agent(api, "other")
    change_key(api, key, only_resource=own)
    with connected(live, key) as socket:
        socket.subscribe(WATCH_ALL, after=cursor(api))
        for topic in (api.caller.organisation_id, other, own):
            emit(api, topic, "changed")
        assert socket.event()["topic"] == own


def test_making_an_agent_private_ends_its_subscription_without_another_event(api, live):
    agent = new_agent(api)
    with connected(live, new_key(api, "viewer")) as socket:
        socket.subscribe(WATCH, id=agent, after="0")
        assert socket.event()["kind"] == "created"
        change_access(api, Agent, agent, visibility=Visibility.PRIVATE)
        assert socket.error() == "NOT_FOUND"


def test_an_answer_made_while_rights_were_lost_is_dropped(api, live, monkeypatch):
    key, agent = new_key(api), private_agent(api)
    made, demoted, answer = threading.Event(), threading.Event(), Operation.answer

    async def slowly(*arguments):
        payload = await answer(*arguments)
        made.set()
        await asyncio.to_thread(demoted.wait, 20)
        return payload

    monkeypatch.setattr(Operation, "answer", slowly)
    with connected(live, key) as socket:
        socket.subscribe(WATCH, id=agent, after=cursor(api))
        emit(api, agent, "being made", "queued")
        assert made.wait(20)
        api.store.wake = lambda: None  # as if the wake-up were lost
        change_member(api, key, role=Role.VIEWER)
        demoted.set()
        assert socket.error() == "NOT_FOUND"


def test_revoking_a_key_closes_its_socket_and_no_other(api, live):
    key, agent = new_key(api), new_agent(api)
    with connected(live, key) as revoked, connected(live) as kept:
        for socket in (revoked, kept):
            socket.subscribe(WATCH, id=agent, after=cursor(api))
        change_key(api, key, revoked_at=now())
        emit(api, agent, "later")
        assert revoked.close_code() == 4403
        assert kept.event()["kind"] == "later"


def test_a_key_that_expires_ends_its_stream(api, live):
    key, agent = new_key(api), new_agent(api)
    change_key(api, key, expires_at=now() + timedelta(seconds=1.5))
    with event_stream(live, WATCH, {"authorization": f"Bearer {key}"}, id=agent) as events:
        error, end = events
    assert error["data"]["errors"][0]["extensions"]["code"] == "UNAUTHENTICATED"
    assert end["event"] == "complete"


def test_a_mutation_on_an_open_socket_has_the_present_rights(api, live):
    key, agent = new_key(api), new_agent(api)
    with connected(live, key) as socket:
        api.store.wake = lambda: None
        change_member(api, key, role=Role.VIEWER)
        socket.subscribe(f'mutation {{ agentPublish(id: "{agent}") {{ userErrors {{ code }} }} }}')
        assert socket.event() == {"userErrors": [{"code": "FORBIDDEN"}]}
