import asyncio

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sqlmodel import select

from llm.messages import Usage
from models.columns import new_id
from models.spending import Purpose, Reservation
from services.spending import caps, ledger
from services.spending.meter import Meter, OutOfBudget

ENDINGS = st.sampled_from(["paid", "unbilled", "unknown", "cancelled"])
CALLS = st.lists(st.tuples(st.integers(1, 100), st.integers(0, 100), ENDINGS), max_size=6)


async def make_call(meter, worst, percent, ending):
    """What it was charged."""
    reserving = asyncio.create_task(meter.reserve(worst))
    await asyncio.sleep(0)
    if ending == "cancelled":
        reserving.cancel()
    try:
        await reserving
    except (OutOfBudget, asyncio.CancelledError):
        return 0
    await asyncio.sleep(percent / 20_000)
    if ending == "unbilled":
        meter.release(worst)
        return 0
    cost = worst if ending == "unknown" else worst * percent // 100
    meter.settle(worst, "main", cost, None if ending == "unknown" else Usage(1, 1))
    return cost


async def spend(store, account, calls):
    async with Meter(store, account, lambda tx, results: None, None) as meter:
        return sum(await asyncio.gather(*(make_call(meter, *call) for call in calls)))


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(limit=st.integers(0, 400), writers=st.lists(CALLS, min_size=1, max_size=3))
def test_writers_never_pass_a_cap_and_the_ledger_holds_what_they_were_charged(api, limit, writers):
    budget = new_id("evr")
    account = caps.Account(api.caller.organisation_id, None, Purpose.EVALS, budget, budget)
    with api.store.writing(api.caller) as tx:
        caps.set_limit(tx, budget, limit)

    async def together():
        return sum(await asyncio.gather(*(spend(api.store, account, calls) for calls in writers)))

    charged = asyncio.run(together())
    with api.store.reading(api.caller) as tx:
        assert caps.spent_on(tx, [budget]) == ledger.cost_of(tx, [budget]) == {budget: charged}
        assert tx.db.exec(select(Reservation)).all() == []
    assert charged <= limit


def test_a_slow_writers_write_off_gives_way_to_the_real_cost(api):
    budget = new_id("evr")
    account = caps.Account(api.caller.organisation_id, None, Purpose.EVALS, budget, budget)

    async def outlive_the_lease():
        async with Meter(api.store, account, lambda tx, results: None, None) as meter:
            await meter.reserve(100)
            await api.store.write(api.caller, ledger.write_off, Reservation.work_id == budget)
            meanwhile = await api.store.read(api.caller, caps.spent_on, [budget])
            meter.settle(100, "main", 7, Usage(1, 1))
        return meanwhile, await api.store.read(api.caller, caps.spent_on, [budget])

    assert asyncio.run(outlive_the_lease()) == ({budget: 100}, {budget: 7})


@settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(limit=st.integers(0, 6000), lanes=st.lists(CALLS, min_size=8, max_size=16))
def test_calls_that_take_the_place_of_ended_ones_keep_the_cap(api, limit, lanes):
    budget = new_id("evr")
    account = caps.Account(api.caller.organisation_id, None, Purpose.EVALS, budget, budget)
    with api.store.writing(api.caller) as tx:
        caps.set_limit(tx, budget, limit)

    async def in_turn(meter, calls):
        return sum([await make_call(meter, *call) for call in calls * 3])

    async def together():
        async with Meter(api.store, account, lambda tx, results: None, None) as meter:
            return sum(await asyncio.gather(*(in_turn(meter, calls) for calls in lanes)))

    charged = asyncio.run(together())
    with api.store.reading(api.caller) as tx:
        assert ledger.cost_of(tx, [budget]) == {budget: charged}
    assert charged <= limit
