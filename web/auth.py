"""Who sent a request: a key in its header, or a sign-in in its cookie."""

from starlette.requests import HTTPConnection

from rules.errors import forbidden
from rules.permissions import Caller
from services.access.callers import authenticate_key, authenticate_sign_in
from services.access.csrf import is_csrf_token
from services.work.store import Store

COOKIE = "redraft_sign_in"
CSRF_HEADER = "X-CSRF-Token"


async def authenticate(connection: HTTPConnection, token: str | None = None) -> Caller | None:
    """The caller, or None. `token` is the `authorization` of a WebSocket's init payload.

    A cookie is refused with `FORBIDDEN` wherever another site could have made the browser send it.
    """
    store: Store = connection.app.state.store
    if key := token or _bearer(connection.headers.get("authorization", "")):
        return await store.read(None, authenticate_key, _bearer(key) or key)
    secret = connection.cookies.get(COOKIE)
    caller = await store.read(None, authenticate_sign_in, secret) if secret else None
    if caller:
        _require_own_page(connection, caller)
    return caller


def require_own_origin(connection: HTTPConnection) -> None:
    host = connection.headers.get("host", "").lower()
    public_url = connection.app.state.store.settings.public_url
    own = [f"http://{host}", f"https://{host}", *([public_url.lower()] if public_url else [])]
    if connection.headers.get("origin", "").lower() not in own:
        raise forbidden("This request does not come from a page of this server.")


def _bearer(header: str) -> str | None:
    """Another scheme is a proxy's business, and leaves the cookie to decide."""
    scheme, _, key = header.partition(" ")
    return key.strip() if scheme.lower() == "bearer" else None


def _require_own_page(connection: HTTPConnection, caller: Caller) -> None:
    if connection.scope["type"] == "websocket":
        require_own_origin(connection)
    elif connection.scope["method"] not in ("GET", "HEAD"):
        sent = connection.headers.get(CSRF_HEADER, "")
        if not is_csrf_token(connection.app.state.store, caller, sent):
            raise forbidden(f"Send the `csrfToken` of GET /auth/session as {CSRF_HEADER}.")
