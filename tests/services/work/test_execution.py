import asyncio
from datetime import timedelta

import pytest
import sqlalchemy as sa
from sqlmodel import select, update

from models.access import Member
from models.columns import now
from models.work import Job
from rules.errors import Refusal, invalid
from rules.permissions import Role
from rules.progress import WorkStatus
from services.access.callers import identify
from services.work import execution, holders, outbox
from services.work.execution import Executor, Halt, JobKind


@pytest.fixture(autouse=True)
def _quick_heartbeat(monkeypatch):
    monkeypatch.setattr(execution, "HEARTBEAT_SECONDS", 0.01)


def enqueue(api):
    with api.store.writing(api.caller) as tx:
        outbox.enqueue(tx, "chore", "subject")


def jobs(store):
    with store.reading(None) as tx:
        return tx.db.exec(select(Job)).all()


def change(store, table, **values):
    with store.writing(None) as tx:
        tx.db.exec(update(table).values(**values))


def execute(store, run, stop=None, workers=1):
    """Runs the one job, and gives the status and reason of each time that it was halted."""
    halts, (job,) = [], jobs(store)
    kind = JobKind(run, lambda tx, subject, *how: halts.append(how))
    executor = Executor(store, {"chore": kind}, identify)

    async def race():
        due, stopping = outbox.DueJob(job.id, job.organisation_id), stop or asyncio.Event()
        async with asyncio.timeout(30):
            await asyncio.gather(*(executor.execute(due, stopping) for _ in range(workers)))

    asyncio.run(race())
    return halts


def test_of_workers_that_race_one_does_the_job_as_its_starter(api, store):
    starter, seen = api.as_role("builder"), []
    enqueue(starter)

    async def run(work):
        seen.append(await work.finish(lambda tx: tx.caller))

    assert execute(store, run, workers=5) == []
    assert (seen, jobs(store)) == ([starter.caller], [])


def test_a_job_goes_with_the_change_that_is_undone(api, store):
    with pytest.raises(Refusal), store.writing(api.caller) as tx:
        outbox.enqueue(tx, "chore", "subject")
        raise invalid("No.")
    assert jobs(store) == []


@pytest.mark.parametrize(
    ("error", "status", "reason"),
    [
        (Halt("Out of money."), WorkStatus.PAUSED, "Out of money."),
        (ExceptionGroup("", [invalid("No such model.")]), WorkStatus.FAILED, "No such model."),
        (KeyError("private"), WorkStatus.FAILED, "An unexpected error occurred."),
    ],
)
def test_a_job_that_raises_is_halted_and_not_tried_again(api, store, error, status, reason):
    async def run(work):
        raise error

    enqueue(api)
    ((found, why),) = execute(store, run)
    assert (found, jobs(store)) == (status, [])
    assert why.startswith(reason) and "private" not in why


def test_an_outage_leaves_the_job_and_a_faulty_query_fails_it(api, store):
    async def unreachable(work):
        raise sa.exc.OperationalError("", (), ConnectionError())

    async def faulty(work):
        await work.read(lambda tx: tx.db.exec(sa.text("SELECT nothing FROM job")))

    enqueue(api)
    with pytest.raises(sa.exc.OperationalError):
        execute(store, unreachable)
    change(store, Job, due_at=now())
    assert [status for status, _ in execute(store, faulty)] == [WorkStatus.FAILED]


def test_work_that_keeps_killing_its_worker_is_paused(api, store):
    enqueue(api)
    change(store, Job, claims=execution.MAX_CLAIMS)
    assert [status for status, _ in execute(store, None)] == [WorkStatus.PAUSED]


def test_a_writer_whose_lease_was_taken_writes_nothing(api, store):
    written = []

    async def run(work):
        change(store, Job, lease="another's")
        await work.write(written.append)

    enqueue(api)
    assert (execute(store, run), written) == ([], [])
    assert [job.lease for job in jobs(store)] == ["another's"]


def test_a_withdrawn_job_stops_while_it_waits(api, store):
    async def run(work):
        await work.write(outbox.withdraw, "chore", "subject")
        await asyncio.Future()

    enqueue(api)
    assert (execute(store, run), jobs(store)) == ([], [])


def test_a_waiting_job_keeps_its_lease(api, store):
    async def run(work):
        change(store, Job, due_at=now() + timedelta(seconds=1))
        left = timedelta()
        while left < outbox.LEASE / 2:
            left = await work.read(outbox.lease_left, work.job)
        await work.finish(lambda tx: None)

    enqueue(api)
    assert (execute(store, run), jobs(store)) == ([], [])


def test_a_job_has_its_starters_present_rights_and_ends_with_their_access(api, store):
    roles = []

    async def run(work):
        change(store, Member, role=Role.VIEWER)
        roles.append(await work.read(lambda tx: tx.caller.role))
        change(store, Member, removed_at=now())
        await asyncio.Future()

    enqueue(api)
    ((status, reason),) = execute(store, run)
    assert (roles, status) == ([Role.VIEWER], WorkStatus.FAILED)
    assert "no longer has access" in reason


def test_stopping_ends_the_call_in_flight_begins_no_other_and_hands_back(api, store):
    stop, ended = asyncio.Event(), []

    async def run(work):
        for number in range(3):
            async with work.paid_call():
                stop.set()
                await asyncio.sleep(0.05)
                ended.append(number)

    enqueue(api)
    assert (execute(store, run, stop), ended) == ([], [0])
    with store.reading(None) as tx:
        assert len(outbox.due(tx)) == 1


def test_stopping_lets_a_job_store_the_reply_that_it_paid_for(api, store):
    stop, stored = asyncio.Event(), []

    async def run(work):
        async with work.paid_call():
            stop.set()
        await asyncio.sleep(0.05)
        await work.finish(stored.append)

    enqueue(api)
    assert (execute(store, run, stop), len(stored), jobs(store)) == ([], 1, [])


def test_a_commands_job_is_its_own_while_it_lives(api, store):
    store.holder = holders.this_process()
    enqueue(api)

    with store.reading(None) as tx:
        assert (len(outbox.own(tx)), outbox.due(tx), outbox.orphans(tx)) == (1, [], [])
    with pytest.raises(Refusal, match="running right now"):
        enqueue(api)


def test_only_a_holder_that_is_known_dead_leaves_an_orphan(api, store):
    store.holder = holders.this_process()
    enqueue(api)

    for place, orphans in [("elsewhere/1", 0), (store.holder.rpartition(":")[0], 1)]:
        change(store, Job, holder=f"{place}:{2**30}")
        with store.reading(None) as tx:
            assert len(outbox.orphans(tx)) == orphans
