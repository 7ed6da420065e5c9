"""A helper's calls, remembered so that resumed work buys none of them again."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from dataclasses import asdict
from datetime import datetime
from typing import Any

from sqlmodel import col, delete, select

from llm.helpers import Ask
from llm.messages import Failure, ProviderError, Reply, Request
from models.spending import HelperCall, LedgerEntry
from rules.errors import conflict
from rules.values import digest
from services.spending.caps import Account
from services.spending.gateway import Gateway
from services.spending.meter import Meter
from services.spending.profiles import Model
from services.work.execution import Halt, Work
from services.work.transaction import Tx

CONCURRENCY = 8
_LOST = "A call to the model may have been billed and its reply lost. Retry to make it again."


@contextlib.asynccontextmanager
async def helper_session(work: Work, account: Account, model: Model) -> AsyncIterator[Ask]:
    """An `Ask` for one step. A call of unknown outcome fails the step and is not repeated."""
    earlier = await work.read(_earlier_calls, account.work_id)
    async with Meter(work.store, account, _save, work) as meter:
        if await work.read(_lost_a_call, account.work_id, model.name, work.job.created_at):
            raise conflict(_LOST)
        gateway = Gateway(meter, CONCURRENCY)
        begun: dict[str, asyncio.Task[Reply]] = {}

        async def ask(request: Request) -> Reply:
            key = _fingerprint(model, request)
            if stored := earlier.get(key):
                return Reply(stored.reply, None, 0, stored.cut_off)
            if key not in begun:
                row = {"work_id": account.work_id, "request": key}
                begun[key] = asyncio.create_task(_buy(gateway, model, request, row))
            return await asyncio.shield(begun[key])

        try:
            yield ask
        except Exception:
            await work.drain()
            raise
        finally:
            for task in begun.values():
                task.cancel()
            await asyncio.gather(*begun.values(), return_exceptions=True)


def forget_calls(tx: Tx, work_id: str) -> None:
    """The step's result is stored, so its replies are of no further use."""
    tx.db.exec(delete(HelperCall).where(col(HelperCall.work_id) == work_id))


async def _buy(gateway: Gateway, model: Model, request: Request, row: dict[str, str]) -> Reply:
    try:
        reply = (await gateway.call(model, request, repeatable=False)).reply
    except ProviderError as error:
        if error.failure is Failure.UNKNOWN_OUTCOME:
            raise conflict(f"{error.message} {_LOST}") from None
        raise Halt(f"The model '{model.name}' failed. {error.message}") from None
    gateway.meter.keep(row | {"reply": reply.text, "cut_off": reply.cut_off})
    return reply


def _fingerprint(model: Model, request: Request) -> str:
    return digest(model.fingerprint, asdict(request) | {"settings": request.settings.stored()})


def _lost_a_call(tx: Tx, work_id: str, model: str, since: datetime) -> bool:
    """Whether this job's last holder ended during a call. A person's retry is a new job."""
    query = select(LedgerEntry.id).where(
        LedgerEntry.work_id == work_id,
        LedgerEntry.created_at >= since,
        col(LedgerEntry.unknown),
        col(LedgerEntry.model).in_(["", model]),  # a write-off names no model
    )
    return tx.db.exec(query).first() is not None


def _earlier_calls(tx: Tx, work_id: str) -> dict[str, HelperCall]:
    calls = tx.db.exec(select(HelperCall).where(HelperCall.work_id == work_id))
    return {call.request: call for call in calls}


def _save(tx: Tx, rows: list[Any]) -> None:
    tx.upsert(HelperCall, rows)
