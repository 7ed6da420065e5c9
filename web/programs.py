"""What the protocols below `/v1` share: admission, bodies, and errors as HTTP statuses."""

from dataclasses import dataclass

from starlette.requests import Request

from rules.errors import ErrorCode, Refusal
from schema.errors import Rejection, shown
from services.work.store import is_outage
from web.graphql.http import admit, read_body

__all__ = ["Failure", "admit", "failure_of", "read_body"]

_STATUSES = {
    ErrorCode.NOT_FOUND: 404,
    ErrorCode.FORBIDDEN: 403,
    ErrorCode.CONFLICT: 409,
    ErrorCode.OVER_BUDGET: 429,
    ErrorCode.RATE_LIMITED: 429,
}


@dataclass(frozen=True, slots=True)
class Failure:
    status: int
    code: str
    message: str
    field: str | None
    headers: dict[str, str]


def failure_of(request: Request, error: Exception) -> Failure:
    """An unexpected error is logged, and its text is not shown."""
    if isinstance(error, Refusal):
        status = _STATUSES.get(error.code, 400)
    elif isinstance(error, Rejection):
        status = error.status or 429
    else:
        status = 503 if is_outage(error) else 500
    headers = {
        401: {"www-authenticate": "Bearer"},
        429: {"retry-after": str(request.app.state.quotas.wait())},
    }
    (told,) = shown([error])
    field = error.field[0] if isinstance(error, Refusal) and error.field else None
    code = told["extensions"]["code"]
    return Failure(status, code, told["message"], field, headers.get(status, {}))
