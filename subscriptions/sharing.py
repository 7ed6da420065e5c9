"""Does a piece of work once for all callers to whom it would give the same answer.

It first runs for a stand-in, who has the caller's rights but owns nothing and holds no grant, and
who notes what the work asks about it. If the work asked what it owns, members who own something
get runs of their own. If it asked who it is, everybody does. So no field has to declare itself
personal, and none can forget to.
"""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any, Generic, TypeVar

from rules.permissions import Caller
from schema.context import Context
from schema.errors import Rejection, as_rejection
from services.access.holders import owners_and_grantees
from services.work.store import Store

T = TypeVar("T")
Work = Callable[[Context], Awaitable[T]]

KEPT_SECONDS = 1.0
"""How long an answer waits for subscribers who are a little behind."""

_FIELDS = [each.name for each in fields(Caller)]
_RIGHTS = ("organisation_id", "role", "knowledge_admin", "only_permissions", "only_resource")
_PERSONAL = frozenset(_FIELDS) - frozenset(_RIGHTS)

rights_of: Callable[[Caller], Hashable] = attrgetter(*_RIGHTS)


class _StandIn(Caller):
    asked_who = False
    asked_holdings = False

    def __getattribute__(self, name: str) -> Any:
        if name in _PERSONAL:
            object.__setattr__(self, "asked_who", True)
        return super().__getattribute__(name)

    @property
    def grantee_id(self) -> str:
        object.__setattr__(self, "asked_holdings", True)
        return ""


@dataclass(slots=True)
class Run(Generic[T]):
    done: bool = False
    callbacks: list[Callable[[], object]] = field(default_factory=list)
    task: asyncio.Task[None] | None = None
    value: T | None = None
    failure: Rejection | None = None
    personal: bool = False
    not_for: frozenset[str] = frozenset()

    def when_done(self, callback: Callable[[], object]) -> None:
        if self.done:
            callback()
        else:
            self.callbacks.append(callback)

    async def wait(self) -> None:
        done = asyncio.Event()
        self.when_done(done.set)
        await done.wait()


class Sharing:
    """`settle` is awaited after each run, before anyone gets its answer."""

    def __init__(self, store: Store, settle: Callable[[], Awaitable[None]]) -> None:
        self._store = store
        self._settle = settle
        self._runs: dict[Hashable, Run[Any]] = {}

    def begin(self, key: Hashable, caller: Caller, work: Work[T]) -> Run[T]:
        """The stand-in's run for this caller's rights."""
        common = key, rights_of(caller)
        return self._runs.get(common) or self._start(common, _stand_in(caller), work)

    async def answer(self, key: Hashable, caller: Caller, work: Work[T]) -> T | None:
        """What `work` gives for this caller. Equal keys must mean the same work."""
        run = self.begin(key, caller, work)
        if not run.done:
            await run.wait()
        if run.personal or caller.member_id in run.not_for:
            run = self._runs.get((key, caller)) or self._start((key, caller), caller, work)
            await run.wait()
        if run.failure:
            raise run.failure.with_traceback(None)
        return run.value

    def _start(self, key: Hashable, caller: Caller, work: Work[T]) -> Run[T]:
        run: Run[T] = Run()
        self._runs[key] = run
        # A task of its own, since the subscriber who came first may leave.
        run.task = asyncio.create_task(self._perform(key, run, caller, work))
        return run

    async def _perform(self, key: Hashable, run: Run[T], caller: Caller, work: Work[T]) -> None:
        context = Context(self._store, caller)
        try:
            run.value = await work(context)
            if isinstance(caller, _StandIn):
                run.personal = caller.asked_who
                if caller.asked_holdings and not run.personal:
                    run.not_for = await context.read(owners_and_grantees)
            await self._settle()
        except Exception as error:
            run.failure = as_rejection(error)
        run.done = True
        for callback in run.callbacks:
            callback()
        asyncio.get_running_loop().call_later(KEPT_SECONDS, self._runs.pop, key)


def _stand_in(caller: Caller) -> Caller:
    return _StandIn(**{name: getattr(caller, name) for name in _FIELDS})
