"""Mutations answer a refusal as data."""

import functools
from collections.abc import Awaitable, Callable
from typing import Any

import strawberry
from strawberry.utils.str_converters import to_camel_case

from rules.errors import ErrorCode, Refusal
from schema.views import enum, field

enum(ErrorCode, "Why something was refused.")


@strawberry.type(description="A refusal. Nothing was changed.")
class UserError:
    code: ErrorCode = field("The kind of refusal.")
    path: list[str] | None = field("The input at fault, if one is.", name="field")
    message: str = field("What to tell the user.")

    @staticmethod
    def of(refusal: Refusal) -> "UserError":
        path = [to_camel_case(part) for part in refusal.field]
        return UserError(code=refusal.code, path=path or None, message=refusal.message)


@strawberry.type
class Payload:
    """Its subclasses give every field a default."""

    user_errors: list[UserError] = field("Empty if it worked.", default_factory=list)


def result(description: str) -> Any:
    """A payload's field, which is null after a refusal."""
    return field(description, default=None)


def mutation(description: str) -> Callable[[Callable[..., Awaitable[Payload]]], Any]:
    def decorate(resolve: Callable[..., Awaitable[Payload]]) -> Any:
        @functools.wraps(resolve)
        async def answer(*args: Any, **kw: Any) -> Any:
            try:
                return await resolve(*args, **kw)
            except Refusal as refusal:
                return resolve.__annotations__["return"](user_errors=[UserError.of(refusal)])

        return strawberry.mutation(answer, description=description)

    return decorate
