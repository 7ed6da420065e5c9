"""Ties the areas together, from the `wiring.py` of each."""

import asyncio
import importlib
import importlib.util
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import services
from llm.call import close_clients
from models.discovery import modules_of
from services.access.callers import identify
from services.work import outbox
from services.work.areas import Wiring
from services.work.execution import Executor
from services.work.settings import Settings
from services.work.store import Store
from services.work.transaction import Tx


def _wirings() -> list[Wiring]:
    names = [
        f"{area.__name__}.wiring" for area in modules_of(services) if hasattr(area, "__path__")
    ]
    return [
        importlib.import_module(name).WIRING for name in names if importlib.util.find_spec(name)
    ]


_WIRINGS = _wirings()
JOBS = {kind: job for wiring in _WIRINGS for kind, job in wiring.jobs.items()}
UPKEEP = [task for wiring in _WIRINGS for task in wiring.upkeep]


def open_store(
    settings: Settings, wake: Callable[[], None] | None = None, holder: str | None = None
) -> Store:
    """Without `wake`, commits wake other processes through Redis, if there is one."""
    hooks: dict[type, list[Callable[[Tx, Any], None]]] = defaultdict(list)
    for wiring in _WIRINGS:
        for happening, reactions in wiring.hooks.items():
            hooks[happening] += reactions
    return Store(settings, hooks, wake or _waking_others(settings), holder)


def _waking_others(settings: Settings) -> Callable[[], None]:
    if settings.redis_url is None:
        return lambda: None
    from services.work.redis_backend import namespace_of, publisher

    return publisher(settings.redis_url.get_secret_value(), namespace_of(settings))


def executor_for(store: Store) -> Executor:
    return Executor(store, JOBS, identify)


async def work_off_own_jobs(store: Store, stop: asyncio.Event, kind: str | None = None) -> None:
    """Do what a command asked for and what follows from that, or only the jobs of one kind."""
    executor = executor_for(store)
    try:
        while jobs := await store.read(None, outbox.own, kind):
            await asyncio.gather(*(executor.execute(job, stop) for job in jobs))
    finally:
        await close_clients()
