"""What a field works with while one operation, or one event, is answered."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, Concatenate, ParamSpec, TypeVar

import strawberry
from strawberry.dataloader import DataLoader

from rules.permissions import Caller
from services.access.callers import renewed
from services.work.store import Store
from services.work.transaction import Tx

P = ParamSpec("P")
K = TypeVar("K")
T = TypeVar("T")


class Context:
    def __init__(self, store: Store, caller: Caller) -> None:
        self.store = store
        self.caller = caller
        self._first: asyncio.Future[Any] | None = None
        self._loaders: dict[object, DataLoader[Any, Any]] = {}

    async def read(
        self, use_case: Callable[Concatenate[Tx, P], T], /, *args: P.args, **kw: P.kwargs
    ) -> T:
        if self._first:
            await self._first
        return await self.store.read(self.caller, use_case, *args, **kw)

    def read_first(self, use_case: Callable[[Tx], T]) -> Awaitable[T]:
        """A read that every later one waits for."""
        self._first = asyncio.ensure_future(self.store.read(self.caller, use_case))
        return self._first

    async def write(
        self, use_case: Callable[Concatenate[Tx, P], T], /, *args: P.args, **kw: P.kwargs
    ) -> T:
        """With the rights that the caller has by now: a request can hold many mutations."""

        def run(tx: Tx) -> T:
            self.caller = renewed(tx)
            tx.act_as(self.caller)
            return use_case(tx, *args, **kw)

        result = await self.store.write(self.caller, run)
        self._loaders.clear()
        return result

    def find(self, query: Callable[[Tx, list[K]], Mapping[K, T]], key: K) -> Awaitable[T | None]:
        """One key's value from a query that takes many, which runs once for all fields that ask."""
        if query not in self._loaders:

            async def load(keys: list[K]) -> list[T | None]:
                found = await self.read(query, keys)
                return [found.get(each) for each in keys]

            self._loaders[query] = DataLoader(load, max_batch_size=2000)
        return self._loaders[query].load(key)

    async def load(self, query: Callable[[Tx, list[K]], Mapping[K, T]], key: K) -> T:
        """`find`, for a query that has an answer for every key."""
        found = await self.find(query, key)
        assert found is not None
        return found


Info = strawberry.Info[Context, None]
