import asyncio

import pytest

from models.work import Counter
from rules.errors import Refusal, invalid
from services.app import open_store
from services.work.events import events_after, latest_sequence


def test_writers_in_two_processes_lose_no_update_and_leave_no_gap(api, store):
    def count(tx):
        counter = tx.db.get(Counter, "test") or tx.add(Counter(name="test", value=0))
        counter.value += 1
        tx.emit("topic", "counted", str(counter.value))

    async def race():
        await asyncio.gather(*(each.write(api.caller, count) for each in [store, other] * 20))

    other = open_store(store.settings)
    asyncio.run(race())
    other.close()

    with store.reading(None) as tx:
        events = [each for each in events_after(tx, 0, 100) if each.topic == "topic"]
    assert [int(event.subject_id) for event in events] == list(range(1, 41))
    assert events[-1].sequence - events[0].sequence == 39


def test_only_a_commit_with_events_wakes_others(api, store):
    woken = []
    store.wake = lambda: woken.append(True)

    with store.writing(api.caller) as tx:
        before = latest_sequence(tx)
    with pytest.raises(Refusal), store.writing(api.caller) as tx:
        tx.emit("topic", "undone")
        raise invalid("No.")
    assert woken == []
    with store.writing(api.caller) as tx:
        tx.emit("topic", "done")

    with store.reading(None) as tx:
        assert (woken, [each.kind for each in events_after(tx, before, 9)]) == ([True], ["done"])


def test_a_reader_keeps_its_snapshot(api, store):
    with store.reading(None) as reader:
        before = latest_sequence(reader)
        with store.writing(api.caller) as tx:
            tx.emit("topic", "later")
        assert latest_sequence(reader) == before
