"""GraphiQL for those signed in. Its libraries come from npm at set-up, and are served from here."""

from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route

from rules.permissions import Caller
from services.access.csrf import csrf_token
from web.headers import CONTENT_POLICY

_HERE = Path(__file__).parent
_FILES = {
    "react.js": _HERE / "node_modules/react/umd/react.production.min.js",
    "react-dom.js": _HERE / "node_modules/react-dom/umd/react-dom.production.min.js",
    "graphql-ws.js": _HERE / "node_modules/graphql-ws/umd/graphql-ws.min.js",
    "graphiql.js": _HERE / "node_modules/graphiql/graphiql.min.js",
    "graphiql.css": _HERE / "node_modules/graphiql/graphiql.min.css",
    "start.js": _HERE / "start.js",
}


def page(request: Request, caller: Caller) -> Response:
    if not all(path.is_file() for path in _FILES.values()):
        return PlainTextResponse("This installation was built without GraphiQL.", 404)
    token = csrf_token(request.app.state.store, caller) or ""
    html = (_HERE / "page.html").read_text().replace("CSRF_TOKEN", token)
    policy = f"{CONTENT_POLICY}; style-src 'self' 'unsafe-inline'"
    return HTMLResponse(html, headers={"content-security-policy": policy})


def _file(request: Request) -> Response:
    path = _FILES.get(request.path_params["name"])
    if path is None or not path.is_file():
        raise HTTPException(404)
    return FileResponse(path, headers={"cache-control": "max-age=3600"})


ROUTES = [Route("/graphiql/{name}", _file)]
