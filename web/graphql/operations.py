"""An operation that passed every check, and its execution."""

import inspect
import json
from collections.abc import AsyncGenerator
from copy import copy
from dataclasses import dataclass
from typing import Any, cast

import pydantic_core
from graphql import ExecutionResult, Executor, OperationType, create_source_event_stream
from strawberry.execution import optimized_is_awaitable

from schema.context import Context
from schema.errors import Rejection, shown
from web.graphql.documents import checked_document
from web.graphql.limits import check_limits
from web.graphql.parameters import Parameters
from web.graphql_schema import schema


@dataclass(frozen=True, slots=True)
class Operation:
    executor: Executor[Any]
    kind: OperationType
    shape: str
    """Equal for subscriptions that give equal answers to one event."""

    async def answer(self, context: Context, root: object = None) -> str:
        """The JSON response to a query or a mutation or, with `root`, to one event."""
        executor = self.executor.build_per_event_executor(root)
        executor.context_value = context
        result = await _settled(executor.execute_operation())
        errors = {"errors": shown(result.errors)} if result.errors else {}
        return to_json({"data": result.data, **errors})

    async def source(self, context: Context) -> AsyncGenerator[object]:
        """What a subscription's resolver yields."""
        executor = copy(self.executor)
        executor.context_value = context
        source = await _settled(create_source_event_stream(executor))
        if isinstance(source, ExecutionResult):
            raise (source.errors or [])[0]
        return cast(AsyncGenerator[object], source)


async def prepare(parameters: Parameters) -> Operation:
    document = await checked_document(parameters.query)
    executor = schema.execution_context_class.build(
        schema._schema,
        document.tree,
        raw_variable_values=parameters.variables,
        operation_name=parameters.operation_name,
        is_awaitable=cast(Any, optimized_is_awaitable),
    )
    if isinstance(executor, list):
        raise Rejection("INVALID", executor)
    check_limits(executor)
    kind, shape = executor.operation.operation, ""
    if kind is OperationType.SUBSCRIPTION:
        given = {k: v for k, v in parameters.variables.items() if k in document.shaping}
        shape = json.dumps([parameters.query, parameters.operation_name, given], sort_keys=True)
    return Operation(executor, kind, shape)


def to_json(value: object) -> str:
    return pydantic_core.to_json(value, inf_nan_mode="null").decode()


async def _settled(value: Any) -> Any:
    return await value if inspect.isawaitable(value) else value
