"""Errors as clients see them: each has a code, and none shows what was not meant for them."""

import logging
import secrets
from collections.abc import Sequence
from typing import Any

from graphql import GraphQLError

from rules.errors import Refusal
from schema.payloads import UserError
from services.work.store import is_outage

log = logging.getLogger("redraft.graphql")


class Rejection(Exception):
    """Turns away a whole request, or ends a subscription.

    `status` is for HTTP. None stands for a well-formed request whose operation is at fault.
    """

    def __init__(
        self, code: str, why: str | Sequence[GraphQLError], status: int | None = None
    ) -> None:
        super().__init__(code)
        self.status = status
        errors = [GraphQLError(why)] if isinstance(why, str) else why
        self.errors: list[dict[str, Any]] = [
            {**each.formatted, "extensions": {"code": code}} for each in errors
        ]


def shown(errors: Sequence[BaseException]) -> list[dict[str, Any]]:
    """Errors for a response. An unexpected one is logged once, however many fields it failed."""
    described: dict[int, list[dict[str, Any]]] = {}
    answer = []
    for error in errors:
        located = error if isinstance(error, GraphQLError) else None
        cause = (located and located.original_error) or error
        if id(cause) not in described:
            described[id(cause)] = _describe(cause)
        place = located.formatted if located else {}
        answer += [{**place, **each} for each in described[id(cause)]]
    return answer


def as_rejection(error: Exception) -> Rejection:
    """For an error that many clients will be shown, and that should be logged once."""
    rejection = Rejection("INTERNAL", ())
    rejection.errors = shown([error])
    return rejection


def _describe(error: BaseException) -> list[dict[str, Any]]:
    if isinstance(error, Rejection):
        return error.errors
    if isinstance(error, Refusal):
        path = UserError.of(error).path
        extensions = {"code": error.code} | ({"field": path} if path else {})
        return [{"message": error.message, "extensions": extensions}]
    error_id = secrets.token_hex(8)
    log.error("Unexpected error %s", error_id, exc_info=error)
    code, what = (
        ("UNAVAILABLE", "The database is not available. Try again shortly.")
        if is_outage(error)
        else ("INTERNAL", "Something went wrong.")
    )
    message = f"{what} The server's log has more under {error_id}."
    return [{"message": message, "extensions": {"code": code, "errorId": error_id}}]
