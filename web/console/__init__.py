"""Serves the built console: its assets, and its one page at every address that a browser opens."""

from mimetypes import guess_type
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import Match, Route
from starlette.types import Scope

BUILT = Path(__file__).parent / "dist"

_NOT_BUILT = """The console has not been built. With Node.js installed, run

    make setup

in Redraft's folder, then load this page again. The API at /graphql works without it.
"""


class _PageRoute(Route):
    """Takes only requests for a page, so that a program's wrong path or method is told so."""

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        if scope["type"] != "http" or scope["method"] not in ("GET", "HEAD"):
            return Match.NONE, {}
        wanted = scope["path"] == "/" or "text/html" in Request(scope).headers.get("accept", "")
        return super().matches(scope) if wanted else (Match.NONE, {})


def _page(request: Request) -> Response:
    if not (BUILT / "index.html").is_file():
        return PlainTextResponse(_NOT_BUILT, 503)
    return FileResponse(BUILT / "index.html")


def _asset(request: Request) -> Response:
    """An asset's name holds a hash of its content, so a browser may keep it for good."""
    name = request.path_params["name"]
    found = {path.name: path for path in (BUILT / "assets").glob("*")}
    if name not in found:
        raise HTTPException(404)
    headers = {"cache-control": "public, max-age=31536000, immutable", "vary": "accept-encoding"}
    if "gzip" in request.headers.get("accept-encoding", "") and f"{name}.gz" in found:
        headers["content-encoding"] = "gzip"
        return FileResponse(found[f"{name}.gz"], headers=headers, media_type=guess_type(name)[0])
    return FileResponse(found[name], headers=headers)


ROUTES = [Route("/assets/{name}", _asset), _PageRoute("/{address:path}", _page)]
