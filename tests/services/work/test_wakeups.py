import asyncio
import socket

import pytest

from services.work import wakeups as module
from services.work.tasks import in_background
from services.work.wakeups import Wakeups


@pytest.fixture
def no_poll(monkeypatch):
    monkeypatch.setattr(module, "POLL_SECONDS", 3600)


async def is_woken(listener, within=10):
    waiting = asyncio.ensure_future(anext(listener))
    await asyncio.wait([waiting], timeout=within)
    return waiting.done()


async def settled(wakeups):
    """A listener that has heard what starting up has to say."""
    await asyncio.sleep(0.3)
    listener = wakeups.listen()
    await anext(listener)
    return listener


def test_many_notices_from_a_thread_wake_every_listener_once(store, no_poll):
    async def scenario():
        wakeups = Wakeups()
        async with wakeups.running(store):
            listeners = [await settled(wakeups) for _ in range(2)]
            await asyncio.to_thread(lambda: [wakeups.notify() for _ in range(100)])
            assert [await is_woken(each) for each in listeners] == [True, True]
            assert not await is_woken(listeners[0], within=0.2)
        return wakeups

    asyncio.run(scenario()).notify()


def test_a_commit_by_a_command_wakes_without_the_poll(store, api, no_poll):
    def commit():
        with store.writing(api.caller) as tx:
            tx.emit("topic", "changed")

    async def scenario():
        wakeups = Wakeups()
        async with wakeups.running(store):
            listener = await settled(wakeups)
            await asyncio.to_thread(commit)
            assert await is_woken(listener)

    asyncio.run(scenario())


def test_the_poll_wakes_when_nothing_else_does(store, monkeypatch):
    monkeypatch.setattr(module, "POLL_SECONDS", 0.05)

    async def scenario():
        wakeups = Wakeups()
        async with wakeups.running(store):
            assert await is_woken(await settled(wakeups))

    asyncio.run(scenario())


def test_a_pipe_carries_wakeups_until_its_other_end_closes(store, no_poll):
    store.settings = store.settings.model_copy(update={"redis_url": None})

    async def scenario():
        server, child = Wakeups(), Wakeups()
        near, far = socket.socketpair()
        async with server.running(store), child.running(store):
            exchanging = asyncio.create_task(child.exchange(far))
            async with in_background(server.exchange(near)):
                listener = await settled(child)
                server.notify()
                assert await is_woken(listener)
            near.close()
            await asyncio.wait_for(exchanging, 10)
        far.close()

    asyncio.run(scenario())
