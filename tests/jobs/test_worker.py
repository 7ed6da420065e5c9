import asyncio
import contextlib
import threading
from decimal import Decimal

from sqlmodel import select, update

from jobs import sweeper, worker
from jobs.dispatcher import dispatch
from models.columns import now
from models.spending import LedgerEntry
from models.work import Job
from services.work import execution, outbox
from services.work.tasks import in_background
from services.work.wakeups import Wakeups
from tests.databases import only_scaled
from tests.jobs.evals import is_completed, open_gated_shop, start, state
from tests.servers import eventually


@contextlib.contextmanager
def working(store):
    """A worker in a thread, which stops gently when the block ends."""
    wakeups, done = Wakeups(), threading.Event()

    async def main():
        stop = asyncio.Event()
        async with wakeups.running(store):
            running = asyncio.create_task(worker.work(store, wakeups, stop))
            await asyncio.to_thread(done.wait)
            stop.set()
            await running

    thread = threading.Thread(target=asyncio.run, args=[main()])
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def test_fifty_eval_runs_make_progress_together(api, store, model_server):
    dataset, gate = open_gated_shop(api, model_server, cases=1)
    runs = [start(api, dataset) for _ in range(50)]

    with working(store):
        eventually(lambda: len(model_server.requests) == 50)
        gate.set()
        for run in runs:
            eventually(lambda run=run: is_completed(api, run))

    assert len(model_server.requests) == 50


def test_a_full_worker_takes_the_next_job_when_one_ends(api, store, model_server):
    store.settings.worker_jobs = 1
    dataset, gate = open_gated_shop(api, model_server, cases=1)
    runs = [start(api, dataset) for _ in range(2)]

    with working(store):
        eventually(lambda: model_server.requests)
        with store.reading(None) as tx:
            assert len(outbox.due(tx)) == 1
        gate.set()
        eventually(lambda: all(is_completed(api, run) for run in runs))


def test_a_writer_whose_lease_was_taken_over_stores_only_its_cost(
    api, store, model_server, monkeypatch
):
    monkeypatch.setattr(execution, "HEARTBEAT_SECONDS", 3600)
    dataset, gate = open_gated_shop(api, model_server, cases=2)
    run = start(api, dataset)

    with working(store):
        eventually(lambda: len(model_server.requests) == 2)
        with store.writing(api.caller) as tx:
            tx.db.exec(update(Job).values(due_at=now()))
            assert outbox.claim(tx, tx.db.exec(select(Job.id)).one())
        gate.set()

    after = state(api, run)
    assert (after["status"], after["triesDone"]) == ("RUNNING", 0)
    assert Decimal(after["costUsd"]) > 0
    with store.reading(None) as tx:
        assert sum(each.calls for each in tx.db.exec(select(LedgerEntry)) if not each.unknown) == 2


@only_scaled
def test_jobs_are_done_while_redis_is_down(api, store, model_server, tmp_path):
    url = type(store.settings.redis_url)(f"unix://{tmp_path}/absent")
    store.settings = store.settings.model_copy(update={"redis_url": url})
    dataset, _ = open_gated_shop(api, model_server, cases=1, free=1)

    with working(store):
        run = start(api, dataset)
        eventually(lambda: is_completed(api, run))


def test_a_job_whose_message_is_lost_is_sent_once_and_then_started(api, store):
    with store.writing(api.caller) as tx:
        outbox.enqueue(tx, "chore", "subject")

    async def scenario():
        wakeups, lost, started = Wakeups(), asyncio.Queue(), asyncio.Queue()
        dispatching = dispatch(store, wakeups, lost.put, started.put_nowait)
        async with wakeups.running(store), in_background(dispatching), asyncio.timeout(30):
            assert await started.get() == lost.get_nowait()
            assert lost.empty()

    asyncio.run(scenario())


def test_upkeep_goes_on_beside_a_task_that_fails_and_one_that_hangs(store, monkeypatch, caplog):
    monkeypatch.setattr(sweeper, "SWEEP_SECONDS", 0.01)

    async def scenario():
        rounds = asyncio.Queue()

        async def failing(store):
            rounds.put_nowait(None)
            raise KeyError

        upkeep = [lambda store: asyncio.Future(), failing]
        async with in_background(sweeper.sweep(store, upkeep)), asyncio.timeout(30):
            for _ in range(3):
                await rounds.get()

    asyncio.run(scenario())
    assert caplog.text.count("Upkeep failed") >= 3
