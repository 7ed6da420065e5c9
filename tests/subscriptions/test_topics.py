import asyncio
import random

import pytest

from models.work import Event
from subscriptions.inbox import Inbox
from subscriptions.sharing import Run
from subscriptions.topics import Frame, Member, Topic


async def follow(topic, name, chance, begin, got):
    """A subscriber whose transport often cannot take a frame at once."""
    inbox = Inbox(0)
    inbox.missed_after = None
    topic.add(inbox)

    def offer(frame):
        if takes := chance.random() < 0.8:
            got.append((frame.cursor, "shared"))
        return takes

    try:
        while True:
            while inbox.queued:
                got.append((inbox.queued.popleft().sequence, "own"))
                await asyncio.sleep(0)
            woken = asyncio.get_running_loop().create_future()
            topic.wait(inbox, Member(name, offer, woken), name[0], begin)
            await woken
    finally:
        topic.remove(inbox)


async def play(chance, names):
    topic, runs, got = Topic(), {}, {name: [] for name in names}

    def begin(event):
        fresh = Run(value=Frame("", event.sequence), not_for=frozenset({"owner"}))
        return runs.setdefault(event.sequence, fresh) if event.sequence % 7 else None

    def end_runs():
        for run in [each for each in runs.values() if not each.done]:
            run.done = True
            for callback in run.callbacks:
                callback()

    tasks = [asyncio.create_task(follow(topic, name, chance, begin, got[name])) for name in names]
    await asyncio.sleep(0)
    for sequence in range(1, 101):
        topic.put(Event(sequence=sequence))
        for _ in range(chance.randrange(6)):
            chance.choices([end_runs, topic.wake, tasks[-1].cancel], [200, 10, 1])[0]()
            await asyncio.sleep(0)
    for _ in range(400):
        end_runs()
        await asyncio.sleep(0)
    return got


@pytest.mark.parametrize("seed", range(20))
def test_members_of_parties_get_every_event_once_and_in_order(seed):
    got = asyncio.run(play(random.Random(seed), ["a1", "a2", "a3", "owner", "other", "a leaver"]))

    del got["a leaver"]
    assert all([n for n, _ in each] == list(range(1, 101)) for each in got.values())
    assert {how for _, how in got["owner"]} == {"own"}
    assert {how for _, how in got["other"]} == {"own", "shared"}
