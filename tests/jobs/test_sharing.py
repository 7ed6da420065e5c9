import asyncio
import contextlib
import json
import threading
from itertools import pairwise

import pytest
from sqlmodel import select

from llm.call import close_clients
from models.evals import EvalRun, Try
from models.shares import Share
from models.spending import LedgerEntry
from models.work import Event, Job
from services.app import executor_for
from services.evals import lifecycle, shares, sharing
from services.spending import caps
from services.work import outbox
from tests.databases import only_scaled
from tests.jobs.evals import is_completed, start, state
from tests.scripted.server import Fail, Say
from tests.servers import eventually
from tests.services.evals.running import open_numbered

CASES, CONCURRENCY = 200, 16
OK = Say("OK", usage=(10, 90))


class Valve:
    """A model that holds each call until it is let through, and counts those that it holds."""

    def __init__(self):
        self.is_open, self.next_replies = False, []
        self.holding = self.most = 0
        self._in_order = asyncio.Lock()

    async def __call__(self, body):
        self.holding += 1
        self.most = max(self.most, self.holding)
        try:
            async with self._in_order:
                while not (self.is_open or self.next_replies):  # noqa: ASYNC110 - set by a thread
                    await asyncio.sleep(0.01)
                reply = self.next_replies.pop() if self.next_replies else OK
            await asyncio.sleep(0.02)
            return reply
        finally:
            self.holding -= 1


def rows(store, table, *conditions):
    with store.reading(None) as tx:
        return tx.db.exec(select(table).where(*conditions)).all()


def kinds_of_events(store, run):
    return [event.kind for event in rows(store, Event, Event.topic == run)]


def until_both_ask(store, valve):
    """The first share has to see calls end before it can give up their places."""

    def both_ask():
        found = rows(store, Share)
        if [(share.calls, bool(share.spans)) for share in found] == [(CONCURRENCY // 2, True)] * 2:
            return valve.holding == CONCURRENCY
        if len(found) == 2 and valve.holding > CONCURRENCY // 2 and not valve.next_replies:
            valve.next_replies.append(OK)
        return False

    eventually(both_ask)


@pytest.fixture
def valve():
    return Valve()


@pytest.fixture
def run(api, model_server, valve):
    return start(api, open_numbered(api, model_server, CASES, valve).dataset, CONCURRENCY)


@pytest.fixture
def _on_any_database(monkeypatch):
    monkeypatch.setattr(sharing, "is_shared", lambda work, run: True)
    monkeypatch.setattr(sharing, "LOOK_SECONDS", 0.02)


@contextlib.contextmanager
def working_on(store, job, valve):
    """The block ends when the job has."""

    async def execute():
        await executor_for(store).execute(job, asyncio.Event())
        await close_clients()

    thread = threading.Thread(target=asyncio.run, args=[execute()])
    thread.start()
    try:
        yield
    finally:
        valve.is_open = True
        thread.join()


@contextlib.contextmanager
def begun(api, valve):
    with api.store.reading(None) as tx:
        (job,) = outbox.due(tx)
    with working_on(api.store, job, valve):
        eventually(lambda: valve.holding == CONCURRENCY)
        yield


def join(api, run):
    with api.store.writing(api.caller) as tx:
        return outbox.join(tx, lifecycle.JOB, run)


@contextlib.contextmanager
def shared_by_two(api, run, valve):
    with begun(api, valve), working_on(api.store, join(api, run), valve):
        until_both_ask(api.store, valve)
        yield


@only_scaled
def test_two_workers_share_one_run(api, store, servers, model_server, valve, run):
    workers = [servers.worker(), servers.worker()]
    until_both_ask(store, valve)
    holders = {int(job.holder.rpartition(":")[2]) for job in rows(store, Job)}
    valve.is_open = True
    eventually(lambda: is_completed(api, run))

    assert holders == {worker.process.pid for worker in workers}
    assert state(api, run)["triesDone"] == len(model_server.requests) == CASES
    assert valve.most == CONCURRENCY
    booked = rows(store, LedgerEntry)
    assert sum(entry.calls for entry in booked) == CASES and not any(e.unknown for e in booked)
    told = [kind for kind in kinds_of_events(store, run) if kind != "progress"]
    assert sorted(told) == ["completed", "queued", "running"]
    moments = sorted(
        event.created_at
        for event in rows(store, Event, Event.topic == run, Event.kind == "progress")
    )
    assert all((later - earlier).total_seconds() >= 0.25 for earlier, later in pairwise(moments))
    for worker in workers:
        assert "error" not in {json.loads(line)["level"] for line in worker.log().splitlines()}


@pytest.mark.usefixtures("_on_any_database")
def test_a_share_that_halts_pauses_the_run_once_all_have_stored_their_calls(
    api, store, model_server, valve, run
):
    with shared_by_two(api, run, valve):
        assert join(api, run) is None
        valve.next_replies.append(Fail(401))
        eventually(lambda: not valve.next_replies)

    paused = state(api, run)
    assert (paused["status"], rows(store, Job)) == ("PAUSED", []) and "unusable" in paused["reason"]
    assert paused["triesDone"] == len(model_server.requests) - 1
    assert kinds_of_events(store, run).count("paused") == 1

    api.do("evalRunResume", id=run)
    api.work()
    assert is_completed(api, run) and len(model_server.requests) == CASES + 1


@pytest.mark.usefixtures("_on_any_database")
def test_shares_keep_the_runs_budget_together(api, store, valve, run):
    with shared_by_two(api, run, valve), store.writing(api.caller) as tx:
        (room,) = caps.rooms(tx, lifecycle.account_of(tx.db.get(EvalRun, run)))
        limit = caps.spent_on(tx, [run])[run] + room.left - room.free
        caps.set_limit(tx, run, limit)

    assert state(api, run)["status"] == "PAUSED"
    assert sum(entry.amount for entry in rows(store, LedgerEntry)) <= limit
    assert rows(store, EvalRun)[0].forgiven == 0


@pytest.mark.usefixtures("_on_any_database")
def test_cancelling_stops_every_share(api, store, valve, run):
    with shared_by_two(api, run, valve):
        api.do("evalRunCancel", id=run)
        stored = len(rows(store, Try))

    assert (state(api, run)["status"], len(rows(store, Try))) == ("CANCELLED", stored)
    assert rows(store, Job) == rows(store, Share) == []


@pytest.mark.usefixtures("_on_any_database")
def test_the_cases_of_a_share_go_to_whoever_takes_its_job_over(api, store, valve, run):
    with shared_by_two(api, run, valve), store.writing(api.caller) as tx:
        outbox.hand_back(tx, tx.db.exec(select(Job).where(Job.part == 1)).one())

    assert state(api, run)["status"] == "RUNNING"
    api.work()
    assert is_completed(api, run) and len(rows(store, Try)) == state(api, run)["triesDone"] == CASES


@pytest.mark.usefixtures("_on_any_database")
def test_a_worker_that_would_answer_differently_stays_out(api, store, model_server, valve, run):
    with begun(api, valve):
        profile = {"provider": "openai", "model": "another", "baseUrl": model_server.url}
        api.do("modelProfileSave", name="main", profile=profile)
        asyncio.run(executor_for(store).execute(join(api, run), asyncio.Event()))
        assert join(api, run) is None

    assert is_completed(api, run)
    assert {request["model"] for request in model_server.requests} == {"scripted"}


def test_a_run_that_fails_fast_has_one_place(store, run):
    (found,) = rows(store, EvalRun)
    assert shares.places_in(found) == 2
    found.options = found.options.model_copy(update={"fail_fast": True})
    assert shares.places_in(found) == 1
