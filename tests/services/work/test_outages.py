import asyncio
import itertools
from datetime import timedelta

import pytest
import sqlalchemy as sa
from sqlmodel import select, update

from llm.messages import Usage
from models.columns import now
from models.evals import Try
from models.runs import Run
from models.spending import LedgerEntry, Purpose, Reservation
from models.work import Event, Job
from services.spending import caps, ledger
from services.spending.meter import Meter
from services.work import outages, outbox
from services.work.transaction import Tx
from tests.services.evals.running import finished, open_numbered, start
from tests.services.work.test_execution import enqueue, execute

OUTAGE = sa.exc.OperationalError("", (), ConnectionError())


@pytest.fixture(autouse=True)
def _quick_retries(monkeypatch):
    monkeypatch.setattr(outages, "RETRY_SECONDS", 0)


def break_commits(monkeypatch, went_through, spared=0):
    """After the first few, every second commit raises, before or after it took effect."""
    commit, broken = Tx.commit, itertools.chain([False] * spared, itertools.cycle([True, False]))

    def unreliable(tx):
        fails = next(broken)
        if went_through or not fails:
            commit(tx)
        if fails:
            raise OUTAGE

    monkeypatch.setattr(Tx, "commit", unreliable)


def rows(store, table):
    with store.reading(None) as tx:
        return tx.db.exec(select(table)).all()


@pytest.mark.parametrize("went_through", [False, True])
def test_each_write_of_a_job_happens_once(api, store, monkeypatch, went_through):
    answers = []

    def note(tx, kind):
        tx.emit("subject", kind)
        return kind

    async def run(work):
        break_commits(monkeypatch, went_through)
        answers.extend([await work.write(note, kind) for kind in ("first", "second")])
        await work.finish(note, "last")

    enqueue(api)
    assert (execute(store, run), answers) == ([], ["first", "second"])
    told = [event.kind for event in rows(store, Event) if event.topic == "subject"]
    assert sorted(told) == ["first", "last", "second"]


@pytest.mark.parametrize("went_through", [False, True])
def test_an_eval_run_buys_and_books_each_answer_once(
    api, store, model_server, monkeypatch, went_through
):
    run = start(api, open_numbered(api, model_server, 20).dataset, concurrency=4)
    break_commits(monkeypatch, went_through, spared=1)

    ended = finished(api, run)

    assert (ended["status"], ended["triesDone"]) == ("COMPLETED", 20)
    assert len(rows(store, Try)) == len(rows(store, Run)) == len(model_server.requests) == 20
    assert sum(entry.calls for entry in rows(store, LedgerEntry)) == 20


@pytest.mark.parametrize("paid", [True, False])
def test_a_meters_last_batch_counts_once(api, store, monkeypatch, paid):
    account, saved = caps.Account(api.caller.organisation_id, None, Purpose.EVALS), []

    async def spend():
        async with Meter(store, account, lambda tx, results: saved.extend(results), None) as meter:
            break_commits(monkeypatch, went_through=True)
            if paid:
                meter.settle(0, "main", 7, Usage(1, 1))
            meter.keep("result")

    asyncio.run(spend())
    assert (saved, sum(entry.amount for entry in rows(store, LedgerEntry))) == (
        ["result"],
        7 * paid,
    )


def test_a_batch_counts_once_though_its_reservation_was_written_off(api, store, monkeypatch):
    account = caps.Account(api.caller.organisation_id, None, Purpose.EVALS)
    commit = Tx.commit

    def lose_the_answer_for_long(tx):
        monkeypatch.setattr(Tx, "commit", commit)
        ledger.write_off(tx, Reservation.calls >= 0)
        commit(tx)
        raise OUTAGE

    async def spend():
        async with Meter(store, account, lambda tx, results: None, None) as meter:
            await meter.reserve(100)
            monkeypatch.setattr(Tx, "commit", lose_the_answer_for_long)
            meter.settle(100, "main", 7, Usage(1, 1))
            await meter.reserve(100)
            meter.release(100)

    asyncio.run(spend())
    assert [entry.amount for entry in rows(store, LedgerEntry)] == [7]


def test_a_lease_that_ran_out_during_an_outage_is_left_to_its_holder(api, store, monkeypatch):
    monkeypatch.setattr(outbox, "RECOVERY_SECONDS", 3600)
    enqueue(api)
    with store.writing(None) as tx:
        (job,) = outbox.due(tx)
        tx.db.exec(update(Job).values(lease="another's", due_at=now() - timedelta(seconds=1)))
    with pytest.raises(sa.exc.OperationalError), store.reading(None):
        raise OUTAGE

    with store.writing(None) as tx:
        assert outbox.claim(tx, job.id) is None
        monkeypatch.setattr(outbox, "RECOVERY_SECONDS", 0)
        assert outbox.claim(tx, job.id)
