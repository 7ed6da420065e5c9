import asyncio
import threading
from datetime import timedelta

import pytest

from models.work import Event
from services.app import UPKEEP
from services.work import events
from subscriptions import delivery, inbox
from tests.shop import improve, open_shop
from tests.subscriptions.watching import WATCH, WATCH_ALL, cursor, emit, new_agent
from tests.web.serving import wait_until
from tests.web.sockets import connected


def test_a_mutation_reaches_a_subscriber_with_what_changed(api, live):
    agent = new_agent(api)
    with connected(live) as socket:
        socket.subscribe(
            "subscription($id: ID!) { agentChanged(id: $id) "
            "{ kind subjectId agent { latestVersion { id } } subject { __typename } } }",
            id=agent,
        )
        wait_until(lambda: live.app.state.relay.subscriptions)
        api.do("agentPublish", id=agent)
        event = socket.event()
    assert event["kind"] == "published"
    assert event["subjectId"] == event["agent"]["latestVersion"]["id"]
    assert event["subject"] == {"__typename": "AgentVersion"}


def test_datasets_and_eval_runs_have_events_of_their_own(api, live, model_server):
    shop = open_shop(api, model_server)
    run = improve(api, shop.agent)["check"]["id"]
    with connected(live) as first, connected(live) as second:
        first.subscribe(
            f'subscription {{ datasetChanged(id: "{shop.dataset}", after: "0") '
            "{ kind dataset { name } } }"
        )
        second.subscribe(
            f'subscription {{ evalRunChanged(id: "{run}", after: "0") {{ evalRun {{ id }} }} }}'
        )
        assert first.event() == {"kind": "created", "dataset": {"name": "questions"}}
        assert second.event() == {"evalRun": {"id": run}}


def test_resuming_while_changes_go_on_has_no_gap_and_no_repeat(api, live, monkeypatch):
    monkeypatch.setattr(delivery, "PAGE", 4)
    agent, other = new_agent(api), new_agent(api, "other")
    after, seen = cursor(api), []

    def write():
        for number in range(60):
            emit(api, agent, str(number))
            emit(api, other, "elsewhere")

    writer = threading.Thread(target=write)
    writer.start()
    for _ in range(6):
        with connected(live) as socket:
            socket.subscribe(WATCH, id=agent, after=after)
            seen += [socket.event() for _ in range(10)]
            after = seen[-1]["cursor"]
    writer.join()
    assert [event["kind"] for event in seen] == [str(number) for number in range(60)]


def test_a_subscriber_whose_queue_overflows_catches_up_from_the_log(api, live, monkeypatch):
    monkeypatch.setattr(inbox, "MAX_QUEUED", 3)
    monkeypatch.setattr(delivery, "PAGE", 7)
    agent, kinds = new_agent(api), [str(number) for number in range(40)]
    with connected(live) as socket:
        socket.subscribe(WATCH, id=agent)
        wait_until(lambda: live.app.state.relay.subscriptions)
        emit(api, agent, *kinds[:20])
        emit(api, agent, *kinds[20:])
        assert [socket.event()["kind"] for _ in kinds] == kinds
        emit(api, agent, "live again")
        assert socket.event()["kind"] == "live again"


def test_an_inbox_holds_a_bounded_number_of_events():
    held = inbox.Inbox(0)
    held.missed_after = None
    for sequence in range(5, 1000):
        held.put(Event(sequence=sequence))
    assert (len(held.queued), held.missed_after) == (0, 4)


@pytest.mark.parametrize(
    ("after", "code"),
    [("999999", "RELOAD_REQUIRED"), ("-1", "INVALID"), ("", "INVALID"), ("9" * 5000, "INVALID")],
    ids=["future", "negative", "empty", "huge"],
)
def test_a_cursor_that_the_log_never_gave_is_refused(live, after, code):
    with connected(live) as socket:
        socket.subscribe(WATCH_ALL, after=after)
        assert socket.error() == code


def test_a_cursor_that_the_relay_has_yet_to_reach_is_taken(api, live, monkeypatch):
    agent = new_agent(api)
    after = str(int(cursor(api)) + 1)

    async def commit_meanwhile(info, kind, node_id):
        emit(api, agent, "unread", "next")
        return node_id

    monkeypatch.setattr("subscriptions.changes.existing", commit_meanwhile)
    with connected(live) as socket:
        socket.subscribe(WATCH, id=agent, after=after)
        assert socket.event()["kind"] == "next"


async def keep_up(store):
    for task in UPKEEP:
        await task(store)


def test_upkeep_prunes_old_events_and_their_cursors_ask_for_a_reload(api, live):
    agent = new_agent(api)
    emit(api, agent, "old", "last of the old")
    last_old = int(cursor(api))
    with api.store.writing(None) as tx:
        for event in events.events_after(tx, 0, 100):
            event.created_at -= events.KEPT_FOR + timedelta(days=1)
    emit(api, agent, "recent")
    asyncio.run(keep_up(api.store))
    with connected(live) as socket:
        socket.subscribe(WATCH, id=agent, after=str(last_old - 1))
        assert socket.error() == "RELOAD_REQUIRED"
        socket.subscribe(WATCH, id=agent, after=str(last_old))
        assert socket.event()["kind"] == "recent"


def test_an_id_of_another_kind_is_not_found(api, live):
    with connected(live) as socket:
        socket.subscribe(f'subscription {{ datasetChanged(id: "{new_agent(api)}") {{ kind }} }}')
        assert socket.error() == "NOT_FOUND"


def test_the_relay_goes_on_after_a_failed_read(api, live, monkeypatch, caplog):
    agent = new_agent(api)
    with connected(live) as socket:
        socket.subscribe(WATCH, id=agent, after=cursor(api))
        emit(api, agent, "before")
        assert socket.event()["kind"] == "before"
        with monkeypatch.context() as broken:
            broken.setattr("subscriptions.relay.events_after", lambda *_: 1 / 0)
            emit(api, agent, "during")
            wait_until(lambda: "ZeroDivisionError" in caplog.text)
        emit(api, agent, "after")
        assert [socket.event()["kind"] for _ in range(2)] == ["during", "after"]
