"""Signing in, by a password or a one-time link: the only requests that need no caller."""

from collections.abc import Awaitable, Callable
from typing import Any

import pydantic_core
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from rules.accounts import Credentials, FirstOwner, Newcomer, NewPassword
from rules.errors import ErrorCode, Refusal, forbidden, invalid
from services.access import passwords, sign_ins
from services.access.csrf import csrf_token
from services.access.invitations import accept_invitation, open_invitation
from services.access.people import reset_by_link
from services.access.setup import set_up_by_link
from services.access.sign_ins import SignedIn
from services.work.store import Store
from web.auth import COOKIE, authenticate, require_own_origin

MAX_BODY_BYTES = 16 * 1024

_STATUS = {ErrorCode.FORBIDDEN: 403, ErrorCode.CONFLICT: 409, ErrorCode.RATE_LIMITED: 429}

Body = dict[str, Any]
Action = Callable[[Store, Body, str], Awaitable[SignedIn | Body]]
"""Takes the store, the request's JSON and the client's address."""


async def _sign_in(store: Store, body: Body, client: str) -> SignedIn:
    return await sign_ins.sign_in(store, Credentials.parse(body), client)


async def _link(store: Store, body: Body, client: str) -> SignedIn:
    return await sign_ins.sign_in_by_link(store, _take_token(body))


async def _setup(store: Store, body: Body, client: str) -> SignedIn:
    return await set_up_by_link(store, _take_token(body), FirstOwner.parse(body), client)


async def _reset(store: Store, body: Body, client: str) -> SignedIn:
    return await reset_by_link(store, _take_token(body), NewPassword.parse(body))


async def _invite(store: Store, body: Body, client: str) -> SignedIn:
    return await accept_invitation(store, _take_token(body), Newcomer.parse(body), client)


async def _invitation(store: Store, body: Body, client: str) -> Body:
    invitation, organisation = await store.read(None, open_invitation, _take_token(body))
    return {
        "organisation": organisation.name,
        "email": invitation.email,
        "role": invitation.role.name,
    }


async def _session(request: Request) -> Response:
    """How a page learns its CSRF token. The browser keeps this answer from other sites."""
    caller = await authenticate(request)
    token = caller and csrf_token(request.app.state.store, caller)
    return JSONResponse({"signedIn": token is not None, "csrfToken": token})


def _post(path: str, action: Action) -> Route:
    async def answer(request: Request) -> Response:
        client = request.client.host if request.client else ""
        try:
            outcome = await action(request.app.state.store, await _body(request), client)
        except Refusal as refusal:
            return _refused(refusal)
        return (
            _with_cookie(request, outcome)
            if isinstance(outcome, SignedIn)
            else JSONResponse(outcome)
        )

    return Route(path, answer, methods=["POST"], max_body_size=MAX_BODY_BYTES)


async def _body(request: Request) -> Body:
    """No form can send JSON's media type, so no other site can sign a visitor in as itself."""
    if "origin" in request.headers:
        require_own_origin(request)
    if request.headers.get("content-type", "").partition(";")[0].strip() != "application/json":
        raise forbidden("Send the header Content-Type: application/json.")
    try:
        body = pydantic_core.from_json(await request.body())
    except ValueError:
        body = None
    if not isinstance(body, dict):
        raise invalid("The body must be a JSON object.")
    return body


def _take_token(body: Body) -> str:
    token = body.pop("token", None)
    if not isinstance(token, str):
        raise invalid("Send what follows #token= in the link as `token`.", "token")
    return token


def _with_cookie(request: Request, signed_in: SignedIn) -> Response:
    store: Store = request.app.state.store
    token = csrf_token(store, signed_in.caller)
    response = JSONResponse({"signedIn": True, "csrfToken": token, "next": signed_in.next_path})
    response.set_cookie(
        COOKIE,
        signed_in.secret,
        max_age=int(sign_ins.LIFETIME.total_seconds()),
        secure=(store.settings.public_url or str(request.url)).startswith("https:"),
        httponly=True,
        samesite="lax",
    )
    return response


def _refused(refusal: Refusal) -> Response:
    error = {"code": refusal.code, "message": refusal.message, "field": refusal.field or None}
    response = JSONResponse({"error": error}, _STATUS.get(refusal.code, 400))
    if refusal.code is ErrorCode.RATE_LIMITED:
        response.headers["Retry-After"] = str(int(passwords.WINDOW.total_seconds()))
    return response


ROUTES = [
    Route("/auth/session", _session),
    _post("/auth/sign-in", _sign_in),
    _post("/auth/link", _link),
    _post("/auth/setup", _setup),
    _post("/auth/reset", _reset),
    _post("/auth/invite", _invite),
    _post("/auth/invitation", _invitation),
]
